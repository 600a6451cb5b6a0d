"""Recognise each accepted form of column, and refuse the rest. Only `_columns` uses this."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._messages import Messages
from ._sources import Masked, Matrix, Objects, Ragged, Single, Source
from ._types import Checked, Flags, KeyPairs
from ._values import byte_view, describe, is_masked_array, is_missing, not_bytes

_UINT8 = np.dtype(np.uint8)
_EXPECTED = "bytes, a uint8 array or a column of bytes"


def source_of(name: str, value: Any, *, text: bool = False) -> Source:
    """Return the source that reads `value`, without looking at its rows."""
    kind = type(value)
    if kind is np.ndarray:
        return _array(name, value, text)
    if kind is bytes:
        return Single(value)
    if kind is list or kind is tuple:
        return Objects(name, value, text=text)
    if isinstance(value, Messages):
        return Ragged(value._run)
    if isinstance(value, Checked):
        return _checked(name, value, text)
    if isinstance(value, KeyPairs):
        raise TypeError(f"{name} must be one column, got KeyPairs: pass its .secret_keys or its .public_keys")
    if is_masked_array(value):
        return _masked_array(name, value, text)
    if isinstance(value, np.ndarray) or (kind is memoryview and value.ndim == 2):
        return _array(name, np.asarray(value), text)
    if (view := byte_view(value)) is not None:
        return Single(view)
    if isinstance(value, Mapping | set | frozenset):
        raise TypeError(
            f"{name} must be a column with its rows in order, such as a list, got {describe(value)}"
        )
    if hasattr(kind, "columns"):
        raise TypeError(f"{name} must be one column, got a whole {describe(value)}: select a column of it")
    if _is_pandas(value):
        return _pandas(name, value, text)
    if isinstance(value, Iterable) and not isinstance(value, str | memoryview | np.generic):
        return Objects(name, [item if type(item) is bytes else _kept(item) for item in value], text=text)
    raise not_bytes(name, value, _EXPECTED)


def _kept(item: object) -> object:
    """Copy a buffer, since an iterator may yield the same one again with new contents."""
    view = None if isinstance(item, str) else byte_view(item)
    return item if view is None else view.tobytes()


def _array(name: str, array: NDArray[Any], text: bool) -> Source:
    dtype = array.dtype
    if dtype == _UINT8:
        if array.ndim == 2:
            return Matrix(array)
        if array.ndim == 1:
            return Single(array.data)
        raise ValueError(f"{name} must have one row of bytes for each value, got shape {array.shape}")
    if dtype.kind not in "OSV" or dtype.names is not None:
        raise not_bytes(name, array, _EXPECTED)
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension if its dtype is {dtype}, got shape {array.shape}")
    if dtype.kind == "O":
        return Objects(name, array, text=text)
    if dtype.itemsize == 0:
        return Matrix(np.empty((len(array), 0), np.uint8), padded=dtype.kind == "S")
    return Matrix(array[:, None].view(np.uint8), padded=dtype.kind == "S")


def _masked_array(name: str, array: Any, text: bool) -> Source:
    inner = _array(name, np.asarray(array), text)
    mask = np.ma.getmask(array)
    if not isinstance(mask, np.ndarray):
        return inner
    if inner.count is None:
        return _single_if(inner, not mask.any())
    columns = tuple(range(1, mask.ndim))
    return Masked(inner, lambda start, stop: np.asarray(~mask[start:stop].any(axis=columns)))


def _single_if(inner: Source, present: bool) -> Source:
    return inner if present else Masked(inner, lambda start, stop: np.zeros(stop - start, np.bool_))


def _checked(name: str, checked: Checked, text: bool) -> Source:
    ok: Flags = np.asarray(checked.ok)
    if checked.value is None and ok.shape == ():
        return _single_if(Single(b""), False)
    inner = source_of(name, checked.value, text=text)
    shape = () if inner.count is None else (inner.count,)
    if ok.dtype != np.bool_ or ok.shape != shape:
        raise ValueError(f"{name}.ok must be a bool array of shape {shape}, got {describe(ok)}")
    if inner.count is None:
        return _single_if(inner, bool(ok))
    return Masked(inner, lambda start, stop: ok[start:stop])


def _is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(
        value, (pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)
    )


class _Categories(Objects):
    """A pandas categorical: codes into a list of values, with -1 for a missing row."""

    __slots__ = ("values",)

    def __init__(self, name: str, categorical: Any, text: bool) -> None:
        super().__init__(name, categorical.codes, text=text)
        self.values = np.append(np.asarray(categorical.categories, object), np.array([None]))

    def _slice(self, start: int, stop: int) -> list[Any]:
        return list(self.values[self.items[start:stop]].tolist())


def _pandas(name: str, value: Any, text: bool) -> Source:
    """Read a Series, Index or extension array by position, whatever its index says."""
    array = getattr(value, "array", value)
    if hasattr(array, "categories"):
        return _Categories(name, array, text)
    plain = np.asarray(array)
    if plain.dtype.kind == "f" and is_missing(np.fmax.reduce(plain, initial=np.nan)):
        # pandas gives a column with no value in it a float dtype.
        return Objects(name, plain, text=text)
    if plain.dtype.kind not in "OSV":
        raise TypeError(f"{name} must hold bytes, got a {describe(value)} of dtype {value.dtype}")
    return _array(name, plain, text)
