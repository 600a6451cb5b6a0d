"""Telling many short texts apart, with Arrow's hash tables.

Arrays go in and out by their buffers. pyarrow's own conversions would import pandas, which is slow to load.
"""

from collections.abc import Sequence

import numpy as np

from lanecurve._columns import MISSING, Run, packed
from lanecurve._types import Flags, Integers

from .._arrow import Array, pa, pc


def as_array(texts: Run) -> Array:
    """A large_binary array that owns its memory. A missing row becomes an empty one."""
    texts = packed(texts)
    buffers = [None, pa.py_buffer(np.append(texts.starts, len(texts.data))), pa.py_buffer(texts.data)]
    return pa.Array.from_buffers(pa.large_binary(), len(texts.starts), buffers)


def array_of(values: Sequence[bytes]) -> Array:
    lengths = np.fromiter(map(len, values), np.int64, len(values))
    return as_array(Run(np.frombuffer(b"".join(values), np.uint8), lengths.cumsum() - lengths, lengths))


def take(texts: Array, rows: Integers) -> Array:
    return texts.take(
        pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype(np.int64))])
    )


def distinct(texts: Array) -> tuple[Array, Integers]:
    """The different texts, in the order that they first appear, and each row's index among them."""
    coded = texts.dictionary_encode()
    return coded.dictionary, numbers(coded.indices)


def indices_in(known: Sequence[bytes], texts: Run) -> Integers:
    """Each text's index in `known`, which holds no text twice. Other rows get len(known) or more."""
    too_long = texts.lengths > max(map(len, known))  # spares copying them
    texts = texts._replace(lengths=np.where(too_long, MISSING, texts.lengths))
    indices = distinct(pa.concat_arrays([array_of(known), as_array(texts)]))[1][len(known) :]
    indices[texts.lengths == MISSING] = len(known)
    return indices


def matches(texts: Array, pattern: str) -> Flags:
    """Which texts the pattern, in RE2's syntax, matches whole."""
    return numbers(pc.match_substring_regex(texts, f"^(?:{pattern})$").cast(pa.int8())).astype(bool)


def numbers(array: Array) -> Integers:
    """A copy of an array of signed integers that has no nulls."""
    values = np.frombuffer(array.buffers()[1] or b"", f"i{array.type.bit_width // 8}")
    return values[array.offset :][: len(array)].astype(np.int64)


def first_rows(codes: Integers) -> Integers:
    """For codes from `distinct`, the row where each first appears."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
