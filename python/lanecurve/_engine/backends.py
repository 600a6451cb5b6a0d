"""Which back ends this CPU can run."""

import functools
from typing import cast

from .._native import Backend, supported_backends
from .._types import BackendName

# Only a back end of four lanes spreads one row over them. Without one, a row alone is quickest with no lanes
# at all. These back ends give such a row to the first in their list that the CPU can run.
_FOR_ONE_ROW = {
    "avx512ifma": ["avx512ifma256", "avx2"],
    "avx512": ["avx2"],
    "sse2": ["portable"],
    "neon": ["portable"],
}

_BY_NAME: dict[str, Backend] = {}


@functools.cache
def available() -> dict[str, Backend]:
    """By name, fastest first. Racing threads get the same objects, since a table belongs to one object."""
    return {backend.name: _BY_NAME.setdefault(backend.name, backend) for backend in supported_backends()}


@functools.cache
def fastest() -> Backend:
    return next(iter(available().values()))


def backends() -> list[BackendName]:
    """Return the names of the back ends that this CPU can run, fastest first.

    >>> "portable" in backends()
    True
    """
    return cast(list[BackendName], list(available()))


def named(name: str, source: str) -> Backend:
    """`source` is the argument or variable that gave the name, for the error."""
    if name not in available():
        raise ValueError(
            f"{source} must be a back end that this CPU can run ({', '.join(available())}), got {name!r}"
        )
    return available()[name]


@functools.cache
def for_one_row(backend: Backend) -> Backend:
    names = _FOR_ONE_ROW.get(backend.name, [])
    return next((available()[name] for name in names if name in available()), backend)
