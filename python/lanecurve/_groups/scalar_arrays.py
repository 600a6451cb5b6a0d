"""How an array of scalars behaves under NumPy's operators, functions and methods.

    arithmetic     + - * / and negation work modulo L. Any other arithmetic raises, as it would work on bytes
    comparisons    compare bytes, except that a failed row equals nothing
    rearranging    keeps the class while every row stays whole, and gives a plain array otherwise

A failed row is marked by its own last byte, so it stays failed wherever NumPy moves it.
"""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, overload

import numpy as np

from .._types import Bytes, Checked, ScalarRows, holds_scalars
from . import scalars
from .integers import integer_as_scalar
from .points import Points

P = TypeVar("P", bound=Points)
S = TypeVar("S", bound="ScalarArray")

_ARITHMETIC: dict[np.ufunc, Callable[..., Bytes]] = {
    np.add: functools.partial(scalars.combine_scalars, "add"),
    np.subtract: functools.partial(scalars.combine_scalars, "subtract"),
    np.multiply: functools.partial(scalars.combine_scalars, "multiply"),
    np.true_divide: scalars.divide_scalars,
    np.negative: scalars.negate_scalars,
}
_OPERAND_NAMES = {1: ["the operand"], 2: ["the left operand", "the right operand"]}

# These only look at bytes, and make no number that could be taken for a scalar.
_LOOKING: set[np.ufunc] = {np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal}
_LOOKING |= {np.logical_and, np.logical_or, np.logical_not, np.isnan, np.isinf, np.isfinite}
_LOOKING |= {np.maximum, np.minimum}

_WHOLE_ARRAY_COMPARISONS = {np.array_equal, np.array_equiv, np.allclose}
# By name, since older versions of NumPy lack some.
_OTHER_ARITHMETIC = {"sum", "nansum", "cumsum", "cumulative_sum", "prod", "cumprod", "cumulative_prod"}
_OTHER_ARITHMETIC |= {"diff", "mean", "average", "median", "std", "var", "trace", "convolve", "correlate"}
_OTHER_ARITHMETIC |= {"dot", "vdot", "inner", "outer", "tensordot", "einsum", "kron", "polyval"}
_OTHER_ARITHMETIC |= {"nancumsum", "nanprod", "nancumprod", "nanmean", "nanmedian", "nanstd", "nanvar", "ptp"}
_OTHER_ARITHMETIC |= {"ediff1d", "gradient", "norm", "polyadd", "polysub", "polymul", "polydiv", "polyder"}
_REARRANGING = {"concatenate", "stack", "vstack", "hstack", "block", "append", "insert", "delete", "pad"}
_REARRANGING |= {"where", "select", "choose", "take", "take_along_axis", "compress", "unique", "copy"}
_REARRANGING |= {"repeat", "tile", "roll", "flip", "flipud", "split", "array_split", "vsplit", "unstack"}
_REARRANGING |= {"reshape", "resize", "ravel", "squeeze", "expand_dims", "atleast_1d", "atleast_2d", "astype"}
_REARRANGING |= {"broadcast_to", "broadcast_arrays", "swapaxes", "moveaxis", "transpose", "zeros_like"}

_BYTE_NUMBERS = np.arange(1, 33, dtype=np.uint8)


def _converted(value: Any, convert: Callable[[Any], Any]) -> Any:
    """Return an argument with `convert` applied to each array of our class in it, at any depth."""
    if type(value) in (list, tuple):
        return type(value)(_converted(item, convert) for item in value)
    if type(value) is dict:
        return {name: _converted(item, convert) for name, item in value.items()}
    return convert(value) if isinstance(value, ScalarRows) else value


