"""Trials of lanecurve itself, in each way of handing it a workload, and of a user's own functions."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from .._checks import whole_number
from .._engine import current
from .._version import __version__
from ._timing import Trial
from ._workloads import Workload


def _trial(
    load: Workload, call: Callable[[], Any], backend: str | None, threads: int, method: str | None
) -> Trial:
    name, backend = load.operation.name, backend or current().backend
    return Trial(name, "lanecurve", __version__, load.rows, call, load.is_right, backend, threads, method)


def in_one_call(
    load: Workload, *, backend: str | None = None, threads: int = 1, method: str | None = None
) -> Trial:
    """All rows in one call, as arrays."""
    keywords = {load.operation.method_keyword: method} if method else {}
    call = functools.partial(load.operation.function, *load.inputs, **keywords)
    return _trial(load, call, backend, threads, method)


def from_lists(load: Workload) -> Trial:
    """All rows in one call, as lists of bytes."""
    return in_one_call(load._replace(inputs=tuple(load.as_bytes())))


def row_by_row(load: Workload) -> Trial:
    """One call a row, on plain bytes."""
    columns = [[each] * load.rows if isinstance(each, bytes) else each for each in load.as_bytes()]
    return _trial(load, lambda: list(map(load.operation.function, *columns)), None, 1, None)


def of_users(functions: object, rows: object) -> list[Trial]:
    """A trial for each of the functions that `race` was given. Only the user knows their right results."""
    if not isinstance(functions, Mapping):
        raise TypeError(f"functions must be a dict from names to functions, got {type(functions).__name__}")
    if not functions:
        raise ValueError("functions is empty: name at least one")
    count = whole_number("rows", rows, least=1)
    for name, function in functions.items():
        if not isinstance(name, str):
            raise TypeError(f"the names in functions must be strings, got {type(name).__name__}")
        if not callable(function):
            kind = type(function).__name__
            raise TypeError(f"functions[{name!r}] must be callable, such as a lambda, got {kind}")
    return [Trial(name, name, None, count, function, lambda _: True) for name, function in functions.items()]
