"""The names of voters and groups, tidied so that names that look the same are the same.

A block's cells are joined into one text with a line for each, so that every step is one call for all of them.
"""

import re
import unicodedata
from collections.abc import Callable

import numpy as np

from lanecurve._columns import Run, copy_rows, end_to_end, run_of
from lanecurve._jobs import quoted
from lanecurve._native import find_byte
from lanecurve._types import Flags

from .._texts import bytes_of, indices_in, matches
from .faults import BadCellError

# What programs write for "no value". Taken as a name, it would give all who lack a name one vote together.
_NO_VALUE = rb"NULL null (null) None NaN NaT N/A n/a \N <NA> <null> undefined".split()
_NO_VALUE += b"#N/A #NULL! #REF! #VALUE!".split()
_STARTS_NO_VALUE = np.isin(np.arange(256), [word[0] for word in _NO_VALUE])
# What people type for "no value". One person could be called so, but hardly the owner of several keys.
_PERHAPS_NO_VALUE = "|".join(
    [
        r"(?i:null|none|nil|nan|n[./]?a\.?|unknown|missing|tbd)",
        r"[-?.]+|\xe2\x80[\x93\x94]",  # punctuation, and the long dashes in UTF-8
        r"\d(?:[.,]\d+)?[eE]\+\d+",  # a long number that a spreadsheet has rounded
    ]
)
# Unicode's default ignorable code points, beyond the categories Cc and Cf.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff]"
)
_PLAIN = bytes(range(ord(" "), ord("~") + 1)) + b"\n"
_LINE_END = ord("\n")


def voter_names(cells: Run, is_binary: bool) -> Run:
    """Tidy names. Untidied, a no-break space or a hidden character would give someone two votes."""
    names = split_lines(tidied(_utf8_lines(cells, is_binary)))
    is_no_name = stands_for_empty(names)
    if is_no_name.any():
        index = int(is_no_name.argmax())
        raise BadCellError(index, no_name(bytes_of(names.part([index]))[0]))
    return names


def group_names(cells: Run, is_binary: bool) -> Run:
    """Tidy names. These are published, so they keep the invisible joiners that some scripts need."""
    return split_lines(tidied(_utf8_lines(cells, is_binary), keep_invisible=True))


def stands_for_empty(names: Run) -> Flags:
    """`names` come from `split_lines`. The first byte rules most of them out."""
    flags: Flags = _STARTS_NO_VALUE[names.data[names.starts]]
    flags[flags] = indices_in(_NO_VALUE, names.part(flags)) < len(_NO_VALUE)
    return flags


def may_stand_for_empty(names: Run) -> Flags:
    return matches(names, _PERHAPS_NO_VALUE)


def no_name(name: bytes) -> str:
    """The error's words for a name that stands for an empty cell."""
    return (
        f"{quoted(name)} does not look like one voter's name, and keys with one name share one vote; "
        "leave the cell empty, or choose another --voter-column (the keys' column makes each key a voter)"
    )


def join_lines(cells: Run) -> bytes:
    """A line for each cell. A line end inside a cell becomes a space, and a missing cell is empty."""
    sizes = np.maximum(cells.lengths, 0)
    starts, total = end_to_end(sizes + 1)
    text = np.empty(total, np.uint8)
    copy_rows(text, starts, cells)
    text[text == _LINE_END] = ord(" ")
    text[starts + sizes] = _LINE_END
    return text.tobytes()


def split_lines(lines: bytes) -> Run:
    """The inverse of `join_lines`. The run's data is the text itself, with its line ends."""
    text = np.frombuffer(lines, np.uint8)
    ends = find_byte(text, _LINE_END)
    lengths = np.diff(ends, prepend=-1) - 1
    return Run(text, ends - lengths, lengths, True)


def tidied(lines: bytes, *, keep_invisible: bool = False) -> bytes:
    """UTF-8 lines in Unicode's NFC, with single spaces between words and none around them."""
    if lines.translate(None, _PLAIN):
        text = replace_characters(lines.decode(), _plain_space)
        if not keep_invisible:
            text = replace_characters(text, _if_visible)
        lines = unicodedata.normalize("NFC", text).encode()
    if b" " in lines:
        lines = re.sub(b"  +", b" ", lines).replace(b" \n", b"\n").replace(b"\n ", b"\n").lstrip(b" ")
    return lines


def replace_characters(text: str, replacement: Callable[[str], str]) -> str:
    """`replacement` is called once for each different character, but never for the line end."""
    changes = {ord(old): new for old in set(text) - {"\n"} if (new := replacement(old)) != old}
    return text.translate(changes) if changes else text


def is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf") or bool(_INVISIBLE.match(character))


def _plain_space(character: str) -> str:
    return " " if character.isspace() else character


def _if_visible(character: str) -> str:
    return "" if is_invisible(character) else character


def _utf8_lines(cells: Run, is_binary: bool) -> bytes:
    """Stops at text that is not UTF-8. Binary names such as UUIDs become hex, as every byte counts."""
    if is_binary:
        cells = run_of([_text_or_hex(name) for name in bytes_of(cells)])
    lines = join_lines(cells)
    try:
        lines.decode()
    except UnicodeDecodeError as error:
        index = lines.count(b"\n", 0, error.start)
        name = quoted(bytes_of(cells.part([index]))[0])
        raise BadCellError(index, f"{name} is not UTF-8; give --roll-encoding, such as cp1252") from None
    return lines


def _text_or_hex(name: bytes) -> bytes:
    is_text = name.decode(errors="surrogateescape").isprintable()
    return name if is_text else b"0x" + name.hex().encode()
