"""Copying rows, and the checks that keep C inside its buffers."""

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
