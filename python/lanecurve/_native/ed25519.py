"""The kernels of csrc/api/ed25519.h."""

from typing import Any, Literal, NamedTuple

import numpy as np

from .._types import Bytes, Integers
from .equation import Terms, new_terms
from .extension import Backend, Spans, Worker, constant, core, offset_of, pointer_to, size_of
from .structs import (
    all_below,
    c_column,
    c_domain,
    c_indices,
    c_messages,
    check_comb_width,
    check_terms,
    new_rows,
    new_verdicts,
    require,
    stride_of,
    width_of,
)


def ed25519_public_keys(worker: Worker, secrets: Bytes) -> Bytes:
    """A secret is a seed of 32 bytes, and may have 32 more that are not read."""
    count, stride = len(secrets), stride_of(secrets, 32, 64)
    keys, base = new_rows(count, 32), worker.backend._base("secret")
    worker._call(worker._c.ed25519.public_keys, count, keys, secrets, stride, count, base, worker._scratch())
    return keys


def ed25519_sign(worker: Worker, secrets: Bytes, domain: bytes, messages: Spans) -> tuple[Bytes, Bytes]:
    """The signatures, and each secret's public key. The messages must not change meanwhile."""
    count, stride = len(messages.starts), stride_of(secrets, 32, 64)
    require(len(secrets) in (1, count), "one secret, or one for each message")
    signatures, keys = new_rows(count, 64), new_rows(len(secrets), 32)
    inputs = secrets, stride, c_domain(domain), c_messages(messages), count, worker.backend._base("secret")
    worker._hash(worker._c.ed25519.sign, messages, signatures, keys, *inputs, worker._scratch())
    return signatures, keys


def sign_with_signer(worker: Worker, signer: bytes, domain: bytes, messages: Spans) -> Bytes:
    """The signer is as csrc/api/ed25519.h says. The messages must not change meanwhile."""
    require(len(signer) == constant("LC_SIGNER_BYTES"), "a whole signer")
    signatures = new_rows(count := len(messages.starts), 64)
    inputs = signer, c_domain(domain), c_messages(messages), count, worker.backend._base("secret")
    worker._hash(worker._c.ed25519.sign_with_signer, messages, signatures, *inputs, worker._scratch())
    return signatures


# ---- Ed25519: verification. A `purpose` names the work buffer that is to hold the output. ----


def new_hashed_rows(worker: Worker, count: int, purpose: str) -> Bytes:
    """Rows of lc_hashed for `hash_rows` to fill. Until then their S is too large to pass."""
    rows = worker._rows(count, size_of("lc_hashed"), purpose)
    rows[:, offset_of("lc_hashed", "signature") + 63] = 0xFF
    return rows


def _hashed(rows: Bytes) -> Any:
    width_of(rows, size_of("lc_hashed"))
    return pointer_to(rows)


def _decoded(points: Bytes) -> Any:
    width_of(points, size_of("lc_decoded"))
    return pointer_to(points)


def hash_rows(
    worker: Worker, out: Bytes, keys: Bytes, signatures: Bytes, domain: bytes, messages: Spans
) -> None:
    count = len(messages.starts)
    require(len(out) == count and {len(keys), len(signatures)} <= {1, count}, "a row for each message")
    inputs = c_column(keys, 32), c_column(signatures, 64), c_domain(domain), c_messages(messages), count
    worker._hash(worker._c.ed25519.hash_rows, messages, _hashed(out), *inputs, worker._scratch())


def group_keys(worker: Worker, rows: Bytes, seed: bytes) -> tuple[Integers, Integers, int]:
    """An order that makes equal keys neighbours, each row's key in that order, and the number of keys."""
    check_terms(count := len(rows))
    require(len(seed) == constant("LC_KEY_SEED_BYTES"), "a whole seed")
    order, key_index = np.zeros(count, np.int64), np.zeros(count, np.int64)
    kernel = worker._c.ed25519.group_keys_vartime
    keys = worker._call(kernel, count, order, key_index, _hashed(rows), count, seed, worker._work())
    return order, key_index, keys or 0


def decode_signed(
    worker: Worker, rows: Bytes, field: Literal["key", "signature"], purpose: str | None = None
) -> Bytes:
    """The point A, or R, of each hashed row, as rows of lc_decoded. Bare keys of 32 bytes will do for A."""
    count, stride = len(rows), width_of(rows, size_of("lc_hashed"), *[32] * (field == "key"))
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
        require(len(self.commitments) == len(self.rows), "a commitment for each row")
        key_index = c_indices(self.key_index, len(self.rows), len(self.keys))
        return _hashed(self.rows), key_index, _decoded(self.keys), _decoded(self.commitments)


