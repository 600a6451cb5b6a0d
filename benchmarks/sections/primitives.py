"""Hashes, box keys and key conversions, each beside a loop over the usual library."""

import hashlib
from collections.abc import Callable
from typing import Any

import nacl
import numpy as np
from nacl import bindings as sodium

import lanecurve
from lanecurve import ed25519, hashes, x25519
from lanecurve.bench import _peers
from lanecurve.bench._contenders import in_one_call
from lanecurve.bench._timing import Trial, interleave
from lanecurve.bench._workloads import workload

from .common import Setup, table, timed


def _trial(
    rows: int, call: Callable[[], Any], is_right: Callable[[Any], bool], library: str = "lanecurve"
) -> Trial:
    versions = {"lanecurve": lanecurve.__version__, "PyNaCl": nacl.__version__}
    return Trial("", library, versions.get(library, ""), rows, call, is_right)


def _loop(function: Callable[[bytes], bytes], rows: Any, library: str) -> tuple[Trial, bytes]:
    """A loop over the rows, and its results end to end."""
    values = list(map(bytes, rows))
    expected = list(map(function, values))
    return _trial(len(values), lambda: list(map(function, values)), expected.__eq__, library), b"".join(
        expected
    )


def _beside(name: str, ours: Trial, theirs: Trial) -> list[str]:
    return [name, timed(ours), timed(theirs), f"{ours.times(theirs):.2f}"]


def _with_its_peer(name: str, rows: int) -> tuple[Trial, Trial]:
    """An operation of `lanecurve bench`."""
    load = workload(name, rows)
    return in_one_call(load), _peers.trials(load.first(_peers.ROWS))[0]


def hashing(setup: Setup) -> str:
    def row(name: str, length: int) -> list[str]:
        count = setup.rows(2**22 // (length + 56))
        rows, reference = (
            np.random.default_rng(0).integers(0, 256, (count, length), np.uint8),
            getattr(hashlib, name),
        )
        theirs, expected = _loop(lambda message: reference(message).digest(), rows, "hashlib")
        ours = _trial(count, lambda: getattr(hashes, name)(rows), lambda found: found.tobytes() == expected)
        interleave([ours, theirs], setup.rounds(11))
        return _beside(f"`{name}`, {length:,} bytes", ours, theirs)

    rows = [row(name, length) for name in ("sha256", "sha512", "blake2b") for length in (32, 200, 4096)]
    for name, title in (("hmac", "`hmac`, 64 bytes"), ("hkdf", "`hkdf`, 32 bytes from 32")):
        pair = _with_its_peer(name, setup.rows(16384))
        interleave(pair, setup.rounds(11))
        rows.append(_beside(title, *pair))
    return table(["µs a row", "lanecurve", "standard library", "times"], rows)


def boxes(setup: Setup) -> str:
    count = setup.rows(2048)
    secrets, keys = ed25519.generate(count)
    secret, peers = bytes(x25519.from_ed25519_secret_keys(secrets[0])), x25519.generate(count).public_keys

    def same_values(call: Callable[[], Any], expected: bytes) -> Trial:
        return _trial(count, call, lambda found: found.ok.all() and found.value.tobytes() == expected)

    converting, converted = _loop(sodium.crypto_sign_ed25519_pk_to_curve25519, keys, "PyNaCl")
    exchanging, shared = _loop(lambda peer: sodium.crypto_scalarmult(secret, peer), peers, "PyNaCl")
    deriving, derived = _loop(lambda peer: sodium.crypto_box_beforenm(peer, secret), peers, "PyNaCl")
    pairs = {
        "`from_ed25519_public_keys`": (
            same_values(lambda: x25519.from_ed25519_public_keys(keys), converted),
            converting,
        ),
        "`exchange`": (same_values(lambda: x25519.exchange(secret, peers), shared), exchanging),
        "`box_keys`": (same_values(lambda: x25519.box_keys(secret, peers), derived), deriving),
        "`open_boxes`, 64 bytes": _with_its_peer("open-boxes", count),
    }
    interleave([trial for pair in pairs.values() for trial in pair], setup.rounds(11))
    rows = [_beside(name, *pair) for name, pair in pairs.items()]
    ratio = pairs["`exchange`"][0].times(pairs["`box_keys`"][0])
    header = [f"µs a row, of {count:,}", "lanecurve", "PyNaCl", "times"]
    return f"{table(header, rows)}\n\n`box_keys` takes {ratio:.2f} times as long as `exchange`."
