"""Integers modulo L = 2^252 + 27742317777372353535851937790883648493, the order of both groups' BASE.

A scalar is 32 little-endian bytes, from 0 to L - 1. The functions here take a column of them in any form of
docs/inputs.md, and give `Scalars`. A failed row of `Scalars` or of a `Checked` gives a failed row. Any other
row that is missing, has another length or is not below L raises ValueError, naming it, and so do columns of
unequal lengths. All is constant time, except that Python's own integers never are.
"""

import typing as _typing

from . import _checks, _groups, _types

__all__ = [
    "Scalars",
    "add",
    "decode",
    "from_decimal",
    "from_ints",
    "hash_to_scalar",
    "invert",
    "mul",
    "neg",
    "random",
    "reduce",
    "sub",
    "sum",
    "to_ints",
]


class Scalars(_groups.ScalarArray):
    """A uint8 array of scalars, (n, 32) or (32,) for a single one, whose operators work modulo L.

    It has `+`, `-`, `*` and `/` with scalars and Python integers, and `*` with points. A row whose divisor
    is 0 fails. Other arithmetic raises TypeError. `==` compares bytes, and part of a row is a plain array.

    A failed row ends in 0xFF, and `ok` is False there. It equals nothing, not even itself, and whatever is
    computed from it fails too. The `repr` shows no values.

    >>> a = from_decimal(["200", "oops"]).value
    >>> 2 * a - 100, to_ints(2 * a - 100), (a == a).all(axis=1).tolist()
    (<Scalars: 2 rows, 1 failed>, [300, None], [True, False])
    """


def _checked(plain: _types.Checked) -> _types.Checked:
    return _types.Checked(plain.value.view(Scalars), plain.ok)


def decode(rows: _types.ColumnLike) -> _types.Checked:
    """Check untrusted scalars: `Checked(value, ok)`, whose value is `Scalars`.

    A row fails, and becomes 0xFF bytes, if it is missing, has another length or is not below L. An array of
    another type or width raises TypeError or ValueError.

    >>> decode([bytes(32), b"\\xff" * 32, None]).ok.tolist()
    [True, False, False]
    """
    return _checked(_groups.decode_scalars(rows))


def from_decimal(texts: _types.ColumnLike) -> _types.Checked:
    """Read untrusted scalars written in decimal, as `str` or bytes: `Checked(value, ok)`, as from `decode`.

    A row fails, and becomes 0xFF bytes, unless it is one or more ASCII digits whose value is below L. Leading
    zeros are allowed; a sign, a space or an underscore is not. Anything but text raises TypeError.

    >>> value, ok = from_decimal(["12", "007", "-1", "", None])
    >>> ok.tolist(), to_ints(value[ok])
    ([True, True, False, False, False], [12, 7])
    """
    return _checked(_groups.scalars_from_decimal(texts))


def from_ints(ints: _types.ColumnLike) -> Scalars:
    """Return integers of any size and sign modulo L. One integer gives a single scalar.

    A failed row of a `Checked` gives a failed row. Raises TypeError for anything else, a float included.

    >>> to_ints(add(from_ints([-1, 7]), from_ints(3)))
    [2, 10]
    """
    return _groups.scalars_from_ints(ints).view(Scalars)


@_typing.overload
def to_ints(a: _types.OneValue) -> int: ...  # type: ignore[overload-overlap]
@_typing.overload
def to_ints(a: _types.Bytes) -> _typing.Any: ...  # its type does not say whether it is (32,) or (n, 32)
@_typing.overload
def to_ints(a: _types.ColumnLike) -> list[int]: ...
def to_ints(a: _types.ColumnLike) -> _typing.Any:
    """Return a list of Python integers, or one integer for a single scalar. A failed row gives None.

    >>> to_ints(from_ints([1, 2])), to_ints(bytes(32))
    ([1, 2], 0)
    """
    return _groups.scalars_to_ints(a)


def reduce(rows: _types.ColumnLike) -> Scalars:
    """Return little-endian rows, all of 32 or all of 64 bytes, modulo L.

    64 uniform bytes, such as a SHA-512 digest, give a uniform scalar.

    >>> to_ints(reduce(b"\\x05" + bytes(63)))
    5
    """
    return _groups.reduce_scalars(rows).view(Scalars)


def random(n: int) -> Scalars:
    """Return n uniform scalars from the operating system's randomness.

    Raises TypeError or ValueError unless n is an integer from 0 up.

    >>> random(3).shape
    (3, 32)
    """
    return _groups.random_scalars(_checks.whole_number("n", n)).view(Scalars)


def add(a: _types.ColumnLike, b: _types.ColumnLike) -> Scalars:
    """Return a + b modulo L.

    >>> to_ints(add(from_ints([2, -1]), from_ints(3)))
    [5, 2]
    """
    return _groups.combine_scalars("add", a=a, b=b).view(Scalars)


def sub(a: _types.ColumnLike, b: _types.ColumnLike) -> Scalars:
    """Return a - b modulo L.

    >>> to_ints(sub(from_ints(5), from_ints([3, -1])))
    [2, 6]
    """
    return _groups.combine_scalars("subtract", a=a, b=b).view(Scalars)


def mul(a: _types.ColumnLike, b: _types.ColumnLike) -> Scalars:
    """Return a * b modulo L.

    >>> to_ints(mul(from_ints([2, -2]), from_ints([3, -4])))
    [6, 8]
    """
    return _groups.combine_scalars("multiply", a=a, b=b).view(Scalars)


def neg(a: _types.ColumnLike) -> Scalars:
    """Return -a modulo L.

    >>> to_ints(neg(from_ints([0, -4])))
    [0, 4]
    """
    return _groups.negate_scalars(a=a).view(Scalars)


def invert(a: _types.ColumnLike) -> Scalars:
    """Return 1 / a modulo L, or 0 for 0.

    >>> a = from_ints([7, 0])
    >>> to_ints(mul(a, invert(a)))
    [1, 0]
    """
    return _groups.invert_scalars(a).view(Scalars)


def sum(a: _types.ColumnLike, *, groups: _types.ColumnLike = None) -> Scalars:
    """Return the single scalar that is the sum of all rows, or a row for each label from 0 to the largest.

    `groups` holds an integer label for each row; labels are not kept secret. A sum of no rows is 0. Raises
    ValueError for failed rows, naming them, and for a label that is negative or 2^32 or more.

    >>> to_ints(sum(from_ints([200, 100, -1]))), to_ints(sum(from_ints([1, 2, 4]), groups=[2, 0, 2]))
    (299, [2, 0, 5])
    """
    return _groups.sum_scalars(a, groups).view(Scalars)


def hash_to_scalar(messages: _types.ColumnLike, *, dst: _types.OneValue) -> Scalars:
    """Hash each message to a uniform scalar, as the HashToScalar of RFC 9497's ristretto255-SHA512 does.

    `dst` is bytes that name the protocol and this use of the hash; an empty one raises ValueError. A missing
    or failed message gives a failed row. Only the lengths of the messages affect the time taken.

    >>> hash_to_scalar([b"yes", None], dst=b"example-v1")
    <Scalars: 2 rows, 1 failed>
    """
    return _groups.hash_to_scalars(messages, dst).view(Scalars)
