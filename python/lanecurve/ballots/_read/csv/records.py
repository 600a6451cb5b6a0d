"""The grammar of one delimited record: RFC 4180, and a quote inside an unquoted field is plain text."""

import re
from enum import Enum, auto
from typing import NamedTuple

# The bound keeps the matcher's backtracking stack small on a field with millions of quotes.
_DOUBLED_QUOTES = re.compile(rb'(?:[^"]*""){1,1024}')

TOKEN = rb"[A-Za-z0-9+/_=-]{43,130}"  # the look of an encoded key or signature


class Broken(Enum):
    """Why some text is not a record."""

    OPEN_QUOTE = auto()
    STRAY_QUOTE = auto()
    TOO_MANY_FIELDS = auto()


class Record(NamedTuple):
    fields: list[bytes]
    end: int  # where the next record starts


def closing_quote(text: bytes, at: int) -> int:
    """The place of the first quote from `at` on that is not doubled, or -1."""
    while match := _DOUBLED_QUOTES.match(text, at):
        at = match.end()
    return text.find(b'"', at)


def line_end(text: bytes, at: int, newline: bytes) -> int:
    """Where the line that holds `at` ends, its newline included."""
    return text.find(newline, at) + 1 or len(text)


def split(text: bytes, at: int, delimiter: bytes, newline: bytes, most: int) -> Record | Broken:
    """Read the record that starts at `at`, giving up after `most` fields."""
    fields = []
    end = line_end(text, at, newline)
    for _ in range(most):
        if text.startswith(b'"', at):
            close = closing_quote(text, at + 1)
            if close < 0:
                return Broken.OPEN_QUOTE
            if close >= end:
                end = line_end(text, close, newline)
            after = text.find(delimiter, close + 1, end)
            if text[close + 1 : end if after < 0 else after].strip(b" \t\r\n"):
                return Broken.STRAY_QUOTE
            fields.append(text[at + 1 : close].replace(b'""', b'"'))
        else:
            after = text.find(delimiter, at, end)
            fields.append(text[at:end].rstrip(b"\r\n") if after < 0 else text[at:after])
        if after < 0:
            return Record(fields, end)
        at = after + len(delimiter)
    return Broken.TOO_MANY_FIELDS
