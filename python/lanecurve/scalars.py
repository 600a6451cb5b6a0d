"""Integers modulo L = 2^252 + 27742317777372353535851937790883648493, the order of both groups' BASE.

A scalar is 32 little-endian bytes, from 0 to L - 1, and a column of them is a uint8 array (n, 32) or any form
in docs/inputs.md. Where a function takes scalars, one that is missing, has another length or is not below L
raises ValueError, naming its row, and so do columns of unequal lengths. All is constant time, except that
Python's own integers never are.
"""

import typing as _typing

from . import _checks, _columns, _engine, _types
from ._groups import arithmetic as _arithmetic
from ._groups import integers as _integers
from ._groups.columns import Scalars as _Scalars

__all__ = ["add", "decode", "from_ints", "invert", "mul", "neg", "random", "reduce", "sub", "to_ints"]


def decode(rows: object) -> _types.Checked:
    """Check untrusted scalars: `Checked(value, ok)`, with value uint8 (n, 32).

    A row fails, and becomes 0xFF bytes, if it is missing, has another length or is not below L. An array of
    another type or width raises TypeError or ValueError.

    >>> decode([bytes(32), b"\\xff" * 32, None]).ok.tolist()
    [True, False, False]
    """
    column = _columns.untrusted("rows", rows, 32)
    count = column.count
    value, ok = _arithmetic.decode(count, column)
    return _types.Checked(_engine.result(count, value), _engine.result(count, ok))


def from_ints(ints: object) -> _types.Bytes:
    """Return integers of any size and sign modulo L: uint8 (n, 32) for a column, and (32,) for one.

    Raises TypeError for anything else, a float included.

    >>> to_ints(add(from_ints([-1, 7]), from_ints(3)))
    [2, 10]
    """
    return _integers.to_rows(ints)


def to_ints(a: object) -> list[int] | int:
    """Return a list of Python integers, or one integer for a single scalar.

    >>> to_ints(from_ints([1, 2])), to_ints(bytes(32))
    ([1, 2], 0)
    """
    scalars = _Scalars("a", a, secret=False)
    data = _arithmetic.checked(scalars.count, scalars).tobytes()
    ints = [int.from_bytes(data[at : at + 32], "little") for at in range(0, len(data), 32)]
    return ints[0] if scalars.count is None else ints


def reduce(rows: object) -> _types.Bytes:
    """Return little-endian rows, all of 32 or all of 64 bytes, modulo L, as uint8 (n, 32).

    64 uniform bytes, such as a SHA-512 digest, give a uniform scalar. Raises ValueError for a row that is
    missing or has another length.

    >>> to_ints(reduce(b"\\x05" + bytes(63)))
    5
    """
    column = _columns.trusted("rows", rows, (32, 64), secret=True)
    return _engine.result(column.count, _arithmetic.reduce(column.count, column))


def random(n: int) -> _types.Bytes:
    """Return n uniform scalars from the operating system's randomness, uint8 (n, 32).

    Raises TypeError or ValueError unless n is an integer from 0 up.

    >>> random(3).shape
    (3, 32)
    """
    return _arithmetic.random(_checks.whole_number("n", n))


def _combine(
    operation: _typing.Literal["add", "subtract", "multiply"], left: _Scalars, right: _Scalars
) -> _types.Bytes:
    count = _columns.common_count(left, right)
    return _engine.result(count, _arithmetic.combine(count, operation, left, right))


def _secret(name: str, value: object) -> _Scalars:
    return _Scalars(name, value, secret=True)


def add(a: object, b: object) -> _types.Bytes:
    """Return a + b modulo L, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> to_ints(add(from_ints([2, -1]), from_ints(3)))
    [5, 2]
    """
    return _combine("add", _secret("a", a), _secret("b", b))


def sub(a: object, b: object) -> _types.Bytes:
    """Return a - b modulo L, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> to_ints(sub(from_ints(5), from_ints([3, -1])))
    [2, 6]
    """
    return _combine("subtract", _secret("a", a), _secret("b", b))


def mul(a: object, b: object) -> _types.Bytes:
    """Return a * b modulo L, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> to_ints(mul(from_ints([2, -2]), from_ints([3, -4])))
    [6, 8]
    """
    return _combine("multiply", _secret("a", a), _secret("b", b))


def neg(a: object) -> _types.Bytes:
    """Return -a modulo L, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> to_ints(neg(from_ints([0, -4])))
    [0, 4]
    """
    return _combine("subtract", _secret("zero", bytes(32)), _secret("a", a))


def invert(a: object) -> _types.Bytes:
    """Return 1 / a modulo L, or 0 for 0, uint8 (n, 32). Raises ValueError for a row that is no scalar.

    >>> a = from_ints([7, 0])
    >>> to_ints(mul(a, invert(a)))
    [1, 0]
    """
    scalars = _secret("a", a)
    return _engine.result(scalars.count, _arithmetic.invert(scalars.count, scalars))
