"""BLAKE2b against `hashlib`, libsodium and published vectors."""

import hashlib
import random

import pytest
from nacl import bindings
from support import hash_vectors

from lanecurve import hashes, to_bytes

MOST_LANES = 8
DATA = random.Random("blake2b").randbytes(2**14)


def check(messages, keys, size=64):
    rows = zip(messages, keys if isinstance(keys, list) else [keys] * len(messages), strict=True)
    expected = [hashlib.blake2b(message, key=key, digest_size=size).digest() for message, key in rows]
    digests = hashes.blake2b(messages, size=size, key=keys)
    assert (digests.shape, digests.tobytes()) == ((len(messages), size), b"".join(expected))


@pytest.mark.parametrize("key", [b"", b"k", DATA[:64]], ids=len)
def test_every_length_in_every_lane(backend, key):
    check([DATA[lane:][:length] for length in range(390) for lane in range(MOST_LANES)], key)


def test_every_size_and_every_length_of_key(backend):
    keys = [DATA[length:][:length] for length in range(65)]
    for size in range(1, 65):
        check([DATA[size:][: row * size % 200] for row in range(65)], keys, size)


def test_every_count_of_mixed_lengths(backend):
    rng = random.Random(1)
    for count in range(2 * MOST_LANES + 3):
        keys = [rng.randbytes(rng.choice([0, 32])) for _ in range(count)]
        check([rng.randbytes(rng.choice([0, 128, rng.randrange(600)])) for _ in range(count)], keys)


def test_a_long_message_in_every_lane(backend):
    short = [DATA[row : 2 * row] for row in range(3 * MOST_LANES)]
    for lane in range(MOST_LANES + 1):
        check([*short[:lane], DATA[lane:9000], *short[lane:]], b"")


def test_published_vectors(backend):
    """Among them is "abc", from RFC 7693. The file writes the empty message, its first, as 00."""
    messages, digests = zip(*hash_vectors.cases("hashes/blake2/blake2b.txt", "Msg", "MD"), strict=True)
    assert b"abc" in messages
    assert to_bytes(hashes.blake2b([b"", *messages[1:]])) == list(digests)


def test_libsodium_agrees():
    expected = bindings.crypto_generichash_blake2b_salt_personal(DATA, digest_size=32, key=DATA[:32])
    assert hashes.blake2b(DATA, size=32, key=DATA[:32]).tobytes() == expected
