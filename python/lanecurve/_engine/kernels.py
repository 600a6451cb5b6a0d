"""One typed function for each kernel of csrc/lanecurve.h. No other module touches cffi.

C trusts its arguments blindly, so each function checks shapes and sizes first, and makes the outputs itself.
Verdicts and flags start as failed, and other outputs as zeros: a row that a kernel skipped cannot pass. Rows
are contiguous uint8 arrays (n, width). Where a function takes several columns, one of a single row stretches.
Kernels run without the GIL, and a call should take no more than about 50 ms, so that Ctrl-C is heard.
"""

import concurrent.futures
import functools
import importlib
import itertools
import threading
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np

from .._columns import MISSING, Run, Spans, end_to_end
from .._types import Bytes, Flags, Integers
from .buffers import Buffers, aligned

_T = TypeVar("_T")

Group: TypeAlias = Literal["edwards25519", "ristretto255"]
Exchange: TypeAlias = Literal["x25519", "kummer"]

_POLL_SECONDS = 0.05
_LONG_MESSAGE = 16 << 20  # hashing more than this in one call would keep Ctrl-C waiting


# ---- The extension ----


@functools.cache
def _core() -> Any:
    """Load the extension on first use, so that `lanecurve.reference` works without it."""
    return importlib.import_module("lanecurve._core")


@functools.cache
def constant(name: str) -> int:
    """The value of an enumerator of the header."""
    return int(getattr(_core().lib, name))


@functools.cache
def size_of(ctype: str) -> int:
    return int(_core().ffi.sizeof(ctype))


@functools.cache
def offset_of(ctype: str, field: str) -> int:
    return int(_core().ffi.offsetof(ctype, field))


@functools.cache
def _from_buffer() -> Callable[[Any], Any]:
    ffi = _core().ffi
    return functools.partial(ffi.from_buffer, ffi.typeof("void *"))


def _pointer(buffer: Any) -> Any:
    """cffi refuses an array that is not contiguous. The pointer keeps the buffer alive."""
    return _from_buffer()(buffer)


def _invoke(kernel: Any, *arguments: Any) -> Any:
    """Arrays go as pointers. A list that holds a tuple or dict goes as a pointer to that struct."""
    return kernel(*[_pointer(value) if isinstance(value, np.ndarray) else value for value in arguments])


class Backend:
    """One table of kernels, and the tables of the base point in its own form, built on first use."""

    def __init__(self, table: Any) -> None:
        self._c = table
        self.name: str = _core().ffi.string(table.name).decode()
        self.lanes: int = table.lanes
        self._bases: dict[str, Bytes] = {}

    def _base(self, kind: Literal["public", "secret"]) -> Bytes:
        # No lock, which a fork could leave held: threads that race build the same bytes.
        if kind not in self._bases:
            table = aligned(getattr(self._c, f"{kind}_base_size"))
            _invoke(getattr(self._c, f"build_{kind}_base"), table, aligned(self._c.scratch_size))
            self._bases.setdefault(kind, table)
        return self._bases[kind]


@functools.cache
def cpu_features() -> int:
    return int(_core().lib.lc_cpu_features())


def supported_backends(features: int | None = None) -> list[Backend]:
    """The back ends that these features can run, fastest first. The default is this CPU's features."""
    lib = _core().lib
    features = cpu_features() if features is None else features
    tables = (lib.lc_backend_at(features, index) for index in itertools.count())
    return [Backend(table) for table in itertools.takewhile(bool, tables)]


class Stopped(Exception):
    """Unwinds a worker whose call has already failed on another thread."""


def wait_for(future: "concurrent.futures.Future[_T]", meanwhile: Callable[[], None]) -> _T:
    """Wait in short turns: a signal that went to another thread does not end a wait."""
    while concurrent.futures.wait([future], _POLL_SECONDS).not_done:
        meanwhile()
    return future.result()


class Worker:
    """What one thread needs to call kernels: a back end, its own buffers, and a signal to stop."""

    def __init__(self, backend: Backend, buffers: Buffers, stop: threading.Event | None = None) -> None:
        self.backend = backend
        self.buffers = buffers
        self._c = backend._c
        self._stop = stop

    def check(self) -> None:
        if self._stop is not None and self._stop.is_set():
            raise Stopped

    def _scratch(self) -> Bytes:
        return self.buffers.get("scratch", self._c.scratch_size)

    def _work(self) -> Bytes:
        return self.buffers.get("work", self._c.work_size)

    def _rows(self, count: int, width: int, purpose: str | None) -> Bytes:
        """Rows with any content: in the buffer for this purpose, or in memory of their own."""
        size = count * width
        return (aligned(size) if purpose is None else self.buffers.get(purpose, size)).reshape(count, width)

    def _call(self, kernel: Any, count: int, *arguments: Any) -> Any:
        """Call a kernel on `count` rows, unless there are none."""
        self.check()
        return _invoke(kernel, *arguments) if count else None

    def _hash(self, kernel: Any, messages: Spans, *arguments: Any) -> None:
        """Call a kernel that hashes. A huge message cannot be cut, so Ctrl-C leaves it to finish alone."""
        if not len(messages.lengths) or messages.lengths[0] <= _LONG_MESSAGE:
            self._call(kernel, len(messages.lengths), *arguments)
            return
        try:
            pool = concurrent.futures.ThreadPoolExecutor(1, "lanecurve")
            future = pool.submit(_invoke, kernel, *arguments)
        except RuntimeError:  # no thread can be had once the interpreter is shutting down
            _invoke(kernel, *arguments)
        else:
            pool.shutdown(wait=False)
            wait_for(future, self.check)


