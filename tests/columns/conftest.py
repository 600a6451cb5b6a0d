import random
from typing import NamedTuple

import pytest
from nacl.signing import SigningKey


class Signed(NamedTuple):
    seeds: list
    keys: list
    messages: list
    signatures: list


def _signed(lengths):
    rng = random.Random(len(lengths))
    seeds = [rng.randbytes(32) for _ in lengths]
    messages = [rng.randbytes(length) for length in lengths]
    signers = [SigningKey(seed) for seed in seeds]
    signatures = [signer.sign(message).signature for signer, message in zip(signers, messages, strict=True)]
    return Signed(seeds, [bytes(signer.verify_key) for signer in signers], messages, signatures)


@pytest.fixture
def signed():
    """Rows signed by PyNaCl. Arrow keeps values of up to 12 bytes inside their views."""
    return _signed([0, 1, 12, 13, 0, 64, 200, 5, 31, 32, 33, 129, 11])


@pytest.fixture
def even():
    """The same, with messages of one length."""
    return _signed([24] * 11)


@pytest.fixture
def sign_lengths():
    return _signed
