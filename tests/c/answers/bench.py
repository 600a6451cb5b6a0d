"""The loops of lc_bench."""

import hashlib
import struct

from lanecurve.reference import edwards25519, kummer

from .program import Output

P, L, Q = 2**255 - 19, 2**252 + 27742317777372353535851937790883648493, 2**127 - 1
X, Y = 15112221349535400772501151409588531511454012693041857206046113283949847762202, 4 * pow(5, -1, P) % P


def y_of(multiple):
    point = edwards25519.mul_base((multiple % L).to_bytes(32, "little"))
    return int.from_bytes(point.encode(), "little") % 2**255


def fibonacci(index):
    now, following = 0, 1
    for _ in range(index):
        now, following = following, now + following
    return now


def kummer_ratio(steps):
    low, high = kummer._IDENTITY, kummer._from_ratios(2, 3, 4)
    for _ in range(steps):
        low, high = kummer._step(low, high, (1, 2, 3, 4))
    return high[0] * pow(high[1], -1, Q) % Q


def last_halved(count):
    *low, top = (pow(0x9E3779B97F4A7C15, 4 * count - back, 2**64) for back in (3, 2, 1, 0))
    return int.from_bytes(struct.pack("<4Q", *low, top >> 4), "little")


def results(count):
    """What each loop gives, by the end of its name in C."""
    chained, ladder_y = (count + 1) // 2, y_of(2**count + 1)
    hashed = struct.unpack_from(">4Q", hashlib.sha512().digest())
    numbers = {
        "CLOCK": fibonacci(32 * count) % 2**64,
        "MULTIPLIER": 10 * pow(3, 4 * count, 2**32),
        "SUM": (X + Y) % P,
        "DIFFERENCE": (X - Y) % P,
        "PRODUCT": Y * X**chained % P,
        "SQUARE": pow(Y, 2**chained, P),
        "DOUBLING": y_of(2**count),
        "MIXED_ADDITION": y_of(count + 1),
        "ADDITION": y_of(count + 1),
        "LADDER_STEP": (1 + ladder_y) * pow(1 - ladder_y, -1, P) % P,
        "KUMMER_STEP": kummer_ratio(count),
        "PUBLIC_LOOKUP": y_of(1 + (count - 1) % 16),
        "SECRET_LOOKUP": y_of(3),
        "SHA512_BLOCK": int.from_bytes(struct.pack("<4Q", *hashed), "little"),
        "HALVING": last_halved(count),
    }
    return {name: number.to_bytes(32, "little") for name, number in numbers.items()}


def write(p):
    for count in (1, 6):
        for name, result in results(count).items():
            arguments = f"LC_LOOP_{name}", count, "public_base", "secret_base", "scratch"
            p.call("bench.repeat_vartime", Output(result), *arguments)
