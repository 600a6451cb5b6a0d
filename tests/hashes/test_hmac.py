"""HMAC and HKDF against the standard library, `cryptography` and the RFCs' vectors."""

import hashlib
import hmac
import random

import pytest
from support import hash_vectors, oracles

import lanecurve
from lanecurve import hashes, to_bytes

MOST_WAYS = 16
DATA = random.Random("hmac").randbytes(2**16)


def check_hmac(name, keys, messages):
    expected = [hmac.digest(*row, name) for row in zip(keys, messages, strict=True)]
    assert to_bytes(hashes.hmac(keys, messages, hash=name)) == expected


def check_hkdf(name, length, secrets, salts, infos):
    expected = [oracles.hkdf(name, length, *row) for row in zip(secrets, salts, infos, strict=True)]
    assert to_bytes(hashes.hkdf(secrets, length=length, salt=salts, info=infos, hash=name)) == expected


def around_the_edges(name):
    """A run of rows for each length near the end of a block, or of the room for the padding."""
    block = hashlib.new(name).block_size
    edges = [0, block // 2 - block // 8, block // 2, block - block // 8, block, 2 * block]
    lengths = [edge + step for edge in edges for step in range(-3, 3) if edge + step >= 0]
    return [DATA[way:][:length] for length in lengths for way in range(MOST_WAYS)]


def mixed(count, seed):
    rng = random.Random(seed)
    return [rng.randbytes(rng.randrange(300)) for _ in range(count)]


def test_hmac_around_every_edge_in_every_lane(on_every_path):
    rows = around_the_edges(on_every_path)
    check_hmac(on_every_path, rows, mixed(len(rows), 1))
    check_hmac(on_every_path, mixed(len(rows), 2), rows)


def test_hkdf_around_every_edge_in_every_lane(on_every_path):
    rows = around_the_edges(on_every_path)
    check_hkdf(on_every_path, 130, rows, rows[::-1], rows)


def test_every_count_of_mixed_lengths(on_every_path):
    for count in range(2 * MOST_WAYS + 3):
        check_hmac(on_every_path, mixed(count, count), mixed(count, "messages"))
        check_hkdf(on_every_path, 70, mixed(count, count), mixed(count, "salts"), mixed(count, "infos"))


def test_every_length_of_output(name):
    most = 255 * hashlib.new(name).digest_size
    for length in (*range(1, 131), most - 1, most):
        check_hkdf(name, length, mixed(2, 1), mixed(2, 2), mixed(2, 3))
    with lanecurve.options(threads=2):  # long outputs make for short chunks
        check_hkdf(name, most, mixed(140, 1), mixed(140, 2), mixed(140, 3))


@pytest.mark.parametrize("size", [0, 64, 65, 128, 129, 5000])
def test_one_key_for_all_rows(name, size):
    key, rows = DATA[:size], mixed(5, size)
    assert to_bytes(hashes.hmac(key, rows, hash=name)) == [hmac.digest(key, row, name) for row in rows]
    derived = hashes.hkdf(key, length=40, salt=key[::-1], info=rows, hash=name)
    assert to_bytes(derived) == [oracles.hkdf(name, 40, key, key[::-1], row) for row in rows]


def test_columns_that_come_in_different_pieces():
    """A column is read 4 MiB at a time, so these two are cut at different rows."""
    keys = [DATA * 40 if row in (1, 2, 7) else DATA[:row] for row in range(11)]
    messages = [DATA * 40 if row in (4, 5, 6) else DATA[:row] for row in range(11)]
    with lanecurve.options(threads=1):
        check_hmac("sha256", keys, messages)


def test_rfc_4231(on_every_path):
    cases = hash_vectors.cases(f"HMAC/rfc-4231-{on_every_path}.txt", "Key", "Msg", "MD")
    keys, messages, digests = zip(*cases, strict=True)
    assert to_bytes(hashes.hmac(keys, messages, hash=on_every_path)) == list(digests)


def test_rfc_5869(backend):
    cases = hash_vectors.cases("KDF/rfc-5869-HKDF-SHA256.txt", "IKM", "salt", "info", "OKM")
    for secret, salt, info, key in cases:
        assert hashes.hkdf(secret, length=len(key), salt=salt, info=info).tobytes() == key
