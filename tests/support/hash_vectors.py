"""The RFCs' vectors from the package `cryptography_vectors`, and inputs that stress Poly1305's carries."""

import itertools
import random

from support import vectors

PRIME = 2**130 - 5
LARGEST_R = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF


def cases(path, *names):
    """These hex fields of each case in a file of `name = value` lines. The last one ends a case."""
    found, fields = [], {}
    for line in vectors.packaged(path).splitlines():
        name, _, value = map(str.strip, line.partition("="))
        fields[name] = value
        if name == names[-1]:
            found.append(tuple(bytes.fromhex(fields[wanted]) for wanted in names))
    assert found
    return found


def little(number):
    return number.to_bytes(16, "little")


def message_with_sum(r, total, rng):
    """Up to six blocks that Poly1305 adds up to `total`, under an r that is not 0."""
    while True:
        start, before = [rng.getrandbits(128) for _ in range(rng.randrange(1, 6))], 0
        for block in start:
            before = (before + block + 2**128) * r % PRIME
        last = (total * pow(r, -1, PRIME) - before - 2**128) % PRIME
        if last < 2**128:
            return b"".join(map(little, [*start, last]))


# Sums next to p, to 2^128 and to the end of each limb. The smallest are also reached as p, p + 1, ...
EDGE_SUMS = [*range(7), *range(PRIME - 6, PRIME)]
EDGE_SUMS += [2**bits + step for bits in (26, 52, 64, 78, 104, 128, 129) for step in (-1, 0)]


def poly1305_stress():
    """Pairs (key, message): the largest limbs, and sums whose last reduction carries through every limb."""
    rng, pairs = random.Random("poly1305"), []
    for r, s in itertools.product((1, 2, LARGEST_R, rng.getrandbits(128) & LARGEST_R), (0, 1, 2**128 - 1)):
        pairs += [(little(r) + little(s), message_with_sum(r, total, rng)) for total in EDGE_SUMS]
    for key, byte in itertools.product((b"\xff" * 32, bytes(16) + b"\xff" * 16), (b"\xff", b"\0")):
        pairs += [(key, byte * length) for length in (0, 1, 15, 16, 17, 31, 32, 33, 400)]
    return pairs
