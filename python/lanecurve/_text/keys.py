"""Ed25519 public keys in the formats that other tools write.

The usual spelling of each format is a fixed frame around the key, and is matched for all rows at once.
Any other spelling of PEM or OpenSSH goes to `cryptography`, one row at a time.
"""

import base64
import re
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .. import _columns
from .._columns import Reading, Run, not_bytes, packed, rows_with, run_of, take_rows
from .._types import Bytes, Checked, ColumnLike, Flags, Integers
from . import json
from .codecs import decode_fixed, row_bytes
from .containers import (
    BECH32_KEY_DIGITS,
    BECH32_PUBLIC,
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
from .decoding import as_rows

_DER_HEAD = bytes.fromhex("302a300506032b6570032100")  # RFC 8410; DER allows no other spelling
_DER_BYTES = len(_DER_HEAD) + KEY_BYTES
_STELLAR_HEAD = bytes([6 << 3])  # the version byte that makes a "G"
_MULTICODEC_HEAD = b"\xed\x01"  # ed25519-pub
_PEM_BEGIN, _PEM_END = b"-----BEGIN PUBLIC KEY-----", b"-----END PUBLIC KEY-----"
_DID = b"did:key:"


class _Frame(NamedTuple):
    """Text that is `before`, so many `digits`, and `after`. The digits decode to `head` and the key."""

    before: bytes
    digits: int
    after: bytes
    encoding: str
    head: bytes


_SSH = _Frame(b"ssh-ed25519 ", 68, b"", "base64", SSH_BLOB_HEAD)
_MULTIKEY_DIGITS = 48
_FRAMES = (
    _Frame(b"", 56, b"", "strkey", _STELLAR_HEAD),
    *(
        _Frame(before, _MULTIKEY_DIGITS - 1, b"", "base58", _MULTICODEC_HEAD)
        for before in (b"z", _DID + b"z")
    ),
    *(_Frame(b"", digits, b"", name, _DER_HEAD) for digits in (60, 59) for name in ("base64", "base64url")),
    *(
        _Frame(_PEM_BEGIN + newline, 60, newline + _PEM_END, "base64", _DER_HEAD)
        for newline in (b"\n", b"\r\n", b"\\n")
    ),
    _Frame(_PEM_BEGIN + b"\\n", 60, b"\\n" + _PEM_END + b"\\n", "base64", _DER_HEAD),
    _SSH,
)

# `cryptography` skips foreign characters in OpenSSH's base64, and would take the first of several keys.
_SSH_LINE = re.compile(rb"ssh-ed25519[ \t]+[A-Za-z0-9+/]{68}(?:[ \t][^\r\n]*)?")
# Only a block about the size of an Ed25519 key is passed on, since checking other kinds of key can be slow.
_PEM_BLOCK = re.compile(_PEM_BEGIN + rb".{60,250}" + _PEM_END, re.DOTALL)
_PEM_FIRST_DIGITS = base64.b64encode(_DER_HEAD)
_DID_WITH_FRAGMENT = re.compile(rb"(%b(z\w{47}))#\2" % _DID)


def load_public_keys(items: ColumnLike) -> Checked:
    """Read Ed25519 public keys into `Checked(value, ok)`, where `value` is a uint8 array (n, 32).

    Each row may be 32 raw bytes, DER or its base64, PEM, an OpenSSH line, a JWK (a dict or JSON text),
    Stellar's `G...`, `did:key:z6Mk...` or bare `z6Mk...`, bech32 such as `ed25519_pk1...` or `addr_vk1...`,
    or a public key object of `cryptography` or PyNaCl.
    One such value gives an array (32,). A row fails, as 0xFF bytes and False in `ok`, if it is missing,
    unreadable, another kind of key, several keys or a private key. A row of any other type raises TypeError.
    Unusual layouts of PEM and OpenSSH need the extra "keys".

    Only the format is checked: `verify` refuses a key that is off the curve or weak.

    >>> line = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINdamAGCsQq31Uv+08lkBzoO4XLz2qYjJa8CGmj3B1Ea alice"
    >>> keys = load_public_keys([line, "ssh-rsa AAAA"])
    >>> keys.ok.tolist(), keys.value[0, :4].tobytes().hex()
    ([True, False], 'd75a9801')
    """
    if isinstance(items, Mapping) and "kty" not in items:
        raise TypeError('items is a mapping but not a JWK: pass its values, or the "keys" of a JWK set')
    if isinstance(items, Mapping) or is_key_object(items):
        items = _plain(items) or b""
    source = _columns.texts("items", items, Reading(_plain, binary=(KEY_BYTES, _DER_BYTES)))
    return as_rows(source, partial(public_keys, binary=not source.textual), KEY_BYTES)


def _plain(item: Any) -> Any:
    """Turn a JWK or a key object into bytes, or into None if it is no Ed25519 public key."""
    if isinstance(item, str):
        # Text of 32 bytes must not pass for a raw key, and no format is that short.
        return item if len(item) > _DER_BYTES else None
    if isinstance(item, np.bytes_) and len(item) <= _DER_BYTES:
        raise not_bytes("each binary key in items", item, "bytes")
    if isinstance(item, Mapping):
        return _from_jwk(item)
    return object_bytes(item, secret=False) if is_key_object(item) else item


def _from_jwk(jwk: Mapping[Any, Any]) -> bytes | None:
    return None if "d" in jwk or jwk_objection(jwk) else jwk_bytes(jwk.get("x"))


def public_keys(run: Run, *, binary: bool = False) -> Checked:
    """Read each text form of `load_public_keys` and, if the rows may be `binary`, raw keys and DER too."""
    count = len(run.lengths)
    keys = Checked(np.full((count, KEY_BYTES), 0xFF, np.uint8), np.zeros(count, np.bool_))
    for head in (b"", _DER_HEAD) if binary else ():
        rows, inside = _framed(run, np.arange(count), head, KEY_BYTES)
        keys.value[rows], keys.ok[rows] = take_rows(inside.data, inside.starts, KEY_BYTES), True
    # Each step is slower than the one before, and gets the rows that are left.
    for read in _in_frames, _after_tidying:
        rows = np.flatnonzero(~keys.ok & (run.lengths >= _MULTIKEY_DIGITS) & (run.lengths <= LONGEST_TEXT))
        if len(rows):
            keys.value[rows], keys.ok[rows] = read(run.part(rows))
    return keys


def _has(data: Bytes, starts: Integers, expected: bytes) -> Flags:
    found: Flags = take_rows(data, starts, len(expected)).view(f"V{len(expected)}")[:, 0] == np.void(expected)
    return found


def _framed(run: Run, rows: Integers, before: bytes, size: int, after: bytes = b"") -> tuple[Integers, Run]:
    """Of the given rows, return those that are `before`, `size` bytes and `after`, and the bytes between."""
    rows = rows[run.lengths[rows] == len(before) + size + len(after)]
    for offset, expected in ((0, before), (len(before) + size, after)):
        if expected and len(rows):
            rows = rows[_has(run.data, run.starts[rows] + offset, expected)]
    return rows, Run(run.data, run.starts[rows] + len(before), np.full(len(rows), size, np.int64))


def _without_line_ends(texts: Run) -> Run:
    """Drop the LF or CRLF that a key file ends in."""
    lengths = texts.lengths.copy()
    for byte in b"\n\r":
        rows = np.flatnonzero(lengths > 0)
        lengths[rows] -= texts.data[texts.starts[rows] + lengths[rows] - 1] == byte
    return texts._replace(lengths=lengths)


def _without_ssh_comments(lines: Run) -> Run:
    """Cut each OpenSSH line at the space after its key, unless more lines follow."""
    size = len(_SSH.before) + _SSH.digits
    rows = np.flatnonzero(lines.lengths > size)
    rows = rows[lines.data[lines.starts[rows] + size] == ord(" ")]
    if len(rows):
        rows = rows[_has(lines.data, lines.starts[rows], _SSH.before)]
    whole = packed(lines.part(rows))
    lengths = lines.lengths.copy()
    lengths[np.delete(rows, rows_with(whole, (whole.data == ord("\n")) | (whole.data == ord("\r"))))] = size
    return lines._replace(lengths=lengths)


def _in_frames(texts: Run) -> Checked:
    count = len(texts.lengths)
    keys = Checked(np.full((count, KEY_BYTES), 0xFF, np.uint8), np.zeros(count, np.bool_))
    texts, left = _without_ssh_comments(_without_line_ends(texts)), np.arange(count)
    sizes = set(np.unique(texts.lengths).tolist())
    for frame in _FRAMES:
        if len(frame.before) + frame.digits + len(frame.after) not in sizes:
            continue
        rows, digits = _framed(texts, left, frame.before, frame.digits, frame.after)
        if len(rows):
            blobs, ok = decode_fixed(digits, frame.encoding, len(frame.head) + KEY_BYTES)
            ok &= _has(blobs.reshape(-1), np.arange(len(rows)) * blobs.shape[1], frame.head)
            keys.value[rows[ok]], keys.ok[rows[ok]] = blobs[ok, len(frame.head) :], True
            left = np.flatnonzero(~keys.ok)
    rows, found = _in_bech32(texts.part(left))
    keys.value[left[rows]], keys.ok[left[rows]] = found, True
    return keys


def _in_bech32(texts: Run) -> tuple[Integers, Bytes]:
    """The rows that are bech32 with the prefix of a public key, and their keys."""
    keys, ok = decode_fixed(texts, "bech32", KEY_BYTES)
    for length in np.unique(texts.lengths[ok]).tolist():
        rows, size = np.flatnonzero(ok & (texts.lengths == length)), length - BECH32_KEY_DIGITS
        heads = take_rows(texts.data, texts.starts[rows], size).view(f"V{size}")[:, 0]
        prefixes, which = np.unique(heads, return_inverse=True)
        ok[rows] = np.array([bool(BECH32_PUBLIC.fullmatch(bytes(prefix))) for prefix in prefixes])[which]
    return np.flatnonzero(ok), keys[ok]


def _after_tidying(run: Run) -> Checked:
    """Read the rows that fit no frame as they stand."""
    texts = [_tidied(row_bytes(run, row)) for row in range(len(run.lengths))]
    tidy = run_of(texts)
    keys = _in_frames(tidy)
    objects = json.scan(tidy).roots
    for row in np.flatnonzero(~keys.ok).tolist():
        if key := _from_jwk(objects.python(row)) if objects.kinds[row] else _by_cryptography(texts[row]):
            keys.value[row], keys.ok[row] = np.frombuffer(key, np.uint8), True
    return keys


def _tidied(text: bytes) -> bytes:
    text = plain_text(text)
    # A did:key names its one verification method by repeating the key after a "#".
    return did[1] if (did := _DID_WITH_FRAGMENT.fullmatch(text)) else text


def _by_cryptography(text: bytes) -> bytes | None:
    if _SSH_LINE.fullmatch(text):
        return object_bytes(parsed("load_ssh_public_key", text), secret=False)
    # With more blocks, `cryptography` would take the first of several keys, or the one beside a private key.
    block = _PEM_BLOCK.search(text) if text.count(b"-----BEGIN") == 1 else None
    if block and _PEM_FIRST_DIGITS in b"".join(block[0].split()):
        return object_bytes(parsed("load_pem_public_key", text), secret=False)
    return None
