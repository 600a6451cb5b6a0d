"""Ed25519 signatures (RFC 8032) for whole columns of keys, messages and signatures.

A column has one value a row: an (n, width) uint8 array, a list of bytes, and the other forms in
docs/inputs.md. One `bytes` value stands for every row; if all inputs are such, the row axis is dropped.
"""

import typing as _typing

import numpy as _np

from . import _checks, _columns, _ed25519, _engine, _types
from ._ed25519 import PreparedKeys, Signer
from ._native import short_kernels as _kernels
from ._text import load_public_keys, load_secret_keys
from ._types import KeyPairs, Verdict

__all__ = [
    "KeyPairs",
    "PreparedKeys",
    "Signer",
    "Verdict",
    "diagnose",
    "generate",
    "load_public_keys",
    "load_secret_keys",
    "prepare",
    "public_key",
    "require_valid",
    "sign",
    "verify",
]


def generate(n: int) -> KeyPairs:
    """Make n key pairs from the operating system's randomness, as two uint8 arrays (n, 32).

    Raises TypeError or ValueError unless n is an integer from 0 up.

    >>> secret_keys, public_keys = generate(3)
    >>> public_keys.shape
    (3, 32)
    """
    seeds = _engine.random_rows(_checks.whole_number("n", n), 32)
    return KeyPairs(seeds, public_key(seeds))


def public_key(secret_keys: object) -> _types.Bytes:
    """Return the public keys, uint8 (n, 32), in constant time.

    A secret key is a 32-byte seed, or 64 bytes of seed and public key. Raises ValueError for one that is
    missing, has another length, or holds the wrong public key.

    >>> public_key(bytes(32)).tobytes().hex()[:16]
    '3b6a27bcceb6a42d'
    """
    keys: _types.Bytes | None = _engine.short.public_keys(_kernels.ED25519_PUBLIC_KEYS, secret_keys)
    if keys is not None:
        return keys
    secrets = _ed25519.secret_column(secret_keys)
    return _engine.result(secrets.count, _ed25519.public_keys(secrets.count, secrets))


def sign(
    secret_keys: object, messages: object, *, variant: _types.VariantName = "pure", context: bytes = b""
) -> _types.Bytes:
    """Return the signatures, uint8 (n, 64), in constant time.

    `variant` is "pure" (no context), "ctx" (a context of 1 to 255 bytes), "ph" (0 to 255; messages are hashed
    first) or "ph-digest" (as "ph", each message already its SHA-512). Raises ValueError for a bad secret key,
    as `public_key` does, for a missing message, and for columns of unequal lengths. For many small calls with
    one key, a `Signer` is quicker.

    >>> sign(generate(1).secret_keys[0], [b"yes", b"no"]).shape
    (2, 64)
    """
    chosen = _ed25519.Variant.of(variant, context)
    if chosen.signs_any_message:
        for kernel in (_kernels.SIGN, _kernels.SIGN_WITH_PAIRS):
            signatures: _types.Bytes | None = _engine.short.sign(kernel, secret_keys, messages, chosen.domain)
            if signatures is not None:
                return signatures
    secrets, texts = _ed25519.secret_column(secret_keys), chosen.column(messages, required=True)
    count = _columns.common_count(secrets, texts)
    return _engine.result(count, _ed25519.sign(count, secrets, texts, chosen))


def prepare(public_keys: object, *, memory: int = 64 * 2**20) -> PreparedKeys:
    """Build tables for keys that will come again, for the `prepared` argument of `verify`.

    The tables are as wide as `memory` bytes allow, from 69 kB a key up to 1.6 MB. If even the narrowest do
    not all fit, the first keys get one; `len` tells how many. Repeated, missing and wrong-length keys are
    left out. Raises TypeError or ValueError for an array of another type or width, or a negative `memory`.

    >>> secret_keys, public_keys = generate(2)
    >>> known = prepare(public_keys)
    >>> verify(public_keys, b"yes", sign(secret_keys, b"yes"), prepared=known).tolist()
    [True, True]
    """
    column = _columns.untrusted("public_keys", public_keys, 32)
    return _ed25519.prepare(column, _checks.whole_number("memory", memory))


