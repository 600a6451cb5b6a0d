"""From the cells of rows to the keys, messages and signatures that they spell."""

import binascii
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from lanecurve import Checked, decode, ed25519
from lanecurve._columns import packed
from lanecurve._types import Bytes, Integers

from .._arrow import Array, concatenated, cut, is_utf8, lengths, mask, only, pa, pc
from .._errors import BallotError
from .._read.schema import Column, Rows, Schema
from .._reasons import Reason, Role
from .._settings import TableSettings

_TOLD_APART = ("hex", "base64", "base64url")  # at a fixed width, no text has two meanings among these
_FRAMED_KEY = r"^\s*(?:ssh-ed25519\s|-----BEGIN|\{)"
_REASON_OF_VERDICT = np.array([0, *(Reason[v.name] for v in ed25519.Verdict if v)], np.uint8)


@dataclass
class Batch:
    """Consecutive rows, decoded. A row with a reason has no message, so it can never verify."""

    keys: Bytes
    messages: Array
    signatures: Bytes
    lines: Integers
    reasons: Bytes
    details: Integers

    def __len__(self) -> int:
        return len(self.lines)

    @classmethod
    def joined(cls, parts: Sequence["Batch"]) -> "Batch":
        return cls(
            np.concatenate([part.keys for part in parts]),
            pa.chunked_array([part.messages for part in parts]),
            np.concatenate([part.signatures for part in parts]),
            np.concatenate([part.lines for part in parts]),
            np.concatenate([part.reasons for part in parts]),
            np.concatenate([part.details for part in parts]),
        )

    def split(self, count: int) -> tuple["Batch", "Batch"]:
        """The first `count` rows and the rest, without a copy."""
        columns = vars(self).values()
        return Batch(*(column[:count] for column in columns)), Batch(*(column[count:] for column in columns))

    def verify(self, rules: str) -> "Batch":
        """Give a reason to each row that does not verify."""
        verdicts = ed25519.diagnose(self.keys, self.messages, self.signatures, rules=rules)
        self.reasons = np.where(self.reasons, self.reasons, _REASON_OF_VERDICT[verdicts])
        return self


def ballot_schema(settings: TableSettings) -> Schema:
    """The columns of a ballot table."""
    columns = (
        Column(Role.PUBLIC_KEY, settings.key_column, "--key-column"),
        Column(Role.MESSAGE, settings.message_column, "--message-column"),
        Column(Role.SIGNATURE, settings.signature_column, "--signature-column"),
    )
    return Schema(
        columns if settings.public_key is None else columns[1:],
        Role.SIGNATURE,
        settings.format,
        settings.delimiter,
        header=not settings.no_header,
        is_signed=lambda rows: any_verifies(rows, settings),
    )


def any_verifies(rows: Rows, settings: TableSettings) -> bool:
    """Whether some row is valid under `settings`. The rows are left as they are."""
    return not decoded(rows.take(np.arange(len(rows))), settings).verify(settings.rules).reasons.all()


def decoded(rows: Rows, settings: TableSettings) -> Batch:
    """Decode every row, refusing those that are missing a value or spell one wrongly."""
    rows.refuse_missing()
    if settings.public_key is None:
        keys, ok = _fixed(rows, Role.PUBLIC_KEY, 32, [settings.key_encoding])
        rows.refuse(~ok, Reason.KEY_ENCODING)
    else:
        keys = np.broadcast_to(np.frombuffer(bytes.fromhex(settings.public_key), np.uint8), (len(rows), 32))
    signatures, ok = _fixed(rows, Role.SIGNATURE, 64, [settings.signature_encoding])
    rows.refuse(~ok, Reason.SIGNATURE_ENCODING)
    messages = _messages(rows, settings.message_encoding)
    if rows.reasons.any():
        messages = messages.take(pa.array(np.arange(len(rows)), mask=rows.reasons != 0))
    return Batch(keys, messages, signatures, rows.lines, rows.reasons, rows.details)


def _messages(rows: Rows, encoding: str) -> Array:
    cells = rows.cells[Role.MESSAGE]
    if Role.MESSAGE in rows.binary:
        return cells
    if encoding == "utf8":
        rows.refuse(~is_utf8(cells), Reason.NOT_UTF8, Role.MESSAGE)
        return cells
    messages, ok = decode(cells, encoding)
    rows.refuse(~ok, Reason.MESSAGE_ENCODING)
    run = packed(messages._run)
    return cut(run.data, np.append(run.starts, len(run.data)))


def _fixed(rows: Rows, role: Role, width: int, encodings: Sequence[str | None]) -> Checked:
    """Decode each cell by the first of `encodings` that gives `width` bytes. None means the usual ones."""
    cells = rows.cells[role]
    attempts = [name for given in encodings for name in ([given] if given else _TOLD_APART)]
    if role in rows.binary:
        attempts.insert(0, "raw")  # no text of a key or a signature is as short as its bytes
    value, ok = _attempt(cells, attempts[0], width)
    for encoding in attempts[1:]:
        left = np.flatnonzero(~ok & (rows.reasons == 0))
        if len(left):
            value[left], ok[left] = _attempt(cells.take(left), encoding, width)
    return Checked(value, ok)


def _attempt(cells: Array, encoding: str, width: int) -> Checked:
    if encoding == "framed":
        return ed25519.load_public_keys(pc.if_else(pc.match_substring_regex(cells, _FRAMED_KEY), cells, None))
    if encoding == "hex" and len(cells) and (lengths(cells) == 2 * width).all():
        # These bytes are public, so a decoder with a table will do. It takes bare digits only.
        with suppress(binascii.Error):
            value = np.frombuffer(bytearray(binascii.a2b_hex(concatenated(cells))), np.uint8)
            return Checked(value.reshape(-1, width), np.ones(len(cells), bool))
    if encoding != "raw":
        return decode(cells, encoding, width=width)
    ok = mask(pc.equal(pc.binary_length(cells), width))
    value = np.full((len(cells), width), 0xFF, np.uint8)
    value[ok] = np.frombuffer(concatenated(only(cells, ok)), np.uint8).reshape(-1, width)
    return Checked(value, ok)


def trusted_keys(rows: Rows, encoding: str | None) -> Checked:
    """Keys from the roll or the command line, which need not be written as the ballots' keys are."""
    # Some texts are both base58 and base64, so the two are never tried on one column.
    others = "hex" if encoding == "base58" else None
    return _fixed(rows, Role.PUBLIC_KEY, 32, [encoding, others, "framed"] if encoding else [None, "framed"])


def signer_key(key: Any, encoding: str | None) -> str:
    """The value of --public-key, in hex."""
    if isinstance(key, str):
        cells = pa.array([key.encode(errors="replace")], pa.large_binary())
        value, ok = trusted_keys(Rows.of({Role.PUBLIC_KEY: cells}), encoding)
    else:
        value, ok = ed25519.load_public_keys([key])
    if not ok[0]:
        raise BallotError(
            "--public-key is not an Ed25519 key in hex, base64, OpenSSH or PEM form (see --key-encoding)"
        )
    return bytes(value[0]).hex()
