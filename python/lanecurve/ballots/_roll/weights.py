"""The roll's weights, as exact integers in units of the last decimal that --weight-decimals allows."""

import re
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve._columns import Run, packed
from lanecurve._jobs import quoted
from lanecurve._native.json import json_integers
from lanecurve._text import json

from .._texts import bytes_of, distinct
from .faults import BadCellError, Place, bad_entry

NO_WEIGHT = -1

_WEIGHT = re.compile(rb"([+-]?)([0-9]{0,1000})(?:([.,])([0-9]{1,1000}))?")
_SMALL_FLOAT = re.compile(rb"[0-9](?:\.[0-9]+)?[eE]-[0-9]{1,2}")  # programs write 0.00001 as 1e-05
_INT64_DIGITS = 18
_EXACT_FLOATS = 1 << 53


class Spelling(NamedTuple):
    """How a weight with a decimal mark is written. Only the whole file shows whether that is in doubt."""

    mark: bytes
    decimals: int  # not counting zeros at the end
    may_be_thousands: bool  # as "1,250" and "1.250" may


class Example(NamedTuple):
    entry: int
    text: bytes


def weights_of(cells: Run, decimals: int) -> tuple[NDArray[Any], dict[Spelling, Example]]:
    """The weights, and the first cell of each spelling, for `check_spellings`.

    The weights are int64 if all fit, else Python's integers. An empty cell gives NO_WEIGHT.
    """
    cells = packed(cells)
    is_digits = bool((cells.data - np.uint8(ord("0")) < 10).all())
    if is_digits and cells.lengths.min() > 0 and cells.lengths.max() + decimals <= _INT64_DIGITS:
        return json_integers(cells)[0] * 10**decimals, {}
    firsts, codes = distinct(cells)
    weights: list[int] = []
    spellings: dict[Spelling, Example] = {}
    for index, cell in zip(firsts.tolist(), bytes_of(cells.part(firsts)), strict=True):
        weight, spelling = _parsed(index, cell.strip(), decimals)
        weights.append(weight)
        if spelling and spelling not in spellings:
            spellings[spelling] = Example(index, cell.strip())
    return np.array(weights, np.int64 if max(weights) < 1 << 63 else object)[codes], spellings


def _parsed(index: int, text: bytes, decimals: int) -> tuple[int, Spelling | None]:
    """Decimals past those allowed are cut off here, and refused by `check_spellings`."""
    if not text:
        return NO_WEIGHT, None
    is_small_float = _SMALL_FLOAT.fullmatch(text)
    match = _WEIGHT.fullmatch(f"{Decimal(text.decode()):f}".encode() if is_small_float else text)
    if not match or not (match[2] or match[4]):
        raise _bad_weight(index, text, "is not a number in plain digits, such as 1250 or 12.5")
    sign, whole, mark, fraction = match.groups(b"")
    if sign == b"-" and (whole + fraction).strip(b"0"):
        raise _bad_weight(index, text, "is negative")
    weight = json.exact_integer(b"0" + whole + fraction[:decimals].ljust(decimals, b"0"))
    if not mark:
        return weight, None
    needed = len(fraction.rstrip(b"0"))
    # Programs that hold integers as floats write 10 as 10.0.
    if not needed and len(fraction) > decimals and weight >= _EXACT_FLOATS * 10**decimals:
        raise _bad_weight(index, text, "is written as a float, and one so large may have been rounded")
    may_be_thousands = len(fraction) == 3 and 1 <= len(whole) <= 3 and not whole.startswith(b"0")
    return weight, Spelling(mark, needed, may_be_thousands)


def _bad_weight(index: int, text: bytes, fault: str) -> BadCellError:
    return BadCellError(index, f"the weight {quoted(text)} {fault} (see --weight-column, --no-weights)")


def check_spellings(files: list[dict[Spelling, Example]], decimals: int, place: Place) -> None:
    """Stop at a weight that could be a thousand times as much, or has more than `decimals` decimals."""
    examples = [(spelling.decimals, example) for file in files for spelling, example in file.items()]
    needed, longest = max(examples, key=lambda pair: pair[0], default=(0, None))
    for file in files:
        for spelling, (entry, text) in file.items():
            if spelling.may_be_thousands and not _is_decimal_mark(spelling.mark, list(file), decimals):
                plain = text.replace(spelling.mark, b"").decode()
                raise bad_entry(
                    place(entry),
                    f"the weight {quoted(text)} could be {plain}, or have decimals: write the weights "
                    "without separators of thousands, or else with a decimal point and give "
                    f"--weight-decimals {max(needed, decimals, 3)}",
                )
    if longest and needed > decimals:
        raise bad_entry(
            place(longest.entry),
            f"the weight {quoted(longest.text)} has {needed} decimal{'s' * (needed > 1)}: "
            f"give --weight-decimals {needed}, or round the weights",
        )


def _is_decimal_mark(mark: bytes, spellings: list[Spelling], decimals: int) -> bool:
    """Whether a file's other weights, or the option, show that `mark` does not separate thousands."""
    if not decimals or any(spelling.mark != mark for spelling in spellings):
        return False
    return (mark == b"." and decimals >= 3) or not all(spelling.may_be_thousands for spelling in spellings)