# ---- Checks, and the structs of the header ----


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"a kernel needs {what}")


def _width(rows: Bytes, *widths: int) -> int:
    if rows.dtype != np.uint8 or rows.ndim != 2 or rows.shape[1] not in widths:
        raise ValueError(f"a kernel needs uint8 rows of width {widths}, got {rows.dtype} {rows.shape}")
    return int(rows.shape[1])


def _count(*columns: Bytes | Integers | None) -> int:
    counts = {len(rows) for rows in columns if rows is not None} - {1}
    _require(len(counts) <= 1, "columns of equal lengths")
    return counts.pop() if counts else 1


def _stride(rows: Bytes, *widths: int) -> int:
    return _width(rows, *widths) * (len(rows) != 1)


def _column(rows: Bytes, *widths: int) -> list[tuple[Any, int]]:
    """An lc_column."""
    return [(_pointer(rows), _stride(rows, *widths))]


def _points(rows: Bytes) -> list[tuple[Any, int]]:
    return _column(rows, size_of("lc_point"))


def _integers(values: Integers, count: int) -> Any:
    _require(values.dtype == np.int64 and values.shape == (count,), f"{count} int64 values")
    return _pointer(values)


def _messages(spans: Spans) -> list[tuple[Any, Any, Any]]:
    """An lc_messages."""
    data, starts, lengths = spans.data, spans.starts, spans.lengths
    pointers = _pointer(data), _integers(starts, len(starts)), _integers(lengths, len(starts))
    inside = _core().lib.lc_rows_inside([pointers], len(starts), data.nbytes)  # which allows missing rows
    _require(inside and (not len(starts) or lengths[lengths.argmin()] >= 0), "spans inside their buffer")
    return [pointers]


def _domain(domain: bytes) -> list[tuple[Any, int]]:
    """An lc_domain."""
    return [(_pointer(domain), len(domain))]


def _check_terms(count: int) -> None:
    _require(count <= constant("LC_MOST_TERMS"), "at most LC_MOST_TERMS rows")


def _check_comb_width(width: int) -> None:
    _require(constant("LC_COMB_MIN_WIDTH") <= width <= constant("LC_COMB_MAX_WIDTH"), "a table's width")


def _all_below(values: Integers, limit: int) -> bool:
    """Whether all are from 0 up to `limit`. On a few rows, argmax takes a fraction of the time of max."""
    unsigned = values.view(np.uint64)
    return not len(values) or int(unsigned[unsigned.argmax()]) < limit


def _indices(values: Integers, count: int, limit: int) -> Any:
    pointer = _integers(values, count)
    _require(_all_below(values, limit), "indices in range")
    return pointer


def _new_verdicts(count: int) -> Bytes:
    return np.full(count, constant("LC_MISMATCH"), np.uint8)


def _new_rows(count: int, width: int) -> Bytes:
    return np.zeros((count, width), np.uint8)


def _new_points(count: int) -> Bytes:
    return _new_rows(count, size_of("lc_point"))


def _new_flags(count: int) -> Flags:
    return np.zeros(count, np.bool_)


# ---- Hashes ----


def sha256(worker: Worker, messages: Spans) -> Bytes:
    digests = _new_rows(count := len(messages.starts), 32)
    worker._hash(worker._c.hashes.sha256, messages, digests, _messages(messages), count, cpu_features())
    return digests


def sha512(worker: Worker, messages: Spans) -> Bytes:
    digests = _new_rows(len(messages.starts), 64)
    worker._hash(worker._c.hashes.sha512, messages, digests, _messages(messages), len(digests))
    return digests


# ---- Ed25519: keys and signatures ----


def ed25519_public_keys(worker: Worker, secrets: Bytes) -> Bytes:
    """A secret is a seed of 32 bytes, and may have 32 more that are not read."""
    count, stride = len(secrets), _stride(secrets, 32, 64)
    keys, base = _new_rows(count, 32), worker.backend._base("secret")
    worker._call(worker._c.ed25519.public_keys, count, keys, secrets, stride, count, base, worker._scratch())
    return keys


def ed25519_sign(worker: Worker, secrets: Bytes, domain: bytes, messages: Spans) -> tuple[Bytes, Bytes]:
    """The signatures, and each secret's public key. The messages must not change meanwhile."""
    count, stride = len(messages.starts), _stride(secrets, 32, 64)
    _require(len(secrets) in (1, count), "one secret, or one for each message")
    signatures, keys = _new_rows(count, 64), _new_rows(len(secrets), 32)
    inputs = secrets, stride, _domain(domain), _messages(messages), count, worker.backend._base("secret")
    worker._hash(worker._c.ed25519.sign, messages, signatures, keys, *inputs, worker._scratch())
    return signatures, keys


# ---- Ed25519: verification. A `purpose` names the work buffer that is to hold the output. ----


def new_hashed_rows(worker: Worker, count: int, purpose: str) -> Bytes:
    """Rows of lc_hashed for `hash_rows` to fill. Until then their S is too large to pass."""
    rows = worker._rows(count, size_of("lc_hashed"), purpose)
    rows[:, offset_of("lc_hashed", "signature") + 63] = 0xFF
    return rows


def _hashed(rows: Bytes) -> Any:
    _width(rows, size_of("lc_hashed"))
    return _pointer(rows)


def _decoded(points: Bytes) -> Any:
    _width(points, size_of("lc_decoded"))
    return _pointer(points)


