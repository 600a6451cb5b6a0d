"""Rows as ballots: decoded a block at a time, and gathered into batches that are verified at once."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve import Messages, ed25519
from lanecurve._columns import MISSING, Run, copy_rows, end_to_end
from lanecurve._ed25519 import CHUNK
from lanecurve._tables import MAX_ROW_BYTES, Block, Holds, Schema, Wanted, values_of
from lanecurve._types import Bytes, Flags, Integers, RulesName

from .._reasons import Reason, Role
from .._settings import TableSettings
from .spellings import keys_of, messages_of, signatures_of, ssh_signatures_of
from .template import Template

BATCH_ROWS = CHUNK  # verification costs least per row on a full chunk
_BATCH_MESSAGE_BYTES = MAX_ROW_BYTES
# What tells a data row from a title: any spelling of a signature has this many digits in a row.
_DATA_ROW = re.compile(rb"[A-Za-z0-9+/_=-]{65}")
_REASON_OF_VERDICT = np.array([0, *(Reason[v.name] for v in ed25519.Verdict if v)], np.uint8)


@dataclass
class Ballots:
    """Consecutive rows, decoded. A row that already has a reason keeps it, and has no message."""

    keys: Bytes
    has_key: Flags  # whether the row's key decoded
    messages: Run
    signatures: Bytes
    lines: Integers
    reasons: Bytes  # after `verify`, 0 means valid
    details: Integers
    signed: NDArray[np.object_] | None = None  # what each signature covers, where that is not the message

    def __len__(self) -> int:
        return len(self.lines)

    def part(self, rows: slice) -> "Ballots":
        """Some rows, without a copy."""
        arrays = {name: column[rows] for name, column in self.arrays().items()}
        return Ballots(messages=self.messages.part(rows), **arrays)

    def arrays(self) -> dict[str, Any]:
        """Every column but the messages."""
        return {name: column for name, column in vars(self).items() if isinstance(column, np.ndarray)}

    def verify(self, rules: RulesName) -> "Ballots":
        """Give a reason to each row that does not verify."""
        signed = Messages._of(self.messages) if self.signed is None else self.signed
        verdicts = ed25519.diagnose(self.keys, signed, self.signatures, rules=rules)
        self.reasons = np.where(self.reasons, self.reasons, _REASON_OF_VERDICT[verdicts])
        return self


def ballot_schema(settings: TableSettings) -> Schema:
    """The columns of a ballot table."""
    columns = []
    if settings.public_key is None:
        columns.append(
            Wanted(
                Role.PUBLIC_KEY,
                "public_key",
                settings.key_column,
                "--key-column",
                holds=Holds.ENCODED,
                advice=", or give the one signer's --public-key",
            )
        )
    if settings.message_template is None:
        columns.append(Wanted(Role.MESSAGE, "message", settings.message_column, "--message-column"))
    else:
        for name in Template.parse(settings.message_template, numbered=settings.no_header).names:
            chosen = int(name) if settings.no_header else name
            columns.append(Wanted(name, name, chosen, "--message-template", holds=Holds.DIGITS))
    signature = settings.signature_column
    columns.append(Wanted(Role.SIGNATURE, "signature", signature, "--signature-column", holds=Holds.ENCODED))
    return Schema(
        tuple(columns),
        _DATA_ROW,
        header=not settings.no_header,
        format=settings.format,
        delimiter=settings.delimiter,
        line_breaks=settings.line_breaks,
    )


def decoded(block: Block, settings: TableSettings) -> Ballots:
    """Decode every row, refusing those that lack a value or spell one wrongly."""
    block.refuse_missing(Role.PUBLIC_KEY, Role.MESSAGE, Role.SIGNATURE)
    if settings.message_template is None:
        texts, is_binary = block.cells[Role.MESSAGE], Role.MESSAGE in block.binary
    else:
        template = Template.parse(settings.message_template, numbered=settings.no_header)
        texts, is_binary = template.fill(block), not block.binary.isdisjoint(template.names)
    if settings.public_key is None:
        keys, has_key = keys_of(block, settings.key_encoding)
    else:
        keys = np.broadcast_to(np.frombuffer(bytes.fromhex(settings.public_key), np.uint8), (len(block), 32))
        has_key = np.ones(len(block), bool)
    if settings.ssh_namespace is None:
        signatures, signed = signatures_of(block, settings.signature_encoding).value, None
        messages = messages_of(block, texts, settings.message_encoding, is_binary)
    else:
        messages = messages_of(block, texts, settings.message_encoding, is_binary)
        ssh = ssh_signatures_of(block, keys, messages, settings.ssh_namespace)
        signatures, signed = ssh.signatures, np.array(values_of(ssh.signed), object)
    messages = messages._replace(lengths=np.where(block.reasons, MISSING, messages.lengths))
    return Ballots(keys, has_key, messages, signatures, block.lines, block.reasons, block.details, signed)


class Batcher:
    """Copies ballots into batches. A batch that is given back lends its memory to a later one."""

    def __init__(self) -> None:
        self._spare: deque[Bytes] = deque()

    def batches(self, stream: Iterable[Ballots]) -> Iterator[tuple[Ballots, bool]]:
        """Each batch, and whether it is the last. There is at least one, which is empty if the stream is."""
        batch, count, size = self._empty(), 0, 0
        for rest in stream:
            while len(rest):
                ends = np.maximum(rest.messages.lengths[: BATCH_ROWS - count], 0).cumsum()
                fitting = int(ends.searchsorted(_BATCH_MESSAGE_BYTES - size, "right"))
                if not (fitting or count):
                    raise RuntimeError("a message past the limit was not refused")
                if not fitting:
                    yield batch.part(slice(count)), False
                    batch, count, size = self._empty(), 0, 0
                    continue
                if rest.signed is not None and batch.signed is None:
                    batch.signed = np.full(BATCH_ROWS, None)
                _copy(rest.part(slice(fitting)), batch.part(slice(count, count + fitting)), size)
                rest = rest.part(slice(fitting, None))
                count += fitting
                size += int(ends[fitting - 1])
        yield batch.part(slice(count)), True

    def give_back(self, batch: Ballots) -> None:
        """Nothing may use the batch's messages after this. Any thread may call it."""
        self._spare.append(batch.messages.data)

    def _empty(self) -> Ballots:
        n = BATCH_ROWS
        data = self._spare.pop() if self._spare else np.empty(_BATCH_MESSAGE_BYTES, np.uint8)
        return Ballots(
            np.empty((n, 32), np.uint8),
            np.zeros(n, bool),
            Run(data, np.zeros(n, np.int64), np.full(n, MISSING, np.int64), True),
            np.empty((n, 64), np.uint8),
            np.zeros(n, np.int64),
            np.full(n, Reason.MALFORMED, np.uint8),
            np.zeros(n, np.int64),
        )


def _copy(source: Ballots, target: Ballots, first_byte: int) -> None:
    for name, column in source.arrays().items():
        getattr(target, name)[:] = column
    target.messages.starts[:] = end_to_end(source.messages.lengths)[0] + first_byte
    target.messages.lengths[:] = source.messages.lengths
    copy_rows(target.messages.data, target.messages.starts, source.messages)