@_typing.overload
def diagnose(  # type: ignore[overload-overlap]
    public_keys: _types.OneValue,
    messages: _types.OneValue,
    signatures: _types.OneValue,
    *,
    rules: _types.RulesName = ...,
    method: _types.MethodName = ...,
    variant: _types.VariantName = ...,
    context: bytes = ...,
    prepared: PreparedKeys | None = ...,
) -> _np.uint8: ...
@_typing.overload
def diagnose(
    public_keys: _types.ColumnLike,
    messages: _types.ColumnLike,
    signatures: _types.ColumnLike,
    *,
    rules: _types.RulesName = ...,
    method: _types.MethodName = ...,
    variant: _types.VariantName = ...,
    context: bytes = ...,
    prepared: PreparedKeys | None = ...,
) -> _types.Bytes: ...
def diagnose(
    public_keys: object,
    messages: object,
    signatures: object,
    *,
    rules: _types.RulesName = "strict",
    method: _types.MethodName = "auto",
    variant: _types.VariantName = "pure",
    context: bytes = b"",
    prepared: PreparedKeys | None = None,
) -> _np.uint8 | _types.Bytes:
    """Return each row's `Verdict` code, uint8 (n,). Arguments and failures are those of `verify`.

    >>> secret, public = (keys[0] for keys in generate(1))
    >>> signature = sign(secret, b"yes")
    >>> [Verdict(code).name for code in diagnose(public, [b"yes", b"no", None], signature)]
    ['VALID', 'MISMATCH', 'MALFORMED']
    """
    return _ed25519.diagnose(public_keys, messages, signatures, rules, method, variant, context, prepared)


@_typing.overload
def verify(  # type: ignore[overload-overlap]
    public_keys: _types.OneValue,
    messages: _types.OneValue,
    signatures: _types.OneValue,
    *,
    rules: _types.RulesName = ...,
    method: _types.MethodName = ...,
    variant: _types.VariantName = ...,
    context: bytes = ...,
    prepared: PreparedKeys | None = ...,
) -> _np.bool_: ...
@_typing.overload
def verify(
    public_keys: _types.ColumnLike,
    messages: _types.ColumnLike,
    signatures: _types.ColumnLike,
    *,
    rules: _types.RulesName = ...,
    method: _types.MethodName = ...,
    variant: _types.VariantName = ...,
    context: bytes = ...,
    prepared: PreparedKeys | None = ...,
) -> _types.Flags: ...
def verify(
    public_keys: object,
    messages: object,
    signatures: object,
    *,
    rules: _types.RulesName = "strict",
    method: _types.MethodName = "auto",
    variant: _types.VariantName = "pure",
    context: bytes = b"",
    prepared: PreparedKeys | None = None,
) -> _np.bool_ | _types.Flags:
    """Return a verdict for each row, bool (n,).

    Test the result with `.all()`, which is also True if there are no rows; `require_valid` refuses that too.
    A bad row gives False and affects no other. A wrong call raises TypeError or ValueError: an array of
    another type or width, columns of unequal lengths, an unknown option.

    `rules` is "strict" (the verdicts of libsodium 1.0.16 to 1.0.22), "openssl", "rfc8032" or "zip215"; they
    differ only on signatures that no honest signer makes. `method` is "each", which is deterministic, or
    "auto", which may check many rows with one randomised equation and gives each row the same verdict, except
    with probability below 2^-120 a row. `variant` and `context` are as in `sign`. `prepared`, from `prepare`,
    makes the rows of known keys quicker and changes no verdict.

    >>> secret_keys, public_keys = generate(2)
    >>> signatures = sign(secret_keys, [b"yes", b"no"])
    >>> verify(public_keys, [b"yes", b"yes"], signatures).tolist()
    [True, False]
    """
    verdicts = _ed25519.diagnose(public_keys, messages, signatures, rules, method, variant, context, prepared)
    return _ed25519.are_valid(verdicts)


def require_valid(
    public_keys: object,
    messages: object,
    signatures: object,
    *,
    rules: _types.RulesName = "strict",
    method: _types.MethodName = "auto",
    variant: _types.VariantName = "pure",
    context: bytes = b"",
    prepared: PreparedKeys | None = None,
) -> None:
    """Raise `InvalidSignature` unless there are rows and all are valid. Arguments are those of `verify`.

    The error's `rows` and `verdicts` hold the index and the `Verdict` code of each bad row.

    >>> require_valid(bytes(32), b"yes", bytes(64))
    Traceback (most recent call last):
    lanecurve._types.InvalidSignature: 1 invalid signature: row 0 (WEAK_PUBLIC_KEY)
    """
    verdicts = _np.atleast_1d(
        _ed25519.diagnose(public_keys, messages, signatures, rules, method, variant, context, prepared)
    )
    rows = _np.flatnonzero(verdicts)
    if rows.size or not verdicts.size:
        error = _types.InvalidSignature(rows, verdicts[rows])
        malformed = rows[verdicts[rows] == Verdict.MALFORMED]
        if malformed.size:
            row = int(malformed[0])
            hint = _columns.malformed_hint("public_keys", public_keys, row, 32)
            error.args = (f"{error}{hint or _columns.malformed_hint('signatures', signatures, row, 64)}",)
        raise error
