"""From the cells of rows to the keys, messages and signatures that they spell."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from lanecurve import Checked, ed25519
from lanecurve._columns import MISSING, Run, fitted, run_of
from lanecurve._jobs import BallotError, naming
from lanecurve._tables import Block, overlaid
from lanecurve._text import decode_fixed, decode_run, is_utf8, plain_text, public_keys
from lanecurve._types import Bytes, Flags, Integers

from .._reasons import REASONS, Reason, Role, explain
from .ssh import SshFault, SshSigned, ssh_signed

_TOLD_APART = ("hex", "base64", "base64url")  # no text spells two different keys in two of these
_KEY_FILE_BYTES = 1 << 16
_FEWEST_BYTES_NAMED = 16
_REASONS_BY_ROLE = {  # for a cell that spells no bytes, and for one that spells the wrong number
    Role.PUBLIC_KEY: (Reason.KEY_ENCODING, Reason.KEY_LENGTH),
    Role.SIGNATURE: (Reason.SIGNATURE_ENCODING, Reason.SIGNATURE_LENGTH),
}
_MISSPELLINGS = {  # how a cell may begin that is refused for each of these reasons
    Reason.PYTHON_BYTES: (b"b'", b'b"'),
    Reason.INTEGER_LIST: tuple(b"[%c" % first for first in b"0123456789 \n"),
    Reason.SSH_UNEXPECTED: (b"-----BEGIN SSH SIGNATURE", b"U1NIU0lH"),  # the second is "SSHSIG" in base64
}


def keys_of(block: Block, encoding: str | None) -> Checked:
    """The public keys of ballots. Rows without one are refused."""
    keys = _fixed(block, Role.PUBLIC_KEY, 32, [*_spellings(encoding), "container"])
    _refuse_undecoded(block, Role.PUBLIC_KEY, keys.ok, _spellings(encoding))
    return keys


def signatures_of(block: Block, encoding: str | None) -> Checked:
    """The signatures. Rows without one are refused."""
    signatures = _fixed(block, Role.SIGNATURE, 64, _spellings(encoding))
    _refuse_undecoded(block, Role.SIGNATURE, signatures.ok, _spellings(encoding))
    return signatures


def ssh_signatures_of(block: Block, keys: Bytes, messages: Run, namespace: str) -> SshSigned:
    """OpenSSH's signatures, and the bytes that each must sign. Rows without a fitting one are refused."""
    found = ssh_signed(keys, messages, block.cells[Role.SIGNATURE], namespace)
    for fault in filter(None, SshFault):
        block.refuse(found.faults == fault, Reason[fault.name])
    return found


def messages_of(block: Block, cells: Run, encoding: str, is_binary: bool) -> Run:
    """The signed bytes. Rows whose text does not decode are refused."""
    if is_binary and block.textual is None:
        return cells
    is_text = block.textual if is_binary and block.textual is not None else np.ones(len(block), bool)
    if encoding == "utf8":
        block.refuse(is_text & ~is_utf8(cells), Reason.NOT_UTF8, Role.MESSAGE)
        return cells
    messages = decode_run(cells, encoding, lenient=True)
    if is_binary:
        messages = overlaid(cells, is_text, messages)
    block.refuse(messages.lengths == MISSING, Reason.MESSAGE_ENCODING)
    return messages


def trusted_keys(block: Block, encoding: str | None) -> Checked:
    """Keys from the roll or an option, which need not be written as the ballots' keys are.

    Rows without one are refused.
    """
    # Some texts are valid both as base64 and as base58 or multibase, so one column is never tried as both.
    others = ["hex"] if encoding in ("base58", "multibase") else _TOLD_APART
    spellings = list(dict.fromkeys([*_spellings(encoding), *others]))
    keys = _fixed(block, Role.PUBLIC_KEY, 32, [*spellings, "container"])
    _refuse_undecoded(block, Role.PUBLIC_KEY, keys.ok, spellings)
    return keys