def _on_plain_arrays(function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    return function(*_converted(args, np.asarray), **_converted(kwargs, np.asarray))


def _byte_numbers(array: Any) -> Any:
    return np.broadcast_to(_BYTE_NUMBERS, array.shape) if holds_scalars(array) else np.asarray(array)


def _rearranged(cls: type["ScalarArray"], function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """Call a function that moves bytes, and keep the class if it moved only whole rows.

    The shape cannot tell: a[:, ::-1] has that of a. So the call is repeated with each byte replaced by its
    number in the row, and every row of the result must then count from 1 to 32. A row of zeros may come from
    elsewhere, as in np.where(mask, a, 0). Other rows from elsewhere might be any bytes, such as hashes.
    """
    plain_args, plain_kwargs = _converted((args, kwargs), np.asarray)
    result = function(*plain_args, **plain_kwargs)
    for given, plain in zip((*args, *kwargs.values()), (*plain_args, *plain_kwargs.values()), strict=True):
        if result is plain:  # it is `out`, which must not be written twice, or it came back unchanged
            return given
    several = type(result) in (list, tuple)
    parts = result if several else [result]
    has_rows = [type(part) is np.ndarray and holds_scalars(part.view(cls)) for part in parts]
    if not any(has_rows):
        return result
    numbers = function(*_converted(args, _byte_numbers), **_converted(kwargs, _byte_numbers))
    parts = [
        part.view(cls) if has and _are_whole(own) else part
        for part, has, own in zip(parts, has_rows, numbers if several else [numbers], strict=True)
    ]
    return type(result)(parts) if several else parts[0]


def _are_whole(numbers: Bytes) -> bool:
    in_place = numbers == _BYTE_NUMBERS
    return bool(in_place.all() or (in_place.all(axis=-1) | ~numbers.any(axis=-1)).all())


def _rearranging(method: Callable[..., Any]) -> Any:
    @functools.wraps(method, assigned=["__name__"])
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return _rearranged(type(args[0]), method, args, kwargs)

    return wrapper


def _refuse(name: str) -> NoReturn:
    raise TypeError(
        f"{name} would work on the bytes of Scalars, not on their values: Scalars have +, -, *, / and "
        "scalars.sum, and np.asarray gives their bytes"
    )


def _unchecked(value: Any) -> Any:
    return value.value if isinstance(value, Checked) else value


def _has_failed_rows(value: Any) -> bool:
    if isinstance(value, Checked):
        return not np.all(value.ok) or _has_failed_rows(value.value)
    return holds_scalars(value) and not value.ok.all()


def _compared(ufunc: np.ufunc, left: Any, right: Any, **options: Any) -> Any:
    """Compare bytes for == or !=. Every byte of a failed row differs."""
    sides = [_unchecked(left), _unchecked(right)]
    result = _on_plain_arrays(ufunc, sides, options)
    for side in (left, right, *sides):
        if isinstance(side, Checked) or holds_scalars(side):
            np.copyto(result, ufunc is np.not_equal, where=~np.asarray(side.ok)[..., None])
    return result


class ScalarArray(ScalarRows):
    """The base of `scalars.Scalars`, which documents it."""

    def __new__(cls: type[S], *arguments: object) -> S:
        raise TypeError("Scalars cannot be made directly: use scalars.decode, from_ints or random")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "__call__" and ufunc in (np.equal, np.not_equal):
            return _compared(ufunc, *inputs, **options)
        if ufunc in _LOOKING or not any(map(holds_scalars, (*inputs, *options.get("out", ())))):
            return _on_plain_arrays(getattr(ufunc, method), inputs, options)
        if method != "__call__" or ufunc not in _ARITHMETIC or options.keys() - {"out"}:
            _refuse(f"np.{ufunc.__name__}.{method}".removesuffix(".__call__"))
        result = self._computed(ufunc, inputs)
        if "out" not in options:
            return result
        (out,) = options["out"]
        np.copyto(out, result, casting="no")
        return out

    def _computed(self, ufunc: np.ufunc, inputs: tuple[Any, ...]) -> Any:
        if ufunc is np.multiply:
            for factor, other in (inputs, inputs[::-1]):
                if isinstance(other, Checked) and isinstance(other.value, Points):
                    return other.value._times(factor, other)
        operands = zip(_OPERAND_NAMES[len(inputs)], map(integer_as_scalar, inputs), strict=True)
        return _ARITHMETIC[ufunc](**dict(operands)).view(type(self))

    def __array_function__(self, function: Callable[..., Any], types: Any, args: Any, kwargs: Any) -> Any:
        if function is np.empty_like:
            function = np.zeros_like  # rows left as they happen to be would not pass for scalars
        if function.__name__ in _REARRANGING:
            return _rearranged(type(self), function, args, kwargs)
        given = (*args, *kwargs.values())
        if function.__name__ in _OTHER_ARITHMETIC and any(map(holds_scalars, given)):
            _refuse(f"np.{function.__name__}")
        if function in _WHOLE_ARRAY_COMPARISONS:
            if any(map(_has_failed_rows, given)):
                return False
            args = tuple(map(_unchecked, args))
        # This is NumPy's own implementation, which does not look for our class again.
        return super().__array_function__(function, types, *_converted((args, kwargs), np.asarray))

    def __getitem__(self, index: Any) -> Any:
        picks_rows = type(index) in (int, slice) or (type(index) is np.ndarray and index.ndim == 1)
        if picks_rows and self.ndim > 1:
            return super().__getitem__(index)
        return _rearranged(type(self), np.ndarray.__getitem__, (self, index), {})

    def __contains__(self, item: Any) -> bool:
        """Look for a whole row. NumPy would be content with one byte in common."""
        if holds_scalars(self) and np.shape(_unchecked(item))[-1:] == (32,):
            return bool(np.equal(self, item).all(axis=-1).any())
        return super().__contains__(item)

    def __repr__(self) -> str:
        """Show no value, since scalars are often secret."""
        if not holds_scalars(self):
            return repr(np.asarray(self))
        rows, failed = self.size // 32, np.count_nonzero(~self.ok)
        size = "single" if self.ndim == 1 else f"{rows:,} row{'s' * (rows != 1)}"
        return f"<Scalars: {size}{f', {failed:,} failed' if failed else ''}>"

    __str__ = __repr__

    if TYPE_CHECKING:  # ndarray's own operators lead to __array_ufunc__

        def __add__(self: S, other: object) -> S: ...  # type: ignore[override]
        def __radd__(self: S, other: object) -> S: ...  # type: ignore[override]
        def __sub__(self: S, other: object) -> S: ...  # type: ignore[override]
        def __rsub__(self: S, other: object) -> S: ...  # type: ignore[override]
        @overload  # type: ignore[override]
        def __mul__(self, other: P) -> P: ...  # type: ignore[overload-overlap]
        @overload
        def __mul__(self, other: Checked) -> Any: ...
        @overload
        def __mul__(self: S, other: object) -> S: ...
        def __mul__(self, other: object) -> Any: ...
        def __rmul__(self: S, other: object) -> S: ...  # type: ignore[override]
        def __truediv__(self: S, other: object) -> S: ...  # type: ignore[override]
        def __rtruediv__(self: S, other: object) -> S: ...  # type: ignore[override]
        def __neg__(self: S) -> S: ...

    else:
        astype = _rearranging(np.ndarray.astype)
        compress = _rearranging(np.ndarray.compress)
        flatten = _rearranging(np.ndarray.flatten)
        ravel = _rearranging(np.ndarray.ravel)
        repeat = _rearranging(np.ndarray.repeat)
        reshape = _rearranging(np.ndarray.reshape)
        swapaxes = _rearranging(np.ndarray.swapaxes)
        take = _rearranging(np.ndarray.take)
        transpose = _rearranging(np.ndarray.transpose)
        T = property(transpose)
        mT = property(lambda self: self.swapaxes(-1, -2))

        def view(self, *args, **kwargs):
            """Another type of item or array reads the bytes, so only a bare view keeps the class."""
            return np.asarray(self).view(*args, **kwargs) if args or kwargs else super().view()

        def diagonal(self, *args, **kwargs):
            return np.diagonal(self, *args, **kwargs)

        def dot(self, *args, **kwargs):
            return np.dot(self, *args, **kwargs)
