"""One row alone: the short way through Python, and the kernels that spread a row over the lanes."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles, vectors

from lanecurve import ed25519, kummer, x25519
from lanecurve.reference import ed25519 as reference
from lanecurve.reference import kummer as kummer_reference


@pytest.fixture
def short_way_only(monkeypatch):
    monkeypatch.delattr("lanecurve._engine.run._Call")


@pytest.mark.parametrize("rules", oracles.RULES)
def test_every_kind_of_row(backend, rules, short_way_only):
    rows = [*(row for kind in cases.KINDS for row in cases.rows(kind, 2)), *cases.honest(60)]
    assert [ed25519.diagnose(*row, rules=rules) for row in rows] == list(oracles.quick_reasons(rows, rules))


def test_signatures(backend, short_way_only):
    rng = random.Random(1)
    for length in range(0, 300, 5):
        seed, message = rng.randbytes(32), rng.randbytes(length)
        expected = oracles.sign(seed, message)
        for secret in (seed, seed + oracles.public_key(seed), np.frombuffer(seed, np.uint8)):
            assert ed25519.sign(secret, message).tobytes() == expected


def test_public_keys(backend, short_way_only):
    rng = random.Random(4)
    for seed in (bytes(32), b"\xff" * 32, *(rng.randbytes(32) for _ in range(40))):
        assert ed25519.public_key(seed).tobytes() == oracles.public_key(seed)
        assert x25519.public_key(seed).tobytes() == oracles.x25519(seed, (9).to_bytes(32, "little"))


def test_a_context(backend, short_way_only):
    seed, options = bytes(range(32)), {"variant": "ctx", "context": b"poll"}
    signature = ed25519.sign(seed, b"yes", **options)
    assert signature.tobytes() == reference.sign(seed, b"yes", **options)
    assert ed25519.verify(oracles.public_key(seed), b"yes", signature, **options) is np.True_
    assert ed25519.verify(oracles.public_key(seed), b"yes", signature) is np.False_


@pytest.mark.parametrize("place", [32, 47, 63])
def test_a_wrong_public_half(backend, place):
    secret = bytearray(bytes(32) + oracles.public_key(bytes(32)))
    secret[place] ^= 1
    with pytest.raises(ValueError, match="not the public key"):
        ed25519.sign(bytes(secret), b"")


def test_x25519(backend, short_way_only):
    rng = random.Random(2)
    edges = [n.to_bytes(32, "little") for n in (0, 1, 9, cases.P - 1, cases.P, cases.P + 9, 2**256 - 1)]
    for peer in edges + [rng.randbytes(32) for _ in range(40)]:
        for secret in (rng.randbytes(32), bytes(32), b"\xff" * 32):
            expected = oracles.x25519(secret, peer)
            value, ok = x25519.exchange(secret, peer)
            assert ok == any(expected) == (value.tobytes() == expected)


def test_kummer(backend, short_way_only):
    rng = random.Random(3)
    peer = vectors.KUMMER_BASE
    for _ in range(6):
        secret = rng.randbytes(32)
        value, ok = kummer.exchange(secret, peer)
        assert (value.tobytes(), ok) == (kummer_reference.scalar_mult(secret, peer), True)
        peer = value.tobytes()
    for refused in (bytes(48), b"\xff" * 48, rng.randbytes(48)):
        assert not kummer.exchange(secret, refused).ok


def test_threads_do_not_share_scratch():
    seeds = [bytes([i]) * 32 for i in range(200)]
    with ThreadPoolExecutor(4) as pool:
        signatures = list(pool.map(lambda seed: ed25519.sign(seed, seed).tobytes(), seeds))
    assert signatures == [oracles.sign(seed, seed) for seed in seeds]
