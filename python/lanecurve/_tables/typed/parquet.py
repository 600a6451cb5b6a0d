"""Read Parquet a few pages at a time, however large its row groups are."""

from collections.abc import Iterator
from typing import IO, Any

from lanecurve._checks import require
from lanecurve.ballots._reasons import Role

from .. import blocks
from ..arrow import pa
from ..blocks import Block
from ..errors import TableError
from ..stored import Meter
from ..wanted import Schema, WantedColumn
from .arrays import blocks_of, cells_of, damage_named, field_at, nested_names, paths_in

_MOST_BATCH_ROWS = 8192
_LEAST_BATCH_ROWS = 16
_MOST_BATCH_BYTES = 128 << 20  # if every row repeats the longest value

parquet = require("pyarrow.parquet", "tables")


def group_sizes(file: IO[bytes]) -> list[int]:
    """The number of rows in each row group."""
    with damage_named("Parquet"):
        metadata = parquet.read_metadata(file)
        return [metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)]


def read_parquet(
    file: IO[bytes], schema: Schema, meter: Meter, groups: range | None = None
) -> Iterator[Block]:
    """The rows of the given row groups, or of all."""
    with damage_named("Parquet"):
        whole = parquet.ParquetFile(file)
        metadata, names = whole.metadata, whole.schema_arrow.names
        paths = paths_in(names, schema)
        for column, path in paths.items():
            field_at(
                pa.nulls(0, whole.schema_arrow.types[path.place]), column, path
            )  # stops if it is not there
        wanted = sorted({".".join([names[path.place], *path.fields]) for path in paths.values()})
        done, all_names = 0, [*names, *nested_names(whole.schema_arrow)]
        for index in range(metadata.num_row_groups) if groups is None else groups:
            end = done + metadata.row_group(index).num_rows
            for batch in _batches(file, metadata, index, wanted):
                done += len(batch)
                meter.share = done / max(metadata.num_rows, done)
                arrays = {c: field_at(batch.column(names[path.place]), c, path) for c, path in paths.items()}
                yield from blocks_of(
                    {column: cells_of(array, column) for column, array in arrays.items()}, all_names
                )
            if done != end:
                raise TableError(
                    f"the Parquet file is damaged: row group {index + 1} has the wrong number of rows"
                )


def _batches(file: IO[bytes], metadata: Any, index: int, wanted: list[str]) -> Iterator[Any]:
    """One row group, in batches that fit in memory however well their values were compressed."""

    def batches(rows: int, columns: list[str], coded: list[str]) -> Iterator[Any]:
        reader = parquet.ParquetFile(
            file,
            metadata=metadata,
            read_dictionary=coded,
            buffer_size=blocks.BLOCK_BYTES,
            pre_buffer=False,
            page_checksum_verification=True,
        )
        return reader.iter_batches(rows, [index], columns, False)  # type: ignore[no-any-return]

    group = metadata.row_group(index)
    chunks = [group.column(i) for i in range(group.num_columns)]
    chunks = [c for c in chunks if any(f"{c.path_in_schema}.".startswith(f"{name}.") for name in wanted)]
    texts = [
        chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY" and chunk.path_in_schema in wanted
    ]
    coded = [chunk.path_in_schema for chunk in texts if _is_all_dictionary(chunk)]
    # A value that is stored once can fill every row: from a dictionary, or as the prefix of the next.
    longest = sum(chunk.total_uncompressed_size for chunk in texts if "DELTA_BYTE_ARRAY" in chunk.encodings)
    for chunk in texts:
        if chunk.has_dictionary_page and chunk.path_in_schema not in coded and group.num_rows:
            longest += _longest_entry(next(batches(1, [chunk.path_in_schema], [chunk.path_in_schema])))
    size = sum(chunk.total_uncompressed_size for chunk in chunks)
    usual = 4 * blocks.BLOCK_BYTES * group.num_rows // max(size, 1)
    safe = max(_MOST_BATCH_BYTES // max(longest, 1), _LEAST_BATCH_ROWS)
    return batches(max(min(usual, safe, _MOST_BATCH_ROWS), 1), wanted, coded)


def _is_all_dictionary(chunk: Any) -> bool:
    """Whether a column is a dictionary and its indices alone, so that it need never be spelt out."""
    if not chunk.has_dictionary_page:
        return False
    indices = chunk.total_compressed_size - (chunk.data_page_offset - chunk.dictionary_page_offset)
    return bool(indices < 4 * chunk.num_values + 1024)


def _longest_entry(batch: Any) -> int:
    """Of the dictionaries in a batch."""
    arrays, longest = list(batch.columns), 0
    while arrays:
        array = arrays.pop()
        if pa.types.is_struct(array.type):
            arrays += array.flatten()
        elif pa.types.is_dictionary(array.type):
            lengths = cells_of(array.dictionary, WantedColumn(Role.MESSAGE)).run.lengths
            longest = max(longest, int(lengths.max(initial=0)))
    return longest