def hash_rows(
    worker: Worker, out: Bytes, keys: Bytes, signatures: Bytes, domain: bytes, messages: Spans
) -> None:
    count = len(messages.starts)
    _require(len(out) == count and {len(keys), len(signatures)} <= {1, count}, "a row for each message")
    inputs = _column(keys, 32), _column(signatures, 64), _domain(domain), _messages(messages), count
    worker._hash(worker._c.ed25519.hash_rows, messages, _hashed(out), *inputs, worker._scratch())


def group_keys(worker: Worker, rows: Bytes, seed: bytes) -> tuple[Integers, Integers, int]:
    """An order that makes equal keys neighbours, each row's key in that order, and the number of keys."""
    _check_terms(count := len(rows))
    _require(len(seed) == constant("LC_KEY_SEED_BYTES"), "a whole seed")
    order, key_index = np.zeros(count, np.int64), np.zeros(count, np.int64)
    kernel = worker._c.ed25519.group_keys_vartime
    keys = worker._call(kernel, count, order, key_index, _hashed(rows), count, seed, worker._work())
    return order, key_index, keys or 0


def decode_signed(
    worker: Worker, rows: Bytes, field: Literal["key", "signature"], purpose: str | None = None
) -> Bytes:
    """The point A, or R, of each hashed row, as rows of lc_decoded. Bare keys of 32 bytes will do for A."""
    count, stride = len(rows), _width(rows, size_of("lc_hashed"), *[32] * (field == "key"))
    points = worker._rows(count, size_of("lc_decoded"), purpose)
    points[:, offset_of("lc_decoded", "flaws")] = 0xFF
    encodings = rows.reshape(-1)[offset_of("lc_hashed", field) :]
    worker._call(worker._c.ed25519.decode_vartime, count, points, encodings, stride, count)
    return points


class Signed(NamedTuple):
    """An lc_signed: hashed rows, the index of each row's key, the decoded keys, and each row's decoded R."""

    rows: Bytes
    key_index: Integers
    keys: Bytes
    commitments: Bytes

    def _struct(self) -> tuple[Any, ...]:
        _require(len(self.commitments) == len(self.rows), "a commitment for each row")
        key_index = _indices(self.key_index, len(self.rows), len(self.keys))
        return _hashed(self.rows), key_index, _decoded(self.keys), _decoded(self.commitments)


def screen(worker: Worker, signed: Signed, rules: int) -> Bytes:
    """Every reason to refuse a row but its equation. A row with none is LC_UNDECIDED."""
    verdicts = _new_verdicts(count := len(signed.rows))
    worker._call(worker._c.ed25519.screen_vartime, count, verdicts, [signed._struct()], count, rules)
    return verdicts


def verify_halved(worker: Worker, signed: Signed, rules: int) -> Bytes:
    verdicts = _new_verdicts(count := len(signed.rows))
    inputs = [signed._struct()], count, rules, worker.backend._base("public"), worker._scratch()
    worker._call(worker._c.ed25519.verify_halved_vartime, count, verdicts, *inputs)
    return verdicts


def key_table_size(backend: Backend, width: int) -> int:
    _check_comb_width(width)
    return int(backend._c.comb_table_size(width))


class KeyTables:
    """A table for each decoded key, in the form of the worker's back end. `find_keys` needs the keys' sorted
    encodings too."""

    def __init__(
        self, worker: Worker, keys: Bytes, width: int, *, encodings: bytes = b"", purpose: str | None = None
    ) -> None:
        _require(len(encodings) in (0, 32 * len(keys)), "an encoding for each key")
        self.backend, self.count = worker.backend, len(keys)
        tables = worker._rows(len(keys), key_table_size(worker.backend, width), purpose)
        tables.fill(0)
        self._fields = _pointer(tables), _decoded(keys), _pointer(encodings), len(encodings) // 32, width
        self._struct = _core().ffi.new("lc_key_tables *", self._fields)
        kernel, step = worker._c.ed25519.key_tables_vartime, worker.backend.lanes
        for first in range(0, len(keys), step):
            own = keys[first : first + step]
            worker._call(kernel, len(own), tables[first:], own, len(own), width, worker._scratch())

    def _for(self, backend: Backend) -> Any:
        _require(self.backend is backend, "tables of its own back end")
        return self._struct


def find_keys(worker: Worker, rows: Bytes, tables: KeyTables) -> Integers:
    """The index of each hashed row's key among the tables, or -1."""
    index = np.full(count := len(rows), -1, np.int64)
    kernel = worker._c.ed25519.find_keys_vartime
    worker._call(kernel, count, index, _hashed(rows), count, tables._for(worker.backend))
    return index


def verify_tabled(worker: Worker, rows: Bytes, key_index: Integers, tables: KeyTables, rules: int) -> Bytes:
    """LC_UNDECIDED where S and A pass, but R is not the encoding of SB - hA."""
    verdicts = _new_verdicts(count := len(rows))
    inputs = (
        _hashed(rows),
        _indices(key_index, count, tables.count),
        count,
        tables._for(worker.backend),
        rules,
    )
    kernel, base = worker._c.ed25519.verify_tabled_vartime, worker.backend._base("public")
    worker._call(kernel, count, verdicts, *inputs, base, worker._scratch())
    return verdicts


class EquationTerms:
    """The points of signed rows, ready to be weighted and summed. Equal keys must be neighbours."""

    def __init__(self, worker: Worker, signed: Signed, rules: int, purpose: str | None = None) -> None:
        self.backend, self.count, self._rules = worker.backend, len(signed.rows), rules
        self._signed = signed._struct()
        _check_terms(self.count)
        _require(_all_below(signed.key_index[1:] - signed.key_index[:-1], 2), "keys that rise by 0 or 1")
        terms = worker._rows(self.count + len(signed.keys), worker._c.term_size, purpose)
        terms.fill(0)  # a zero term spoils any sum
        self._terms = _pointer(terms), _pointer(terms[self.count :])
        inputs = [self._signed], self.count, len(signed.keys), rules, worker._scratch()
        worker._call(worker._c.equation.terms_vartime, self.count, *self._terms, *inputs)


