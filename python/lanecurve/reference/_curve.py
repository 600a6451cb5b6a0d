"""The curve edwards25519: -x^2 + y^2 = 1 + D x^2 y^2 modulo P.

Its 8L points form a cyclic group, where L is prime. So each is the sum of a multiple of BASE, which has order
L, and one of 8 *torsion* points, of order 1, 2, 4 or 8. A point with only the second part has *small order*,
and one with both has *mixed order*. Honest keys have no torsion, but an attacker's may.
"""

from collections.abc import Iterable
from typing import NamedTuple

from lanecurve.reference._bytes import from_int, to_int
from lanecurve.reference._field import P, invert, is_negative, sqrt_ratio

D = -121665 * invert(121666) % P
L = 2**252 + 27742317777372353535851937790883648493
COFACTOR = 8


class Point(NamedTuple):
    """The point (x/z, y/z), with t = xy/z. Keeping the denominator apart saves a division in every sum."""

    x: int
    y: int
    z: int
    t: int


def from_affine(x: int, y: int) -> Point:
    return Point(x % P, y % P, 1, x * y % P)


def from_fractions(x_top: int, x_bottom: int, y_top: int, y_bottom: int) -> Point:
    """The point (x_top/x_bottom, y_top/y_bottom), brought to a common denominator."""
    return Point(x_top * y_bottom % P, y_top * x_bottom % P, x_bottom * y_bottom % P, x_top * y_top % P)


IDENTITY = from_affine(0, 1)


def add(p: Point, q: Point) -> Point:
    """The sum of any two points. D is not a square, so neither denominator is ever zero.

    x = (x1 y2 + y1 x2) / (1 + D x1 x2 y1 y2)        y = (y1 y2 + x1 x2) / (1 - D x1 x2 y1 y2)
    """
    zz = p.z * q.z % P
    dtt = D * p.t * q.t % P
    return from_fractions((p.x * q.y + p.y * q.x) % P, zz + dtt, (p.y * q.y + p.x * q.x) % P, zz - dtt)


def double(p: Point) -> Point:
    """add(p, p), made cheaper by the curve's equation, which turns 1 + D x^2 y^2 into y^2 - x^2."""
    xx = p.x * p.x % P
    yy = p.y * p.y % P
    return from_fractions(2 * p.x * p.y % P, yy - xx, yy + xx, (2 * p.z * p.z - yy + xx) % P)


def negate(p: Point) -> Point:
    return Point(-p.x % P, p.y, p.z, -p.t % P)


def equal(p: Point, q: Point) -> bool:
    return (p.x * q.z - q.x * p.z) % P == 0 and (p.y * q.z - q.y * p.z) % P == 0


def combine(terms: Iterable[tuple[int, Point]]) -> Point:
    """The sum of n * p over the terms (n, p), for integers n >= 0.

    This is Horner's rule on the hexadecimal digits of all the n at once, so the terms share their doublings.
    """
    tables = []
    for n, point in terms:
        multiples = [IDENTITY]
        for _ in range(min(n, 15)):
            multiples.append(add(multiples[-1], point))
        tables.append((n, multiples))

    total = IDENTITY
    bits = max((n.bit_length() for n, _ in tables), default=0)
    for position in reversed(range(0, bits, 4)):
        for _ in range(4):
            total = double(total)
        for n, multiples in tables:
            if digit := (n >> position) & 15:
                total = add(total, multiples[digit])
    return total


def multiply(n: int, p: Point) -> Point:
    return combine([(n, p)])


def has_small_order(p: Point) -> bool:
    return equal(multiply(COFACTOR, p), IDENTITY)


def is_torsion_free(p: Point) -> bool:
    return equal(multiply(L, p), IDENTITY)


def encode(point: Point) -> bytes:
    """255 bits of y, then the sign of x: the curve's equation gives the rest of x."""
    z_inverse = invert(point.z)
    return from_int(point.y * z_inverse % P | is_negative(point.x * z_inverse) << 255)


def decode(encoding: bytes, *, canonical: bool) -> Point | None:
    """The point with these 32 bytes, or None if there is none.

    A few points have other encodings, which `encode` never writes: y + P in place of y, or a minus sign on
    x = 0. `canonical` refuses those.
    """
    sign, y = divmod(to_int(encoding), 2**255)
    on_curve, x = sqrt_ratio(y * y - 1, D * y * y + 1)
    if not on_curve or (canonical and (y >= P or (x == 0 and sign))):
        return None
    return from_affine(-x if sign else x, y)


_BASE_Y = 4 * invert(5) % P
BASE = from_affine(sqrt_ratio(_BASE_Y**2 - 1, D * _BASE_Y**2 + 1)[1], _BASE_Y)


def clamp(data: bytes) -> int:
    """32 random bytes as a secret scalar: exactly 255 bits long, and a multiple of 8 to cancel torsion."""
    return to_int(data) & (2**254 - 8) | 2**254
