"""Rows to work on, with the result that every trial must give."""

import functools
from typing import Any, NamedTuple

import numpy as np

from .. import ed25519, edwards25519
from .._ed25519 import CHUNK
from .._engine import options, random_rows
from .._messages import Messages
from ._operations import MESSAGE_LENGTH, OPERATIONS, Operation, as_matrix

# Larger workloads repeat this many rows, to save making more. Verification looks for equal keys only
# within a chunk, so the repeats do not speed it up.
DISTINCT_ROWS = CHUNK


def as_array(result: Any) -> Any:
    """Encode points, and stack messages. A failed row differs from the right one, even without its flag."""
    value = result[0] if isinstance(result, tuple) else result
    if isinstance(value, Messages):
        return as_matrix([row or b"?" * MESSAGE_LENGTH for row in value])
    return value.encode() if hasattr(value, "encode") else value


def _as_one_bytes(value: Any) -> bytes:
    value = as_array(value)
    if isinstance(value, list):
        return b"".join(map(_as_one_bytes, value))
    return value if isinstance(value, bytes) else np.asarray(value).tobytes()


class Workload(NamedTuple):
    operation: Operation
    rows: int
    inputs: tuple[Any, ...]
    expected: Any  # the right result, as an array

    def is_right(self, result: Any) -> bool:
        """Whether an array, points or a list of each row's result is what was expected."""
        return _as_one_bytes(result) == _as_one_bytes(self.expected)

    def first(self, rows: int) -> "Workload":
        """The same workload, cut to at most so many rows."""
        if self.operation.name == "msm":  # its one result depends on every row
            return workload("msm", min(rows, self.rows))
        inputs = _select_rows(self.inputs, slice(rows))
        return Workload(self.operation, min(rows, self.rows), inputs, self.expected[:rows])

    def as_bytes(self) -> list[Any]:
        """The inputs with each column as a list of bytes."""
        return [each if isinstance(each, bytes) else list(map(bytes, as_array(each))) for each in self.inputs]


def _select_rows(inputs: tuple[Any, ...], rows: Any) -> tuple[Any, ...]:
    return tuple(each if isinstance(each, bytes) else each[rows] for each in inputs)


@functools.lru_cache(maxsize=64)
def _distinct_rows(name: str, rows: int) -> tuple[tuple[Any, ...], Any]:
    """Fresh inputs and each row's result. The slow reference checks only the first row and the last."""
    operation = OPERATIONS[name]
    inputs = operation.inputs(rows)
    results: Any
    if name == "verify" or name.endswith("relations"):
        results = np.ones(rows, np.bool_)
    elif name == "msm":
        results = edwards25519.mul(*inputs)
    else:
        results = as_array(operation.function(*inputs))
    for row in {0, rows - 1}:
        expected = operation.reference(*map(_as_one_bytes, _select_rows(inputs, row)))
        if _as_one_bytes(expected) != _as_one_bytes(results[row]):
            raise RuntimeError(f"lanecurve and its reference differ on {name}")
    return inputs, results


def workload(name: str, rows: int) -> Workload:
    """So many rows for the operation of this name."""
    with options(progress=False):
        # Round up to a power of two, so that sizes near each other share one cached set of rows.
        distinct = min(1 << (rows - 1).bit_length(), DISTINCT_ROWS)
        inputs, results = _distinct_rows(name, distinct)
        chosen = slice(rows) if rows <= distinct else np.arange(rows) % distinct
        expected = edwards25519.sum(results[chosen]) if name == "msm" else results[chosen]
        return Workload(OPERATIONS[name], rows, _select_rows(inputs, chosen), as_array(expected))


def signed(rows: int, *, signers: int | None = None, length: int = MESSAGE_LENGTH, bad: int = 0) -> Workload:
    """Rows to verify, from so many signers in random order (default: one a row), `bad` of them forged."""
    random = np.random.default_rng()
    if signers in (None, rows) and length == MESSAGE_LENGTH:
        keys, messages, signatures = workload("verify", rows).inputs
    else:
        signer = random.permutation(rows) % (signers or rows)
        secret_keys, keys = (column[signer] for column in ed25519.generate(signers or rows))
        messages = random_rows(rows, length)
        signatures = ed25519.sign(secret_keys, messages)
    valid = random.permutation(rows) >= bad
    messages = messages.copy()
    messages[~valid, 0] ^= 1
    return Workload(OPERATIONS["verify"], rows, (keys, messages, signatures), valid)
