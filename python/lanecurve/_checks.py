"""Checks that every layer needs: of arguments that are not columns, and of optional dependencies."""

import importlib
import operator
from collections.abc import Collection
from typing import Any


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


def require(module: str, extra: str) -> Any:
    """Import `module`, or raise an ImportError that names the extra which brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"this needs {module.partition('.')[0]}, which comes with lanecurve's '{extra}' extra: "
            f'run pip install ".[{extra}]" in the lanecurve source folder'
        ) from error
