"""Small logarithms, by baby steps and giant steps.

A table holds jB for j from 0 to m. Each row walks down from P in steps of (2m + 1) B to jB or -jB.
Those two have the same y, so the table keeps only some bits of y, and a match is only a candidate: it counts
once kB = P has been checked. All points are first multiplied by 8, which removes the torsion by which the
points of one ristretto255 element differ.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._engine import Chunk, Worker, chunked, pinned_worker
from .._types import Bytes, Flags, Integers
from . import products
from .constants import BASE_ROW, IDENTITY_ROW, L
from .integers import rows_of_words
from .operands import PointOperand, ok_of

LARGEST_BOUND = 2**48
NOT_FOUND = -1

_INDEX_BITS = 24  # an entry is 40 bits of y and then j, so the largest table takes 128 MiB
_INDEX_MASK = np.uint64(2**_INDEX_BITS - 1)
_BLOCK = 8192  # points that take a step together


def _times_base(worker: Worker, k: Integers) -> Bytes:
    return products.add_products(worker, [_native.points.Product(rows_of_words(k, L))])


def _walk(worker: Worker, starts: Bytes, step: Bytes, steps: int) -> Iterator[tuple[int, NDArray[np.uint64]]]:
    """Yield the keys of starts[i] + s * step, for at least every s below `steps`, a block at a time.

    That point has the position s * len(starts) + i. Each block comes with the position of its first point.
    """
    block, end = starts, steps * len(starts)
    while len(block) < min(end, _BLOCK):
        block = np.concatenate([block, _native.points.add_points(worker, block, step)])
        step = _native.points.add_points(worker, step, step)
    for first in range(0, end, len(block)):
        if first:
            block = _native.points.add_points(worker, block, step)
        encodings = _native.points.encode_points(worker, "edwards25519", block[: end - first])
        yield first, encodings.view("<u8")[:, 0] & ~_INDEX_MASK


def _baby_steps(worker: Worker, size: int) -> NDArray[np.uint64]:
    """Return the sorted entries for j below `size`."""
    table = np.empty(size, np.uint64)
    for first, keys in _walk(worker, IDENTITY_ROW, products.times_eight(worker, BASE_ROW), size):
        table[first : first + len(keys)] = keys | np.arange(first, first + len(keys), dtype=np.uint64)
    table.sort()
    return table


def _matches(table: NDArray[np.uint64], keys: NDArray[np.uint64]) -> Iterator[tuple[Integers, Integers]]:
    """Yield the positions of the keys that are in the table, and their j. A key may have several entries."""
    positions = keys.argsort()  # a search for rising keys misses the cache far less
    at = table.searchsorted(keys[positions])
    while positions.size:
        entries = table.take(at, mode="clip")
        same = (at < len(table)) & (entries & ~_INDEX_MASK == keys[positions])
        positions, at = positions[same], at[same] + 1
        if positions.size:
            yield positions, (entries[same] & _INDEX_MASK).astype(np.int64)


def _giant_steps(
    chunk: Chunk,
    group: _native.points.Group,
    points: PointOperand,
    ok: Flags,
    table: NDArray[np.uint64],
    below: int,
) -> Integers:
    logs = np.full(chunk.size, NOT_FOUND, np.int64)
    places = np.flatnonzero(ok[chunk.start : chunk.stop])
    if not places.size:
        return logs
    targets, stride = points.rows(chunk)[places], 2 * len(table) - 1
    steps = (below - 1 + len(table) - 1) // stride + 1
    down = _times_base(chunk, np.array([-8 * stride]))
    for first, keys in _walk(chunk, products.times_eight(chunk, targets), down, steps):
        for positions, j in _matches(table, keys):
            step, row = np.divmod(first + positions, len(places))
            for candidates in (step * stride + j, step * stride - j):
                in_range = (candidates >= 0) & (candidates < below)
                k, own = candidates[in_range], row[in_range]
                right = _native.points.are_equal(chunk, group, _times_base(chunk, k), targets[own])
                logs[places[own[right]]] = k[right]
        if (logs[places] != NOT_FOUND).all():
            break
    return logs


def small_logs(group: _native.points.Group, points: PointOperand, below: int) -> Integers:
    """Return each row's logarithm if it is below `below`, and NOT_FOUND otherwise."""
    ok = ok_of(points.count, points.failed)
    # With this size the table and all the rows' walks take equally long, and their sum is least.
    size = min(math.isqrt(int(np.count_nonzero(ok)) * below // 2) + 1, below, 2**_INDEX_BITS)
    with pinned_worker() as worker:
        table = _baby_steps(worker, size)
    rows_per_thread = max(_BLOCK * size // below, 1)
    return chunked(_BLOCK, rows_per_thread=rows_per_thread)(_giant_steps)(
        points.count, group, points, ok, table, below
    )