def screen(worker: Worker, signed: Signed, rules: int) -> Bytes:
    """Every reason to refuse a row but its equation. A row with none is LC_UNDECIDED."""
    verdicts = new_verdicts(count := len(signed.rows))
    worker._call(worker._c.ed25519.screen_vartime, count, verdicts, [signed._struct()], count, rules)
    return verdicts


def verify_halved(worker: Worker, signed: Signed, rules: int) -> Bytes:
    verdicts = new_verdicts(count := len(signed.rows))
    inputs = [signed._struct()], count, rules, worker.backend._base("public"), worker._scratch()
    worker._call(worker._c.ed25519.verify_halved_vartime, count, verdicts, *inputs)
    return verdicts


def key_table_size(backend: Backend, width: int) -> int:
    check_comb_width(width)
    return int(backend._c.comb_table_size(width))


class KeyTables:
    """A table for each decoded key, in the form of the worker's back end. `find_keys` needs the keys' sorted
    encodings too."""

    def __init__(
        self, worker: Worker, keys: Bytes, width: int, *, encodings: bytes = b"", purpose: str | None = None
    ) -> None:
        require(len(encodings) in (0, 32 * len(keys)), "an encoding for each key")
        self.backend, self.count = worker.backend, len(keys)
        tables = worker._rows(len(keys), key_table_size(worker.backend, width), purpose)
        tables.fill(0)
        self._fields = pointer_to(tables), _decoded(keys), pointer_to(encodings), len(encodings) // 32, width
        self._struct = core().ffi.new("lc_key_tables *", self._fields)
        kernel, step = worker._c.ed25519.key_tables_vartime, worker.backend.lanes
        for first in range(0, len(keys), step):
            own = keys[first : first + step]
            worker._call(kernel, len(own), tables[first:], own, len(own), width, worker._scratch())

    def _for(self, backend: Backend) -> Any:
        require(self.backend is backend, "tables of its own back end")
        return self._struct


def find_keys(worker: Worker, rows: Bytes, tables: KeyTables) -> Integers:
    """The index of each hashed row's key among the tables, or -1."""
    index = np.full(count := len(rows), -1, np.int64)
    kernel = worker._c.ed25519.find_keys_vartime
    worker._call(kernel, count, index, _hashed(rows), count, tables._for(worker.backend))
    return index


def verify_tabled(worker: Worker, rows: Bytes, key_index: Integers, tables: KeyTables, rules: int) -> Bytes:
    """LC_UNDECIDED where S and A pass, but R is not the encoding of SB - hA."""
    verdicts = new_verdicts(count := len(rows))
    inputs = (
        _hashed(rows),
        c_indices(key_index, count, tables.count),
        count,
        tables._for(worker.backend),
        rules,
    )
    kernel, base = worker._c.ed25519.verify_tabled_vartime, worker.backend._base("public")
    worker._call(kernel, count, verdicts, *inputs, base, worker._scratch())
    return verdicts


def equation_terms(worker: Worker, signed: Signed, cofactored: bool, purpose: str | None = None) -> Terms:
    """Signed rows as claims that R = h (-A) + S B. Equal keys must be neighbours."""
    struct, count, keys = signed._struct(), len(signed.rows), len(signed.keys)
    check_terms(count)
    require(all_below(signed.key_index[1:] - signed.key_index[:-1], 2), "keys that rise by 0 or 1")
    terms = new_terms(worker, count + keys, purpose)
    left, key_terms = pointer_to(terms), pointer_to(terms[count:])
    inputs = [struct], count, keys, cofactored, worker._scratch()
    worker._call(worker._c.ed25519.terms_vartime, count, left, key_terms, *inputs)
    challenges, responses = (
        (pointer_to(signed.rows.reshape(-1)[offset:]), size_of("lc_hashed"))
        for offset in (offset_of("lc_hashed", "challenge"), offset_of("lc_hashed", "signature") + 32)
    )
    null = core().ffi.NULL
    summands = [(challenges, key_terms, pointer_to(signed.key_index)), (responses, null, null)]
    return Terms(worker.backend, count, left, summands, cofactored)
