"""Opening boxes and sealed boxes, against libsodium."""

import functools
import hashlib
import pickle
import random

import numpy as np
import pytest
from nacl import bindings
from support import hash_vectors

import lanecurve
from lanecurve import Checked, _native, to_bytes, x25519
from lanecurve.reference import x25519 as reference

RNG = random.Random("boxes")
DATA = RNG.randbytes(2**16)
SECRETS = [RNG.randbytes(32) for _ in range(20)]
KEYS = list(map(bindings.crypto_scalarmult_base, SECRETS))
OURS, OUR_KEY = SECRETS[0], KEYS[0]
NONCE = DATA[:24]
MOST_LANES = 16


@functools.cache
def box_key(sender):
    return bindings.crypto_box_beforenm(OUR_KEY, SECRETS[sender])


def boxed(text, row=0):
    """(sender's key, nonce, box)"""
    sender, nonce = row % len(KEYS), DATA[row:][:24]
    return KEYS[sender], nonce, bindings.crypto_box_afternm(text, nonce, box_key(sender))


def opened(rows):
    result = x25519.open_boxes(OURS, *zip(*rows, strict=True))
    assert result.ok.tolist() == [text is not None for text in result.value]
    return list(result.value)


def flipped(value, bit):
    return (int.from_bytes(value, "little") ^ 1 << bit).to_bytes(len(value), "little")


def under_a_weak_key(text, nonce):
    """A box that would open if the low-order sender of zeros were accepted."""
    return bindings.crypto_box_afternm(text, nonce, reference._salsa20.hsalsa20(bytes(32), bytes(16)))


def bad_rows():
    key, nonce, box = boxed(DATA[:50])
    return [
        *((key, nonce, bad) for bad in (flipped(box, 0), flipped(box, 200), box[:-1], box[:15], b"", None)),
        *((key, bad, box) for bad in (flipped(nonce, 0), nonce[:23], nonce + b"\0", None)),
        *((bad, nonce, box) for bad in (KEYS[1], key[:31], None)),
        (bytes(32), nonce, under_a_weak_key(b"forged", nonce)),
        (bytes(32), nonce, bindings.crypto_box_afternm(b"forged", nonce, bytes(32))),
        (key, None, bindings.crypto_box_afternm(b"forged", b"\xff" * 24, box_key(0))),
    ]


def test_every_length_in_every_lane(backend):
    texts = [DATA[lane:][:length] for length in range(230) for lane in range(MOST_LANES)]
    boxes = [boxed(text)[2] for text in texts]
    assert to_bytes(x25519.open_boxes(OURS, KEYS[0], NONCE, boxes)) == texts


def test_every_count_with_a_bad_row_in_every_lane(backend):
    texts = [DATA[row:][: row * 37 % 150] for row in range(MOST_LANES + 1)]
    good, bad = [boxed(text, row) for row, text in enumerate(texts)], bad_rows()
    for count in range(1, len(good) + 1):
        for at in range(count):
            rows = [*good[:at], bad[(at + count) % len(bad)], *good[at + 1 : count]]
            assert opened(rows) == [*texts[:at], None, *texts[at + 1 : count]]


def test_every_flipped_bit_is_noticed(backend):
    _, nonce, box = boxed(DATA[:40])
    rows = [(nonce, flipped(box, bit)) for bit in range(8 * len(box))]
    rows += [(flipped(nonce, bit), box) for bit in range(8 * len(nonce))]
    assert not x25519.open_boxes(OURS, KEYS[0], *zip(*rows, strict=True)).ok.any()


def test_ciphertexts_that_stress_the_carries_of_the_tag(backend):
    """A box's Poly1305 key is the start of its stream, so the ciphertext can be fitted to it."""
    stream = reference._salsa20.xsalsa20(box_key(0), NONCE, 32 + 96)
    r, rng = int.from_bytes(stream[:16], "little") & hash_vectors.LARGEST_R, random.Random(1)
    ciphertexts = [hash_vectors.message_with_sum(r, total, rng) for total in hash_vectors.EDGE_SUMS]
    texts = [bytes(a ^ b for a, b in zip(row, stream[32:], strict=False)) for row in ciphertexts]
    rows = [boxed(text) for text in texts]
    assert [box[16:] for _, _, box in rows] == ciphertexts
    assert opened(rows) == texts


def test_a_failed_box_leaves_none_of_its_bytes(backend):
    key, nonce, box = boxed(b"\xa5" * 203)
    result = x25519.open_boxes(
        OURS,
        Checked([key] * 4, np.array([True, False, True, True])),
        Checked([nonce] * 4, np.array([True, True, False, True])),
        Checked([flipped(box, 127), box, box, box], np.array([True, True, True, False])),
    )
    assert list(result.value) == [None] * 4
    assert not result.value._run.data.any()


