"""Recognise each accepted form of column, choose the source that reads it, and refuse the rest."""

import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .._checks import byte_view, describe, is_masked_array, is_missing, listed
from .._messages import Messages, Run
from .._types import Checked, Flags, KeyPairs, holds_scalars
from .mistakes import DECODE_HINT, not_bytes
from .sources import Items, Masked, Matrix, Objects, Ragged, Single, Source
from .strings import Padded, Reading, Texts

if TYPE_CHECKING:
    from .arrow import Arrow

_UINT8 = np.dtype(np.uint8)


def source_of(name: str, value: Any, text: Reading | None = None) -> Source:
    """Return the source that reads `value`, without looking at its rows. Text needs a `Reading`."""
    kind = type(value)
    if kind is np.ndarray:
        return _array(name, value, text)
    if kind is bytes:
        return Single(value)
    if text is not None and isinstance(value, str | np.bytes_):
        return _one_text(Texts(name, [value], text))
    if kind is list or kind is tuple:
        return _objects(name, value, text)
    if isinstance(value, Messages):
        return Ragged(value._run)
    if isinstance(value, Checked):
        return _checked(name, value, text)
    if isinstance(value, KeyPairs):
        raise TypeError(f"{name} must be one column, got KeyPairs: pass its .secret_keys or its .public_keys")
    if holds_scalars(value):
        return _masked(_array(name, np.asarray(value), text), ~value.ok)
    if is_masked_array(value):
        return _masked_array(name, value, text)
    if isinstance(value, np.ndarray) or (kind is memoryview and value.ndim == 2):
        return _array(name, np.asarray(value), text)
    if isinstance(value, Mapping | set | frozenset):
        raise TypeError(
            f"{name} must be a column with its rows in order, such as a list, got {describe(value)}"
        )
    if hasattr(kind, "columns"):
        raise TypeError(f"{name} must be one column, got a whole {describe(value)}: select a column of it")
    if _is_pandas(value):
        return _pandas(name, value, text)
    if _is_arrow(value):
        return _arrow(name, value, text)
    if (view := byte_view(value)) is not None:
        return Single(view)
    if isinstance(value, Iterable) and not isinstance(value, str | memoryview | np.generic):
        return _objects(name, listed(value), text)
    raise not_bytes(name, value, _expected(text))


def _contents(text: Reading | None) -> str:
    return "bytes" if text is None else "text or bytes"


def _expected(text: Reading | None) -> str:
    return f"{_contents(text)}, a uint8 array or a column of {_contents(text)}"


def _objects(name: str, items: Items, text: Reading | None) -> Source:
    return Objects(name, items) if text is None else Texts(name, items, text)


def _array(name: str, array: NDArray[Any], text: Reading | None) -> Source:
    dtype = array.dtype
    if dtype == _UINT8:
        if array.ndim == 2:
            return Matrix(array)
        if array.ndim == 1:
            return Single(array.data)
        raise ValueError(f"{name} must have one row of bytes for each value, got shape {array.shape}")
    if dtype.kind not in ("OSV" if text is None else "OSVUT") or dtype.names is not None:
        raise not_bytes(name, array, _expected(text))
    if array.ndim != 1:
        raise ValueError(f"{name} must have one dimension if its dtype is {dtype}, got shape {array.shape}")
    if dtype.kind in "OT":
        return _objects(name, array, text)
    if text is not None and (dtype.kind == "U" or (dtype.kind == "S" and dtype.itemsize not in text.binary)):
        return Padded(name, array)
    if dtype.itemsize == 0:
        return Matrix(np.empty((len(array), 0), np.uint8), padded=dtype.kind == "S")
    return Matrix(array[:, None].view(np.uint8), padded=dtype.kind == "S")


def _masked(source: Source, missing: Flags) -> Source:
    return Masked(source, missing) if np.count_nonzero(missing) else source


def _masked_array(name: str, array: Any, text: Reading | None) -> Source:
    return _masked(_array(name, np.asarray(array), text), np.asarray(np.ma.getmask(array)))


def _one_text(texts: Source) -> Source:
    run = next(texts.runs(0, 1))
    return _masked(Single(run.data.tobytes()), run.lengths < 0)


def _checked(name: str, checked: Checked, text: Reading | None) -> Source:
    ok: Flags = np.asarray(checked.ok)
    if checked.value is None and ok.shape == ():  # one text that failed to decode
        return Masked(Single(b""), np.array(True))
    inner = source_of(name, checked.value, text)
    shape = () if inner.count is None else (inner.count,)
    if ok.dtype != np.bool_ or ok.shape != shape:
        raise ValueError(f"{name}.ok must be a bool array of shape {shape}, got {describe(ok)}")
    return _masked(inner, ~ok)


def _is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(
        value, (pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)
    )


def _polars_type(value: Any) -> str | None:
    """Return the name of a Polars Series' type, or None for any other value."""
    polars = sys.modules.get("polars")
    return type(value.dtype).__name__ if polars is not None and isinstance(value, polars.Series) else None


def _is_arrow(value: Any) -> bool:
    exports = hasattr(type(value), "__arrow_c_array__") or hasattr(type(value), "__arrow_c_stream__")
    return exports and _polars_type(value) != "Object"  # that would export the addresses of its objects


def arrow_run(array: Any) -> Run:
    """Return all of an Arrow column of text, bytes or lists of uint8 as one run. Damage raises ValueError."""
    return _arrow("the column", array, Reading()).whole()


def _arrow(name: str, value: Any, text: Reading | None) -> "Arrow":
    from .arrow import Arrow  # here, since ctypes is slow to import

    polars_type = _polars_type(value)
    if polars_type in ("Categorical", "Enum"):  # before 1.35, Polars exports the codes without their values
        value = value.cast(str)
    source = Arrow(name, value, _contents(text), from_polars=polars_type is not None)
    if source.textual and text is None:
        raise TypeError(f"{name} must be a column of bytes, got a column of strings: {DECODE_HINT}")
    return source


class _Categories:
    """The rows of a pandas categorical: codes into a list of values, with -1 for a missing row."""

    def __init__(self, categorical: Any) -> None:
        self.codes = categorical.codes
        self.values = np.append(np.asarray(categorical.categories, object), np.array([None]))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: slice) -> Any:
        return self.values[self.codes[index]]


def _pandas(name: str, value: Any, text: Reading | None) -> Source:
    """Read a Series, Index or extension array by position, whatever its index says."""
    array = getattr(value, "array", value)
    if hasattr(array, "categories"):
        return _objects(name, _Categories(array), text)
    if isinstance(array, sys.modules["pandas"].arrays.ArrowExtensionArray):
        return _arrow(name, array.__arrow_array__(), text)
    plain = np.asarray(array)
    if plain.dtype.kind == "f" and is_missing(np.fmax.reduce(plain, initial=np.nan)):
        # pandas gives a column with no value in it a float dtype.
        return _objects(name, plain, text)
    if plain.dtype.kind not in "OSV":
        raise TypeError(f"{name} must hold {_contents(text)}, got a {describe(value)} of dtype {value.dtype}")
    return _array(name, plain, text)
