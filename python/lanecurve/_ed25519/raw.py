"""Untyped calls of the verification kernels."""

from typing import Any, NamedTuple

import numpy as np

from .._engine import kernels


class Struct(NamedTuple):
    ctype: str
    fields: dict[str, Any]


def _lower(value: Any) -> Any:
    if isinstance(value, Struct):
        return [{k: kernels._pointer(v) if isinstance(v, np.ndarray) else v for k, v in value.fields.items()}]
    return value


class Worker:
    def __init__(self, worker: kernels.Worker) -> None:
        self.inner, self.c, self.scratch = worker, worker._c, worker._scratch()
        self.public_base = worker.backend._base("public")

    def call(self, kernel: Any, *arguments: Any) -> Any:
        return self.inner._call(kernel, 1, *map(_lower, arguments))
