"""Read Parquet a few pages at a time, however large its row groups are."""

from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from lanecurve._checks import require
from lanecurve._columns import arrow_run
from lanecurve._text import quoted

from .. import blocks
from ..blocks import Block
from ..errors import TableError
from ..packing import check_unpacked
from ..stored import Meter
from ..wanted import Schema
from .arrays import arrow_errors_named, field_at, leaves, pa
from .tables import Table

_MOST_BATCH_ROWS = 8192
_LEAST_BATCH_ROWS = 16
_MOST_BATCH_BYTES = 128 << 20  # if every row repeats the longest value

parquet = require("pyarrow.parquet", "tables")


def group_sizes(file: IO[bytes]) -> list[int]:
    """The number of rows in each row group."""
    with arrow_errors_named("Parquet"):
        metadata = parquet.read_metadata(file)
        return [metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)]


def read_parquet(
    file: IO[bytes], schema: Schema, meter: Meter, groups: range | None = None
) -> Iterator[Block]:
    """The rows of the given row groups, or of all."""
    with arrow_errors_named("Parquet"):
        whole = parquet.ParquetFile(file)
        metadata, names = whole.metadata, whole.schema_arrow.names
        table = Table(names, metadata.num_rows, schema, meter, whole.schema_arrow)
        wanted = _paths_to_read(whole.schema_arrow, table)
        every_group = [metadata.row_group(i) for i in range(metadata.num_row_groups)]
        groups = range(len(every_group)) if groups is None else groups
        if groups.start == 0:  # one part of a file checks for all
            chunks = (chunk for group in every_group for chunk in _chunks(group, wanted))
            check_unpacked(sum(chunk.total_uncompressed_size for chunk in chunks), meter.size)
        table.done = sum(group.num_rows for group in every_group[: groups.start])
        for number in groups:
            end = table.done + every_group[number].num_rows
            for batch in _batches(file, metadata, number, wanted):
                yield from table.blocks(len(batch), {place: batch[names[place]] for place in table.places})
            if table.done != end:
                raise TableError(
                    f"the Parquet file is damaged: row group {number + 1} has the wrong number of rows"
                )


def _paths_to_read(fields: Any, table: Table) -> list[str]:
    """Dotted, so that the rest of a struct is not read. `fields` is the file's Arrow schema."""
    whole = [*table.unused.values(), *(place for c, place in table.wanted.items() if c not in table.nested)]
    paths = {fields[place].name for place in table.places.intersection(whole)}
    if repeats := [name for name, uses in Counter(fields.names).items() if uses > 1 and name in paths]:
        raise TableError(f"several columns are named {quoted(repeats[0])}: rename all but one")
    for column in table.nested:
        field = fields[table.wanted[column]]
        field_at(pa.nulls(0, field.type), column)  # stops if it is not there
        is_whole = field.name in paths or "map<" in str(field.type)  # a map's keys are not paths
        paths.add(field.name if is_whole else column.name)
    return sorted(paths)


def _chunks(group: Any, wanted: list[str]) -> list[Any]:
    """The parts of a row group that hold the wanted paths."""
    prefixes = tuple(f"{path}." for path in wanted)
    chunks = map(group.column, range(group.num_columns))
    return [chunk for chunk in chunks if f"{chunk.path_in_schema}.".startswith(prefixes)]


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
    chunks = _chunks(group, wanted)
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
    """The size of the longest value in a batch's dictionaries."""
    arrays = [array for column in batch.columns for _, array in leaves("", column, [])]
    entries = [arrow_run(array.dictionary) for array in arrays if pa.types.is_dictionary(array.type)]
    return max((int(run.lengths.max(initial=0)) for run in entries), default=0)