def test_a_kernel_that_writes_nothing_opens_no_box(monkeypatch):
    monkeypatch.setattr(_native.Worker, "_hash", lambda *_: None)
    assert opened([boxed(b"yes")]) == [None]


def test_chunks_threads_and_long_boxes():
    texts = [DATA[row:][: row % 90] for row in range(1500)]
    texts[3], texts[4], texts[900] = DATA * 40, DATA * 41, DATA * 257 + b"odd"
    rows = [boxed(text, row) for row, text in enumerate(texts)]
    rows[700], texts[700] = bad_rows()[0], None
    with lanecurve.options(threads=3):
        assert opened(rows) == texts


def test_sealed_boxes(backend):
    texts = [DATA[length:][:length] for length in (*range(35), 95, 96, 97, 1000)]
    boxes = [bindings.crypto_box_seal(text, OUR_KEY) for text in texts]
    for count in (*range(1, 10), len(texts)):
        assert to_bytes(x25519.open_sealed(OURS, boxes[:count])) == texts[:count]
    to_each = [bindings.crypto_box_seal(text, key) for text, key in zip(texts, KEYS, strict=False)]
    assert to_bytes(x25519.open_sealed(SECRETS, to_each)) == texts[: len(KEYS)]
    assert x25519.open_sealed(SECRETS, to_each[7]).ok.nonzero()[0].tolist() == [7]


def bad_seals():
    box = bindings.crypto_box_seal(b"yes", OUR_KEY)
    nonce = hashlib.blake2b(bytes(32) + OUR_KEY, digest_size=24).digest()
    return [
        *(box[:length] for length in (0, 31, 32, 47, 48, 50)),
        *(flipped(box, bit) for bit in (0, 255, 256, 400)),  # X25519 ignores bit 255, but the nonce does not
        None,
        bindings.crypto_box_seal(b"yes", KEYS[1]),
        bytes(32) + under_a_weak_key(b"forged", nonce),
    ]


def test_a_bad_sealed_box_in_every_lane(backend):
    good = bindings.crypto_box_seal(b"no", OUR_KEY)
    for at, bad in enumerate(bad_seals()):
        found = to_bytes(x25519.open_sealed(OURS, [good] * at + [bad, good]))
        assert found == [b"no"] * at + [None, b"no"]


def test_single_values_arrays_and_no_rows():
    key, nonce, box = boxed(b"yes")
    for given, text in ((box, b"yes"), (np.frombuffer(box, np.uint8), b"yes"), (box[1:], None)):
        value, ok = x25519.open_boxes(OURS, key, nonce, given)
        assert (value, ok.shape, bool(ok)) == (text, (), text is not None)
    assert x25519.open_sealed(OURS, bindings.crypto_box_seal(b"", OUR_KEY)) == (b"", True)
    assert to_bytes(x25519.open_boxes(OURS, b"short", nonce, [box, box])) == [None, None]
    assert to_bytes(x25519.open_boxes(SECRETS[:2], key, nonce, box)) == [b"yes", None]
    records = np.frombuffer((key + nonce + box) * 3, np.uint8).reshape(3, -1)
    result = x25519.open_boxes(OURS, records[:, :32], records[:, 32:56], records[:, 56:])
    assert to_bytes(pickle.loads(pickle.dumps(result))) == [b"yes"] * 3
    for value, ok in (x25519.open_boxes(OURS, [], [], []), x25519.open_sealed(OURS, [])):
        assert (list(value), ok.shape) == ([], (0,))


def test_wrong_calls():
    key, nonce, box = boxed(b"yes")
    for arguments, error, words in [
        (([OURS, None], key, nonce, box), ValueError, "secret_keys: row 1 is missing"),
        ((OURS, key, np.zeros((2, 12), np.uint8), box), ValueError, "nonces must have 24 bytes"),
        ((OURS, [key], nonce, [box, box]), ValueError, "public_keys has 1, boxes has 2"),
        ((OURS, key, nonce, box.hex()), TypeError, "boxes"),
    ]:
        with pytest.raises(error, match=words):
            x25519.open_boxes(*arguments)
    with pytest.raises(ValueError, match="secret_keys has 31"):
        x25519.open_sealed(OURS[:31], [box])


def test_the_reference():
    for row, length in enumerate((0, 1, 16, 31, 32, 33, 96, 97, 200)):
        text = DATA[:length]
        assert reference.open_boxes(OURS, *boxed(text, row)) == (text, True)
        assert reference.open_sealed(OURS, bindings.crypto_box_seal(text, OUR_KEY)) == (text, True)
    assert {reference.open_boxes(OURS, *row) for row in bad_rows()} == {(None, False)}
    assert {reference.open_sealed(OURS, box) for box in bad_seals()} == {(None, False)}
