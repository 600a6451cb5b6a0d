"""The kernels of the equation for many rows, in csrc/api/groups.h.

Each row claims that R = a_1 P_1 + a_2 P_2 + ... A `purpose` names the work buffer that is to hold the terms.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np

from .._types import Bytes, Flags, Integers
from .extension import Backend, Worker, constant, core, pointer_to, size_of
from .points import Product
from .structs import c_column, c_points, check_terms, new_flags, require, width_of


class Terms(NamedTuple):
    """The claims of `size` rows, ready to be weighted and summed. The pointers keep their arrays alive."""

    backend: Backend
    size: int
    left: Any
    summands: list[tuple[Any, Any, Any]]  # each an lc_summand
    cofactored: bool


def new_terms(worker: Worker, count: int, purpose: str | None) -> Bytes:
    terms = worker._rows(count, worker._c.term_size, purpose)
    terms.fill(0)  # a zero term spoils any sum
    return terms


def relation_terms(
    worker: Worker, count: int, left: Bytes, products: list[Product], cofactored: bool, purpose: str | None
) -> Terms:
    """For rows that claim that `left` is the sum of the products, which have no tables."""
    check_terms(count)
    points = [left, *(product.points for product in products if product.points is not None)]
    columns = [*points, *(product.scalars for product in products)]
    require(all(len(column) in (1, count) for column in columns), "columns of equal lengths")
    require(all(product.table is None for product in products), "products without tables")
    room = iter(np.split(new_terms(worker, count * len(points), purpose), len(points)))

    def terms_of(rows: Bytes, size: int) -> Any:
        terms = pointer_to(next(room))
        worker._call(worker._c.group.msm_terms, size, terms, c_points(rows), size, worker._scratch())
        return terms

    left_terms, null, summands = terms_of(left, count), core().ffi.NULL, []
    for product in products:
        (scalars,) = c_column(product.scalars, 32)
        if product.points is None:
            summands.append((scalars, null, null))
            continue
        index = np.minimum(np.arange(count, dtype=np.int64), len(product.points) - 1)
        summands.append((scalars, terms_of(product.points, len(product.points)), pointer_to(index)))
        if not cofactored:
            kernel = worker._c.equation.subtract_residues_vartime
            worker._call(kernel, count, left_terms, summands[-1:], count, worker._scratch())
    return Terms(worker.backend, count, left_terms, summands, cofactored)


def sums(
    worker: Worker, terms: Terms, weights: Bytes, bits: int, ranges: Integers, *, totals: bool, bit_sums: bool
) -> Bytes:
    """The sums of each range, as lc_point (ranges, sums, size): its total and then its `bits` bit sums, each
    if asked for. `ranges` is a row of starts and a row of stops. The weights are below 2^bits."""
    require(terms.backend is worker.backend and 0 < bits <= constant("LC_WEIGHT_BITS"), "its own terms")
    require(width_of(weights, 32) and len(weights) == terms.size, "a weight for each row")
    starts, stops = ranges.tolist()
    edges = [0, *itertools.chain(*sorted(zip(starts, stops, strict=True))), terms.size]
    require(
        edges == sorted(edges) and all(ranges[0] < ranges[1]), "ranges that are not empty and do not overlap"
    )
    count = len(starts)
    parts = [np.zeros((count, own, size_of("lc_point")), np.uint8) for own in (int(totals), bits * bit_sums)]
    summands = core().ffi.new("lc_summand[]", terms.summands)
    weighted = [(terms.left, summands, len(summands), pointer_to(weights), bits, terms.cofactored)]
    inputs = weighted, starts, stops, count, worker.backend._base("public"), worker._work()
    worker._call(worker._c.equation.sums_vartime, count, *map(_unless_empty, parts), *inputs)
    return np.concatenate(parts, axis=1)


def holds(worker: Worker, totals: Bytes, bit_sums: Bytes) -> Flags:
    """Whether each range passes, by two parts of what `sums` gave. A part with no sums is not tested."""
    flags = new_flags(count := len(totals))
    bits, size = bit_sums.shape[1], size_of("lc_point")
    require(totals.shape[1:] in ((0, size), (1, size)), "at most one total for each range")
    require(bit_sums.shape == (count, bits, size) and totals.shape[1] + bits, "sums to test for each range")
    inputs = (_unless_empty(np.ascontiguousarray(part)) for part in (totals, bit_sums))
    worker._call(worker._c.equation.holds_vartime, count, flags, *inputs, bits, count)
    return flags


def _unless_empty(points: Bytes) -> Any:
    return points if points.size else core().ffi.NULL
