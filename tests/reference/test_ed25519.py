import hashlib
import random

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles, vectors

from lanecurve._types import InvalidSignature
from lanecurve.reference import ed25519
from lanecurve.reference.ed25519 import Verdict

SEED = bytes(range(32))
KEY = oracles.public_key(SEED)
SIGNATURE = oracles.sign(SEED, b"yes")

# The plain suite takes a sample of each long file.
SAMPLE_OR_ALL = pytest.mark.parametrize("limit", [10, pytest.param(None, marks=pytest.mark.slow)])


def sample(records, limit):
    return records if limit is None or len(records) <= limit else random.Random(1).sample(records, limit)


def test_keys_and_signatures_equal_cryptographys():
    rng = random.Random(1)
    for length in (0, 1, 64, 300):
        seed, message = rng.randbytes(32), rng.randbytes(length)
        assert ed25519.public_key(seed) == oracles.public_key(seed)
        assert ed25519.sign(seed, message) == oracles.sign(seed, message)


@SAMPLE_OR_ALL
@pytest.mark.parametrize("load", vectors.ED25519_SIGNING)
def test_signing_vectors(load, limit):
    for secret_key, key, message, signature, variant, context in sample(load(), limit):
        assert ed25519.sign(secret_key, message, variant=variant, context=context) == signature
        assert ed25519.verify(key, message, signature, variant=variant, context=context)


@SAMPLE_OR_ALL
@pytest.mark.parametrize("load", vectors.ED25519_VERIFYING)
def test_verifying_vectors(load, limit):
    for case in sample(load(), limit):
        for rules, valid in case.valid.items():
            # Only the edge cases tell the rule sets apart, and the other files are long.
            if load is vectors.edge_cases or rules == next(iter(case.valid)):
                options = {"rules": rules, "variant": case.variant, "context": case.context}
                assert ed25519.verify(*case[:3], **options) is valid, (rules, case.note)


def test_key_vectors():
    for pair in vectors.acvp_ed25519_keys():
        assert ed25519.public_key(pair.secret_key) == pair.public_key
    for pair in vectors.acvp_ed25519_key_checks():
        verdict = ed25519.diagnose(pair.public_key, b"", SIGNATURE)
        assert verdict == (Verdict.MISMATCH if pair.valid else Verdict.BAD_PUBLIC_KEY)


def test_the_first_reason_wins():
    rows = cases.several_faults()
    found = oracles.reasons(rows).reshape(5, 5, 2)  # key, commitment, scalar; each good at index 0
    assert found[0, 0, 0] == Verdict.VALID
    assert (found[:, :, 1] == Verdict.BAD_SCALAR).all()
    assert (found[[1, 3, 4], :, 0] == Verdict.BAD_PUBLIC_KEY).all()
    assert (found[2, :, 0] == Verdict.WEAK_PUBLIC_KEY).all()
    assert (found[0, 1:, 0] == Verdict.BAD_COMMITMENT).all()
    assert ed25519.diagnose(rows[-1].public_key, None, rows[-1].signature) == Verdict.MALFORMED


def test_a_digest_stands_for_its_message():
    digest = hashlib.sha512(b"yes").digest()
    signature = ed25519.sign(SEED, b"yes", variant="ph", context=b"c")
    assert ed25519.sign(SEED, digest, variant="ph-digest", context=b"c") == signature
    assert ed25519.verify(KEY, digest, signature, variant="ph-digest", context=b"c")
    assert not ed25519.verify(KEY, digest, signature, variant="ph-digest")
    assert ed25519.diagnose(KEY, digest[1:], signature, variant="ph-digest") == Verdict.MALFORMED
    with pytest.raises(ValueError, match="message must have 64 bytes, got 3"):
        ed25519.sign(SEED, b"yes", variant="ph-digest")


def test_generate_gives_new_matching_pairs():
    first, second = ed25519.generate(), ed25519.generate()
    assert first.public_keys == oracles.public_key(first.secret_keys)
    assert first.secret_keys != second.secret_keys


def test_require_valid():
    assert ed25519.require_valid(KEY, b"yes", SIGNATURE) is None
    with pytest.raises(InvalidSignature) as caught:
        ed25519.require_valid(KEY, b"no", SIGNATURE)
    assert (list(caught.value.rows), list(caught.value.verdicts)) == ([0], [Verdict.MISMATCH])


def test_other_buffers_are_read_as_bytes():
    assert ed25519.sign(bytearray(SEED + KEY), memoryview(b"yes")) == SIGNATURE


@pytest.mark.parametrize("secret_key", [SEED[:31], SEED + b"\0", SEED + SEED, None])
def test_a_wrong_secret_key_raises_without_showing_itself(secret_key):
    with pytest.raises(ValueError, match="secret_key") as caught:
        ed25519.sign(secret_key, b"yes")
    assert SEED[:4].hex() not in str(caught.value)
    assert repr(SEED[:4])[2:-1] not in str(caught.value)


@pytest.mark.parametrize("key", [KEY.hex(), 32, list(KEY), np.bytes_(KEY)])
def test_nothing_is_cast(key):
    with pytest.raises(TypeError, match="public_key must be bytes"):
        ed25519.verify(key, b"yes", SIGNATURE)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"rules": "lax"}, "rules"),
        ({"method": "batch"}, "method"),
        ({"variant": "prehash"}, "variant"),
        ({"context": b"c"}, "no context"),
        ({"variant": "ctx"}, "1 to 255"),
        ({"variant": "ph", "context": bytes(256)}, "0 to 255"),
    ],
)
def test_a_wrong_option_raises_even_beside_bad_data(options, named):
    with pytest.raises(ValueError, match=named):
        ed25519.verify(None, b"yes", SIGNATURE, **options)


def test_a_secret_given_as_an_option_is_not_shown():
    with pytest.raises(TypeError, match=r"variant must be one of .*, got bytes$"):
        ed25519.sign(SEED, b"yes", variant=SEED)
