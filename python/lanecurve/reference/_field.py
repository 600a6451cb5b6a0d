"""The integers modulo P = 2^255 - 19, over which every curve here but the Kummer surface lies."""

P = 2**255 - 19
SQRT_MINUS_ONE = pow(2, (P - 1) // 4, P)  # 2 is not a square, so the square of this is -1


def invert(x: int) -> int:
    """1/x. Zero gives zero, as it does in the fast code, which computes x^(P - 2)."""
    return pow(x, -1, P) if x % P else 0


def is_negative(x: int) -> bool:
    """P is odd, so exactly one of x and -x is odd (unless x is 0). That one is called negative."""
    return x % P % 2 == 1


def absolute(x: int) -> int:
    return (-x if is_negative(x) else x) % P


def sqrt_ratio(u: int, v: int) -> tuple[bool, int]:
    """Whether u/v is a square, and the non-negative root: of u/v if so, else of SQRT_MINUS_ONE * u/v.

    One power does both the division and the root. Since P = 5 (mod 8), the square of (u/v)^((P + 3)/8) is
    u/v times a fourth root of 1, and that factor says which case holds. 0/v gives (True, 0), and any other
    u/0 gives (False, 0).
    """
    root = u * v**3 * pow(u * v**7, (P - 5) // 8, P) % P
    check = v * root * root % P
    if check in (-u % P, -u * SQRT_MINUS_ONE % P):
        root *= SQRT_MINUS_ONE
    return check in (u % P, -u % P), absolute(root)
