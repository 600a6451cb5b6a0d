"""What the cells of a roll mean: names as people would compare them, and weights as exact integers."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import MISSING, Run, packed, run_of
from lanecurve._jobs import quoted
from lanecurve._text import json
from lanecurve._types import Bytes, Flags

from .._texts import bytes_of, integers, matches

# What programs write for "no value". As a name, it would give all who lack one a single vote.
_NO_VALUE = r"NULL|null|\(null\)|None|NaN|NaT|N/A|n/a|\\N|<NA>|<null>|undefined|#(?:N/A|NULL!|REF!|VALUE!)"
# These could be one person's name, so they are in doubt only where keys share them.
_PERHAPS_NO_VALUE = "|".join(
    [
        r"(?i:null|none|nil|nan|n[./]?a\.?|unknown|missing|tbd)",
        r"[-?.]+|\xe2\x80[\x93\x94]",  # punctuation, and the long dashes in UTF-8
        r"\d(?:[.,]\d+)?[eE]\+\d+",  # a long number that a spreadsheet has rounded
    ]
)
_PLAIN_NAME = "(?:[!-~]+(?: [!-~]+)*)?"
# Unicode's default ignorable code points, beyond the categories Cc and Cf.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8\U000e0000-\U000e0fff]"
)

_WEIGHT = re.compile(rb"(?P<whole>[+-]?[0-9]{1,1000})(?P<zeros>[.,]0+)?")
_THOUSANDS = re.compile(rb"\+?[1-9][0-9]{0,2}[.,]000")
_EXACT_FLOATS = 1 << 53


class BadCellError(Exception):
    """The cell at `index` among those that were given has a `fault`."""

    def __init__(self, index: int, fault: str) -> None:
        self.index, self.fault = int(index), fault


def voter_names(cells: Run, is_binary: bool) -> Run:
    """Names that look the same must be the same, or a no-break space would give someone two votes.

    They are returned end to end, in a buffer of their own.
    """
    names = _tidied(cells, is_binary, keep_invisible=False)
    for index in np.flatnonzero(matches(names, _NO_VALUE))[:1].tolist():
        raise BadCellError(index, no_name(bytes_of(names.part([index]))[0]))
    return names


def group_names(cells: Run, is_binary: bool) -> Run:
    """These are published, so they keep the joiners that some scripts need."""
    return _tidied(cells, is_binary, keep_invisible=True)


def doubtful_names(names: Run) -> Flags:
    return matches(names, _PERHAPS_NO_VALUE)


def no_name(name: bytes) -> str:
    return (
        f"{quoted(name)} does not look like one voter's name, and keys with one name share one vote; "
        "leave the cell empty, or choose another --voter-column (the keys' column makes each key a voter)"
    )


def tidy_name(text: str, *, keep_invisible: bool = False) -> str:
    text = " ".join(text.split())
    if not keep_invisible:
        if not text.isprintable():
            text = "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf"))
        text = " ".join(_INVISIBLE.sub("", text).split())
    return unicodedata.normalize("NFC", text)


def _all_between(data: Bytes, first: str, last: str) -> bool:
    return bool(data.min(initial=255) >= ord(first) and data.max(initial=0) <= ord(last))


def _tidied(cells: Run, is_binary: bool, keep_invisible: bool) -> Run:
    cells = packed(cells)
    if _all_between(cells.data, "!", "~"):  # identifiers mostly are, and this is sooner than the pattern
        return cells
    untidy = np.flatnonzero(~matches(cells, _PLAIN_NAME)).tolist()
    if not untidy:
        return cells
    names = bytes_of(cells)
    for index in untidy:
        name = names[index]
        if is_binary:  # such as a UUID, in which every byte counts
            is_text = name.decode(errors="surrogateescape").isprintable()
            names[index] = name if is_text else b"0x" + name.hex().encode()
            continue
        try:
            names[index] = tidy_name(name.decode(), keep_invisible=keep_invisible).encode()
        except UnicodeDecodeError:
            fault = f"{quoted(name)} is not UTF-8; give --roll-encoding, such as cp1252"
            raise BadCellError(index, fault) from None
    return run_of(names)


def weights_of(cells: Run, missing: int) -> NDArray[Any]:
    """int64 if all fit, else Python's integers. A null cell gives `missing`."""
    weights = np.full(len(cells.lengths), missing, np.int64)
    given = np.flatnonzero(cells.lengths != MISSING)
    cells = packed(cells.part(given))
    if _all_between(cells.data, "0", "9") and ((cells.lengths >= 1) & (cells.lengths <= 18)).all():
        weights[given] = integers(cells)
        return weights
    found = [
        _weight(index, cell.strip()) for index, cell in zip(given.tolist(), bytes_of(cells), strict=True)
    ]
    weights = weights.astype(np.int64 if max(found) < 1 << 63 else object)
    weights[given] = np.array(found, weights.dtype)
    return weights


def _weight(index: int, text: bytes) -> int:
    """Programs that hold numbers as floats write 10 as 10.0."""
    match = _WEIGHT.fullmatch(text)
    weight = json.exact_integer(match["whole"]) if match else 0
    if not match:
        fault = "is not an integer in plain digits"
    elif weight < 0:
        fault = "is negative"
    elif _THOUSANDS.fullmatch(text):
        fault = f"is not an integer in plain digits, and could be {weight} or {weight}000"
    elif match["zeros"] and weight >= _EXACT_FLOATS:
        fault = "is written as a float, and one so large may have been rounded"
    else:
        return weight
    raise BadCellError(index, f"the weight {quoted(text)} {fault} (see --weight-column, --no-weights)")
