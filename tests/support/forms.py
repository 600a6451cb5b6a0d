"""Each way to hold a column: a function from a list of bytes (or None) to the column."""

import random
from collections import deque
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from nacl.signing import SigningKey

from lanecurve import Checked, Messages


class Signed(NamedTuple):
    seeds: list
    keys: list
    messages: list
    signatures: list


def signed_rows(lengths):
    """Messages of these lengths, each signed by PyNaCl under a key of its own."""
    rng = random.Random(len(lengths))
    seeds = [rng.randbytes(32) for _ in lengths]
    messages = [rng.randbytes(length) for length in lengths]
    signers = [SigningKey(seed) for seed in seeds]
    signatures = [signer.sign(message).signature for signer, message in zip(signers, messages, strict=True)]
    return Signed(seeds, [bytes(signer.verify_key) for signer in signers], messages, signatures)


def matrix(rows):
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1).copy()


def objects(rows):
    array = np.empty(len(rows), object)
    array[:] = rows
    return array


def messages(rows):
    return Messages(b"junk" + b"".join(rows) + b"junk", list(accumulate(map(len, rows), initial=4)))


def _each(convert, missing=None):
    return lambda rows: [missing if row is None else convert(row) for row in rows]


def _one_buffer(rows):
    buffer = bytearray()
    for row in rows:
        buffer[:] = row or b""
        yield None if row is None else buffer


def _checked(rows):
    return Checked(messages([row or b"" for row in rows]), np.array([row is not None for row in rows]))


def _read_only(rows):
    array = matrix(rows)
    array.flags.writeable = False
    return array


def _sliced(kind):
    # An offset of 3 is not a whole byte of the validity bitmap.
    return lambda rows: pa.array([b"x" * 20, None, b"", *rows, b"y"], kind)[3:-1]


def _chunked(kind):
    def make(rows):
        edges = sorted([0, 1, 1, len(rows) // 3, len(rows) - 1, len(rows)])
        return pa.chunked_array([_sliced(kind)(rows[a:b]) for a, b in pairwise(edges)], kind)

    return make


def _byte_lists(kind, rows):
    """Sliced lists of uint8, in which every other missing row is a list that holds a null."""
    holes = [None, [7, None, 7]]
    lists = [holes[i % 2] if row is None else list(row) for i, row in enumerate(rows)]
    return pa.array([[1, None, 2], None, [], *lists, [None]], kind(pa.uint8()))[3:-1]


def _shuffled_polars(rows):
    """Views that point into several buffers, out of order."""
    order = np.random.default_rng(1).permutation(len(rows))
    parts = [pl.Series([rows[i] for i in part], dtype=pl.Binary) for part in np.array_split(order, 4)]
    return pl.concat(parts, rechunk=True).gather(order.argsort())


ARROW_TYPES = {"binary": pa.binary(), "large": pa.large_binary(), "view": pa.binary_view()}

# These hold rows of any lengths, and missing ones.
RAGGED = {
    "list": list,
    "tuple": tuple,
    "iterator": iter,
    "iterator of one buffer": _one_buffer,
    "deque": deque,
    "dict values": lambda rows: dict(enumerate(rows)).values(),
    "bytearrays and NaN": _each(bytearray, float("nan")),
    "memoryviews and NA": _each(memoryview, pd.NA),
    "strided arrays": _each(lambda row: np.frombuffer(row, np.uint8).repeat(2)[::2], np.ma.masked),
    "object array": objects,
    "Checked": _checked,
    "pandas": lambda rows: pd.Series(rows, index=range(len(rows), 0, -1), dtype=object),
    "pandas index": lambda rows: pd.Index(rows, dtype=object),
    "pandas categorical": lambda rows: pd.Series(rows, dtype="category"),
    "pandas arrow": lambda rows: pd.Series(rows, index=[7] * len(rows), dtype=pd.ArrowDtype(pa.binary())),
    "polars": lambda rows: pl.Series([b"x", *rows], dtype=pl.Binary)[1:],
    "polars shuffled": _shuffled_polars,
    "polars objects": lambda rows: pl.Series(rows, dtype=pl.Object),
    "arrow lists": lambda rows: _byte_lists(pa.list_, rows),
    "arrow large lists": lambda rows: _byte_lists(pa.large_list, rows),
    "polars lists": lambda rows: pl.from_arrow(_byte_lists(pa.list_, [b"xyz", *rows]))[1:],
    "pandas lists": lambda rows: _byte_lists(pa.list_, rows).to_pandas(types_mapper=pd.ArrowDtype),
    "arrow dictionary": lambda rows: pa.array([b"x", *rows], pa.binary()).dictionary_encode()[1:],
    "arrow dictionary holding null": lambda rows: pa.array(rows, pa.binary()).dictionary_encode("encode"),
    **{f"arrow {name}": _sliced(kind) for name, kind in ARROW_TYPES.items()},
    **{f"arrow {name} chunks": _chunked(kind) for name, kind in ARROW_TYPES.items()},
}

# These need every row to be there, at one width.
FIXED = {
    "array": matrix,
    "read-only": _read_only,
    "every other row": lambda rows: matrix(rows).repeat(2, axis=0)[::2],
    "every other byte": lambda rows: matrix(rows).repeat(2, axis=1)[:, ::2],
    "reversed": lambda rows: matrix(rows[::-1])[::-1],
    "fortran": lambda rows: np.asfortranarray(matrix(rows)),
    "2-D memoryview": lambda rows: memoryview(matrix(rows)),
    "list of array rows": lambda rows: list(matrix(rows)),
    "void": lambda rows: np.array(rows, f"V{len(rows[0])}").repeat(2)[::2],
    "void scalars": lambda rows: list(np.array(rows, f"V{len(rows[0])}")),
    "masked": lambda rows: np.ma.array(matrix(rows), mask=False),
    "Messages": messages,
    "Messages reversed": lambda rows: messages(rows[::-1])[::-1],
    "arrow fixed": lambda rows: pa.array([None, *rows], pa.binary(len(rows[0])))[1:],
    "polars array": lambda rows: pl.Series(matrix([rows[-1], *rows]))[1:],
}


def contents(column):
    """The rows of a Checked, as bytes or None."""
    return [bytes(row) if ok else None for row, ok in zip(column.value, column.ok, strict=True)]
