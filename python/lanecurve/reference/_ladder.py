"""The Montgomery ladder, which X25519 and the Kummer surface share."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def ladder(n: int, bits: int, identity: T, point: T, step: Callable[[T, T], tuple[T, T]]) -> T:
    """n * point, from the low `bits` bits of n. `step(p, q)` must give (2p, p + q).

    Where points are known only up to sign, p + q cannot be told from p - q, so a sum can be found only if the
    difference is known. The ladder keeps the pair (k * point, (k + 1) * point), whose difference is always
    `point`, while k takes on one more bit of n at each step. The work is the same for either bit, which suits
    SIMD lanes. The fast code chooses by masking, where this one branches.
    """
    low, high = identity, point
    for position in reversed(range(bits)):
        if (n >> position) & 1:
            high, low = step(high, low)
        else:
            low, high = step(low, high)
    return low
