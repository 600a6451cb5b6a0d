"""`Points`, and the operations that are its methods."""

from typing import Any, ClassVar, NoReturn, TypeVar

import numpy as np

from .. import _columns, _engine, _native
from .._columns import describe
from .._engine import Chunk, chunked, short
from .._native import short_kernels as kernels
from .._types import Bytes, Checked, ColumnLike, Flags
from . import hashing, products
from .constants import BASE_ROW, IDENTITY_ROW
from .immutable import ImmutableColumn
from .integers import integer_as_scalar
from .operands import (
    LIGHT_CHUNK,
    LIGHT_ROWS_PER_THREAD,
    ROOT_CHUNK,
    BytesOperand,
    PointOperand,
    ScalarOperand,
    as_plain_rows,
    failed_in_any,
    with_failed_rows_of,
)

P = TypeVar("P", bound="Points")


@chunked(ROOT_CHUNK)
def _decode(
    chunk: Chunk, group: _native.points.Group, encodings: _columns.Column, subgroup: bool
) -> tuple[Bytes, Flags]:
    given = encodings.rows(chunk.start, chunk.stop)
    # A copy, since the bytes found canonical must be the bytes decoded.
    points, ok = _native.points.decode_points(chunk, group, given.data.copy())
    if subgroup:
        ok &= _native.points.are_torsion_free(chunk, points)
    if given.present is not None:
        ok &= given.present
    points[~ok] = IDENTITY_ROW
    return points, ok


@chunked(ROOT_CHUNK)
def _from_uniform(chunk: Chunk, seeds: BytesOperand) -> Bytes:
    return _native.points.points_from_uniform(chunk, seeds.rows(chunk))


@chunked(2 * ROOT_CHUNK, rows_per_thread=ROOT_CHUNK)
def _encode(chunk: Chunk, group: _native.points.Group, points: PointOperand) -> Bytes:
    return _native.points.encode_points(chunk, group, points.rows(chunk))


@chunked(LIGHT_CHUNK, rows_per_thread=LIGHT_ROWS_PER_THREAD)
def _add(chunk: Chunk, left: PointOperand, right: PointOperand, subtract: bool) -> Bytes:
    return _native.points.add_points(chunk, left.rows(chunk), right.rows(chunk), subtract=subtract)


@chunked(LIGHT_CHUNK, rows_per_thread=LIGHT_ROWS_PER_THREAD)
def _are_equal(chunk: Chunk, group: _native.points.Group, left: PointOperand, right: PointOperand) -> Flags:
    return _native.points.are_equal(chunk, group, left.rows(chunk), right.rows(chunk))


