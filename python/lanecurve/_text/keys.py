"""Ed25519 public keys in the formats that other tools write.

The usual spelling of each format is a fixed frame around the key, and is matched for all rows at once.
Any other spelling goes to `cryptography`, one row at a time.
"""

import base64
import json
import re
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from .. import _columns
from .._checks import require
from .._columns.runs import MISSING, Run, packed, rows_with, take_rows
from .._columns.texts import Reading
from .._columns.values import not_bytes
from .._types import Bytes, Checked, Flags, Integers
from .codecs import CODECS, trimmed
from .decode import as_rows

_WIDTH = 32
_DER = bytes.fromhex("302a300506032b6570032100")  # RFC 8410; DER allows no other spelling
_PEM_BEGIN, _PEM_END, _PEM_CHARACTERS = b"-----BEGIN PUBLIC KEY-----", b"-----END PUBLIC KEY-----", 60
_SSH_TYPE, _SSH_CHARACTERS = b"ssh-ed25519", 68
_SSH_BLOB = b"\0\0\0\x0b" + _SSH_TYPE + b"\0\0\0\x20"  # RFC 8709
_JWK_X = r"[A-Za-z0-9_-]{42}[AEIMQUYcgkosw048]=?"  # 32 bytes, with no bits left over
_LONGEST = 1 << 16


def load_public_keys(items: Any) -> Checked:
    """Read Ed25519 public keys into `Checked(value, ok)`, where `value` is a uint8 array (n, 32).

    Each row may be 32 raw bytes, DER, PEM, an OpenSSH line, a JWK (a dict or JSON text), or a public key
    object of `cryptography` or PyNaCl. One such value gives an array (32,). A row fails, as 0xFF bytes and
    False in `ok`, if it is missing, unreadable, another kind of key, several keys or a private key. A row
    of any other type raises TypeError. Unusual layouts of PEM and OpenSSH need the extra "keys".

    Only the format is checked: `verify` refuses a key that is off the curve or weak.

    >>> line = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINdamAGCsQq31Uv+08lkBzoO4XLz2qYjJa8CGmj3B1Ea alice"
    >>> keys = load_public_keys([line, "ssh-rsa AAAA"])
    >>> keys.ok.tolist(), keys.value[0, :4].tobytes().hex()
    ([True, False], 'd75a9801')
    """
    if isinstance(items, Mapping) and "kty" not in items:
        raise TypeError('items is a mapping but not a JWK: pass its values, or the "keys" of a JWK set')
    if isinstance(items, Mapping) or _is_key_object(items):
        items = _plain(items) or b""
    source = _columns.texts("items", items, Reading(_plain, binary=(_WIDTH, len(_DER) + _WIDTH)))
    return as_rows(source, partial(_keys, binary=not source.textual), _WIDTH)


def _is_key_object(item: object) -> bool:
    modules = (kind.__module__.partition(".")[0] for kind in type(item).__mro__)
    return not isinstance(item, bytes) and any(module in ("cryptography", "nacl") for module in modules)


def _plain(item: Any) -> Any:
    """Turn a JWK or a key object into raw bytes, or into None if it is no Ed25519 public key."""
    if isinstance(item, str):
        # Text of 32 bytes must not pass for a raw key, and no format is that short.
        return item if len(item) > len(_DER) + _WIDTH else None
    if isinstance(item, np.bytes_) and len(item) <= len(_DER) + _WIDTH:
        raise not_bytes("each binary key in items", item, "bytes")
    if isinstance(item, Mapping):
        return _from_jwk(item)
    return _from_object(item) if _is_key_object(item) else item


def _is_a(key: object, module: str, name: str) -> bool:
    return isinstance(key, getattr(sys.modules.get(module), name, ()))


def _from_object(key: Any) -> bytes | None:
    # By class, not by behaviour: bytes() of PyNaCl's SigningKey is also 32 bytes long, and is the secret.
    if _is_a(key, "nacl.signing", "VerifyKey"):
        return bytes(key)
    if _is_a(key, "cryptography.hazmat.primitives.asymmetric.ed25519", "Ed25519PublicKey"):
        return bytes(key.public_bytes_raw())
    return None


