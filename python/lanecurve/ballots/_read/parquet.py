"""Read Parquet a few pages at a time, however large its row groups are."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from lanecurve._checks import require

from .._arrow import pa
from .._errors import BallotError
from .schema import BLOCK_BYTES, Rows, Schema
from .tables import rows_of

MAGIC = b"PAR1"
_MAX_BATCH_ROWS = 8192


@contextmanager
def _parquet_errors() -> Iterator[Any]:
    try:
        yield require("pyarrow.parquet", "tables")
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise BallotError(f"the Parquet file is cut off or damaged ({str(error).strip()})") from error


def group_sizes(file: IO[bytes]) -> list[int]:
    """The number of rows in each row group."""
    with _parquet_errors() as parquet:
        metadata = parquet.read_metadata(file)
        return [metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)]


def read_parquet(file: IO[bytes], schema: Schema, groups: range | None = None) -> Iterator[Rows]:
    """The rows of the given row groups, or of all."""
    with _parquet_errors() as parquet:
        whole = parquet.ParquetFile(file)
        metadata, names = whole.metadata, whole.schema_arrow.names
        wanted = {role: names[place] for role, place in schema.locate(names).items()}
        for index in range(metadata.num_row_groups) if groups is None else groups:
            group = metadata.row_group(index)
            chunks = [group.column(i) for i in range(group.num_columns)]
            chunks = [chunk for chunk in chunks if chunk.path_in_schema in wanted.values()]
            size = sum(chunk.total_uncompressed_size for chunk in chunks)
            batch_rows = 4 * BLOCK_BYTES * group.num_rows // max(size, 1)
            reader = parquet.ParquetFile(
                file,
                metadata=metadata,
                read_dictionary=[chunk.path_in_schema for chunk in chunks if _is_repetitive(chunk)],
                buffer_size=BLOCK_BYTES,
                pre_buffer=False,
                page_checksum_verification=True,
            )
            read = 0
            for batch in reader.iter_batches(
                min(max(batch_rows, 1), _MAX_BATCH_ROWS), [index], sorted(set(wanted.values())), False
            ):
                read += len(batch)
                yield from rows_of({role: batch.column(name) for role, name in wanted.items()}, schema)
            if read != group.num_rows:
                raise BallotError(f"the Parquet file is damaged: {read} rows where {group.num_rows} belong")


def _is_repetitive(chunk: Any) -> bool:
    """Whether a column is a dictionary and its indices: small on disk, but perhaps huge once spelt out."""
    if chunk.physical_type != "BYTE_ARRAY" or not chunk.has_dictionary_page:
        return False
    indices = chunk.total_compressed_size - (chunk.data_page_offset - chunk.dictionary_page_offset)
    return bool(indices < 4 * chunk.num_values + 1024)
