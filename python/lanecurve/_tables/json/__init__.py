"""Read JSON Lines, or one JSON array of objects. `splitting` finds the rows, and `fields` their cells.

The scanner is our own because msgspec accepts a repeated field, and pyarrow gives up at one bad line.
"""

import re
from collections.abc import Iterator

import numpy as np

from lanecurve._columns import Run, packed, run_of
from lanecurve._text import json
from lanecurve._types import Flags

from ..blocks import Block, Fault, values_of
from ..errors import TableError
from ..wanted import Schema
from .fields import FieldReader
from .splitting import LineSplitter, pieces_of

__all__ = ["read_json"]

# The start of an array of objects that does not end on its first line, or of an object that is indented.
_ONE_DOCUMENT = re.compile(rb'\s*(?:\[\s*\{(?![^\r\n]*\][ \t]*[\r\n]+\s*\S)|\{[ \t]*[\r\n]\s*")')
_ARRAY_END = re.compile(rb"\}\s*\][\s`]*\Z")
_TAIL_BYTES = 256


def read_json(head: bytes, chunks: Iterator[bytes], schema: Schema, may_be_array: bool) -> Iterator[Block]:
    """`head` is the first of the chunks."""
    if not schema.header:
        raise TableError("JSON names its fields, so --no-header does not apply")
    reader = FieldReader(schema)
    if may_be_array and re.match(rb"\s*\[", head):
        yield from _read_array(chunks, reader)
    elif _ONE_DOCUMENT.match(head):
        raise TableError(
            "this is one JSON document, not JSON Lines: if it is an array of rows, give --format json; if "
            "not, write each row as an object on one line"
        )
    else:
        yield from _read_lines(head, _unless_array(chunks) if may_be_array else chunks, reader)
    reader.check_columns()


def _unless_array(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Stop at an array that has lost its opening bracket, rather than refuse each of its lines."""
    tail = b""
    for chunk in chunks:
        tail = (tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        yield chunk
    if _ARRAY_END.search(tail):
        raise TableError(
            "line 1: the file ends as a JSON array does, but does not start with its bracket: mend it or, "
            "for JSON Lines, give --format jsonl"
        )


def _read_lines(head: bytes, chunks: Iterator[bytes], reader: FieldReader) -> Iterator[Block]:
    line = 1
    for pieces in pieces_of(chunks, LineSplitter(head).feed):
        block = reader.read(
            pieces.texts, np.arange(line, line + len(pieces), dtype=np.int64), pieces.too_large
        )
        line += len(pieces)
        failed = np.flatnonzero(block.reasons == Fault.LINE_NOT_JSON)
        # A blank line is no row. Only one that is not JSON, and starts with white space, can be blank.
        failed = failed[pieces.texts.data[pieces.texts.starts[failed]] <= ord(" ")]
        blank = failed[_are_blank(pieces.texts.part(failed))]
        if len(blank) < len(block):
            yield block.part(np.delete(np.arange(len(block)), blank)) if len(blank) else block


def _are_blank(texts: Run) -> Flags:
    texts, blank = packed(texts), np.ones(len(texts.starts), bool)
    if len(texts.data):
        filled = np.concatenate([[0], np.cumsum(~np.isin(texts.data, list(b" \t\r\n\v\f")), dtype=np.int32)])
        blank = filled[texts.starts + texts.lengths] == filled[texts.starts]
    return blank


def _read_array(chunks: Iterator[bytes], reader: FieldReader) -> Iterator[Block]:
    """No line end shows where the next row begins, so anything that breaks the grammar stops the run."""
    splitter, count, is_open, is_closed = json.ArraySplitter(), 0, False, False
    for pieces in pieces_of(chunks, lambda chunk: splitter.feed(chunk) + 1, numbered=True):
        # The first piece is the opening bracket. Each of the others ends in a comma or the closing bracket.
        first = end = 0 if is_open else 1
        is_open = True
        if not is_closed:
            closing = np.flatnonzero(pieces.last_bytes[first:] != ord(",")) + first
            is_closed = len(closing) > 0
            end = int(closing[0]) + 1 if is_closed else len(pieces)
            if pieces.is_tail or (is_closed and pieces.last_bytes[end - 1] != ord("]")):
                raise _damaged(pieces.lines[end - 1], "is cut off or damaged")
        is_blank_tail = pieces.is_tail and _are_blank(pieces.texts)[0] and not pieces.too_large[0]
        if end < len(pieces) and not is_blank_tail:
            raise _damaged(pieces.lines[end], "is followed by more text; for JSON Lines, give --format jsonl")
        rows = slice(first, end)
        texts = pieces.texts.part(rows)
        texts = texts._replace(lengths=np.maximum(texts.lengths - 1, 0))  # without the comma or the bracket
        is_empty_array = is_closed and not count and end - first == 1 and _are_blank(texts)[0]
        if end > first and not (is_empty_array and not pieces.too_large[first]):
            block = reader.read(texts, pieces.lines[rows], pieces.too_large[rows])
            _check_grammar(block, texts)
            count += len(block)
            yield block
    if not is_closed:
        raise TableError("the JSON array is cut off")


def _check_grammar(block: Block, texts: Run) -> None:
    """Stop at an element that is not JSON. One that is no object, or has too long an integer, is JSON."""
    failed = np.flatnonzero(block.reasons == Fault.LINE_NOT_JSON)
    shortened = [re.sub(rb"([0-9]{99})[0-9]+", rb"\1", text or b"") for text in values_of(texts.part(failed))]
    faults = json.scan(run_of(shortened), objects_only=False, allow_nan=True).faults
    if len(broken := failed[faults == json.Fault.NOT_JSON]):
        raise _damaged(block.lines[broken[0]], "has an element that is not JSON")


def _damaged(line: int, what: str) -> TableError:
    return TableError(f"line {line}: the JSON array {what}")
