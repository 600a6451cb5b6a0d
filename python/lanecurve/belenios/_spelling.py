"""How Belenios spells points and digests, and the challenges that it hashes from those spellings."""

import base64
import hashlib
from typing import NamedTuple

import numpy as np

from lanecurve import Checked, Messages, edwards25519, hashes, scalars
from lanecurve._columns import Run
from lanecurve._text import decode_fixed, encode_run
from lanecurve._types import Bytes
from lanecurve.edwards25519 import Points

L = 2**252 + 27742317777372353535851937790883648493
POINT_DIGITS = 64


class Elements(NamedTuple):
    """Members of the group, with the bytes that they were read from."""

    points: Points
    encodings: Bytes  # (n, 32), in RFC 8032's order


def fingerprint_of(digest: bytes) -> str:
    """A SHA-256 digest as Belenios shows it: base64 without padding."""
    return base64.b64encode(digest).decode().rstrip("=")


def _reversed(rows: Bytes) -> Bytes:
    """Rows of 32 bytes, backwards. Swapping words is several times quicker than copying bytes."""
    words = np.ascontiguousarray(rows).view(np.uint64)
    return np.ascontiguousarray(words[..., ::-1]).byteswap(inplace=True).view(np.uint8)


def read_encodings(texts: Run) -> Checked:
    """Rows of exactly 64 hex digits, in either case, as RFC 8032 encodings."""
    value, ok = decode_fixed(texts, "hex", 32)
    return Checked(_reversed(value), ok & (texts.lengths == POINT_DIGITS))


def read_scalars(texts: Run) -> Checked:
    """As plain bytes, which are quicker to slice than `Scalars`. Use only the rows that are `ok`."""
    value, ok = scalars.from_decimal(Messages._of(texts))
    return Checked(np.asarray(value), ok)


def spelt(encodings: Bytes) -> Bytes:
    """(..., 32) to (..., 64): the lower-case spelling, which is the one that challenges hash."""
    one_row = Run(_reversed(encodings).ravel(), np.zeros(1, np.int64), np.array([encodings.size], np.int64))
    return encode_run(one_row, "hex").data.reshape(*encodings.shape[:-1], POINT_DIGITS)


def each_with_comma(encodings: Bytes) -> Bytes:
    """(..., m, 32) to (..., 65 m): the spellings of m points, each followed by a comma."""
    *outer, count, _ = encodings.shape
    text = np.empty((*outer, count, POINT_DIGITS + 1), np.uint8)
    text[..., :-1], text[..., -1] = spelt(encodings), ord(",")
    return text.reshape(*outer, count * (POINT_DIGITS + 1))


def listed(encodings: Bytes) -> Bytes:
    """The spellings of m points with commas between them."""
    return each_with_comma(encodings)[..., :-1]


def _reduced(digests: Bytes) -> Bytes:
    return np.asarray(scalars.reduce(_reversed(digests)))


def challenges(*parts: bytes | Bytes) -> Bytes:
    """For each row, the SHA-256 of its parts joined, as a big-endian number modulo L. Parts broadcast."""
    arrays = [np.frombuffer(part, np.uint8) if isinstance(part, bytes) else part for part in parts]
    outer = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
    texts = np.concatenate([np.broadcast_to(a, (*outer, a.shape[-1])) for a in arrays], axis=-1)
    return _reduced(hashes.sha256(texts.reshape(-1, texts.shape[-1]))).reshape(*outer, 32)


def challenge(*parts: bytes | Bytes) -> int:
    """One challenge, as an integer. The parts may have any length."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else part.data)
    return int.from_bytes(digest.digest(), "big") % L


def schnorr_commitments(challenge: Bytes, response: Bytes, keys: Points) -> Bytes:
    """The encodings of response * B + challenge * key, which a proof of knowledge of a key hashes."""
    return edwards25519.double_mul_base_vartime(response, challenge, keys).encode()
