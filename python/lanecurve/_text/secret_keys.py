"""Ed25519 secret keys in the formats that other tools write. No error here shows any part of a value."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

import numpy as np

from .. import _columns, _native
from .._checks import require
from .._columns import MISSING, Reading, Run, Source, looks_like, pieces, run_of, take_rows
from .._engine import pinned_worker
from .._types import Bytes, ColumnLike
from . import json
from .codecs import decode_fixed, decode_run, row_bytes
from .containers import (
    BECH32_SECRET,
    KEY_BYTES,
    LONGEST_TEXT,
    SSH_BLOB_HEAD,
    is_key_object,
    jwk_bytes,
    jwk_objection,
    object_bytes,
    parsed,
    plain_text,
)

_RAW_SIZES = (KEY_BYTES, 2 * KEY_BYTES)  # a seed, or a seed and its public key
_STELLAR_VERSION = 18 << 3  # the byte that makes an "S"
_PEM_BLOCK = re.compile(
    rb"-----BEGIN ((?:OPENSSH |ENCRYPTED )?PRIVATE KEY)-----(.*?)-----END \1-----", re.DOTALL
)
# RFC 8410's second version of PKCS#8, which `cryptography` refuses: the seed, any attributes, and the public
# key under its tag, or under the one that older versions of the Rust library "ring" wrote.
_PKCS8_WITH_PUBLIC_KEY = re.compile(
    rb"\x30\x81?.\x02\x01\x01\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20(.{32})"
    rb"(?:\xa0.*)?(?:\x81\x21|\xa1\x23\x03\x21)\x00(.{32})",
    re.DOTALL,
)
_ED25519_ALGORITHM = bytes.fromhex("300506032b6570")
# The identifiers of PKCS #5 and #12.
_PASSWORD_ALGORITHMS = bytes.fromhex("2a864886f70d0105"), bytes.fromhex("2a864886f70d010c01")
_SSH_NOT_ENCRYPTED = b"openssh-key-v1\0\0\0\0\x04none"


class _Unreadable(Exception):
    """Ends the sentence "row 3 ..." with what is wrong."""


class _BadRow(Exception):
    """The number of a row, and what is wrong with it."""


def load_secret_keys(items: ColumnLike, *, password: str | bytes | None = None) -> Bytes:
    """Read Ed25519 secret keys into their seeds, uint8 (n, 32). One key gives an array (32,).

    Each row may be a raw seed of 32 bytes, or 64 with its public key; PKCS#8 as DER or PEM; an OpenSSH
    private key; a JWK; Solana's array of 64 numbers; Stellar's `S...`; bech32 such as `ed25519_sk1...`; or a
    key object of `cryptography` or PyNaCl. `password` opens the rows that are encrypted. PKCS#8 and OpenSSH
    need the extra "keys".

    Raises ValueError, naming the row and what it looks like, for one that is missing, unreadable or another
    kind of key, or whose stored public key does not match. Reading is not constant time.

    >>> jwk = {"kty": "OKP", "crv": "Ed25519", "d": "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A"}
    >>> load_secret_keys([jwk, bytes(32)]).shape
    (2, 32)
    """
    if not isinstance(password, str | bytes | None):
        raise TypeError(f"password must be str, bytes or None, got {type(password).__name__}")
    if isinstance(items, Mapping) and "kty" not in items:
        raise TypeError('items is a mapping but not a JWK: pass its values, or the "keys" of a JWK set')
    single = isinstance(items, Mapping | str) or is_key_object(items) or _is_numbers(items)
    source = _columns.texts("items", [items] if single else items, Reading(_plain))
    single = single or source.count is None
    password = password.encode(errors="surrogateescape") if isinstance(password, str) else password
    seeds = np.zeros((1 if source.count is None else source.count, KEY_BYTES), np.uint8)
    try:
        for rows, run in _pieces(source):
            seeds[rows] = _seeds(run, rows.start, password, binary=not source.textual)
    except _BadRow as bad:
        row, reason = bad.args
    else:
        return seeds[0] if single else seeds
    raise ValueError(f"items {reason}" if single else f"items: row {row} {reason}")


def _is_numbers(item: object) -> bool:
    """Whether this is one key as `json.load` gives Solana's file."""
    return isinstance(item, list | tuple) and len(item) > 0 and all(type(each) is int for each in item)


