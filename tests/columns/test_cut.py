"""`Messages.lengths` and `Messages.cut` against Python's slices."""

import itertools

import numpy as np
import pytest

from lanecurve import decode, to_bytes

ROWS = [b"", b"a", None, b"bcd\0", b"efghi"]
MESSAGES = decode(ROWS, "utf8").value


def sliced(row, start, stop):
    if row is None:
        return None
    first, last = (len(row) if at is None else at + len(row) * (at < 0) for at in (start, stop))
    return row[start:stop] if 0 <= first <= last <= len(row) else None


def test_every_cut():
    for start, stop in itertools.product(range(-7, 8), [None, *range(-7, 8)]):
        cut = MESSAGES.cut(start, stop)
        assert list(cut) == to_bytes(cut) == [sliced(row, start, stop) for row in ROWS]


def test_a_place_for_each_row():
    assert list(MESSAGES.cut([0, 1, 0, -2, 1], np.array([0, 1, 0, 4, 9], np.uint8))) == [
        b"",
        b"",
        None,
        b"d\0",
        None,
    ]
    assert list(MESSAGES.cut(np.full(5, 2**64 - 1, np.uint64))) == [None] * 5
    assert list(MESSAGES.cut(-(2**63), 2**63 - 1)) == [None] * 5
    assert list(MESSAGES[:0].cut([])) == []


def test_lengths_are_a_copy():
    MESSAGES.lengths[:] = 99
    assert MESSAGES.lengths.tolist() == [0, 1, -1, 4, 5]


@pytest.mark.parametrize("place", [1.0, True, "1", None, np.ma.array([1] * 5, mask=[1, 0, 0, 0, 0]), [1, 2]])
def test_a_wrong_place_is_named(place):
    with pytest.raises((TypeError, ValueError), match="start must"):
        MESSAGES.cut(place)
