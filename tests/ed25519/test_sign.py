"""Keys and signatures, byte for byte against `cryptography` and, for the variants, the reference."""

import functools
import hashlib
import random

import numpy as np
import pytest
from support import oracles
from support.ed25519_cases import as_array

from lanecurve import ed25519
from lanecurve.reference import ed25519 as reference

pytestmark = pytest.mark.usefixtures("backend")

# Signing hashes 32 and then 64 bytes before the message, and padding needs 17 more. Every length up to 400
# crosses each such boundary of the 128-byte blocks three times. The long ones outlast many lane refills.
LENGTHS = (*range(400), 1000, 4096, 4097, 70_000, 300_000)


@functools.cache
def signed(lengths):
    """Seeds, keys, messages and signatures by `cryptography`, with these message lengths in random order."""
    rng = random.Random(len(lengths))
    messages = [rng.randbytes(length) for length in rng.sample(lengths, len(lengths))]
    seeds = [bytes(32), b"\xff" * 32, *(rng.randbytes(32) for _ in lengths[2:])]
    return seeds, list(map(oracles.public_key, seeds)), messages, list(map(oracles.sign, seeds, messages))


reference_sign = functools.cache(reference.sign)


def rows_of(result, width):
    assert (result.dtype, result.shape[1:]) == (np.uint8, (width,))
    return [row.tobytes() for row in result]


def test_every_message_length_among_long_ones():
    seeds, keys, messages, signatures = signed(LENGTHS)
    assert rows_of(ed25519.public_key(seeds), 32) == keys
    assert rows_of(ed25519.sign(seeds, messages), 64) == signatures


def test_every_tail_length():
    seeds, keys, messages, signatures = signed(LENGTHS)
    for count in (*range(18), 31, 32, 33, 63, 64, 65):
        secret_keys = as_array(seeds[:count], 32)
        assert rows_of(ed25519.public_key(secret_keys), 32) == keys[:count]
        assert rows_of(ed25519.sign(secret_keys, messages[:count]), 64) == signatures[:count]


@pytest.mark.parametrize("length", [0, 47, 48, 64, 79, 80, 96])
def test_an_array_of_messages(length):
    seeds, _, messages, signatures = signed((length,) * 9)
    array = np.array([list(message) for message in messages], np.uint8)
    assert rows_of(ed25519.sign(seeds, array), 64) == signatures


def test_rows_keep_their_places_in_a_long_call():
    seeds, keys, messages, signatures = signed((20,) * 37)
    order = np.random.default_rng(1).integers(37, size=2100)
    secret_keys = as_array(seeds, 32)[order]
    assert np.array_equal(ed25519.public_key(secret_keys), as_array(keys, 32)[order])
    found = ed25519.sign(secret_keys, as_array(messages, 20)[order])
    assert np.array_equal(found, as_array(signatures, 64)[order])


def test_single_values_stretch_or_drop_the_row_axis():
    seeds, keys, messages, signatures = signed((20,) * 37)
    assert rows_of(ed25519.sign(seeds[3], messages), 64) == [oracles.sign(seeds[3], m) for m in messages]
    assert rows_of(ed25519.sign(seeds, messages[3]), 64) == [oracles.sign(s, messages[3]) for s in seeds]
    key, signature = ed25519.public_key(seeds[3]), ed25519.sign(seeds[3], messages[3])
    assert (key.shape, key.tobytes()) == ((32,), keys[3])
    assert (signature.shape, signature.tobytes()) == ((64,), signatures[3])


def test_secret_keys_that_hold_their_public_key():
    seeds, keys, messages, signatures = signed((20,) * 37)
    whole = [seed + key for seed, key in zip(seeds, keys, strict=True)]
    for secret_keys in (whole, as_array(whole, 64)):
        assert rows_of(ed25519.public_key(secret_keys), 32) == keys
        assert rows_of(ed25519.sign(secret_keys, messages), 64) == signatures
    assert ed25519.sign(whole[5], messages[5]).tobytes() == signatures[5]


@pytest.mark.parametrize("row", range(9))
def test_a_wrong_public_half_raises_in_any_lane(row):
    seeds, keys, messages, _ = signed((20,) * 9)
    secret_keys = np.hstack([as_array(seeds, 32), as_array(keys, 32)])
    secret_keys[row, 63 - 3 * row] ^= 0x80
    with pytest.raises(ValueError, match=rf"secret_keys.*row {row}\b"):
        ed25519.sign(secret_keys, messages)
    with pytest.raises(ValueError, match=rf"secret_keys.*row {row}\b"):
        ed25519.public_key(secret_keys)
    with pytest.raises(ValueError, match="secret_keys"):
        ed25519.sign(secret_keys[row], messages)


# With the 34 bytes before them, contexts of 30, 62 and 94 bytes end a hash's prefix exactly on a block.
@pytest.mark.parametrize(
    ("variant", "size"),
    [("ctx", 1), ("ctx", 30), ("ctx", 62), ("ctx", 94), ("ctx", 255), ("ph", 0), ("ph", 255)],
)
def test_variants(variant, size):
    seeds, keys, messages, _ = signed((0, 1, 12, 13, 111, 112, 127, 128, 1000))
    options = {"variant": variant, "context": bytes(range(size))}
    expected = [reference_sign(s, m, **options) for s, m in zip(seeds, messages, strict=True)]
    assert rows_of(ed25519.sign(seeds, messages, **options), 64) == expected
    assert ed25519.verify(keys, messages, expected, **options).tolist() == [True] * 9


def test_prehashing_equals_hashlib_at_every_length():
    seeds, _, messages, _ = signed(LENGTHS)
    digests = [hashlib.sha512(message).digest() for message in messages]
    from_digests = ed25519.sign(seeds, digests, variant="ph-digest", context=b"c")
    assert np.array_equal(ed25519.sign(seeds, messages, variant="ph", context=b"c"), from_digests)
    assert from_digests[7].tobytes() == reference_sign(seeds[7], messages[7], variant="ph", context=b"c")


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["ctx", "ph"])
def test_every_context_length(variant):
    seeds, keys, messages, _ = signed((20,) * 9)
    for size in range(1, 256):
        options, row = {"variant": variant, "context": bytes(range(size))}, size % 9
        signatures = ed25519.sign(seeds, messages, **options)
        assert signatures[row].tobytes() == reference_sign(seeds[row], messages[row], **options)
        assert ed25519.verify(keys, messages, signatures, **options).all()


@pytest.mark.parametrize("count", [0, 1, 37])
def test_generate_gives_new_matching_pairs(count):
    pairs = ed25519.generate(count)
    seeds = rows_of(pairs.secret_keys, 32)
    assert rows_of(pairs.public_keys, 32) == list(map(oracles.public_key, seeds))
    assert len({*seeds, *rows_of(ed25519.generate(count).secret_keys, 32)}) == 2 * count


def test_generate_fills_every_bit():
    ones = np.unpackbits(ed25519.generate(400).secret_keys, axis=1).sum(axis=0)
    assert ((ones > 100) & (ones < 300)).all()  # ten standard deviations either way


@pytest.mark.parametrize("as_column", [False, True])
def test_a_seed_in_hex_is_named_and_not_shown(as_column):
    text = bytes(range(32)).hex().encode()
    with pytest.raises(ValueError, match="looks like hex") as caught:
        ed25519.sign([text] if as_column else text, b"yes")
    assert text[:8].decode() not in str(caught.value)