def _plain(item: Any) -> Any:
    """Turn a row that is not bytes into a raw key, or into text that cannot be taken for one."""
    if isinstance(item, str | np.bytes_):
        text = item.encode(errors="replace") if isinstance(item, str) else bytes(item)
        return text + b" " * (len(text) in _RAW_SIZES)
    if isinstance(item, Mapping):
        return _from_jwk(item)
    if _is_numbers(item):
        return _from_numbers(item)
    if is_key_object(item):
        return object_bytes(item, secret=True) or _refuse(item)
    return item


def _pieces(source: Source) -> Iterator[tuple[slice, Run]]:
    """`pieces`, but naming the row that `_plain` refuses."""
    done = 0
    try:
        for rows, run in pieces(source):
            yield rows, run
            done = rows.stop
    except _Unreadable:
        for row in range(done, source.count or 1):
            with _naming(row):
                next(source.runs(row, row + 1))
        raise


@contextlib.contextmanager
def _naming(row: int) -> Iterator[None]:
    try:
        yield
    except _Unreadable as reason:
        raise _BadRow(row, str(reason)) from None


def _seeds(run: Run, first_row: int, password: bytes | None, binary: bool) -> Bytes:
    """Read raw rows all at once and the others one by one, and check each public key that is stored."""
    pairs, sizes = np.zeros((len(run.lengths), 2 * KEY_BYTES), np.uint8), np.zeros(len(run.lengths), np.int64)
    for size in _RAW_SIZES if binary else ():
        raw = run.lengths == size
        pairs[raw, :size], sizes[raw] = take_rows(run.data, run.starts[raw], size), size
    for row in np.flatnonzero(sizes == 0).tolist():
        if run.lengths[row] == MISSING:
            raise _BadRow(first_row + row, "is missing")
        with _naming(first_row + row):
            key = _read(row_bytes(run, row), password)
        pairs[row, : len(key)], sizes[row] = np.frombuffer(key, np.uint8), len(key)
    rows = np.flatnonzero(sizes > KEY_BYTES)
    with pinned_worker() as worker:
        derived = _native.ed25519.ed25519_public_keys(worker, pairs[rows])
    for row in rows[(derived != pairs[rows, KEY_BYTES:]).any(axis=1)].tolist():
        hint = _hint(row_bytes(run, row)) if run.lengths[row] in _RAW_SIZES else ""
        raise _BadRow(first_row + row, f"holds a public key that does not match its seed{hint}")
    return pairs[:, :KEY_BYTES]


def _hint(value: object) -> str:
    kind = looks_like(value)
    if kind is None:
        return ""
    # The usual remedy names load_secret_keys, which the caller has just called.
    return f"; it looks like {kind.what}, but damaged" if kind.is_secret_key else f"; it looks like {kind}"


def _refuse(value: object) -> NoReturn:
    hint = _hint(value)
    if not hint and isinstance(value, bytes):
        is_text = re.fullmatch(rb"[\s -~]+", value)
        hint = (
            "; it is text in no known format (for a key file, pass its contents and not its path)"
            if is_text
            else f"; it has {len(value)} bytes, and a raw key has 32 or 64"
        )
    raise _Unreadable(f"is not an Ed25519 secret key{hint}")


# Each function below gives a seed, followed by the public key if one is stored with it.


