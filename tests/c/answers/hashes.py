"""The entry points of lc_hashes."""

import hashlib
import hmac
import random

import nacl.bindings
from support import hash_vectors, oracles

from .ed25519 import messages
from .program import Output, cycled

# Around the ends of the blocks of all the hashes, and of the room for SHA-2's padding.
LENGTHS = (0, 1, 55, 56, 63, 64, 65, 700, 111, 112, 119, 120, 127, 128, 129, 239, 240, 256, 257)
# Around the ends of the blocks of Poly1305, and of Salsa20, whose first has 32 bytes to spare.
BOX_LENGTHS = (0, 1, 15, 16, 17, 31, 32, 33, 95, 96, 97, 700, 160)
FEATURES = (0, "lc_cpu_features()")  # without and with any SHA instructions
SHA2 = [("sha512", 0), *(("sha256", features) for features in FEATURES)]


def random_rows(seed, lengths):
    rng = random.Random(seed)
    return [rng.randbytes(length) for length in lengths]


def keyed_rows(key_lengths):
    """Each key with each message, if their numbers have no common factor."""
    keys, texts = random_rows("keys", key_lengths), random_rows("texts", LENGTHS)
    count = len(keys) * len(texts)
    return list(zip(cycled(keys, count), cycled(texts, count), strict=True))


def two_columns(p, batch):
    return [messages(p, column) for column in zip(*batch, strict=True)]


def write_sha2(p):
    for batch in p.batches(random_rows("hashes", LENGTHS), 53):
        texts = messages(p, batch)
        sha256, sha512 = (
            b"".join(hashlib.new(name, text).digest() for text in batch) for name in ("sha256", "sha512")
        )
        p.call("hashes.sha512", Output(sha512), texts, len(batch))
        for features in FEATURES:
            p.call("hashes.sha256", Output(sha256), texts, len(batch), features)


def write_blake2b(p):
    for batch, size in zip(
        p.batches(keyed_rows((0, 1, 0, 64)), 53), cycled([64, 1, 24, 33], 11), strict=True
    ):
        digests = b"".join(hashlib.blake2b(text, key=key, digest_size=size).digest() for key, text in batch)
        p.call("hashes.blake2b", Output(digests), size, *two_columns(p, batch), len(batch))


def write_hmac(p):
    for batch in p.batches(keyed_rows((0, 32, 64, 65, 128, 129)), 201):  # more than the kernel takes at once
        inputs = *two_columns(p, batch), len(batch), "scratch"
        for name, features in SHA2:
            size = hashlib.new(name).digest_size
            sha2 = p.struct("lc_sha2", digest_size=size, features=features)
            p.call("hashes.hmac", Output(b"".join(hmac.digest(*row, name) for row in batch)), sha2, *inputs)
            extracted = [(hmac.digest(b"", secret, name), info) for secret, info in batch]
            length = 15 * (len(batch) % 10) + 1
            keys = Output(b"".join(oracles.hkdf(name, length, secret, b"", info) for secret, info in batch))
            p.call(
                "hashes.hkdf_expand", keys, length, sha2, *two_columns(p, extracted), len(batch), "scratch"
            )


def write_poly1305(p):
    def call(batch):
        keys, texts = zip(*batch, strict=True)
        tags = Output(b"".join(oracles.poly1305(*pair) for pair in batch))
        column = p.struct("lc_column", rows=b"".join(keys), stride=32)
        p.call("hashes.poly1305", tags, column, messages(p, texts), len(batch))

    texts = random_rows("texts", BOX_LENGTHS)
    for batch in p.batches(list(zip(random_rows("keys", [32] * len(texts)), texts, strict=True)), 53):
        call(batch)
    call(hash_vectors.poly1305_stress())


def secretbox_rows():
    """(key, nonce, tag, ciphertext, text or None). Every third tag is wrong, each in another byte."""
    rng, rows = random.Random("secretbox"), []
    for row, length in enumerate(cycled(BOX_LENGTHS, 48)):
        key, nonce, text = rng.randbytes(32), rng.randbytes(24), rng.randbytes(length)
        box = bytearray(nacl.bindings.crypto_secretbox(text, nonce, key))
        if row % 3 == 1:
            box[row // 3] ^= 1 << row % 8
        rows.append((key, nonce, bytes(box[:16]), bytes(box[16:]), None if row % 3 == 1 else text))
    return rows


def write_secretboxes(p):
    for batch in p.batches(secretbox_rows(), 265):  # more than the kernel takes at once
        *fixed, ciphertexts, texts = zip(*batch, strict=True)
        columns = [p.struct("lc_column", rows=b"".join(rows), stride=len(rows[0])) for rows in fixed]
        members = (f"*{pointer}" for pointer in [*columns, messages(p, ciphertexts)])
        boxes = p.struct(
            "lc_secretboxes", **dict(zip(("keys", "nonces", "tags", "ciphertexts"), members, strict=True))
        )
        opened = b"".join(text or bytes(len(hidden)) for text, hidden in zip(texts, ciphertexts, strict=True))
        flags = bytes(text is not None for text in texts)
        p.call("hashes.open_secretboxes", Output(opened), Output(flags), boxes, len(batch), "scratch")


def write(p):
    for part in (write_sha2, write_blake2b, write_hmac, write_poly1305, write_secretboxes):
        part(p)
