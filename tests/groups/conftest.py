"""Points with known logarithms, so that libsodium can say what any sum or product must be."""

import functools
import random

import numpy as np
import pytest
from nacl import bindings
from support import sodium
from support.ed25519_cases import TORSION, L

from lanecurve import edwards25519, ristretto255


@functools.cache
def _edwards(k, j):
    multiple = bindings.crypto_scalarmult_ed25519_base_noclamp(k.to_bytes(32, "little")) if k else TORSION[0]
    return bindings.crypto_core_ed25519_add(multiple, TORSION[j]) if j else multiple


@functools.cache
def _ristretto(k, j):
    return sodium.mul_base(k.to_bytes(32, "little"))


class Known:
    """A log (k, j) stands for k B + j T, where T has order 8. ristretto255 has no T and ignores j."""

    def __init__(self, group):
        self.group = group
        self._encode = _edwards if group is edwards25519 else _ristretto

    def encodings(self, logs):
        return [self._encode(k % L, j % 8) for k, j in logs]

    def decode(self, encodings):
        if self.group is edwards25519:
            return edwards25519.decode(encodings, subgroup=False)
        return ristretto255.decode(encodings)

    def points(self, logs):
        points, ok = self.decode(self.encodings(logs))
        assert ok.all()
        return points

    def check(self, points, logs):
        found = [row.tobytes() for row in np.atleast_2d(points.encode())]
        assert found == self.encodings(logs)
        # Encoding need not read T, but a sum does.
        assert np.all((points + self.group.BASE) - self.group.BASE == points)

    @staticmethod
    def scalars(count, seed):
        rng = random.Random(seed)
        return [rng.randrange(L) for _ in range(count)]

    def logs(self, count, seed):
        return [(k, k >> 100 & 7) for k in self.scalars(count, f"logs {seed}")]


@pytest.fixture(params=[edwards25519, ristretto255], ids=["edwards25519", "ristretto255"])
def group(request):
    return request.param


@pytest.fixture
def known(group):
    return Known(group)


@pytest.fixture
def curve():
    """For arithmetic, which the groups share: edwards25519 shows every error that ristretto255 would."""
    return Known(edwards25519)