def equation_sums(
    worker: Worker,
    terms: EquationTerms,
    weights: Bytes,
    bits: int,
    ranges: Integers,
    *,
    totals: bool,
    bit_sums: bool,
) -> Bytes:
    """For each of the ranges (2, n) of starts and stops: its total, its `bits` bit sums, or the one and then
    the others, as lc_point (n, sums, size). The weights are below 2^bits."""
    _require(terms.backend is worker.backend and 0 < bits <= constant("LC_WEIGHT_BITS"), "its own terms")
    _require(_width(weights, 32) and len(weights) == terms.count, "a weight for each row")
    starts, stops = ranges.tolist()
    _require(
        all(0 <= start < stop <= terms.count for start, stop in zip(starts, stops, strict=True)), "ranges"
    )
    count, size, null = len(starts), size_of("lc_point"), _core().ffi.NULL
    parts = [np.zeros((count, sums, size), np.uint8) for sums in (int(totals), bits * bit_sums)]
    weighted = [(terms._signed, *terms._terms, _pointer(weights), bits, terms._rules)]
    outputs = [part if part.size else null for part in parts]
    inputs = weighted, starts, stops, count, worker.backend._base("public"), worker._work()
    worker._call(worker._c.equation.sums_vartime, count, *outputs, *inputs)
    return np.concatenate(parts, axis=1)


# ---- Key exchange ----


def x25519_public_keys(worker: Worker, secrets: Bytes) -> Bytes:
    count, stride = len(secrets), _stride(secrets, 32)
    keys, base = _new_rows(count, 32), worker.backend._base("secret")
    kernel = worker._c.exchange.x25519_public_keys
    worker._call(kernel, count, keys, secrets, stride, count, base, worker._scratch())
    return keys


@functools.cache
def exchange_width(scheme: Exchange) -> int:
    """The size of a point."""
    return constant(f"LC_{scheme.upper()}_BYTES")


def exchange(
    worker: Worker, scheme: Exchange, scalars: Bytes, points: Bytes, *, bare: bool
) -> tuple[Bytes, Flags]:
    """The products, and which of them an exchange accepts. Unless `bare`, the others are zeros."""
    return _exchange(
        worker, getattr(worker._c.exchange, scheme), exchange_width(scheme), scalars, points, bare
    )


def box_keys(worker: Worker, secrets: Bytes, peers: Bytes) -> tuple[Bytes, Flags]:
    """As an X25519 exchange, with each accepted product put through HSalsa20."""
    return _exchange(worker, worker._c.exchange.box_keys, exchange_width("x25519"), secrets, peers, False)


def _exchange(
    worker: Worker, kernel: Any, width: int, scalars: Bytes, points: Bytes, bare: bool
) -> tuple[Bytes, Flags]:
    count = _count(scalars, points)
    inputs = [(_pointer(scalars), _pointer(points), _stride(scalars, 32), _stride(points, width), bare)]
    products, ok = _new_rows(count, width), _new_flags(count)
    worker._call(kernel, count, products, ok, inputs, count, worker._scratch())
    return products, ok


def x25519_from_ed25519_public_keys(worker: Worker, keys: Bytes) -> tuple[Bytes, Flags]:
    """A key that is refused gives zeros."""
    out, ok = _new_rows(count := len(keys), 32), _new_flags(count)
    kernel = worker._c.exchange.from_ed25519_public_keys
    worker._call(kernel, count, out, ok, keys, _stride(keys, 32), count, worker._scratch())
    return out, ok


def x25519_from_ed25519_secret_keys(worker: Worker, secrets: Bytes) -> Bytes:
    """A secret is a seed of 32 bytes, and may have 32 more that are not read."""
    out, kernel = _new_rows(count := len(secrets), 32), worker._c.exchange.from_ed25519_secret_keys
    worker._call(kernel, count, out, secrets, _stride(secrets, 32, 64), count, worker._scratch())
    return out


# ---- Scalars ----


def are_reduced(worker: Worker, scalars: Bytes) -> Flags:
    flags = _new_flags(count := len(scalars))
    worker._call(worker._c.scalars.are_reduced, count, flags, _column(scalars, 32), count)
    return flags


def reduce_scalars(worker: Worker, rows: Bytes) -> Bytes:
    out, width = _new_rows(count := len(rows), 32), _width(rows, 32, 64)
    worker._call(worker._c.scalars.reduce, count, out, _column(rows, width), width, count)
    return out


def scalars_from_decimal(worker: Worker, texts: Spans) -> tuple[Bytes, Flags]:
    """A text that is refused gives 0xFF bytes."""
    out, ok = _new_rows(count := len(texts.starts), 32), _new_flags(count)
    worker._call(worker._c.scalars.from_decimal, count, out, ok, _messages(texts), count)
    return out, ok


def combine_scalars(
    worker: Worker, operation: Literal["add", "subtract", "multiply"], a: Bytes, b: Bytes
) -> Bytes:
    """Here and below, scalars are below L."""
    out, code = _new_rows(count := _count(a, b), 32), constant(f"LC_{operation.upper()}")
    worker._call(worker._c.scalars.combine, count, out, _column(a, 32), _column(b, 32), code, count)
    return out


