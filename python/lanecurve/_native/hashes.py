"""The kernels of csrc/api/hashes.h."""

from typing import Any

import numpy as np

from .._types import Bytes, Flags
from .extension import Spans, Worker, cpu_features
from .structs import c_column, c_messages, new_flags, new_rows, require

DIGEST_SIZES = {"sha256": 32, "sha512": 64}
BLAKE2B_MOST_BYTES = 64  # of a digest, and of a key
HKDF_MOST_BLOCKS = 255


def sha256(worker: Worker, messages: Spans) -> Bytes:
    digests = new_rows(count := len(messages.starts), 32)
    worker._hash(worker._c.hashes.sha256, messages, digests, c_messages(messages), count, cpu_features())
    return digests


def sha512(worker: Worker, messages: Spans) -> Bytes:
    digests = new_rows(len(messages.starts), 64)
    worker._hash(worker._c.hashes.sha512, messages, digests, c_messages(messages), len(digests))
    return digests


def blake2b(worker: Worker, keys: Spans, messages: Spans, size: int) -> Bytes:
    require(1 <= size <= BLAKE2B_MOST_BYTES, "a size that BLAKE2b has")
    require(keys.lengths.max(initial=0) <= BLAKE2B_MOST_BYTES, "keys that BLAKE2b takes")
    digests = new_rows(len(messages.starts), size)
    worker._hash(worker._c.hashes.blake2b, messages, digests, size, *_keyed(keys, messages))
    return digests


def hmac(worker: Worker, keys: Spans, messages: Spans, name: str) -> Bytes:
    digests = new_rows(len(messages.starts), DIGEST_SIZES[name])
    inputs = _c_sha2(name), *_keyed(keys, messages), worker._scratch()
    worker._hash(worker._c.hashes.hmac, _longer(keys, messages), digests, *inputs)
    return digests


def hkdf_expand(worker: Worker, keys: Spans, infos: Spans, name: str, length: int) -> Bytes:
    require(1 <= length <= HKDF_MOST_BLOCKS * DIGEST_SIZES[name], "a length that HKDF has")
    out = new_rows(len(infos.starts), length)
    inputs = length, _c_sha2(name), *_keyed(keys, infos), worker._scratch()
    worker._hash(worker._c.hashes.hkdf_expand, infos, out, *inputs)
    return out


def poly1305(worker: Worker, keys: Bytes, messages: Spans) -> Bytes:
    tags = new_rows(count := len(messages.starts), 16)
    require(len(keys) in (1, count), "one key, or one for each message")
    worker._hash(worker._c.hashes.poly1305, messages, tags, c_column(keys, 32), c_messages(messages), count)
    return tags


def open_secretboxes(
    worker: Worker, keys: Bytes, nonces: Bytes, tags: Bytes, ciphertexts: Spans
) -> tuple[Bytes, Flags]:
    """The texts end to end, with zeros where a tag is wrong, and which tags are right."""
    count = len(ciphertexts.starts)
    require({len(keys), len(nonces), len(tags)} <= {1, count}, "a row for each ciphertext")
    boxes = [(*c_column(keys, 32), *c_column(nonces, 24), *c_column(tags, 16), *c_messages(ciphertexts))]
    texts, ok = np.zeros(ciphertexts.lengths.sum(), np.uint8), new_flags(count)
    worker._hash(worker._c.hashes.open_secretboxes, ciphertexts, texts, ok, boxes, count, worker._scratch())
    return texts, ok


def _c_sha2(name: str) -> list[tuple[int, int]]:
    """An lc_sha2."""
    return [(DIGEST_SIZES[name], cpu_features())]


def _keyed(keys: Spans, messages: Spans) -> tuple[Any, Any, int]:
    """The arguments `keys`, `messages` and `count`."""
    require(len(keys.starts) == len(messages.starts), "a key for each message")
    return c_messages(keys), c_messages(messages), len(messages.starts)


def _longer(*columns: Spans) -> Spans:
    """The one whose first row is longer. A huge row is always alone in its spans."""
    return max(columns, key=lambda spans: spans.lengths[:1].tolist())
