"""Scalars h with no short pair (u, v), or that strain the search for one."""

import math
from fractions import Fraction

from support.ed25519_cases import L


def awkward_scalars():
    # Near 8L n/d, v = d gives a tiny u: if d is even, every pair with an odd v is long.
    simple = {Fraction(n, d) for d in (*range(8, 20), 24, 32, 64) for n in range(1, d // 8 + 1)}
    # These meet one huge quotient, early or late, on either side of what a round can take.
    deep = {
        Fraction(3**bits % 2 ** (bits - 4), 2**bits + odd) for bits in range(20, 130, 12) for odd in (0, 1)
    }
    offsets = (-1, 0, 1, 2**64, -(2**127), 2**128, 2**200)
    near = {int(8 * L * fraction) + offset for fraction in simple | deep for offset in offsets}
    powers = {
        2**bits + offset for bits in (26, 52, 127, 128, 129, *range(224, 236), 252) for offset in (-1, 0, 1)
    }
    golden = (math.isqrt(5 * 64 * L * L) - 8 * L) // 2 % L  # quotients are small for longest
    edges = [0, 1, L - 1, 2, 8, L - 8, (L + 1) // 2, math.isqrt(8 * L), golden]
    return edges + sorted(h for h in near | powers if h < L)