def signer_key(key: Any, encoding: str | None) -> str:
    """The value of --public-key, in hex. Text that is no key may name a file that holds one."""
    value, ok = np.zeros((1, 32), np.uint8), np.zeros(1, bool)
    text = _one_key(key.encode(errors="replace") if isinstance(key, str) else b"")
    if isinstance(key, str):
        value, ok = trusted_keys(text, encoding)
    elif not isinstance(key, os.PathLike):
        value, ok = ed25519.load_public_keys([key])
    if not ok[0] and isinstance(key, str | os.PathLike) and os.path.exists(key):
        with naming("--public-key"), open(key, "rb") as file:
            content = file.read(_KEY_FILE_BYTES)
        value, ok = ed25519.load_public_keys([content])
        if not ok[0]:
            text = _one_key(plain_text(content))
            value, ok = trusted_keys(text, encoding)
    if not ok[0]:  # the value is not shown, as it may be a secret key
        reason = REASONS.get(text.reasons[0], Reason.KEY_ENCODING)
        cause = explain(reason, text.details[0])
        raise BallotError(
            "--public-key is not an Ed25519 public key in hex, base64, OpenSSH, PEM or another known form, "
            f"nor a file that holds one: {cause}"
        )
    return bytes(value[0]).hex()


def _one_key(text: bytes) -> Block:
    return Block.of({Role.PUBLIC_KEY: run_of([text])})


def _spellings(encoding: str | None) -> list[str]:
    return [encoding] if encoding else list(_TOLD_APART)


def _fixed(block: Block, role: Role, width: int, spellings: list[str]) -> Checked:
    """Decode each cell by the first of `spellings` that gives `width` bytes."""
    cells = block.cells[role]
    if role in block.binary:  # a cell of exactly `width` bytes is raw, since every text form is longer
        spellings = ["raw", *spellings]
    value, ok = _attempt(cells, spellings[0], width, role in block.binary)
    for spelling in spellings[1:]:
        left = np.flatnonzero(~ok & (cells.lengths > 0))
        if len(left):
            value[left], ok[left] = _attempt(cells.part(left), spelling, width, role in block.binary)
    return Checked(value, ok)


def _attempt(cells: Run, spelling: str, width: int, is_binary: bool) -> Checked:
    if spelling == "raw":
        return Checked(fitted(cells, width).copy(), cells.lengths == width)
    if spelling == "container":
        return public_keys(cells, binary=is_binary)
    return decode_fixed(cells, spelling, width, lenient=True)


def _refuse_undecoded(block: Block, role: Role, decoded: Flags, spellings: list[str]) -> None:
    """Refuse each row whose key or signature did not decode, with the most exact reason that fits."""
    failed = np.flatnonzero(~decoded & (block.reasons == 0))
    if not len(failed):
        return
    cells = block.cells[role].part(failed)
    sizes = _decoded_sizes(cells, spellings)
    if role in block.binary:
        sizes = np.where(sizes > 0, sizes, cells.lengths)
    undecodable, other_length = _REASONS_BY_ROLE[role]
    # Fewer bytes than this are a word that happens to be base64, not a key that was cut short.
    block.reasons[failed] = np.where(sizes >= _FEWEST_BYTES_NAMED, other_length, undecodable)
    block.details[failed] = sizes
    for reason, openings in _MISSPELLINGS.items():
        rows = failed[_starts_with(cells, openings)]
        block.reasons[rows], block.details[rows] = reason, role


def is_python_bytes(cells: Run) -> Flags:
    """Whether each cell is what Python's `str` makes of bytes, as when pandas writes them to CSV."""
    return _starts_with(cells, _MISSPELLINGS[Reason.PYTHON_BYTES])


def _starts_with(cells: Run, openings: Iterable[bytes]) -> Flags:
    found = np.zeros(len(cells.lengths), bool)
    for opening in openings:
        start = fitted(cells._replace(lengths=np.minimum(cells.lengths, len(opening))), len(opening))
        found |= (start == np.frombuffer(opening, np.uint8)).all(axis=1)
    return found


def _decoded_sizes(cells: Run, spellings: list[str]) -> Integers:
    """How many bytes each cell spells; MISSING if none."""
    sizes = np.full(len(cells.lengths), MISSING, np.int64)
    for spelling in reversed(spellings):
        found = decode_run(cells, spelling, lenient=True).lengths
        sizes = np.where(found == MISSING, sizes, found)
    if len(spellings) > 1:  # hex that has lost a digit would decode as base64, to a misleading size
        shorter = cells._replace(lengths=np.maximum(cells.lengths - 1, MISSING))
        sizes[decode_run(shorter, "hex", lenient=True).lengths > 0] = MISSING
    return sizes