def _from_jwk(jwk: Mapping[Any, Any]) -> bytes | None:
    kind, curve, x = jwk.get("kty"), jwk.get("crv"), jwk.get("x")
    if "d" in jwk or not (isinstance(kind, str) and isinstance(curve, str) and isinstance(x, str)):
        return None
    if (kind, curve) != ("OKP", "Ed25519") or not re.fullmatch(_JWK_X, x):
        return None
    return base64.urlsafe_b64decode(x.rstrip("=") + "=")


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    return fields if len(fields) == len(pairs) else {}


def _parse(text: bytes) -> bytes | None:
    """Read one trimmed row that fits no frame."""
    if text.startswith(b"{"):
        try:
            return _from_jwk(json.loads(text, object_pairs_hook=_unambiguous))
        except (ValueError, RecursionError):
            return None
    # `cryptography` would take the first of several keys, or the public block beside a private one.
    if _PEM_BEGIN in text and text.count(b"-----BEGIN") == 1:
        loader = "load_pem_public_key"
    elif re.fullmatch(_SSH_TYPE + rb"[ \t][^\r\n]*", text):
        loader = "load_ssh_public_key"
    else:
        return None
    load = getattr(require("cryptography.hazmat.primitives.serialization", "keys"), loader)
    try:
        return _from_object(load(text))
    except (ValueError, require("cryptography.exceptions", "keys").UnsupportedAlgorithm):
        return None


def _has(data: Bytes, starts: Integers, expected: bytes) -> Flags:
    found: Flags = take_rows(data, starts, len(expected)).view(f"V{len(expected)}")[:, 0] == np.void(expected)
    return found


def _framed(run: Run, rows: Integers, head: bytes, size: int, tail: bytes = b"") -> tuple[Integers, Run]:
    """Of the given rows, return those that are `head`, `size` bytes and `tail`, and the bytes between."""
    rows = rows[run.lengths[rows] == len(head) + size + len(tail)]
    for offset, expected in ((0, head), (len(head) + size, tail)):
        if expected and len(rows):
            rows = rows[_has(run.data, run.starts[rows] + offset, expected)]
    return rows, Run(run.data, run.starts[rows] + len(head), np.full(len(rows), size, np.int64))


def _without_comments(lines: Run) -> Run:
    """Cut each single line that has a space where an OpenSSH key would end."""
    size = len(_SSH_TYPE) + 1 + _SSH_CHARACTERS
    rows = np.flatnonzero(lines.lengths > size)
    rows = rows[lines.data[lines.starts[rows] + size] == ord(" ")]
    whole = packed(lines.part(rows))
    lengths = lines.lengths.copy()
    lengths[np.delete(rows, rows_with(whole, (whole.data == ord("\n")) | (whole.data == ord("\r"))))] = size
    return lines._replace(lengths=lengths)


def _keys(run: Run, binary: bool) -> Run:
    count = len(run.lengths)
    keys, lengths = np.empty((count, _WIDTH), np.uint8), np.full(count, MISSING, np.int64)

    def unread() -> Integers:
        return np.flatnonzero((lengths == MISSING) & (run.lengths > 0) & (run.lengths <= _LONGEST))

    def accept(rows: Integers, blobs: Run, head: bytes) -> None:
        found, inside = _framed(blobs, np.arange(len(rows)), head, _WIDTH)
        keys[rows[found]], lengths[rows[found]] = take_rows(inside.data, inside.starts, _WIDTH), _WIDTH

    def accept_base64(text: Run, head: bytes, size: int, tail: bytes, blob_head: bytes) -> None:
        rows, inside = _framed(text, unread(), head, size, tail)
        if len(rows):
            accept(rows, CODECS["base64"](inside, len(blob_head) + _WIDTH), blob_head)

    for head in (b"", _DER) if binary else ():
        accept(np.arange(count), run, head)
    if len(unread()):
        text = trimmed(run)
        for newline in (b"\n", b"\r\n"):
            accept_base64(text, _PEM_BEGIN + newline, _PEM_CHARACTERS, newline + _PEM_END, _DER)
        accept_base64(_without_comments(text), _SSH_TYPE + b" ", _SSH_CHARACTERS, b"", _SSH_BLOB)
        for row in unread():
            if key := _parse(text.data[text.starts[row] :][: text.lengths[row]].tobytes()):
                keys[row], lengths[row] = np.frombuffer(key, np.uint8), _WIDTH
    return Run(keys.reshape(-1), np.arange(count, dtype=np.int64) * _WIDTH, lengths)
