"""`Signer`: the signatures of `sign`, from a key that nothing can change or copy out."""

import copy
import hashlib
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import oracles

import lanecurve
from lanecurve import ed25519
from lanecurve.reference import ed25519 as reference

SEED = random.Random(1).randbytes(32)
KEY = oracles.public_key(SEED)


@pytest.mark.parametrize("form", [list, tuple])  # the short path, and the general one
def test_signatures_of_every_tail(backend, form):
    signer, rng = ed25519.Signer(SEED), random.Random(2)
    messages = [rng.randbytes(7 * i % 300) for i in range(521)]
    expected = [oracles.sign(SEED, message) for message in messages]
    for count in (*range(18), 256, 257, 521):
        assert lanecurve.to_bytes(signer.sign(form(messages[:count]))) == expected[:count]
    for single in (bytes, bytearray):
        signature = signer.sign(single(messages[9]))
        assert (signature.shape, signature.tobytes()) == ((64,), expected[9])


@pytest.mark.parametrize("variant", ["ctx", "ph", "ph-digest"])
def test_variants(backend, variant):
    message, options = bytes(range(64)), {"variant": variant, "context": b"poll"}
    expected = reference.sign(SEED, message, **options)
    assert ed25519.Signer(SEED).sign(message, **options).tobytes() == expected
    assert ed25519.Signer(SEED).sign([message] * 3, **options).tobytes() == expected * 3


def test_threads_share_a_signer():
    signer, messages = ed25519.Signer(SEED), [b"%d" % i for i in range(3100)]
    expected = ed25519.sign(SEED, messages)
    with lanecurve.options(threads=2):
        assert np.array_equal(signer.sign(messages), expected)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(signer.sign, messages[:200])), expected[:200])


@pytest.mark.parametrize("secret", [SEED, SEED + KEY], ids=["seed", "pair"])
@pytest.mark.parametrize("form", [bytes, bytearray, memoryview, lambda key: np.frombuffer(key, np.uint8)])
def test_every_form_of_one_key(secret, form):
    key = ed25519.Signer(form(secret)).public_key
    assert (key.dtype, key.shape, key.tobytes()) == (np.uint8, (32,), KEY)


@pytest.mark.parametrize(
    ("secret", "error", "words"),
    [
        (SEED + bytes(32), ValueError, "secret_key: the last 32 bytes are not the public key"),
        (hashlib.sha512(SEED).digest() + KEY, ValueError, "secret_key has 96 bytes"),
        (SEED[:31], ValueError, "secret_key has 31 bytes"),
        (lanecurve.decode("oops", "hex", width=32), ValueError, "secret_key is missing"),
        ([SEED], TypeError, "must be one key"),
        (np.zeros((2, 32), np.uint8), TypeError, "must be one key"),
        (SEED.hex(), TypeError, "decode text first"),
        (None, TypeError, "got None"),
    ],
    ids=range(8),
)
def test_a_bad_key_is_refused_and_not_shown(secret, error, words):
    with pytest.raises(error, match=words) as caught:
        ed25519.Signer(secret)
    assert SEED.hex()[:8] not in str(caught.value)


def test_bad_messages_and_options_raise_as_in_sign():
    signer = ed25519.Signer(SEED)
    with pytest.raises(ValueError, match="messages: row 1 is missing"):
        signer.sign([b"yes", None])
    with pytest.raises(ValueError, match="takes no context"):
        signer.sign(b"yes", context=b"poll")
    with pytest.raises(ValueError, match="expected 64 bytes"):
        signer.sign(b"yes", variant="ph-digest")


def test_nothing_makes_it_sign_under_another_key():
    given = bytearray(SEED + KEY)
    signer = ed25519.Signer(given)
    given[:] = bytes(64)
    signer.public_key[:] = 0
    signer.__init__(bytes(32))
    for name in ("public_key", "_signer", "other"):
        with pytest.raises(AttributeError):
            setattr(signer, name, bytes(96))
        with pytest.raises(AttributeError):
            delattr(signer, name)

    class Liar(ed25519.Signer):
        public_key = np.zeros(32, np.uint8)

    assert signer.public_key.tobytes() == KEY
    assert signer.sign(b"yes").tobytes() == Liar(SEED).sign(b"yes").tobytes() == oracles.sign(SEED, b"yes")


def test_the_secret_reaches_no_pickle_or_repr():
    signer = ed25519.Signer(SEED)
    assert repr(signer) == str(signer) == f"<ed25519.Signer for {KEY.hex()}>"
    assert copy.copy(signer) is signer
    for holder in (signer, signer.sign, copy.deepcopy([signer])):
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            with pytest.raises(TypeError, match="cannot be pickled"):
                pickle.dumps(holder, protocol)
    with pytest.raises(TypeError, match="cannot be pickled"):
        signer.__getstate__()
