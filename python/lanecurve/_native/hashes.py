"""The kernels of csrc/api/hashes.h."""

from .._types import Bytes
from .extension import Spans, Worker, cpu_features
from .structs import c_messages, new_rows


def sha256(worker: Worker, messages: Spans) -> Bytes:
    digests = new_rows(count := len(messages.starts), 32)
    worker._hash(worker._c.hashes.sha256, messages, digests, c_messages(messages), count, cpu_features())
    return digests


def sha512(worker: Worker, messages: Spans) -> Bytes:
    digests = new_rows(len(messages.starts), 64)
    worker._hash(worker._c.hashes.sha512, messages, digests, c_messages(messages), len(digests))
    return digests