def invert_scalars(worker: Worker, scalars: Bytes) -> Bytes:
    out = _new_rows(count := len(scalars), 32)
    worker._call(worker._c.scalars.invert, count, out, _column(scalars, 32), count)
    return out


# ---- Points of both groups, as rows of lc_point ----


def decode_points(worker: Worker, group: Group, encodings: Bytes) -> tuple[Bytes, Flags]:
    """The encodings must not change meanwhile. A row that fails gives the identity."""
    points, ok = _new_points(count := len(encodings)), _new_flags(count)
    worker._call(getattr(worker._c, group).decode_vartime, count, points, ok, _column(encodings, 32), count)
    return points, ok


def encode_points(worker: Worker, group: Group, points: Bytes) -> Bytes:
    out = _new_rows(count := len(points), 32)
    worker._call(getattr(worker._c, group).encode, count, out, _points(points), count, worker._scratch())
    return out


def are_equal(worker: Worker, group: Group, p: Bytes, q: Bytes) -> Flags:
    flags = _new_flags(count := _count(p, q))
    worker._call(getattr(worker._c, group).equal, count, flags, _points(p), _points(q), count)
    return flags


def are_torsion_free(worker: Worker, points: Bytes) -> Flags:
    flags = _new_flags(count := len(points))
    worker._call(worker._c.group.is_torsion_free, count, flags, _points(points), count)
    return flags


def points_from_uniform(worker: Worker, seeds: Bytes) -> Bytes:
    """ristretto255's map from 64 bytes."""
    out = _new_points(count := len(seeds))
    worker._call(worker._c.group.from_uniform, count, out, _column(seeds, 64), count)
    return out


def add_points(worker: Worker, p: Bytes, q: Bytes, *, subtract: bool = False) -> Bytes:
    out = _new_points(count := _count(p, q))
    worker._call(worker._c.group.add, count, out, _points(p), _points(q), subtract, count)
    return out


def sum_points(worker: Worker, points: Bytes, ends: Integers) -> Bytes:
    """Sum i is of the rows from ends[i - 1], or 0, up to ends[i]."""
    out = _new_points(runs := len(ends))
    _require(not runs or (ends[0] > 0 and (ends[1:] > ends[:-1]).all()), "runs that are not empty")
    _require(not runs or len(points) in (1, ends[-1]), "runs that cover the points")
    worker._call(worker._c.group.sum, runs, out, _points(points), _integers(ends, runs), runs)
    return out


def mul_points(worker: Worker, scalars: Bytes, points: Bytes) -> Bytes:
    """In constant time."""
    out = _new_points(count := _count(scalars, points))
    inputs = _column(scalars, 32), _points(points), count
    worker._call(worker._c.group.mul, count, out, *inputs, worker._scratch())
    return out


class Table(NamedTuple):
    """Multiples of one point, in the form of the back end that built them."""

    backend: Backend
    data: Bytes
    width: int | None  # of a window; None in a table for secret scalars, which is read whole

    def _for(self, worker: Worker, *, secret: bool) -> Any:
        _require(self.backend is worker.backend and secret == (self.width is None), "a table of its own kind")
        return _pointer(self.data)


def _one_point(point: Bytes) -> Bytes:
    _require(_width(point, size_of("lc_point")) and len(point) == 1, "one point")
    return point


def secret_table(worker: Worker, point: Bytes) -> Table:
    data = aligned(worker._c.secret_base_size)
    worker._call(worker._c.group.secret_table, 1, data, _one_point(point), worker._scratch())
    return Table(worker.backend, data, None)


def mul_tabled(worker: Worker, scalars: Bytes, table: Table | None) -> Bytes:
    """In constant time, with a `secret_table`. No table stands for the base point."""
    out = _new_points(count := len(scalars))
    data = worker.backend._base("secret") if table is None else table._for(worker, secret=True)
    worker._call(worker._c.group.mul_tabled, count, out, _column(scalars, 32), data, count)
    return out


def public_table(worker: Worker, point: Bytes, width: int) -> Table:
    _check_comb_width(width)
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
        alive.extend((column, _core().ffi.new("lc_column[]", column)))
        return alive[-1]

    def struct(product: Product) -> dict[str, Any]:
        fields = {"scalars": kept(_column(product.scalars, 32))}
        if product.points is not None:
            fields["points"] = kept(_points(product.points))
        elif product.table is not None:
            fields.update(table=product.table._for(worker, secret=False), width=product.table.width)
        return fields

    return list(map(struct, products))


def double_mul(worker: Worker, left: Product, right: Product, strategy: str) -> Bytes:
    """The sum of two products, in variable time. All strategies but "window" need B on the left alone."""
    plain = left.points is None and left.table is None and right.points is not None
    _require(strategy == "window" or plain, "the base point on the left and points on the right")
    out = _new_points(count := _count(left.scalars, left.points, right.scalars, right.points))
    alive: list[Any] = []
    terms = _products(worker, [left], alive), _products(worker, [right], alive)
    inputs = *terms, constant(f"LC_{strategy.upper()}"), count
    base = worker.backend._base("public")
    worker._call(worker._c.group.double_mul_vartime, count, out, *inputs, base, worker._scratch())
    return out


