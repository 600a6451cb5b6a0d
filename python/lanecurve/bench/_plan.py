"""Check what `run` was asked for, and turn it into trials."""

import itertools
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from .. import _engine
from .._checks import one_of, whole_number
from .._native import Backend
from . import _contenders, _peers
from ._operations import OPERATIONS, Operation
from ._timing import Trial
from ._workloads import workload


def _as_list(name: str, value: object) -> list[object]:
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    if not values:
        raise ValueError(f"{name} is empty: name at least one, or pass None for the default")
    return values


def _names(name: str, value: object, choices: Collection[str]) -> list[str]:
    values = [] if value is None else _as_list(name, value)
    return list(dict.fromkeys(one_of(name, each, choices) for each in values))


def _numbers(name: str, value: object) -> list[int]:
    values = [] if value is None else _as_list(name, value)
    return list(dict.fromkeys(whole_number(name, each, least=1) for each in values))


def backends_or_all(value: object) -> list[Backend]:
    def named(name: Any) -> Backend:
        with _engine.options(backend=name):
            return _engine.current_backend()

    return list(map(named, _names("backends", value, _engine.backends()) or _engine.backends()))


class Plan(NamedTuple):
    operations: list[Operation]
    sizes: list[int]  # if empty, each operation's defaults
    backends: list[str]
    threads: list[int]
    methods: list[str]  # if empty, each operation's defaults
    peers: bool

    @classmethod
    def of(
        cls,
        operations: object,
        sizes: object,
        backends: object,
        threads: object,
        methods: object,
        peers: object,
    ) -> "Plan":
        chosen = [OPERATIONS[name] for name in _names("operations", operations, OPERATIONS) or OPERATIONS]
        known_methods = dict.fromkeys(method for operation in chosen for method in operation.methods)
        if methods is not None and not known_methods:
            having = " and ".join(repr(name) for name, operation in OPERATIONS.items() if operation.methods)
            raise ValueError(f"methods apply only to {having}")
        if not isinstance(peers, bool):
            raise TypeError(f"peers must be True or False, got {type(peers).__name__}")
        return cls(
            chosen,
            _numbers("sizes", sizes),
            _names("backends", backends, _engine.backends()) or [_engine.current().backend],
            _numbers("threads", threads) or [1],
            _names("methods", methods, known_methods),
            peers,
        )

    def trials(self, operation: Operation) -> list[Trial]:
        methods = [method for method in self.methods if method in operation.methods]
        settings = list(itertools.product(self.backends, self.threads, methods or operation.default_methods))
        loads = [workload(operation.name, rows) for rows in self.sizes or operation.default_sizes]
        trials = [
            _contenders.in_one_call(load, backend=backend, threads=threads, method=method)
            for load in loads
            for backend, threads, method in settings
        ]
        return trials + (_peers.trials(workload(operation.name, _peers.ROWS)) if self.peers else [])
