"""Kernels for calls of a few rows, which skip the engine's chunks and buffers."""

import functools
from typing import Any, Literal, TypeAlias

import numpy as np

from .._types import Bytes
from .buffers import aligned
from .ed25519 import KeyTables
from .exchange import Exchange, exchange_width, fresh_seed
from .extension import Backend, constant, core, from_buffer, pointer_to
from .structs import new_verdicts, require

# Keys, signatures and messages, each column end to end, and the length of each message.
FewRows: TypeAlias = tuple[bytes, bytes, bytes, list[int]]


class Direct:
    """One thread's kernels for a few rows of `bytes`, with every pointer made in advance."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        kernels = backend._c.single
        self._verify_one, self._sign = kernels.verify_vartime, kernels.sign
        self._verify = backend._c.ed25519.verify_few_vartime
        self._null = self._work = core().ffi.NULL
        self._most_rows = constant("LC_FEW_ROWS")
        self._failed = new_verdicts(self._most_rows)
        self._new_verdict = functools.partial(core().ffi.new, "uint8_t *", constant("LC_MISMATCH"))
        self._exchange = {
            scheme: (getattr(kernels, scheme), np.zeros(exchange_width(scheme), np.uint8))
            for scheme in ("x25519", "kummer")
        }
        self._public_keys = {
            "ed25519": backend._c.ed25519.public_keys,
            "x25519": backend._c.exchange.x25519_public_keys,
        }
        self._pointer = from_buffer()
        self._scratch = pointer_to(aligned(backend._c.scratch_size))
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
        require(len(key) == 32 and len(signature) == 64, "a key and a signature")
        base = self._public_base = self._public_base or pointer_to(self._backend._base("public"))
        known = self._null if tables is None else tables._for(self._backend)
        # A new verdict for each call, since a signal handler may verify another row before this one is read.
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
        require(fits and min(lengths) >= 0 and sum(lengths) == len(messages), "whole rows")
        if weights:
            require(8 * len(weights) == count * constant("LC_WEIGHT_BITS"), "a weight for each row")
            self._work = self._work or pointer_to(aligned(self._backend._c.work_size))
        base = self._public_base = self._public_base or pointer_to(self._backend._base("public"))
        verdicts = self._failed[:count].copy()
        decided = self._verify(
            self._pointer(verdicts), keys, signatures, messages, lengths, count, domain, len(domain),
            null if tables is None else tables._for(self._backend), weights or null, most_repeats, rules,
            base, self._scratch, self._work,
        )  # fmt: skip
        return verdicts if decided else None

    def _base_for_secrets(self) -> Any:
        self._secret_base = self._secret_base or pointer_to(self._backend._base("secret"))
        return self._secret_base

    def sign(self, secret: bytes, domain: bytes, message: bytes) -> Bytes | None:
        """None if a secret of 64 bytes holds the wrong public key."""
        require(len(secret) in (32, 64), "a secret key")
        signature = np.zeros(64, np.uint8)
        out, base = self._pointer(signature), self._base_for_secrets()
        wrong = self._sign(
            out, secret, len(secret), domain, len(domain), message, len(message), base, self._scratch
        )
        return None if wrong else signature

    def public_key(self, scheme: Literal["ed25519", "x25519"], secret: bytes) -> Bytes:
        require(len(secret) == 32, "a secret key")
        key = np.zeros(32, np.uint8)
        self._public_keys[scheme](self._pointer(key), secret, 0, 1, self._base_for_secrets(), self._scratch)
        return key

    def exchange(self, scheme: Exchange, secret: bytes, peer: bytes) -> tuple[Bytes, int] | None:
        """The product and 1, or random bytes and 0. None if a key has the wrong length."""
        kernel, zeros = self._exchange[scheme]
        if len(secret) != 32 or len(peer) != len(zeros):
            return None
        shared = zeros.copy()
        return shared, kernel(self._pointer(shared), secret, peer, fresh_seed(), self._scratch)
