"""The kernels of both groups, in csrc/api/groups.h. Points are rows of lc_point."""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from .._types import Bytes, Flags, Integers
from .buffers import aligned
from .extension import Backend, Spans, Worker, constant, core, pointer_to, size_of
from .structs import (
    c_column,
    c_integers,
    c_messages,
    c_points,
    check_comb_width,
    check_terms,
    count_of,
    new_flags,
    new_points,
    new_rows,
    require,
    width_of,
)

Group: TypeAlias = Literal["edwards25519", "ristretto255"]


def decode_points(worker: Worker, group: Group, encodings: Bytes) -> tuple[Bytes, Flags]:
    """The encodings must not change meanwhile. A row that fails gives the identity."""
    points, ok = new_points(count := len(encodings)), new_flags(count)
    worker._call(getattr(worker._c, group).decode_vartime, count, points, ok, c_column(encodings, 32), count)
    return points, ok


def encode_points(worker: Worker, group: Group, points: Bytes) -> Bytes:
    out = new_rows(count := len(points), 32)
    worker._call(getattr(worker._c, group).encode, count, out, c_points(points), count, worker._scratch())
    return out


def are_equal(worker: Worker, group: Group, p: Bytes, q: Bytes) -> Flags:
    flags = new_flags(count := count_of(p, q))
    worker._call(getattr(worker._c, group).equal, count, flags, c_points(p), c_points(q), count)
    return flags


def are_torsion_free(worker: Worker, points: Bytes) -> Flags:
    flags = new_flags(count := len(points))
    worker._call(worker._c.group.is_torsion_free, count, flags, c_points(points), count)
    return flags


def points_from_uniform(worker: Worker, seeds: Bytes) -> Bytes:
    """ristretto255's map from 64 bytes."""
    out = new_points(count := len(seeds))
    worker._call(worker._c.group.from_uniform, count, out, c_column(seeds, 64), count)
    return out


def expand_messages(worker: Worker, messages: Spans, tag: bytes, size: int) -> Bytes:
    """RFC 9380's expand_message_xmd with SHA-512: `size` uniform bytes for each message."""
    require(0 < len(tag) <= constant("LC_LONGEST_TAG") and 0 < size <= 255 * 64, "a short tag and size")
    out = new_rows(count := len(messages.starts), size)
    inputs = size, c_messages(messages), tag, len(tag), count
    worker._hash(worker._c.group.expand, messages, out, *inputs, worker._scratch())
    return out


def points_by_elligator(worker: Worker, seeds: Bytes) -> Bytes:
    """edwards25519's maps from uniform bytes: encode_to_curve from 48, and hash_to_curve from 96."""
    out, width = new_points(count := len(seeds)), width_of(seeds, 48, 96)
    worker._call(worker._c.group.elligator, count, out, c_column(seeds, width), width, count)
    return out


def add_points(worker: Worker, p: Bytes, q: Bytes, *, subtract: bool = False) -> Bytes:
    out = new_points(count := count_of(p, q))
    worker._call(worker._c.group.add, count, out, c_points(p), c_points(q), subtract, count)
    return out


def select_points(worker: Worker, flags: Flags, p: Bytes, q: Bytes) -> Bytes:
    """Each row of p where its flag is set, and of q elsewhere, in constant time."""
    chosen = flags.view(np.uint8).reshape(-1, 1)
    out = new_points(count := count_of(chosen, p, q))
    worker._call(worker._c.group.select, count, out, c_column(chosen, 1), c_points(p), c_points(q), count)
    return out


def c_runs(ends: Integers, rows: Bytes) -> Any:
    """The ends of runs that cover the rows."""
    runs = len(ends)
    require(not runs or (ends[0] > 0 and (ends[1:] > ends[:-1]).all()), "runs that are not empty")
    require(not runs or len(rows) in (1, ends[-1]), "runs that cover the rows")
    return c_integers(ends, runs)


def sum_points(worker: Worker, points: Bytes, ends: Integers) -> Bytes:
    """Sum i is of the rows from ends[i - 1], or 0, up to ends[i]."""
    out = new_points(runs := len(ends))
    worker._call(worker._c.group.sum, runs, out, c_points(points), c_runs(ends, points), runs)
    return out


def mul_points(worker: Worker, scalars: Bytes, points: Bytes) -> Bytes:
    """In constant time."""
    out = new_points(count := count_of(scalars, points))
    inputs = c_column(scalars, 32), c_points(points), count
    worker._call(worker._c.group.mul, count, out, *inputs, worker._scratch())
    return out


