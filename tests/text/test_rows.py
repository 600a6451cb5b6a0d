"""Copying and finding rows, and the checks that keep C inside its buffers."""

import random
from unittest import mock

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
    table, firsts = _native.index_rows(run_of(known))
    assert firsts.tolist() == expected[:known_count]
    assert _native.find_rows(run_of(rows), table).tolist() == expected
    assert _native.find_rows(run_of([]), table).tolist() == []


def test_equal_rows_of_an_array_are_merged():
    keys = np.random.default_rng(1).integers(0, 2, (300, 32), np.uint8)
    keys[:, 1:7] = keys[:, 8:29] = 0
    keys[::3, 2] = np.arange(1, 101)
    listed = keys.tolist()
    table, firsts = _native.index_rows(keys)
    assert firsts.tolist() == [listed.index(key) for key in listed]
    assert _native.find_rows(keys[::-1], table).tolist() == firsts[::-1].tolist()
    assert _native.find_rows(run_of([bytes(keys[7]), bytes(keys[7, :31])]), table).tolist() == [
        firsts[7],
        300,
    ]


def test_rows_with_one_hash_are_compared_in_every_byte():
    """This seed makes the hash's multiplier 0."""
    known = [bytes(size) for size in range(34)]
    known += [bytes(at) + b"\x80" + bytes(size - at - 1) for size in range(34) for at in range(size)]
    with mock.patch("secrets.randbits", return_value=0x9E3779B97F4A7C15):
        table, firsts = _native.index_rows(run_of(known))
    assert table.slots[: len(known)].tolist() == list(range(1, len(known) + 1))
    assert firsts.tolist() == _native.find_rows(run_of(known), table).tolist() == list(range(len(known)))


@pytest.mark.parametrize("byte", [0, ord("\n"), 0xFF])
def test_a_byte_is_found_at_every_place_and_in_every_tail(byte):
    text = np.random.default_rng(byte).choice(np.array([0, ord("\n"), 0xFF], np.uint8), 200)
    for start in range(len(text) + 1):
        assert _native.find_byte(text[start:], byte).tolist() == np.flatnonzero(text[start:] == byte).tolist()