@chunked(LIGHT_CHUNK // 4, rows_per_thread=LIGHT_ROWS_PER_THREAD)
def _times_eight(chunk: Chunk, points: PointOperand) -> Bytes:
    return products.times_eight(chunk, points.rows(chunk))


@chunked(ROOT_CHUNK)
def _are_torsion_free(chunk: Chunk, points: PointOperand) -> Flags:
    return _native.points.are_torsion_free(chunk, points.rows(chunk))


def _flags(rows: Bytes) -> Flags:
    """The short path gives a flag as a row of one byte."""
    flags: Flags = rows.view(np.bool_).T[0]
    return flags


def _all_set(rows: Bytes | None) -> bool:
    return rows is not None and np.count_nonzero(rows) == rows.size


class Points(ImmutableColumn):
    """The base of each group's `Points`. A row is an lc_point, which is the same on every back end."""

    __slots__ = ("_rows",)

    _noun = "point"
    _group: ClassVar[_native.points.Group]  # names the module, and the lc_codec of a back end
    _rows: Bytes

    def __init__(self, *arguments: object) -> None:
        raise TypeError(f"Points cannot be made directly: use {self._group}.decode or mul_base")

    @classmethod
    def _of(cls: type[P], count: int | None, rows: Bytes, poisoned: Flags | None = None) -> P:
        """Wrap rows that are known to be points. A count of None makes a single point."""
        points = cls.__new__(cls)
        points._count, points._rows = count, rows
        points._failed = poisoned if poisoned is not None and poisoned.any() else None
        return points

    @classmethod
    def _operand(cls, name: str, value: object) -> PointOperand:
        """Read an argument that must be points of this group, or a `Checked` that holds some."""
        points = value.value if isinstance(value, Checked) else value
        if not isinstance(points, Points):
            raise TypeError(
                f"{name} must be {cls._group} Points, got {describe(points)}: {cls._group}.decode reads bytes"
            )
        if points._group != cls._group:
            raise TypeError(
                f"{name} must be {cls._group} Points, got {points._group} Points: the two groups do not mix"
            )
        failed = with_failed_rows_of(name, value, points._count, points._failed)
        return PointOperand(name, points._count, points._rows, failed)

    @classmethod
    def _short(cls, kernel: kernels.Kernel, *values: object) -> Any:
        """Try the short path, which takes only points of this group with no poisoned row."""
        columns = []
        for place, width in enumerate(kernel.columns):
            value = values[place]
            if width != kernels.POINT:
                columns.append(as_plain_rows(value))
            elif type(value) is cls and value._failed is None:
                columns.append(value._rows.tobytes() if value._count is None else value._rows)
            else:
                return None
        return short.call(kernel, columns)

    @classmethod
    def _of_short(cls: type[P], rows: Bytes) -> P:
        return cls._of(len(rows), rows) if rows.ndim == 2 else cls._of(None, rows[None])

    @classmethod
    def _decode(cls, encodings: object, *, subgroup: bool = False) -> Checked:
        found = short.call(kernels.DECODE[cls._group], (encodings,))
        if found is not None and (not subgroup or _all_set(short.call(kernels.IS_TORSION_FREE, (found,)))):
            return Checked(cls._of_short(found), short.all_ok(found))
        column = _columns.untrusted("encodings", encodings, 32)
        count = column.count
        rows, ok = _decode(count, cls._group, column, subgroup)
        return Checked(cls._of(count, rows, ~ok), _engine.result(count, ok))

    def encode(self) -> Bytes:
        """Return each point's one encoding, uint8 (n, 32).

        Raises ValueError, naming the poisoned rows. The group's function `encode` lets them fail instead.

        >>> from lanecurve.ristretto255 import BASE
        >>> BASE.encode().tobytes().hex()[:16]
        'e2f2ae0a6abc4e71'
        """
        found: Bytes | None = self._short(kernels.ENCODE[self._group], self)
        if found is not None:
            return found
        self._operand("P", self).refuse_failed("encode")
        return _engine.result(self._count, self._encodings())

    def _encodings(self) -> Bytes:
        return _encode(self._count, self._group, self._operand("P", self))

    @classmethod
    def _pair(cls, left: object, right: object) -> tuple[int | None, PointOperand, PointOperand]:
        p, q = cls._operand("the left operand", left), cls._operand("the right operand", right)
        return _columns.common_count(p, q), p, q

    @classmethod
    def _add(cls: type[P], left: object, right: object, subtract: bool) -> P:
        kernel = kernels.SUBTRACT_POINTS if subtract else kernels.ADD_POINTS
        if (found := cls._short(kernel, left, right)) is not None:
            return cls._of_short(found)
        count, p, q = cls._pair(left, right)
        return cls._of(count, _add(count, p, q, subtract), failed_in_any(count, p, q))

    @classmethod
    def _times(
        cls: type[P], a: object, value: object, names: tuple[str, str] = ("the scalar", "the point")
    ) -> P:
        is_base = type(value) is cls and value._rows is BASE_ROW and value._failed is None
        if (found := cls._short(kernels.MUL_BASE if is_base else kernels.MUL_POINTS, a, value)) is not None:
            return cls._of_short(found)
        scalars, points = ScalarOperand(names[0], a, secret=True), cls._operand(names[1], value)
        count = _columns.common_count(scalars, points)
        return cls._of(count, products.mul(count, scalars, points), failed_in_any(count, scalars, points))

    def __add__(self: P, other: "P | Checked") -> P:
        return self._add(self, other, False)

    def __radd__(self: P, other: Checked) -> P:
        return self._add(other, self, False)

    def __sub__(self: P, other: "P | Checked") -> P:
        return self._add(self, other, True)

    def __rsub__(self: P, other: Checked) -> P:
        return self._add(other, self, True)

    def __mul__(self: P, a: ColumnLike) -> P:
        """Return a * P in constant time, as `mul` does. An integer is first reduced modulo L."""
        if isinstance(a.value if isinstance(a, Checked) else a, Points):
            raise TypeError("points cannot be multiplied by points, only by scalars")
        return self._times(integer_as_scalar(a), self)

    __rmul__ = __mul__

    def __neg__(self: P) -> P:
        return self._of(None, IDENTITY_ROW) - self

    def __eq__(self, other: object) -> Flags:  # type: ignore[override]
        """A flag for each row. A poisoned row equals nothing, not even itself."""
        if (found := self._short(kernels.EQUAL[self._group], self, other)) is not None:
            return _flags(found)
        # Bytes and arrays go on to raise TypeError, as a plain False would look like a comparison's result.
        if not isinstance(other, Points | Checked | bytes | bytearray | memoryview | np.ndarray | list):
            return NotImplemented
        count, left, right = self._pair(self, other)
        same = _are_equal(count, self._group, left, right)
        if (poisoned := failed_in_any(count, left, right)) is not None:
            same &= ~poisoned
        return _engine.result(count, same)

    def __bool__(self) -> NoReturn:
        raise TypeError("Points are neither true nor false: test len(P), or P == IDENTITY")

    def __getitem__(self: P, index: Any) -> P:
        """A single point for an integer; rows for a slice, a mask or an array of integers."""
        chosen = self._selection(index)
        rows = np.ascontiguousarray(self._rows[chosen])
        poisoned = None if self._failed is None else self._failed[chosen]
        return self._of(None if isinstance(chosen, list) else len(rows), rows, poisoned)

    def __repr__(self) -> str:
        # Only the constants themselves are named. That a computed point equals one of them may be a secret.
        name = "BASE" if self._rows is BASE_ROW else "IDENTITY" if self._rows is IDENTITY_ROW else None
        is_constant = name and self._count is None and self._failed is None
        return f"<{self._group}.Points: {name if is_constant else self._summary('poisoned')}>"

    def __setstate__(self, state: object) -> None:
        self._rows = self._unpickled(state, f"{self._group} Points")._rows


def points_from_uniform(cls: type[P], rows: object) -> P:
    if (found := short.call(kernels.FROM_UNIFORM, (rows,))) is not None:
        return cls._of_short(found)
    seeds = BytesOperand("rows", rows, (64,), secret=False)
    return cls._of(seeds.count, _from_uniform(seeds.count, seeds), seeds.failed)


def encode_to_group(cls: type[P], messages: object, dst: object) -> P:
    return cls._of(*hashing.hash_rows(hashing.NONUNIFORM_TO_EDWARDS, messages, dst))


def clear_cofactor(cls: type[P], value: object) -> P:
    if (found := cls._short(kernels.TIMES_EIGHT, value)) is not None:
        return cls._of_short(found)
    points = cls._operand("P", value)
    return cls._of(points.count, _times_eight(points.count, points), points.failed)


def is_torsion_free(value: Points) -> Flags:
    if (found := value._short(kernels.IS_TORSION_FREE, value)) is not None:
        return _flags(found)
    points = value._operand("P", value)
    inside = _are_torsion_free(points.count, points)
    if points.failed is not None:
        inside &= ~points.failed
    return _engine.result(points.count, inside)
