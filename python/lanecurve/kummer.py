"""Key exchange on the Gaudry-Schost Kummer surface for whole columns of keys, in constant time.

This is not a standard: the bytes are those of SUPERCOP's `kummer`. Prefer `x25519` unless you control both
ends. Columns are as in docs/inputs.md. One `bytes` value stands for every row; if all inputs are such, the
row axis is dropped. A shared secret is not yet a key: pass it through a key derivation function, with both
public keys, as docs/key-exchange.md shows.
"""

from . import _checks, _engine, _groups, _types
from ._types import KeyPairs

__all__ = ["KeyPairs", "exchange", "generate", "public_key", "scalar_mult"]

_BASE = b"".join(field.to_bytes(16, "little") for field in (6, 142514137003289508520683013813888233576, 1))


def generate(n: int) -> KeyPairs:
    """Make n key pairs from the operating system's randomness, as uint8 arrays (n, 32) and (n, 48).

    Bit 0 of each secret key is clear, since a dishonest peer could learn it. Raises TypeError or ValueError
    unless n is an integer from 0 up.

    >>> generate(3).public_keys.shape
    (3, 48)
    """
    secret_keys = _engine.random_rows(_checks.whole_number("n", n), 32)
    secret_keys[:, 0] &= 0xFE
    public_keys, ok = exchange(secret_keys, _BASE)
    if not ok.all():  # a key is degenerate with a chance of about 2^-125
        secret_keys[~ok], public_keys[~ok] = generate(int((~ok).sum()))
    return KeyPairs(secret_keys, public_keys)


def public_key(secret_keys: _types.ColumnLike) -> _types.Bytes:
    """Return the public keys, uint8 (n, 48).

    Any 32 bytes are a secret key, of which the top five bits are ignored; but peers refuse the public key of
    0 or of the group order. Raises ValueError for a key that is missing or has another length.

    >>> public_key((1).to_bytes(32, "little")).tobytes().hex()[:8]
    '06000000'
    """
    return _groups.scalar_mult("kummer", secret_keys, _BASE, name="secret_keys")


def exchange(secret_keys: _types.ColumnLike, public_keys: _types.ColumnLike) -> _types.Checked:
    """Return the raw shared secrets, uint8 (n, 48), and `ok`, bool (n,).

    A row gives False if its public key is missing, has another length, is not canonical, has a zero field, is
    off the surface or is of small order; or if the result is zero or of small order. It then holds fresh
    random bytes, and affects no other row. Raises ValueError for a bad secret key, as `public_key` does, for
    an array of another width, and for columns of unequal lengths.

    >>> ours, theirs = generate(1), generate(1)
    >>> exchange(ours.secret_keys[0], [theirs.public_keys[0], bytes(48), None]).ok.tolist()
    [True, False, False]
    """
    return _groups.exchange("kummer", secret_keys, public_keys)


def scalar_mult(scalars: _types.ColumnLike, points: _types.ColumnLike) -> _types.Bytes:
    """Return the bare ladder's products, uint8 (n, 48), with zeros for a degenerate one.

    No point is refused, and one off the surface can reveal bits of the scalar: for a peer's key, use
    `exchange`. Scalars are read modulo 2^251 and not clamped. Raises ValueError for a value that is missing
    or has another length than 32 (scalars) or 48 (points), and for columns of unequal lengths.

    >>> two, three, six = (n.to_bytes(32, "little") for n in (2, 3, 6))
    >>> scalar_mult(two, public_key(three)).tobytes() == public_key(six).tobytes()
    True
    """
    return _groups.scalar_mult("kummer", scalars, points)
