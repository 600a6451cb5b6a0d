"""Integers modulo L = 2^252 + 27742317777372353535851937790883648493, the order of both groups' BASE.

A scalar is 32 little-endian bytes, from 0 to L - 1, and a column of them is a uint8 array (n, 32) or any form
in docs/inputs.md. Where a function takes scalars, one that is missing, has another length or is not below L
raises ValueError, naming its row, and so do columns of unequal lengths. All is constant time, except that
Python's own integers never are.
"""

import typing as _typing

from . import _checks, _groups, _types

__all__ = [
    "add",
    "decode",
    "from_decimal",
    "from_ints",
    "invert",
    "mul",
    "neg",
    "random",
    "reduce",
    "sub",
    "to_ints",
]


def decode(rows: _types.ColumnLike) -> _types.Checked:
    """Check untrusted scalars: `Checked(value, ok)`, with value uint8 (n, 32).

    A row fails, and becomes 0xFF bytes, if it is missing, has another length or is not below L. An array of
    another type or width raises TypeError or ValueError.

    >>> decode([bytes(32), b"\\xff" * 32, None]).ok.tolist()
    [True, False, False]
    """
    return _groups.decode_scalars(rows)


def from_decimal(texts: _types.ColumnLike) -> _types.Checked:
    """Read untrusted scalars written in decimal, as `str` or bytes: `Checked(value, ok)`, as from `decode`.

    A row fails, and becomes 0xFF bytes, unless it is one or more ASCII digits whose value is below L. Leading
    zeros are allowed; a sign, a space or an underscore is not. Anything but text raises TypeError.

    >>> value, ok = from_decimal(["12", "007", "-1", "", None])
    >>> ok.tolist(), to_ints(value[ok])
    ([True, True, False, False, False], [12, 7])
    """
    return _groups.scalars_from_decimal(texts)


def from_ints(ints: _types.ColumnLike) -> _types.Bytes:
    """Return integers of any size and sign modulo L: uint8 (n, 32) for a column, and (32,) for one.

    Raises TypeError for anything else, a float included.

    >>> to_ints(add(from_ints([-1, 7]), from_ints(3)))
    [2, 10]
    """
    return _groups.scalars_from_ints(ints)


@_typing.overload
def to_ints(a: _types.OneValue) -> int: ...  # type: ignore[overload-overlap]
@_typing.overload
def to_ints(a: _types.Bytes) -> _typing.Any: ...  # its type does not say whether it is (32,) or (n, 32)
@_typing.overload
def to_ints(a: _types.ColumnLike) -> list[int]: ...
def to_ints(a: _types.ColumnLike) -> list[int] | int:
    """Return a list of Python integers, or one integer for a single scalar.

    >>> to_ints(from_ints([1, 2])), to_ints(bytes(32))
    ([1, 2], 0)
    """
    return _groups.scalars_to_ints(a)


def reduce(rows: _types.ColumnLike) -> _types.Bytes:
    """Return little-endian rows, all of 32 or all of 64 bytes, modulo L, as uint8 (n, 32).

    64 uniform bytes, such as a SHA-512 digest, give a uniform scalar. Raises ValueError for a row that is
    missing or has another length.

    >>> to_ints(reduce(b"\\x05" + bytes(63)))
    5
    """
    return _groups.reduce_scalars(rows)


def random(n: int) -> _types.Bytes:
    """Return n uniform scalars from the operating system's randomness, uint8 (n, 32).

    Raises TypeError or ValueError unless n is an integer from 0 up.

    >>> random(3).shape
    (3, 32)
    """
    return _groups.random_scalars(_checks.whole_number("n", n))


def add(a: _types.ColumnLike, b: _types.ColumnLike) -> _types.Bytes:
    """Return a + b modulo L, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> to_ints(add(from_ints([2, -1]), from_ints(3)))
    [5, 2]
    """
    return _groups.combine_scalars("add", a=a, b=b)


def sub(a: _types.ColumnLike, b: _types.ColumnLike) -> _types.Bytes:
    """Return a - b modulo L, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> to_ints(sub(from_ints(5), from_ints([3, -1])))
    [2, 6]
    """
    return _groups.combine_scalars("subtract", a=a, b=b)


def mul(a: _types.ColumnLike, b: _types.ColumnLike) -> _types.Bytes:
    """Return a * b modulo L, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> to_ints(mul(from_ints([2, -2]), from_ints([3, -4])))
    [6, 8]
    """
    return _groups.combine_scalars("multiply", a=a, b=b)


def neg(a: _types.ColumnLike) -> _types.Bytes:
    """Return -a modulo L, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> to_ints(neg(from_ints([0, -4])))
    [0, 4]
    """
    return _groups.combine_scalars("subtract", zero=bytes(32), a=a)


def invert(a: _types.ColumnLike) -> _types.Bytes:
    """Return 1 / a modulo L, or 0 for 0, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> a = from_ints([7, 0])
    >>> to_ints(mul(a, invert(a)))
    [1, 0]
    """
    return _groups.invert_scalars(a)
