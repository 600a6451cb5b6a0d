"""One secret key, expanded once."""

import hashlib
from typing import NoReturn

import numpy as np

from .._engine import current_backend, for_one_row, result, short
from .._native.short import sign_bytes
from .._native.short_kernels import SIGN_WITH_SIGNER
from .._types import Bytes, ColumnLike, VariantName
from .signing import public_keys, secret_column, sign_with_signer
from .variants import NO_CONTEXT, PURE_NAME, Variant


class Signer:
    """One secret key that signs many times. `sign` derives the public key in every call; this does it once.

    `secret_key` is one 32-byte seed, or 64 bytes of seed and public key, and is copied. Raises ValueError if
    it is missing, has another length or holds the wrong public key, and TypeError for a column of keys.

    A signer serves any thread. It cannot be changed or pickled, and its `repr` shows only the public key.

    >>> signer = Signer(bytes(32))
    >>> signer
    <ed25519.Signer for 3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29>
    >>> signer.sign(b"yes").shape, signer.sign([b"yes", b"no"]).shape
    ((64,), (2, 64))
    """

    __module__ = "lanecurve.ed25519"
    __slots__ = ("_signer",)

    # The SHA-512 of the seed, and then the public key. Signing one message under two public keys would
    # reveal the secret, so the key is always derived here, and no caller gets a view of it.
    _signer: bytes

    def __new__(cls, secret_key: ColumnLike) -> "Signer":
        given = secret_column(secret_key, "secret_key")
        if given.count is not None:
            raise TypeError(
                f"secret_key must be one key, got a column of {given.count}: pass one row, such as keys[0]"
            )
        secret = given.rows(0, 1).data.tobytes()  # both halves must come from this one copy
        key = public_keys(None, secret_column(secret, "secret_key"))
        self = super().__new__(cls)
        object.__setattr__(self, "_signer", hashlib.sha512(secret[:32]).digest() + key.tobytes())
        return self

    @property
    def public_key(self) -> Bytes:
        """The public key, as a new uint8 array (32,)."""
        return np.frombuffer(self._signer[64:], np.uint8).copy()

    def sign(self, messages: ColumnLike, *, variant: VariantName = "pure", context: bytes = b"") -> Bytes:
        """Return what `ed25519.sign` does for this key: uint8 (64,) for one message, (n, 64) for a column."""
        if variant is PURE_NAME and context is NO_CONTEXT:  # the commonest call, in the fewest steps
            backend = for_one_row(current_backend())
            one: Bytes | None = sign_bytes(backend, SIGN_WITH_SIGNER, self._signer, messages, b"")
            if one is not None:
                return one
        chosen = Variant.of(variant, context)
        if chosen.signs_any_message:
            found: Bytes | None = short.sign(SIGN_WITH_SIGNER, self._signer, messages, chosen.domain)
            if found is not None:
                return found
        texts = chosen.column(messages, required=True)
        return result(texts.count, sign_with_signer(texts.count, self._signer, texts, chosen))

    def __repr__(self) -> str:
        return f"<ed25519.Signer for {self._signer[64:].hex()}>"

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Signer cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Signer cannot be changed")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Signer holds a secret key, so it cannot be pickled: make one in each process")

    __getstate__ = __reduce__

    def __copy__(self) -> "Signer":
        return self

    def __deepcopy__(self, memo: object) -> "Signer":
        return self
