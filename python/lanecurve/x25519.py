"""X25519 key exchange (RFC 7748) and NaCl's boxes for whole columns of keys, in constant time.

Columns are as in docs/inputs.md. One `bytes` value stands for every row; if all inputs are such, the row axis
is dropped. A shared secret is not yet a key: pass it through `hashes.hkdf`, as docs/key-exchange.md shows.
"""

from . import _checks, _engine, _groups, _types
from ._groups import boxes as _boxes
from ._types import KeyPairs

__all__ = [
    "KeyPairs",
    "box_keys",
    "exchange",
    "from_ed25519_public_keys",
    "from_ed25519_secret_keys",
    "generate",
    "open_boxes",
    "open_sealed",
    "public_key",
    "scalar_mult",
]


def generate(n: int) -> KeyPairs:
    """Make n key pairs from the operating system's randomness, as two uint8 arrays (n, 32).

    Raises TypeError or ValueError unless n is an integer from 0 up.

    >>> generate(3).public_keys.shape
    (3, 32)
    """
    secret_keys = _engine.random_rows(_checks.whole_number("n", n), 32)
    return KeyPairs(secret_keys, public_key(secret_keys))


def public_key(secret_keys: _types.ColumnLike) -> _types.Bytes:
    """Return the public keys, uint8 (n, 32).

    Any 32 bytes are a secret key. Raises ValueError for one that is missing or has another length.

    >>> public_key(bytes(32)).tobytes().hex()[:16]
    '2fe57da347cd6243'
    """
    return _groups.x25519_public_keys(secret_keys)


def exchange(secret_keys: _types.ColumnLike, public_keys: _types.ColumnLike) -> _types.Checked:
    """Return the raw shared secrets, uint8 (n, 32), and `ok`, bool (n,).

    A public key that is missing, has another length or is of low order gives False, and affects no other
    row. Its own row holds fresh random bytes, so a key derived from it is known to nobody else. Raises
    ValueError for a bad secret key, as `public_key` does, for an array of another width, and for columns of
    unequal lengths.

    >>> ours, theirs = generate(1), generate(1)
    >>> exchange(ours.secret_keys[0], [theirs.public_keys[0], bytes(32), None]).ok.tolist()
    [True, False, False]
    """
    return _groups.exchange("x25519", secret_keys, public_keys)


def scalar_mult(scalars: _types.ColumnLike, points: _types.ColumnLike) -> _types.Bytes:
    """Return the bare function X25519(k, u), uint8 (n, 32). To agree on a secret, use `exchange`.

    Scalars are clamped, and no point is refused: one of low order gives zeros. Raises ValueError for a value
    that is missing or is not 32 bytes long, and for columns of unequal lengths.

    >>> nine = (9).to_bytes(32, "little")
    >>> scalar_mult(nine, nine).tobytes().hex()[:16]
    '422c8e7a6227d7bc'
    """
    return _groups.scalar_mult("x25519", scalars, points)


def box_keys(secret_keys: _types.ColumnLike, public_keys: _types.ColumnLike) -> _types.Checked:
    """Return the keys of NaCl's `crypto_box_beforenm`, uint8 (n, 32), and `ok`, bool (n,).

    A key is the HSalsa20 of the shared secret, ready for `crypto_box_afternm` and `crypto_box_open_afternm`.
    Rows fail, and calls raise, as for `exchange`. A failed row holds fresh random bytes, which open no box.

    >>> ours, theirs = generate(1), generate(1)
    >>> keys, ok = box_keys(ours.secret_keys[0], [theirs.public_keys[0], bytes(32)])
    >>> ok.tolist(), bytes(keys[0]) == bytes(box_keys(theirs.secret_keys, ours.public_keys).value[0])
    ([True, False], True)
    """
    return _groups.box_keys(secret_keys, public_keys)


def open_boxes(
    secret_keys: _types.ColumnLike,
    public_keys: _types.ColumnLike,
    nonces: _types.ColumnLike,
    boxes: _types.ColumnLike,
) -> _types.Checked:
    """Open NaCl's boxes, as libsodium's `crypto_box_open_easy` does. Return `Messages`, and `ok`, bool (n,).

    `public_keys` are the senders', and a nonce has 24 bytes. A box is a tag of 16 bytes and then the
    ciphertext, of any length. If all inputs are single values, the text is `bytes`, or None.

    A row gives False if its tag is wrong, if `exchange` would refuse its sender, or if its nonce or box is
    missing or malformed. Its text is then missing, and none of its bytes is given. Calls raise as for
    `exchange`.

    >>> box = bytes.fromhex("47613233a3b9785f91216632810f5312e2f1c3")
    >>> sender = public_key(bytes(32))
    >>> list(open_boxes(bytes(32), sender, bytes(24), [box, box[:-1]]).value)
    [b'yes', None]
    """
    return _boxes.open_boxes(secret_keys, public_keys, nonces, boxes)


def open_sealed(secret_keys: _types.ColumnLike, boxes: _types.ColumnLike) -> _types.Checked:
    """Open sealed boxes, as libsodium's `crypto_box_seal_open` does. Return `Messages`, and `ok`, bool (n,).

    A sealed box is a one-time public key of 32 bytes, and then a box. It says nothing of who sent it. Rows
    fail, and calls raise, as for `open_boxes`.

    >>> open_sealed(bytes(32), [bytes(51), None]).ok.tolist()
    [False, False]
    """
    return _boxes.open_sealed(secret_keys, boxes)


def from_ed25519_public_keys(keys: _types.ColumnLike) -> _types.Checked:
    """Return the X25519 public keys of the owners of Ed25519 public keys, uint8 (n, 32), and `ok`, bool (n,).

    A key gives False and a row of zeros if it is missing, has another length, is off the curve, has small
    order or is outside the subgroup of order L. These are the results and refusals of
    `crypto_sign_ed25519_pk_to_curve25519` in libsodium 1.0.21 and 1.0.22. Raises ValueError for an array of
    another width.

    >>> from lanecurve import ed25519
    >>> from_ed25519_public_keys([ed25519.public_key(bytes(32)), bytes(32), None]).ok.tolist()
    [True, False, False]
    """
    return _groups.x25519_from_ed25519_public_keys(keys)


def from_ed25519_secret_keys(secrets: _types.ColumnLike) -> _types.Bytes:
    """Return the X25519 secret keys of Ed25519 secret keys, uint8 (n, 32).

    A secret is a seed of 32 bytes, or libsodium's 64, of which only the seed is read. The results are those
    of `crypto_sign_ed25519_sk_to_curve25519`. Raises ValueError for a secret that is missing or has another
    length.

    >>> from lanecurve import ed25519
    >>> secrets, keys = ed25519.generate(3)
    >>> bool((public_key(from_ed25519_secret_keys(secrets)) == from_ed25519_public_keys(keys).value).all())
    True
    """
    return _groups.x25519_from_ed25519_secret_keys(secrets)
