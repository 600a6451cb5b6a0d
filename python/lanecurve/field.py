"""Integers modulo p = 2^255 - 19, for running a formula of your own in the SIMD lanes. See docs/field.md.

A column stays limb-sliced from one operation to the next, and each operation is one call of the kernels that
the curves use. An operand may also be one integer, or a `Checked`. Columns of unequal lengths raise
ValueError. The arithmetic is constant time, but it does not hide exponents, indices, which rows have failed,
or Python's own integers.

>>> x = from_ints([2, 3, 4])
>>> to_ints((x**2 - 1) / (x + 1))
[1, 2, 3]
"""

import typing as _typing

from . import _checks, _groups, _types

__all__ = ["Elements", "decode", "from_ints", "random", "sqrt_ratio", "to_ints", "where"]


class Elements(_groups.field.Elements):
    """A column of field elements, or a single one that stands for every row. It cannot be changed.

    It has `+`, `-`, `*`, `/`, `**`, `==` (a bool a row), `len` and indexing, and can be pickled. It works
    under any back end, whichever made it. A row fails if it could not be decoded or its divisor is 0, and so
    does whatever is computed from it: `ok` is False there. The `repr` shows no values.

    >>> x = 6 / from_ints([3, 0])
    >>> x, to_ints(x), (x == x).tolist()
    (<field.Elements: 2 rows, 1 failed>, [2, None], [True, False])
    """

    __slots__ = ()


def from_ints(ints: _types.ColumnLike) -> Elements:
    """Return integers of any size and sign modulo p. One integer gives a single element.

    A failed row of a `Checked` gives a failed row. Raises TypeError for anything else, a float included.

    >>> to_ints(from_ints([7, 2**255]))
    [7, 19]
    """
    return _groups.field.from_ints(Elements, ints)


def to_ints(x: Elements | _types.Checked) -> _typing.Any:
    """Return a list of integers from 0 to p - 1, or one for a single element. A failed row gives None.

    >>> to_ints(-from_ints(1)) == 2**255 - 20
    True
    """
    return _groups.field.to_ints(x)


def random(n: int) -> Elements:
    """Return n uniform elements from the operating system's randomness.

    Raises TypeError or ValueError unless n is an integer from 0 up.

    >>> random(3)
    <field.Elements: 3 rows>
    """
    return _groups.field.random(Elements, _checks.whole_number("n", n))


def decode(rows: _types.ColumnLike) -> _types.Checked:
    """Read rows of 32 little-endian bytes into `Checked(Elements, ok)`: the inverse of `x.encode()`.

    A row fails if it is missing, has another length or is not below p. An array of another type or width
    raises TypeError or ValueError.

    >>> decode([bytes(32), b"\\xff" * 32, None]).ok.tolist()
    [True, False, False]
    """
    return Elements._decode(rows)


def sqrt_ratio(u: _groups.field.ElementsLike, v: _groups.field.ElementsLike) -> tuple[_types.Flags, Elements]:
    """Return whether u / v is a square, bool (n,), and a root that is not negative (RFC 9496, SQRT_RATIO_M1).

    The root is that of u / v if there is one, and otherwise of sqrt(-1) * u / v. If u is 0 the result is
    (True, 0), and if only v is, (False, 0). A failed row gives False and a failed root.

    >>> was_square, root = sqrt_ratio(from_ints([36, 18]), 9)
    >>> was_square.tolist(), to_ints(root[0])
    ([True, False], 2)
    """
    return _groups.field.sqrt_ratio(Elements, u, v)


def where(mask: _types.ColumnLike, x: _groups.field.ElementsLike, y: _groups.field.ElementsLike) -> Elements:
    """Return each row of x where `mask` is True, and of y where it is False, in constant time.

    A row fails only if the one chosen has. Raises TypeError unless `mask` is a bool or a column of bools.

    >>> x = from_ints([1, 0])
    >>> to_ints(where(x == 0, 0, 1 / x))
    [1, 0]
    """
    return _groups.field.where(Elements, mask, x, y)