class Table(NamedTuple):
    """Multiples of one point, in the form of the back end that built them."""

    backend: Backend
    data: Bytes
    width: int | None  # of a window; None in a table for secret scalars, which is read whole

    def _for(self, worker: Worker, *, secret: bool) -> Any:
        require(self.backend is worker.backend and secret == (self.width is None), "a table of its own kind")
        return pointer_to(self.data)


def _one_point(point: Bytes) -> Bytes:
    require(width_of(point, size_of("lc_point")) and len(point) == 1, "one point")
    return point


def secret_table(worker: Worker, point: Bytes) -> Table:
    data = aligned(worker._c.secret_base_size)
    worker._call(worker._c.group.secret_table, 1, data, _one_point(point), worker._scratch())
    return Table(worker.backend, data, None)


def mul_tabled(worker: Worker, scalars: Bytes, table: Table | None) -> Bytes:
    """In constant time, with a `secret_table`. No table stands for the base point."""
    out = new_points(count := len(scalars))
    data = worker.backend._base("secret") if table is None else table._for(worker, secret=True)
    worker._call(worker._c.group.mul_tabled, count, out, c_column(scalars, 32), data, count)
    return out


def public_table(worker: Worker, point: Bytes, width: int) -> Table:
    check_comb_width(width)
    data = aligned(worker._c.comb_table_size(width))
    worker._call(worker._c.group.public_table_vartime, 1, data, _one_point(point), width, worker._scratch())
    return Table(worker.backend, data, width)


class Product(NamedTuple):
    """Scalars times points, or times the point of a `public_table`, or with neither times the base point."""

    scalars: Bytes
    points: Bytes | None = None
    table: Table | None = None


def _products(worker: Worker, products: list[Product], alive: list[Any]) -> list[dict[str, Any]]:
    """An array of lc_product. A struct does not keep what it points to, so `alive` does."""

    def kept(column: list[tuple[Any, int]]) -> Any:
        alive.extend((column, core().ffi.new("lc_column[]", column)))
        return alive[-1]

    def struct(product: Product) -> dict[str, Any]:
        fields = {"scalars": kept(c_column(product.scalars, 32))}
        if product.points is not None:
            fields["points"] = kept(c_points(product.points))
        elif product.table is not None:
            fields.update(table=product.table._for(worker, secret=False), width=product.table.width)
        return fields

    return list(map(struct, products))


def double_mul(worker: Worker, left: Product, right: Product | None, strategy: str) -> Bytes:
    """The sum of two products, or with "window" also one alone, in variable time.

    The other strategies need B on the left and points on the right.
    """
    plain = left.points is None and left.table is None and right is not None and right.points is not None
    require(strategy == "window" or plain, "the base point on the left and points on the right")
    given = [left] if right is None else [left, right]
    out = new_points(count := count_of(*(rows for own in given for rows in (own.scalars, own.points))))
    alive: list[Any] = []
    terms = _products(worker, given[:1], alive), _products(worker, given[1:], alive) or core().ffi.NULL
    inputs = *terms, constant(f"LC_{strategy.upper()}"), count
    base = worker.backend._base("public")
    worker._call(worker._c.group.double_mul_vartime, count, out, *inputs, base, worker._scratch())
    return out


def mul_shared(worker: Worker, scalars: Bytes, points: Bytes, tabled: list[Product], uses: int) -> Bytes:
    """Row u * n + i is its scalar times point i of n, plus the `tabled` products. In variable time."""
    out = new_points(rows := uses * len(points))
    require(all(product.points is None for product in tabled), "tabled products without points")
    columns = scalars, *(product.scalars for product in tabled)
    require(all(len(column) == rows for column in columns), "a scalar for each use of each point")
    alive: list[Any] = []
    terms = _products(worker, [Product(scalars, points)], alive), _products(worker, tabled, alive)
    inputs = *terms, len(tabled), uses, len(points), worker.backend._base("public")
    worker._call(worker._c.group.mul_shared_vartime, rows, out, *inputs, worker._scratch())
    return out


def msm(worker: Worker, scalars: Bytes, points: Bytes) -> Bytes:
    """The one point that is the sum of all products, in variable time. The scalars do not stretch."""
    count, kernels = len(scalars), worker._c.group
    require(width_of(scalars, 32) and count and len(points) in (1, count), "a scalar for each point")
    check_terms(count)
    terms = worker.buffers.get("terms", count * worker._c.term_size)
    out, work, scratch = new_points(1), worker._work(), worker._scratch()
    worker._call(kernels.msm_terms, count, terms, c_points(points), count, scratch)
    worker._call(kernels.msm_vartime, count, out, terms, scalars, count, work)
    return out
