"""Derives the constants of subgroup.h and elligator.h in csrc/curve, in their notation.

Run it to print them as C.
"""

P = 2**255 - 19
A = 486662
SQRT_MINUS_1 = pow(2, (P - 1) // 4, P)


def roots(square):
    """The square roots modulo P, the even one first. A non-square has none."""
    candidate = pow(square, (P + 3) // 8, P)
    for root in (candidate, candidate * SQRT_MINUS_1 % P):
        if (root * root - square) % P == 0:
            return sorted([root, P - root], key=lambda x: x % 2)
    return []


def points_of_order_4():
    """The points T of E': t^2 = s (s - A - 2) (s - A + 2) with 2T = (A + 2, 0).

    The halves of (e1, 0) on t^2 = (s - e1) (s - e2) (s - e3) have s = e1 +- sqrt((e1 - e2) (e1 - e3)).
    """
    abscissas = [(A + 2 + root) % P for root in roots((A + 2) * 4)]
    return [(s, t) for s in abscissas for t in roots(s * (s - A - 2) * (s - A + 2))]


def tangent_slope(point):
    """The tangent at T passes through -2T = (A + 2, 0)."""
    s, t = point
    return t * pow(s - A - 2, -1, P) % P


def pairing(slope, point):
    """The Tate pairing of order 4 of T with a point: the quartic symbol of l^2 / (s - A - 2)."""
    s, t = point
    line = t - slope * (s - A - 2)
    return pow(line * line * pow(s - A - 2, -1, P), (P - 1) // 4, P)


def subgroup_constants():
    """Either root serves as the scale, and either of T and -T as the point."""
    slopes = [tangent_slope(point) for point in points_of_order_4()]
    usable = [slope for slope in slopes if pairing(slope, (0, 0)) == 1]
    return {"SUBGROUP_SCALE": 2 * roots(-A - 2)[0] % P, "SUBGROUP_SLOPE": min(usable)}


def elligator_constants():
    return {"ELLIGATOR_SCALE": roots(-A - 2)[0]}


if __name__ == "__main__":
    for name, value in (subgroup_constants() | elligator_constants()).items():
        words = ", ".join(f"0x{value >> 64 * i & 2**64 - 1:016x}" for i in range(4))
        print(f"static const uint64_t {name}[4] = {{{words}}};")
