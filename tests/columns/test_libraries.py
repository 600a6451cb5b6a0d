"""Columns that Polars and nanoarrow export in ways of their own. CI repeats these on early Polars."""

import random
from itertools import combinations

import nanoarrow
import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from support.forms import contents

from lanecurve import decode, ed25519, to_bytes


def polars_array(rows):
    return pl.Series([row and list(row) for row in rows], dtype=pl.Array(pl.UInt8, len(rows[0])))


def test_a_sliced_polars_array_keeps_each_key_with_its_row(even):
    # With nulls at the end, a read that is shifted by one row never leaves the buffer.
    keys = polars_array([*even.keys[:9], None, None])[1:]
    own = ed25519.diagnose(keys, even.messages[1:], even.signatures[1:])
    assert own.tolist() == [0] * 8 + [1, 1]
    assert not ed25519.verify(keys[:9], even.messages[2:], even.signatures[2:]).any()


@pytest.mark.parametrize("nulls", [(), (1,), (18,), (3, 8, 9, 16, 17, 18)])
@pytest.mark.parametrize("kind", [polars_array, lambda rows: pl.Series(rows, dtype=pl.Binary)])
def test_every_slice_of_a_polars_column(kind, nulls):
    rows = [None if i in nulls else bytes([i]) * 13 for i in range(19)]
    column = kind(rows)
    for start, stop in combinations(range(20), 2):
        assert to_bytes(column[start:stop]) == rows[start:stop]
    chunks = pl.concat([column[9:], column[:0], column[2:11], column], rechunk=False)
    assert to_bytes(chunks[3:-1]) == (rows[9:] + rows[2:11] + rows)[3:-1]
    assert to_bytes(chunks.rechunk()[5:]) == (rows[9:] + rows[2:11] + rows)[5:]


def test_a_null_item_of_a_sliced_polars_array_costs_its_own_row():
    rows = [[0, 0], [1, 1], [2, None], None, [4, 4], None]
    column = pl.Series(rows, dtype=pl.Array(pl.UInt8, 2))[1:]
    assert to_bytes(column) == [b"\1\1", None, None, b"\4\4", None]


def test_a_list_with_too_few_items_is_refused_from_any_other_library():
    """It is what Polars exports, but from elsewhere nothing says which of the two offsets is wrong."""
    items = nanoarrow.c_array(range(6), nanoarrow.uint8())
    kind = nanoarrow.fixed_size_list(nanoarrow.uint8(), 2)
    column = nanoarrow.c_array_from_buffers(
        kind, 3, [bytes([0b0110])], 1, offset=1, children=[items], validation_level="none"
    )
    with pytest.raises(ValueError, match="values is damaged"):
        to_bytes(column)


@pytest.mark.parametrize("kind", [pl.Categorical, pl.Enum(["zz", "ff" * 20, "00", "61"])], ids=str)
def test_polars_categories(kind):
    texts = ["00", "61", None, "ff" * 20, "zz", "61"]
    column = pl.Series(texts, dtype=kind)
    expected = [b"\0", b"a", None, b"\xff" * 20, None, b"a"]
    assert contents(decode(column, "hex")) == expected
    assert contents(decode(column[3:], "hex")) == expected[3:]
    with pytest.raises(TypeError, match=r"lanecurve\.decode"):
        ed25519.verify(column, b"", bytes(64))


@pytest.mark.parametrize("sizes", [[], [0], [5], [2, 0, 3, 1], [600, 700]], ids=str)
@pytest.mark.parametrize("wrap", [nanoarrow.Array, nanoarrow.ArrayStream])
def test_nanoarrow_with_any_number_of_chunks(wrap, sizes):
    rng = random.Random(0)
    chunks = [[rng.choice([None, rng.randbytes(rng.randrange(9))]) for _ in range(size)] for size in sizes]
    column = wrap(pa.chunked_array(chunks, pa.binary()))
    assert to_bytes(column) == [row for chunk in chunks for row in chunk]


def test_arrow_numbers_are_not_taken_for_one_value():
    with pytest.raises(TypeError, match="column of bytes"):
        to_bytes(nanoarrow.Array(np.arange(32, dtype=np.uint8)))


def test_a_stream_that_fails_says_why():
    def batches():
        raise OSError("the disk is gone")
        yield

    with pytest.raises(ValueError, match=r"values could not be read as Arrow data.*the disk is gone"):
        to_bytes(pa.RecordBatchReader.from_batches(pa.schema([("key", pa.binary())]), batches()))


def test_views_of_empty_and_missing_rows_alone():
    assert to_bytes(pa.array([b"", None, b"", bytes(20)], pa.binary_view())[:3]) == [b"", None, b""]
