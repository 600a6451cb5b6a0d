"""Checks that every layer needs: of options, of single values, and of optional dependencies."""

import importlib
import operator
import sys
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._version import __version__


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str):  # it might be a misplaced secret, so only its type is named
        raise TypeError(f"{name} must be one of {', '.join(map(repr, choices))}, got {type(value).__name__}")
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}")
    return value


def whole_number(name: str, value: Any, *, least: int = 0) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, got {type(value).__name__}")
    number = operator.index(value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, got {number}")
    return number


def chosen_rows(index: Any, count: int) -> NDArray[np.int64]:
    """Return the rows, each from 0 to count - 1, that a slice, a mask or a column of integers chooses."""
    if isinstance(index, slice):
        return np.arange(*index.indices(count), dtype=np.int64)
    if is_masked_array(index) and np.ma.is_masked(index):
        raise TypeError("index must have no missing values")
    rows = np.asarray(index)
    if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "biu"):
        raise TypeError(
            f"index must be a slice, or a column of bools or integers with none missing, got {describe(rows)}"
        )
    if rows.dtype == np.bool_:
        if len(rows) != count:
            raise IndexError(f"the mask has {len(rows)} rows, but the column has {count}")
        return np.flatnonzero(rows).astype(np.int64, copy=False)
    for row in (int(rows.min()), int(rows.max())) if rows.size else ():
        if not -count <= row < count:
            raise IndexError(f"row {row} is outside a column of {count} rows")
    return rows.astype(np.int64) % max(count, 1)


def is_masked_array(value: object) -> bool:
    module = sys.modules.get("numpy.ma")  # slow to import, and not loaded unless the caller uses it
    return isinstance(value, getattr(module, "MaskedArray", ()))


def is_missing(value: Any) -> bool:
    """Tell whether a row is None, NaN, one of pandas' missing values, or masked."""
    if value is None:
        return True
    if isinstance(value, float | np.floating):
        return bool(value != value)
    if type(value).__name__ in ("NAType", "NaTType"):
        return type(value).__module__.startswith("pandas")
    return is_masked_array(value) and bool(np.ma.is_masked(value))


def byte_view(value: Any) -> memoryview | None:
    """Return a 1-D view of the bytes of `value`, or None if it is anything but a string of bytes.

    While the view lives, a bytearray cannot change its size.
    """
    if isinstance(value, np.ndarray):
        if value.dtype != np.uint8 or is_missing(value):
            return None
    elif isinstance(value, np.generic):
        return memoryview(value.tobytes()) if type(value) is np.void and value.dtype.names is None else None
    try:
        view = memoryview(value)
    except (TypeError, ValueError):  # no buffer, or none that can be described
        return None
    return view if view.ndim == 1 and view.format.lstrip("@=<>!") in ("B", "b", "c") else None


def listed(items: Iterable[Any]) -> list[Any]:
    """Read to the end, copying each buffer, since an iterator may yield the same one with new contents."""
    return [item if type(item) in (bytes, str) else _copied(item) for item in items]


def _copied(item: object) -> object:
    view = None if isinstance(item, str) else byte_view(item)
    return item if view is None else view.tobytes()


def describe(value: object) -> str:
    """Name a value for an error by its type and shape alone, since it may be secret."""
    if isinstance(value, np.ndarray):
        return f"an array of dtype {value.dtype} and shape {value.shape}"
    if isinstance(value, memoryview):
        return f"a memoryview of format {value.format!r} and shape {value.shape}"
    return "None" if value is None else type(value).__name__


def require(module: str, extra: str) -> Any:
    """Import `module`, or raise an ImportError that names the extra which brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        # pip adds an extra to the installed package, however that was installed. With the version pinned,
        # it never looks for a package of this name in an index.
        raise ImportError(
            f"this needs {module.partition('.')[0]}, which comes with lanecurve's '{extra}' extra: "
            f'run python -m pip install "lanecurve[{extra}]=={__version__}"'
        ) from error
