"""SHA-2, BLAKE2b, HMAC and HKDF of whole columns, several rows at a time. See docs/hashes.md.

Every argument that holds bytes is a column, as in docs/inputs.md, and its rows may have any lengths. A single
value stands for every row; if all are such, the row axis is dropped. The bytes may be secret: only the
lengths affect the time taken.

If any column is a `Checked`, or `Scalars` with a failed row, the result is a `Checked`. Its failed rows stay
failed, and hold fresh random bytes of which the last is 0xFF. In any other column a missing row raises
ValueError, naming it. Text raises TypeError: `lanecurve.decode` makes bytes of it.
"""

import typing as _typing

from . import _types
from ._groups import digests as _digests

__all__ = ["blake2b", "hkdf", "hmac", "sha256", "sha512"]

_HashName: _typing.TypeAlias = _typing.Literal["sha256", "sha512"]
_Column: _typing.TypeAlias = _types.ColumnLike


@_typing.overload
def sha256(messages: _types.Checked) -> _types.Checked: ...  # type: ignore[overload-overlap]
@_typing.overload
def sha256(messages: _Column) -> _types.Bytes: ...
def sha256(messages: _Column) -> _types.Bytes | _types.Checked:
    """Return the SHA-256 of each row, uint8 (n, 32).

    >>> [digest.tobytes().hex()[:16] for digest in sha256([b"", b"abc"])]
    ['e3b0c44298fc1c14', 'ba7816bf8f01cfea']
    """
    return _digests.sha2("sha256", messages)


@_typing.overload
def sha512(messages: _types.Checked) -> _types.Checked: ...  # type: ignore[overload-overlap]
@_typing.overload
def sha512(messages: _Column) -> _types.Bytes: ...
def sha512(messages: _Column) -> _types.Bytes | _types.Checked:
    """Return the SHA-512 of each row, uint8 (n, 64).

    >>> import lanecurve
    >>> digests, ok = sha512(lanecurve.decode(["616263", "oops"], "hex"))
    >>> digests[0].tobytes().hex()[:16], ok.tolist()
    ('ddaf35a193617aba', [True, False])
    """
    return _digests.sha2("sha512", messages)


@_typing.overload
def blake2b(messages: _types.Checked, *, size: int = 64, key: _Column = b"") -> _types.Checked: ...  # type: ignore[overload-overlap]
@_typing.overload
def blake2b(messages: _Column, *, size: int = 64, key: _types.Checked) -> _types.Checked: ...  # type: ignore[overload-overlap]
@_typing.overload
def blake2b(messages: _Column, *, size: int = 64, key: _Column = b"") -> _types.Bytes: ...
def blake2b(messages: _Column, *, size: int = 64, key: _Column = b"") -> _types.Bytes | _types.Checked:
    """Return the BLAKE2b (RFC 7693) of each row, uint8 (n, size).

    `size` is from 1 to 64, and a key has at most 64 bytes. Anything else raises ValueError.

    >>> blake2b(b"abc").tobytes().hex()[:16], blake2b([b"yes", b"no"], size=28, key=b"k").shape
    ('ba80a53f981c4d0d', (2, 28))
    """
    return _digests.blake2b(messages, size, key)


@_typing.overload
def hmac(keys: _types.Checked, messages: _Column, *, hash: _HashName = "sha256") -> _types.Checked: ...  # type: ignore[overload-overlap]
@_typing.overload
def hmac(keys: _Column, messages: _types.Checked, *, hash: _HashName = "sha256") -> _types.Checked: ...  # type: ignore[overload-overlap]
@_typing.overload
def hmac(keys: _Column, messages: _Column, *, hash: _HashName = "sha256") -> _types.Bytes: ...
def hmac(keys: _Column, messages: _Column, *, hash: _HashName = "sha256") -> _types.Bytes | _types.Checked:
    """Return the HMAC (RFC 2104) of each row: uint8 (n, 32) with "sha256", or (n, 64) with "sha512".

    >>> hmac(b"Jefe", [b"what do ya want for nothing?"])[0].tobytes().hex()[:16]
    '5bdcc146bf60754e'
    """
    return _digests.hmac(hash, keys, messages)


@_typing.overload
def hkdf(  # type: ignore[overload-overlap]
    secrets: _types.Checked,
    *,
    length: int,
    salt: _Column = b"",
    info: _Column = b"",
    hash: _HashName = "sha256",
) -> _types.Checked: ...
@_typing.overload
def hkdf(  # type: ignore[overload-overlap]
    secrets: _Column, *, length: int, salt: _types.Checked, info: _Column = b"", hash: _HashName = "sha256"
) -> _types.Checked: ...
@_typing.overload
def hkdf(  # type: ignore[overload-overlap]
    secrets: _Column, *, length: int, salt: _Column = b"", info: _types.Checked, hash: _HashName = "sha256"
) -> _types.Checked: ...
@_typing.overload
def hkdf(
    secrets: _Column, *, length: int, salt: _Column = b"", info: _Column = b"", hash: _HashName = "sha256"
) -> _types.Bytes: ...
def hkdf(
    secrets: _Column, *, length: int, salt: _Column = b"", info: _Column = b"", hash: _HashName = "sha256"
) -> _types.Bytes | _types.Checked:
    """Return the key that HKDF (RFC 5869) derives from each row, uint8 (n, length).

    `length` is from 1 to 8,160 with "sha256", or to 16,320 with "sha512". Any other raises ValueError.

    >>> hkdf(b"\\x0b" * 22, length=42).tobytes().hex()[:16]
    '8da4e775a563c18f'
    """
    return _digests.hkdf(hash, secrets, length, salt, info)
