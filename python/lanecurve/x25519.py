"""X25519 key exchange (RFC 7748) for whole columns of keys, in constant time.

Columns are as in docs/inputs.md. One `bytes` value stands for every row; if all inputs are such, the row axis
is dropped. A shared secret is not yet a key: pass it through a key derivation function, as
docs/key-exchange.md shows.
"""

from . import _checks, _engine, _types
from ._groups import exchange as _exchange
from ._types import KeyPairs

__all__ = ["KeyPairs", "exchange", "generate", "public_key", "scalar_mult"]


def generate(n: int) -> KeyPairs:
    """Make n key pairs from the operating system's randomness, as two uint8 arrays (n, 32).

    Raises TypeError or ValueError unless n is an integer from 0 up.

    >>> generate(3).public_keys.shape
    (3, 32)
    """
    secret_keys = _engine.random_rows(_checks.whole_number("n", n), 32)
    return KeyPairs(secret_keys, public_key(secret_keys))


def public_key(secret_keys: object) -> _types.Bytes:
    """Return the public keys, uint8 (n, 32).

    Any 32 bytes are a secret key. Raises ValueError for one that is missing or has another length.

    >>> public_key(bytes(32)).tobytes().hex()[:16]
    '2fe57da347cd6243'
    """
    if (key := _engine.single.public_key("x25519", secret_keys)) is not None:
        return key
    secrets = _exchange.secrets("secret_keys", secret_keys)
    return _engine.result(secrets.count, _exchange.x25519_public_keys(secrets.count, secrets))


def exchange(secret_keys: object, public_keys: object) -> _types.Checked:
    """Return the raw shared secrets, uint8 (n, 32), and `ok`, bool (n,).

    A public key that is missing, has another length or is of low order gives False and a row of zeros, which
    must not be used; it affects no other row. Raises ValueError for a bad secret key, as `public_key` does,
    for an array of another width, and for columns of unequal lengths.

    >>> ours, theirs = generate(1), generate(1)
    >>> exchange(ours.secret_keys[0], [theirs.public_keys[0], bytes(32), None]).ok.tolist()
    [True, False, False]
    """
    return _exchange.exchange("x25519", secret_keys, public_keys)


def scalar_mult(scalars: object, points: object) -> _types.Bytes:
    """Return the bare function X25519(k, u), uint8 (n, 32). To agree on a secret, use `exchange`.

    Scalars are clamped, and no point is refused: one of low order gives zeros. Raises ValueError for a value
    that is missing or is not 32 bytes long, and for columns of unequal lengths.

    >>> nine = (9).to_bytes(32, "little")
    >>> scalar_mult(nine, nine).tobytes().hex()[:16]
    '422c8e7a6227d7bc'
    """
    return _exchange.scalar_mult("x25519", _exchange.secrets("scalars", scalars), points)
