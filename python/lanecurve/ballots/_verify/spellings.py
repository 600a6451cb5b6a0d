"""From the cells of rows to the keys, messages and signatures that they spell."""

import os
from typing import Any

import numpy as np

from lanecurve import Checked, ed25519
from lanecurve._columns import MISSING, Run, fitted, run_of
from lanecurve._jobs import BallotError, naming
from lanecurve._tables import Block, overlaid
from lanecurve._text import decode_fixed, decode_run, is_utf8, plain_text, public_keys
from lanecurve._types import Integers

from .._reasons import Reason, Role

_TOLD_APART = ("hex", "base64", "base64url")  # at a fixed width, no text has two meanings among these
_KEY_FILE_BYTES = 1 << 16


def keys_of(block: Block, encoding: str | None) -> Checked:
    """The public keys of ballots. Rows without one are refused."""
    keys = _fixed(block, Role.PUBLIC_KEY, 32, [*_spellings(encoding), "container"])
    block.refuse(~keys.ok, Reason.KEY_ENCODING)
    return keys


def signatures_of(block: Block, encoding: str | None) -> Checked:
    """The signatures. Rows without one are refused, with the length that they have instead."""
    signatures = _fixed(block, Role.SIGNATURE, 64, _spellings(encoding))
    failed = np.flatnonzero(~signatures.ok & (block.reasons == 0))
    if len(failed):
        sizes = _decoded_sizes(block.cells[Role.SIGNATURE].part(failed), _spellings(encoding))
        if Role.SIGNATURE in block.binary:
            sizes = np.where(sizes > 0, sizes, block.cells[Role.SIGNATURE].lengths[failed])
        block.reasons[failed] = np.where(sizes > 0, Reason.SIGNATURE_LENGTH, Reason.SIGNATURE_ENCODING)
        block.details[failed] = sizes
    return signatures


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
    """Keys from the roll or the command line, which need not be written as the ballots' keys are."""
    # Some texts are both base64 and base58 or multibase, so those are never tried on one column.
    others = ["hex"] if encoding in ("base58", "multibase") else _TOLD_APART
    return _fixed(block, Role.PUBLIC_KEY, 32, [*dict.fromkeys([*_spellings(encoding), *others]), "container"])


def signer_key(key: Any, encoding: str | None) -> str:
    """The value of --public-key, in hex. Text that is no key may name a file that holds one."""
    value, ok = np.zeros((1, 32), np.uint8), np.zeros(1, bool)
    if isinstance(key, str):
        value, ok = trusted_keys(_one_key(key.encode(errors="replace")), encoding)
    elif not isinstance(key, os.PathLike):
        value, ok = ed25519.load_public_keys([key])
    if not ok[0] and isinstance(key, str | os.PathLike) and os.path.exists(key):
        with naming("--public-key"), open(key, "rb") as file:
            content = file.read(_KEY_FILE_BYTES)
        value, ok = ed25519.load_public_keys([content])
        if not ok[0]:
            value, ok = trusted_keys(_one_key(plain_text(content)), encoding)
    if not ok[0]:  # the value is not shown, as it may be a secret key
        raise BallotError(
            "--public-key is not an Ed25519 public key in hex, base64, OpenSSH, PEM or another known form, "
            "nor a file that holds one (see --key-encoding)"
        )
    return bytes(value[0]).hex()


def _one_key(text: bytes) -> Block:
    return Block.of({Role.PUBLIC_KEY: run_of([text])})


def _spellings(encoding: str | None) -> list[str]:
    return [encoding] if encoding else list(_TOLD_APART)


def _fixed(block: Block, role: Role, width: int, spellings: list[str]) -> Checked:
    """Decode each cell by the first of `spellings` that gives `width` bytes."""
    cells = block.cells[role]
    if role in block.binary:  # no text of a key or a signature is as short as its bytes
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


def _decoded_sizes(cells: Run, spellings: list[str]) -> Integers:
    """How many bytes each cell spells; MISSING if none."""
    sizes = np.full(len(cells.lengths), MISSING, np.int64)
    for spelling in reversed(spellings):
        found = decode_run(cells, spelling, lenient=True).lengths
        sizes = np.where(found == MISSING, sizes, found)
    if len(spellings) > 1:  # hex that has lost a digit is not base64
        shorter = cells._replace(lengths=np.maximum(cells.lengths - 1, MISSING))
        sizes[decode_run(shorter, "hex", lenient=True).lengths > 0] = MISSING
    return sizes