def mul_shared(worker: Worker, scalars: Bytes, points: Bytes, tabled: list[Product], uses: int) -> Bytes:
    """Row u * n + i is its scalar times point i of n, plus the `tabled` products. In variable time."""
    out = _new_points(rows := uses * len(points))
    _require(all(product.points is None for product in tabled), "tabled products without points")
    columns = scalars, *(product.scalars for product in tabled)
    _require(all(len(column) == rows for column in columns), "a scalar for each use of each point")
    alive: list[Any] = []
    terms = _products(worker, [Product(scalars, points)], alive), _products(worker, tabled, alive)
    inputs = *terms, len(tabled), uses, len(points), worker.backend._base("public")
    worker._call(worker._c.group.mul_shared_vartime, rows, out, *inputs, worker._scratch())
    return out


def msm(worker: Worker, scalars: Bytes, points: Bytes) -> Bytes:
    """The one point that is the sum of all products, in variable time. The scalars do not stretch."""
    count, kernels = len(scalars), worker._c.group
    _require(_width(scalars, 32) and count and len(points) in (1, count), "a scalar for each point")
    _check_terms(count)
    terms = worker.buffers.get("terms", count * worker._c.term_size)
    out, work, scratch = _new_points(1), worker._work(), worker._scratch()
    worker._call(kernels.msm_terms, count, terms, _points(points), count, scratch)
    step = 0
    while worker._call(kernels.msm_step_vartime, count, out, terms, scalars, count, step, work, scratch):
        step += 1
    return out


# ---- Delimited text ----


class CsvRows(NamedTuple):
    columns: list[Run]
    lines: Integers
    outcomes: Bytes  # LC_CSV_WHOLE and the like
    consumed: int


class CsvScanner:
    """An lc_csv_dialect, and the state of one file's scan. `places` are the fields to give, in that order."""

    def __init__(
        self,
        delimiter: bytes,
        *,
        newline: bytes,
        line_breaks: str,
        width: int,
        places: list[int],
        encoded: list[int],
        spaced: bool = False,
        row_limit: int = 0,
        line: int = 1,
    ) -> None:
        _require(1 <= len(delimiter) <= 6 and newline in (b"\n", b"\r"), "a delimiter and a line end")
        _require(width >= 1 and len(set(places)) == len(places), "distinct fields of a table")
        self._count = len(places)
        self._columns, self._encoded = np.full(width, -1, np.int64), np.zeros(width, bool)
        self._columns[places], self._encoded[encoded] = range(len(places)), True
        fields = (
            list(delimiter),
            len(delimiter),
            spaced,
            newline[0],
            constant(f"LC_CSV_{line_breaks.upper()}"),
        )
        pointers = _pointer(self._columns), _pointer(self._encoded)
        self._dialect = _core().ffi.new("lc_csv_dialect *", (*fields, width, row_limit, *pointers))
        self._state = _core().ffi.new("lc_csv_state *", {"line": line})

    @property
    def stop(self) -> tuple[int, int]:
        """Why the scan has stopped for good, or 0, and the line to blame."""
        return self._state.stop, self._state.row_line

    def scan(self, text: Bytes, final: bool, capacity: int) -> CsvRows:
        """Up to `capacity` rows from the start of `text`."""
        rows, (cells, starts, lengths, lines, outcomes) = self._outputs(text, capacity)
        _invoke(_core().lib.lc_csv_scan, rows, self._state, self._dialect, text, text.nbytes, final)
        n = rows.count
        columns = [Run(cells, starts[i, :n], lengths[i, :n], True) for i in range(self._count)]
        return CsvRows(columns, lines[:n], outcomes[:n], rows.consumed)

    def record(self, text: Bytes, any_line_end: bool) -> tuple[Run, int]:
        """The first record's cells (none if a quote is broken, and at most one a place), and its size."""
        rows, (cells, starts, lengths, _, _) = self._outputs(text, 1)
        n = _invoke(_core().lib.lc_csv_record, rows, self._dialect, text, text.nbytes, any_line_end)
        return Run(cells, starts[:n, 0], lengths[:n, 0], True), rows.consumed

    def _outputs(self, text: Bytes, capacity: int) -> tuple[Any, tuple[Any, ...]]:
        _require(capacity >= 1, "room for a row")
        arrays = (
            np.empty(text.nbytes, np.uint8),
            np.zeros((self._count, capacity), np.int64),
            np.full((self._count, capacity), MISSING, np.int64),
            np.zeros(capacity, np.int64),
            np.full(capacity, constant("LC_CSV_BAD_QUOTE"), np.uint8),
        )
        return _core().ffi.new("lc_csv_rows *", (capacity, self._count, *map(_pointer, arrays))), arrays


# ---- Small calls ----


# Keys, signatures and messages, each column end to end, and the length of each message.
FewRows: TypeAlias = tuple[bytes, bytes, bytes, list[int]]


