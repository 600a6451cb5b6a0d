"""Copying and finding rows, and the checks that keep C inside its buffers."""

import random

import numpy as np
import pytest

from lanecurve import _native
from lanecurve._columns import run_of


def test_only_the_rows_are_written():
    target = np.full(9, ord("."), np.uint8)
    _native.copy_rows(target, np.array([6, 99, -5, 1], np.int64), run_of([b"abc", None, b"", b"de"]))
    assert target.tobytes() == b".de...abc"


@pytest.mark.parametrize("place", [-1, 7, 10, 2**63 - 1, -(2**63)])
def test_a_place_outside_the_target_is_refused(place):
    target = np.zeros(9, np.uint8)
    with pytest.raises(ValueError, match="inside the target"):
        _native.copy_rows(target, np.array([place], np.int64), run_of([b"abc"]))
    assert not target.any()


def test_a_read_only_target_is_refused():
    with pytest.raises(ValueError, match="writable"):
        _native.copy_rows(np.frombuffer(bytes(3), np.uint8), np.zeros(1, np.int64), run_of([b"abc"]))


@pytest.mark.parametrize("known_count", [0, 1, 2, 3, 4, 15, 16, 17, 1000])
def test_a_row_is_found_where_a_list_finds_it(known_count):
    chance = random.Random(known_count)

    def some_row():
        """Rows that differ only in their length, in zeros or in one byte, and some that are missing."""
        text = bytes(chance.choices(b"\0\0\0\0a\x80", k=chance.randrange(11)))
        return None if chance.random() < 0.05 else text

    known = [some_row() for _ in range(known_count)]
    rows = known + [some_row() for _ in range(500)]
    expected = [known.index(row) if row is not None and row in known else known_count for row in rows]
    assert _native.find_rows(run_of(rows), run_of(known)).tolist() == expected
    assert _native.find_rows(run_of([]), run_of(known)).tolist() == []
