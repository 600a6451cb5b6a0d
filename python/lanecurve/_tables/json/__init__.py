"""Read JSON Lines, or one JSON array of objects. `splitting` finds the rows, and `fields` their cells.

The scanner is our own because msgspec accepts a repeated field, and pyarrow gives up at one bad line.
"""

import re
from collections.abc import Iterator

import numpy as np

from lanecurve._columns import MISSING, Run, packed, run_of
from lanecurve._text import json

from .. import blocks
from ..blocks import Block, Fault, values_of
from ..errors import TableError
from ..wanted import Schema
from .fields import FieldReader
from .splitting import LineSplitter, pieces_of

__all__ = ["read_json"]

# The start of an array of objects that does not end on its first line, or of an object that is indented.
_ONE_DOCUMENT = re.compile(rb'\s*(?:\[\s*\{(?![^\r\n]*\][ \t]*[\r\n]+\s*\S)|\{[ \t]*[\r\n]\s*")')
_ARRAY_END = re.compile(rb"\}\s*\][\s`]*\Z")
_EMPTY_ARRAY = re.compile(rb"\s*\[\s*\]\s*")
_TAIL_BYTES = 256


def read_json(head: bytes, chunks: Iterator[bytes], schema: Schema, may_be_array: bool) -> Iterator[Block]:
    """`head` is the first of the chunks."""
    if not schema.header:
        raise TableError("JSON names its fields, so --no-header does not apply")
    reader = FieldReader(schema)
    if may_be_array and len(head) < blocks.BLOCK_BYTES and _EMPTY_ARRAY.fullmatch(head):
        return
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
    for texts, _, _ in pieces_of(chunks, LineSplitter(head).feed):
        block = reader.read(texts, line + np.arange(len(texts.starts), dtype=np.int64))
        line += len(block)
        # A blank line is no row. Only one that is not JSON, and starts with white space, can be blank.
        failed = np.flatnonzero(block.reasons == Fault.LINE_NOT_JSON)
        if len(failed := failed[texts.data[texts.starts[failed]] <= ord(" ")]):
            copies = packed(texts.part(failed))
            is_filled = np.logical_or.reduceat(~np.isin(copies.data, list(b" \t\r\n\v\f")), copies.starts)
            block = block.part(np.delete(np.arange(len(block)), failed[~is_filled]))
        if len(block):
            yield block


def _read_array(chunks: Iterator[bytes], reader: FieldReader) -> Iterator[Block]:
    """No line end shows where the next row begins, so anything that breaks the grammar stops the run.

    The first piece ends in the opening bracket, the last in the closing one, and every other in a comma.
    """
    splitter, previous = json.ArraySplitter(), 0
    for texts, last_bytes, lines in pieces_of(chunks, lambda chunk: splitter.feed(chunk) + 1, numbered=True):
        if len(extra := lines[np.append(previous, last_bytes[:-1]) == ord("]")]):
            raise _damaged(extra[0], "is followed by more text; for JSON Lines, give --format jsonl")
        if len(unfinished := lines[~np.isin(last_bytes, list(b"[,]"))]):
            raise _damaged(unfinished[0], "is cut off or damaged")
        previous = last_bytes[-1]
        if len(rows := np.flatnonzero(last_bytes != ord("["))):
            elements = texts._replace(lengths=np.maximum(texts.lengths - 1, MISSING)).part(rows)
            block = reader.read(elements, lines[rows])
            _check_grammar(block, elements)
            yield block
    if previous != ord("]"):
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
