"""The kernel of Poly1305 and its reference, under keys that no box can choose, against `cryptography`."""

import random

import numpy as np
from support import hash_vectors, oracles

from lanecurve import _columns, _engine, _native, to_bytes
from lanecurve.reference._poly1305 import poly1305 as reference

MOST_LANES = 8
RFC_CASES = hash_vectors.cases("poly1305/rfc7539.txt", "KEY", "MSG", "TAG")
STRESS = hash_vectors.poly1305_stress()


def tags(pairs):
    keys, messages = zip(*pairs, strict=True)
    ((_, _, spans),) = _columns.messages("messages", messages).spans(0, len(pairs))
    with _engine.pinned_worker() as worker:
        rows = np.frombuffer(b"".join(keys), np.uint8).reshape(-1, 32)
        return to_bytes(_native.hashes.poly1305(worker, rows, spans))


def check(pairs):
    assert tags(pairs) == [oracles.poly1305(*pair) for pair in pairs]


def test_the_vectors_of_the_rfc_in_every_lane(backend):
    cases = [case for case in RFC_CASES for _ in range(MOST_LANES)]
    assert tags([case[:2] for case in cases]) == [case[2] for case in cases]


def test_carries_in_every_lane(backend):
    check([pair for pair in STRESS for _ in range(MOST_LANES)])


def test_every_length_in_every_lane(backend):
    rng = random.Random(1)
    check([(rng.randbytes(32), rng.randbytes(length)) for length in range(100) for _ in range(MOST_LANES)])


def test_every_count_of_mixed_lengths(backend):
    rng = random.Random(2)
    for count in range(1, 3 * MOST_LANES):
        check([(rng.randbytes(32), rng.randbytes(rng.choice([0, rng.randrange(300)]))) for _ in range(count)])


def test_the_reference():
    assert [reference(key, message) for key, message, _ in RFC_CASES] == [tag for _, _, tag in RFC_CASES]
    assert [reference(*pair) for pair in STRESS] == [oracles.poly1305(*pair) for pair in STRESS]