class Direct:
    """One thread's kernels for a few rows of `bytes`, with every pointer made in advance."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        kernels = backend._c.single
        self._verify_one, self._sign = kernels.verify_vartime, kernels.sign
        self._verify = backend._c.ed25519.verify_few_vartime
        self._null = self._work = _core().ffi.NULL
        self._most_rows = constant("LC_FEW_ROWS")
        self._failed = _new_verdicts(self._most_rows)
        self._new_verdict = functools.partial(_core().ffi.new, "uint8_t *", constant("LC_MISMATCH"))
        self._exchange = {"x25519": kernels.x25519, "kummer": kernels.kummer}
        self._public_keys = {
            "ed25519": backend._c.ed25519.public_keys,
            "x25519": backend._c.exchange.x25519_public_keys,
        }
        self._pointer = _from_buffer()
        self._scratch = _pointer(aligned(backend._c.scratch_size))
        self._public_base: Any = None
        self._secret_base: Any = None

    def verify_one(
        self,
        key: bytes,
        signature: bytes,
        message: bytes,
        domain: bytes,
        rules: int,
        tables: KeyTables | None,
    ) -> int:
        _require(len(key) == 32 and len(signature) == 64, "a key and a signature")
        base = self._public_base = self._public_base or _pointer(self._backend._base("public"))
        known = self._null if tables is None else tables._for(self._backend)
        # Its own for each call: a signal handler may verify a row between the kernel and the read.
        verdict, scratch = self._new_verdict(), self._scratch
        self._verify_one(
            verdict, key, signature, domain, len(domain), message, len(message), known, rules, base, scratch
        )
        code: int = verdict[0]
        return code

    def verify(
        self,
        rows: FewRows,
        domain: bytes,
        rules: int,
        tables: KeyTables | None,
        weights: bytes,
        most_repeats: int,
    ) -> Bytes | None:
        """The verdicts, or None if a key seems to have over `most_repeats` rows. With `weights`, which are
        secret and random, one equation is tried first."""
        keys, signatures, messages, lengths = rows
        count, null = len(lengths), self._null
        fits = 0 < count <= self._most_rows and len(keys) == 32 * count and len(signatures) == 64 * count
        _require(fits and min(lengths) >= 0 and sum(lengths) == len(messages), "whole rows")
        if weights:
            _require(8 * len(weights) == count * constant("LC_WEIGHT_BITS"), "a weight for each row")
            self._work = self._work or _pointer(aligned(self._backend._c.work_size))
        base = self._public_base = self._public_base or _pointer(self._backend._base("public"))
        verdicts = self._failed[:count].copy()
        decided = self._verify(
            self._pointer(verdicts), keys, signatures, messages, lengths, count, domain, len(domain),
            null if tables is None else tables._for(self._backend), weights or null, most_repeats, rules,
            base, self._scratch, self._work,
        )  # fmt: skip
        return verdicts if decided else None

    def _base_for_secrets(self) -> Any:
        self._secret_base = self._secret_base or _pointer(self._backend._base("secret"))
        return self._secret_base

    def sign(self, secret: bytes, domain: bytes, message: bytes) -> Bytes | None:
        """None if a secret of 64 bytes holds the wrong public key."""
        _require(len(secret) in (32, 64), "a secret key")
        signature = np.zeros(64, np.uint8)
        out, base = self._pointer(signature), self._base_for_secrets()
        wrong = self._sign(
            out, secret, len(secret), domain, len(domain), message, len(message), base, self._scratch
        )
        return None if wrong else signature

    def public_key(self, scheme: Literal["ed25519", "x25519"], secret: bytes) -> Bytes:
        _require(len(secret) == 32, "a secret key")
        key = np.zeros(32, np.uint8)
        self._public_keys[scheme](self._pointer(key), secret, 0, 1, self._base_for_secrets(), self._scratch)
        return key

    def exchange(self, scheme: Exchange, secret: bytes, peer: bytes) -> tuple[Bytes, int]:
        """The product, and 1 if it is accepted."""
        _require(len(secret) == 32 and len(peer) == exchange_width(scheme), "a secret and a public key")
        shared = np.zeros(len(peer), np.uint8)
        return shared, self._exchange[scheme](self._pointer(shared), secret, peer, self._scratch)


# ---- Text: csrc/text/text.h. These need no back end, and a row may be missing. ----

JsonValues: TypeAlias = tuple[Integers, Integers, Bytes]  # starts, lengths and kinds


def _texts(run: Run) -> list[tuple[Any, Any, Any]]:
    """An lc_messages, in which a row may be missing."""
    starts, lengths = np.ascontiguousarray(run.starts), np.ascontiguousarray(run.lengths)
    pointers = _pointer(run.data), _integers(starts, len(starts)), _integers(lengths, len(starts))
    _require(
        _core().lib.lc_rows_inside([pointers], len(starts), run.data.nbytes), "spans inside their buffer"
    )
    return [pointers]


def copy_rows(target: Bytes, places: Integers, rows: Run) -> None:
    """Copy each row to its place in `target`. An empty or missing row writes nothing."""
    _require(target.dtype == np.uint8 and target.flags.writeable, "a writable uint8 target")
    inputs = _integers(np.ascontiguousarray(places), len(rows.starts)), _texts(rows), len(rows.starts)
    _require(_invoke(_core().lib.lc_copy_rows, target, target.nbytes, *inputs), "places inside the target")


def _total(run: Run) -> int:
    return int(np.maximum(run.lengths, 0).sum())


def _longest(run: Run) -> int:
    return int(run.lengths.max(initial=0))


def _new_lengths(shape: int | tuple[int, int]) -> Integers:
    return np.full(shape, MISSING, np.int64)


def _packed(data: Bytes, lengths: Integers) -> Run:
    starts, total = end_to_end(lengths)
    return Run(data[:total], starts, lengths, True)


def _new_json_values(shape: int | tuple[int, int]) -> JsonValues:
    return np.zeros(shape, np.int64), _new_lengths(shape), np.zeros(shape, np.uint8)


def _json_values(values: JsonValues | None) -> Any:
    """An lc_json_values."""
    return _core().ffi.NULL if values is None else [tuple(map(_pointer, values))]


def json_scan(
    documents: Run,
    names: Run,
    children: Integers,
    *,
    objects_only: bool,
    allow_nan: bool,
    allow_repeats: bool,
) -> tuple[Bytes, Integers, JsonValues]:
    """The faults, the sizes, and the values as (nodes, documents). See lc_json_paths for the tree."""
    count, nodes = len(documents.starts), len(names.starts)
    paths = [(_texts(names)[0], _integers(children, nodes + 1), nodes)]
    _require(nodes and names.lengths.min() >= 0 and 0 < children.min() <= children.max() <= nodes, "a tree")
    options = (
        objects_only * constant("LC_JSON_OBJECTS_ONLY")
        + allow_nan * constant("LC_JSON_ALLOW_NAN")
        + allow_repeats * constant("LC_JSON_ALLOW_REPEATS")
    )
    faults, sizes = np.full(count, constant("LC_JSON_NOT_JSON"), np.uint8), np.zeros(count, np.int64)
    found = _new_json_values((nodes, count))
    longest = 0 if allow_repeats else min(_longest(documents), constant("LC_JSON_MAX_BYTES"))
    scratch = np.empty(2 * (longest // 4 + 1), np.uint64)  # only the part that names fill is ever touched
    inputs = _texts(documents), count, paths, options, scratch, len(scratch)
    _invoke(_core().lib.lc_json_scan, faults, sizes, _json_values(found), *inputs)
    return faults, sizes, found


def json_items(containers: Run, most: int, *, named: bool) -> tuple[Integers, JsonValues, JsonValues | None]:
    """The counts, the values and, if `named`, the names."""
    _require(most >= 0, "a limit of 0 or more")
    inputs, counts = _texts(containers), _new_lengths(len(containers.starts))

    def listed(capacity: int) -> tuple[int, list[JsonValues]]:
        lists = [_new_json_values(capacity) for _ in range(1 + named)]
        outputs = _json_values(lists[0]), _json_values(lists[1] if named else None), capacity
        return _invoke(_core().lib.lc_json_items, counts, *outputs, inputs, len(counts), most), lists

    # A guess mostly spares a second pass, and takes little more memory than the text does.
    guess = min(most * len(counts), _total(containers) // 16 + 4 * len(counts))
    total, lists = listed(guess)
    if total > guess:
        lists = listed(total)[1]
    cut = [(starts[:total], lengths[:total], kinds[:total]) for starts, lengths, kinds in lists]
    return counts, cut[0], cut[1] if named else None


def json_any_escape(texts: Run) -> bool:
    return bool(_invoke(_core().lib.lc_json_any_escape, _texts(texts), len(texts.starts)))


def json_unescape(texts: Run) -> Run:
    inputs = _texts(texts)
    out, lengths = np.zeros(_total(texts), np.uint8), _new_lengths(len(texts.starts))
    _invoke(_core().lib.lc_json_unescape, out, lengths, inputs, len(lengths))
    return _packed(out, lengths)


def json_integers(texts: Run) -> tuple[Integers, Flags]:
    numbers, ok = np.zeros(len(texts.starts), np.int64), _new_flags(len(texts.starts))
    _invoke(_core().lib.lc_json_integers, numbers, ok, _texts(texts), len(ok))
    return numbers, ok


def json_splitter() -> "np.ndarray[Any, Any]":
    """A new lc_json_splitter, as an array of one record."""
    return np.zeros(1, [(name, np.int64) for name, _ in _core().ffi.typeof("lc_json_splitter").fields])


def json_split(state: "np.ndarray[Any, Any]", block: Bytes) -> Integers:
    _require(state.nbytes == size_of("lc_json_splitter") and state.flags.writeable, "a splitter")
    places = np.empty(block.nbytes, np.int64)
    return places[: _invoke(_core().lib.lc_json_split, places, state, block, block.nbytes)].copy()


def _codec_scratch(longest_text: int) -> Bytes:
    return np.empty(longest_text + constant("LC_CODEC_SCRATCH_EXTRA"), np.uint8)


def decode_text(texts: Run, encoding: str, *, lenient: bool) -> Run:
    """Rows of any lengths, end to end."""
    inputs = _texts(texts), len(texts.starts), constant(f"LC_{encoding.upper()}"), -1, lenient
    out = np.zeros(_total(texts) // (2 if encoding == "hex" else 1), np.uint8)
    lengths = _new_lengths(len(texts.starts))
    _invoke(_core().lib.lc_decode, out, lengths, *inputs, _codec_scratch(_longest(texts)))
    return _packed(out, lengths)


def decode_text_rows(texts: Run, encoding: str, width: int, *, lenient: bool) -> tuple[Bytes, Flags]:
    """Rows of one width, which are 0xFF bytes where they failed."""
    inputs = _texts(texts), len(texts.starts), constant(f"LC_{encoding.upper()}"), width, lenient
    rows, lengths = _new_rows(len(texts.starts), width), _new_lengths(len(texts.starts))
    _invoke(_core().lib.lc_decode, rows, lengths, *inputs, _codec_scratch(_longest(texts)))
    return rows, lengths == width


def encode_text(values: Run, encoding: str) -> Run:
    """Texts, end to end."""
    lib, count, code = _core().lib, len(values.starts), constant(f"LC_{encoding.upper()}")
    inputs = _texts(values), count, code, _codec_scratch(lib.lc_encoded_size(code, _longest(values)))
    # Padding, a prefix and rounding add no more to a row than the whole text of one byte.
    room = lib.lc_encoded_size(code, _total(values)) + count * lib.lc_encoded_size(code, 1)
    out, lengths = np.zeros(room, np.uint8), _new_lengths(count)
    _require(_invoke(lib.lc_encode, out, len(out), lengths, *inputs) == count, "room for every text")
    return _packed(out, lengths)


def is_utf8(texts: Run) -> Flags:
    ok = _new_flags(len(texts.starts))
    _invoke(_core().lib.lc_is_utf8, ok, _texts(texts), len(ok))
    return ok
