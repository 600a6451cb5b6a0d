"""Between the bytes of ristretto255 and the points of edwards25519: the three maps of RFC 9496, section 4.3.

The bytes are the coordinate s of a point on a Jacobi quartic, a curve that maps two to one onto the doubles
of edwards25519, with y = (1 - s^2) / (1 + s^2). Sign rules pick one s for each element.
"""

from lanecurve.reference._bytes import from_int, to_int
from lanecurve.reference._curve import D, Point, from_affine, from_fractions
from lanecurve.reference._field import SQRT_MINUS_ONE, P, absolute, is_negative, sqrt_ratio

# The standard fixes the signs of these roots: the first is negative and the second is not.
_SQRT_MINUS_D_MINUS_ONE = P - sqrt_ratio(-D - 1, 1)[1]
_INVERSE_SQRT_MINUS_D_MINUS_ONE = sqrt_ratio(1, -D - 1)[1]


def decode(encoding: bytes) -> Point | None:
    s = to_int(encoding)
    if s >= P or is_negative(s):
        return None
    y_top, y_bottom = 1 - s * s, 1 + s * s
    v = (-D * y_top**2 - y_bottom**2) % P  # x^2 = 4s^2 / v
    is_square, root = sqrt_ratio(1, v * y_bottom**2)  # yields both 1/sqrt(v) and 1/y_bottom
    x = absolute(2 * s * root * y_bottom)
    y = y_top * root**2 * y_bottom * v % P
    if not is_square or is_negative(x * y) or y == 0:
        return None
    return from_affine(x, y)


def encode(point: Point) -> bytes:
    x, y, z, t = point
    u, xy = (z + y) * (z - y) % P, x * y % P
    _, root = sqrt_ratio(1, u * xy**2)
    z_inverse = root**2 * u * xy * t % P

    # Of the four points that stand for this element, move to the one where neither xy nor x is negative.
    if is_negative(t * z_inverse):
        x, y = y * SQRT_MINUS_ONE, x * SQRT_MINUS_ONE  # adds a point of order 4
        scale = root * u * _INVERSE_SQRT_MINUS_D_MINUS_ONE
    else:
        scale = root * xy
    if is_negative(x * z_inverse):
        y = -y  # adds the point of order 2
    return from_int(absolute(scale * (z - y)))  # s = sqrt((z - y) / (z + y))


def elligator(data: bytes) -> Point:
    """Map any 32 bytes to a point. Of two candidates for s^2 exactly one is a square, so it never fails."""
    seed = to_int(data) % 2**255
    r = SQRT_MINUS_ONE * seed * seed % P
    v = (-1 - r * D) * (r + D) % P
    is_square, s = sqrt_ratio((r + 1) * (1 - D * D), v)
    if is_square:
        c = -1
    else:
        s, c = -absolute(s * seed), r
    n = c * (r - 1) * (D - 1) ** 2 - v  # (s, n/v) is on the quartic
    return from_fractions(2 * s * v, n * _SQRT_MINUS_D_MINUS_ONE, 1 - s * s, 1 + s * s)
