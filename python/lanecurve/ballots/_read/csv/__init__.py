"""Read delimited text so that every line is accounted for.

pyarrow's parser is fast, but a stray quote makes it lose neighbouring rows. So it gets only the lines that
are proved to be whole records of the right width. `_irregular` reads the others one by one.
"""

from collections.abc import Iterator

import numpy as np

from lanecurve._checks import require
from lanecurve._types import Flags, Integers

from ..._arrow import Array, concatenated, cut, joined, literal, mask, only, pa, pc
from ..._reasons import MAX_ROW_BYTES, Reason, Role
from ..lines import Lines
from ..schema import BLOCK_BYTES, Rows, Schema
from .irregular import IrregularRows
from .layout import Layout, find_layout
from .regular import whole_records

_MAX_REGULAR_WIDTH = 500  # past this the pattern outgrows the matcher


def read_csv(lines: Lines, schema: Schema) -> Iterator[Rows]:
    layout = find_layout(lines, schema)
    if layout is None:
        return
    irregular = IrregularRows(lines, layout, schema)
    while text := lines.peek(BLOCK_BYTES):
        rows = _read_block(text, lines, layout, irregular)
        for column in schema.columns:
            if column.role not in layout.places:
                rows.cells[column.role] = column.filler(len(rows))
        yield rows


def _read_block(text: bytes, lines: Lines, layout: Layout, irregular: IrregularRows) -> Rows:
    """Read and consume the rows that start in `text`."""
    first_line = lines.number
    offsets = _line_offsets(text, lines.newline)
    texts = cut(text, offsets)
    starts_row, regular = _classify(text, offsets, texts, lines.newline, layout)
    reasons = np.zeros(len(texts), np.uint8)
    cells: dict[Role, list[bytes]] = {role: [] for role in layout.places}
    end = 0
    for line in np.flatnonzero(starts_row & ~regular):
        if offsets[line] < end:
            continue
        outcome, end = irregular.read(text, int(offsets[line]), first_line + int(line))
        if end > offsets[line + 1]:
            starts_row[line + 1 : np.searchsorted(offsets, end)] = False
        if isinstance(outcome, Reason):
            reasons[line] = outcome
        else:
            for role, place in layout.places.items():
                cells[role].append(outcome[place])
    if end > len(text):
        lines.skip(end)
    else:
        lines.skip(len(text), len(texts))
    irregular.finish_block()

    regular &= starts_row
    columns = _parse(only(texts, regular), layout)
    kept = np.flatnonzero(starts_row)
    regular, reasons = regular[kept], reasons[kept]
    if not regular.all():
        order = np.where(regular, regular.cumsum(), regular.sum() + (~regular & (reasons == 0)).cumsum()) - 1
        for role, parsed in columns.items():
            both = pa.concat_arrays([parsed, pa.array(cells[role], pa.large_binary())])
            columns[role] = both.take(pa.array(order, mask=reasons != 0))
    return Rows(columns, kept + first_line, reasons, np.full(len(kept), layout.width, np.int64))


def _line_offsets(text: bytes, newline: bytes) -> Integers:
    ends = np.flatnonzero(np.frombuffer(text, np.uint8)[:-1] == newline[0]) + 1
    return np.concatenate([[0], ends, [len(text)]], dtype=np.int64)


def _classify(
    text: bytes, offsets: Integers, texts: Array, newline: bytes, layout: Layout
) -> tuple[Flags, Flags]:
    """Which lines are not blank, and which of those pyarrow reads just as `_records.split` would."""
    fits = np.diff(offsets) <= MAX_ROW_BYTES
    filled = ~(_blank(text, offsets, texts, layout.delimiter) & fits)
    if not _suits_pyarrow(layout):
        return filled, np.zeros_like(filled)
    return filled, filled & fits & whole_records(text, texts, newline, layout)


def _blank(text: bytes, offsets: Integers, texts: Array, delimiter: bytes) -> Flags:
    """Which lines hold only empty fields. The second byte of most lines shows that they do not."""
    seconds = np.frombuffer(text, np.uint8)[np.minimum(offsets[:-1] + 1, offsets[1:] - 1)]
    blank = np.isin(seconds, list(b' \t"\r\n' + delimiter))
    if blank.any():
        empty = r'[ \t]*(?:"[ \t]*"[ \t]*)?'
        pattern = rf"^{empty}(?:{literal(delimiter)}{empty})*[\r\n]*$"
        blank = mask(pc.match_substring_regex(texts, pattern))
    return blank


def _suits_pyarrow(layout: Layout) -> bool:
    return len(layout.delimiter) == 1 and 0 < layout.delimiter[0] < 128 and layout.width <= _MAX_REGULAR_WIDTH


def _parse(texts: Array, layout: Layout) -> dict[Role, Array]:
    """The wanted cells of regular lines, as bytes: no type is inferred and nothing is trimmed."""
    if not len(texts):
        return dict.fromkeys(layout.places, pa.array([], pa.large_binary()))
    csv = require("pyarrow.csv", "tables")
    data = concatenated(texts)
    wanted = {str(place): pa.large_binary() for place in layout.places.values()}
    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(
            column_names=[str(place) for place in range(layout.width)],
            block_size=data.size + 1,
            use_threads=False,
        ),
        csv.ParseOptions(delimiter=layout.delimiter.decode(), newlines_in_values=True),
        csv.ConvertOptions(column_types=wanted, include_columns=list(wanted)),
    )
    if len(table) != len(texts):
        raise RuntimeError(f"pyarrow read {len(table)} rows from {len(texts)} records")
    return {role: joined(table[str(place)]) for role, place in layout.places.items()}
