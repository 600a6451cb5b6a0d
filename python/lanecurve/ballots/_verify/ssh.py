"""Signatures by `ssh-keygen -Y sign`, as plain Ed25519 signatures and the bytes that they sign.

OpenSSH's PROTOCOL.sshsig gives the format. A signature's blob is these parts, each `string` after its length:

    "SSHSIG", version 1, string key, string namespace, string reserved, string hash name, string signature

The key signs "SSHSIG" and four strings: the namespace, an empty one, the hash name and the message's hash.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from lanecurve import Messages, hashes, join, to_bytes
from lanecurve._columns import Run, fitted, run_of
from lanecurve._text import decode_run
from lanecurve._types import Bytes, Flags, Integers


class SshFault(IntEnum):
    NONE = 0
    NOT_SSH = 1  # the cell is not an SSH signature, or is damaged
    NOT_ED25519 = 2  # it was made by another kind of key, a security key or a certificate
    OTHER_KEY = 3  # the key inside it is not the row's
    OTHER_NAMESPACE = 4


class SshSigned(NamedTuple):
    signatures: Bytes  # (n, 64)
    signed: Run  # what each must verify over. Missing in a row with a fault, or without a message
    faults: Bytes  # an SshFault for each row


def _string(value: bytes) -> bytes:
    return len(value).to_bytes(4, "big") + value


_MAGIC = b"SSHSIG\0\0\0\1"
_BEFORE_KEY = _MAGIC + _string(_string(b"ssh-ed25519") + _string(bytes(32)))[:-32]
_KEY_END = len(_BEFORE_KEY) + 32
_BEFORE_SIGNATURE = _string(_string(b"ssh-ed25519") + _string(bytes(64)))[:-64]
_HASHES = {b"sha512": hashes.sha512, b"sha256": hashes.sha256}
_TAIL = len(_string(b"sha512") + _BEFORE_SIGNATURE) + 64  # the same for both hashes


def ssh_signed(keys: Bytes, messages: Run, cells: Run, namespace: str) -> SshSigned:
    """Read one signature for each of the keys (n, 32). A cell may lack its BEGIN and END lines."""
    blobs = Messages._of(decode_run(run_of(list(map(_digits, to_bytes(Messages._of(cells))))), "base64"))
    named = _string(namespace.encode(errors="surrogateescape"))
    reserved_at = _string_end(blobs, np.full(len(blobs), _KEY_END))
    is_whole = _string_end(blobs, reserved_at) == blobs.lengths - _TAIL
    uses = {name: _has(blobs, -_TAIL, _string(name) + _BEFORE_SIGNATURE) for name in _HASHES}
    checks = [
        (_has(blobs, 0, _MAGIC), SshFault.NOT_SSH),
        (_has(blobs, 0, _BEFORE_KEY), SshFault.NOT_ED25519),
        (is_whole & np.any(list(uses.values()), axis=0), SshFault.NOT_SSH),
        ((_bytes_at(blobs, len(_BEFORE_KEY), 32) == keys).all(axis=1), SshFault.OTHER_KEY),
        (_has(blobs, _KEY_END, named), SshFault.OTHER_NAMESPACE),
    ]
    faults = np.select([~holds for holds, _ in checks], [fault for _, fault in checks]).astype(np.uint8)

    signed: list[bytes | None] = [None] * len(blobs)
    for name, digest in _HASHES.items():
        rows = np.flatnonzero(uses[name] & (faults == SshFault.NONE) & (messages.lengths >= 0))
        digests = digest(Messages._of(messages.part(rows)))
        head = b"SSHSIG" + named + _string(b"") + _string(name) + digests.shape[1].to_bytes(4, "big")
        for row, value in zip(rows.tolist(), to_bytes(join(head, digests)), strict=True):
            signed[row] = value
    return SshSigned(_bytes_at(blobs, -64, 64).copy(), run_of(signed), faults)


def _digits(cell: bytes | None) -> bytes | None:
    """The base64 alone. Forms and spreadsheets turn its line breaks into spaces or a spelt-out `\\n`."""
    if cell is None:
        return None
    text = b"".join(cell.replace(b"\\r", b"").replace(b"\\n", b"").split())
    return text.removeprefix(b"-----BEGINSSHSIGNATURE-----").removesuffix(b"-----ENDSSHSIGNATURE-----")


def _bytes_at(blobs: Messages, start: int | Integers, size: int) -> Bytes:
    """`size` bytes of each blob, or 0xFF bytes where it is too short."""
    rest = blobs.cut(start)
    return fitted(rest.cut(0, size)._run, size)


def _has(blobs: Messages, start: int, expected: bytes) -> Flags:
    found: Flags = (_bytes_at(blobs, start, len(expected)) == np.frombuffer(expected, np.uint8)).all(axis=1)
    return found


def _string_end(blobs: Messages, starts: Integers) -> Integers:
    ends: Integers = starts + 4 + _bytes_at(blobs, starts, 4).view(">u4")[:, 0].astype(np.int64)
    return ends