def _read(data: bytes, password: bytes | None) -> bytes:
    if len(data) > LONGEST_TEXT:
        raise _Unreadable(f"is longer than {LONGEST_TEXT >> 10} KiB")
    text = plain_text(data)
    if text[:1] + text[-1:] in (b"{}", b"[]"):
        return _from_json(text)
    if text.count(b"PRIVATE KEY-----") > 2:
        raise _Unreadable("holds several keys: give each a row of its own")
    if block := _PEM_BLOCK.search(text):
        # `cryptography` would skip foreign characters in OpenSSH's base64.
        blob = row_bytes(decode_run(run_of([b"".join(block[2].split())]), "base64"), 0)
        key = _from_ssh(block[0], blob, password) if b"OPENSSH" in block[1] else _from_der(blob, password)
    elif BECH32_SECRET.fullmatch(text[: text.rfind(b"1") + 1]):
        key = row_bytes(decode_run(run_of([text]), "bech32"), 0)
        if len(key) not in (0, KEY_BYTES):
            raise _Unreadable(f"is bech32 of {len(key)} bytes, not 32: an extended key has no seed to load")
    elif text.startswith(b"S"):
        value, ok = decode_fixed(run_of([text]), "strkey", 1 + KEY_BYTES)
        key = value[0, 1:].tobytes() if ok[0] and value[0, 0] == _STELLAR_VERSION else None
    else:
        key = _from_der(data, password)
    return key or _refuse(text if text.isascii() and looks_like(text) else data)


def _from_json(text: bytes) -> bytes:
    try:
        value = json.loads(text)
    except json.Error as error:
        raise _Unreadable(f"cannot be read as JSON: {error}") from None
    return _from_jwk(value) if isinstance(value, dict) else _from_numbers(value)


def _from_numbers(numbers: Any) -> bytes:
    if not (
        _is_numbers(numbers) and len(numbers) == 2 * KEY_BYTES and 0 <= min(numbers) <= max(numbers) < 256
    ):
        raise _Unreadable("is an array, but not Solana's 64 numbers from 0 to 255")
    return bytes(numbers)


def _from_jwk(jwk: Mapping[Any, Any]) -> bytes:
    if objection := jwk_objection(jwk):
        raise _Unreadable(f"is not a JWK for Ed25519 signatures, since {objection}{_other_kind(jwk)}")
    if "d" not in jwk:
        _refuse(jwk)
    seed, public_key = jwk_bytes(jwk["d"]), jwk_bytes(jwk["x"]) if "x" in jwk else b""
    if seed is None or public_key is None:
        raise _Unreadable('is a JWK whose "d" or "x" is not 32 bytes in base64url')
    return seed + public_key


def _other_kind(jwk: Mapping[Any, Any]) -> str:
    return "" if str(jwk.get("crv")) == "Ed25519" else _hint(jwk)


def _from_der(der: bytes, password: bytes | None) -> bytes | None:
    if both := _PKCS8_WITH_PUBLIC_KEY.fullmatch(der):
        return both[1] + both[2]
    if not der.startswith(b"\x30"):
        return None
    if any(algorithm in der[:24] for algorithm in _PASSWORD_ALGORITHMS):
        return _decrypted("load_der_private_key", der, password)
    if _ED25519_ALGORITHM not in der[:16]:
        return None
    return object_bytes(parsed("load_der_private_key", der, None), secret=True)


def _from_ssh(text: bytes, blob: bytes, password: bytes | None) -> bytes | None:
    # The public key stands unencrypted at the front. Older versions of `cryptography` do not check it.
    public_key = blob.partition(SSH_BLOB_HEAD)[2][:KEY_BYTES]
    if len(public_key) < KEY_BYTES:
        return None
    if blob.startswith(_SSH_NOT_ENCRYPTED):
        seed = object_bytes(parsed("load_ssh_private_key", text, None), secret=True)
        if seed is None:
            raise _Unreadable("is an OpenSSH private key that is damaged, or whose public key does not match")
        return seed + public_key
    if password:
        require("bcrypt", "keys")
    return _decrypted("load_ssh_private_key", text, password) + public_key


def _decrypted(loader: str, data: bytes, password: bytes | None) -> bytes:
    if not password:
        raise _Unreadable("is encrypted: pass its password=")
    key = parsed(loader, data, password)
    if key is None:
        raise _Unreadable(
            "could not be decrypted: the password is wrong, or the key damaged or its cipher unknown"
        )
    return object_bytes(key, secret=True) or _refuse(key)
