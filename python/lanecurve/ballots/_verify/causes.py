"""When nearly every row fails, name the likely cause. This never changes a result."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

import numpy as np

from lanecurve._tables import Block
from lanecurve._types import ByteEncodingName, EncodingName

from .._reasons import REASONS, Reason, Role, explain
from .._settings import TableSettings
from .ballots import Ballots, decoded
from .spellings import is_python_bytes

_SAMPLE_ROWS = 32
_SAMPLE_CELL_BYTES = 1 << 14
_MOST_VALID_SHARE = 0.1  # with more valid rows than this, the options are right
_MESSAGE_ENCODINGS: tuple[EncodingName, ...] = ("utf8", *get_args(ByteEncodingName))

# What to add to the reason's own wording.
_ADVICE = {
    Reason.LONG_ROW: "A cell that holds the delimiter must be in quotes; or see --delimiter.",
    Reason.SHORT_ROW: "Check --delimiter, and that a cell with a line break is in quotes.",
    Reason.BAD_QUOTE: 'A quote inside a quoted cell must be written "", not \\"; or see --line-breaks.',
    Reason.LINE_NOT_JSON: "JSON Lines has one object on each line; for a JSON array give --format json.",
    Reason.NOT_UTF8: "Save the file as UTF-8, or spell binary messages in hex and give --message-encoding.",
    Reason.KEY_ENCODING: "Check --key-column too, and remove any label such as ed25519: from the keys.",
    Reason.KEY_LENGTH: "Remove any prefix or checksum from the keys, and check --key-column.",
    Reason.SIGNATURE_ENCODING: "Check --signature-column too.",
    Reason.SIGNATURE_LENGTH: "A longer one may have its message attached, as NaCl's crypto_sign gives it. "
    "Only its first 64 bytes belong in --signature-column.",
    Reason.MISMATCH: "The key must be the signer's public key, and the message the very bytes that were "
    "signed, with the same spaces, line ends and text encoding. See --message-column, "
    "--message-encoding and --message-template.",
}
_ADVICE_FOR_MESSAGE_TYPE = "A message must be the very text that was signed; or see --message-template."


def sample_of(block: Block) -> Block:
    """A copy of the first few small rows that could be read."""
    usable = block.reasons == 0
    for cells in block.cells.values():
        usable &= cells.lengths <= _SAMPLE_CELL_BYTES
    return block.take(np.flatnonzero(usable)[:_SAMPLE_ROWS])


def likely_cause(ballots: Ballots, sample: Block | None, settings: TableSettings) -> str | None:
    """Advice, if nearly all of the verified `ballots` failed. `sample` has some of their cells."""
    counts = np.bincount(ballots.reasons, minlength=1)
    if not len(ballots) or counts[0] > _MOST_VALID_SHARE * len(ballots):
        return None
    if sample is not None and (advice := _advice_from_sample(sample, settings)):
        return advice
    commonest = int(counts.argmax())
    if counts[commonest] <= len(ballots) / 2:
        return None
    reason = REASONS[commonest]
    details, frequencies = np.unique(ballots.details[ballots.reasons == reason], return_counts=True)
    detail = int(details[frequencies.argmax()])
    advice = _ADVICE.get(reason, "")
    if (reason, detail) == (Reason.WRONG_TYPE, Role.MESSAGE):
        advice = _ADVICE_FOR_MESSAGE_TYPE
    return f"Nearly every row fails, most often because {explain(reason, detail)}. {advice}".rstrip()


def _advice_from_sample(sample: Block, settings: TableSettings) -> str | None:
    as_given = _count_valid(sample, settings)
    for advice, block, other in _alternatives(sample, settings):
        if _count_valid(block, other) > as_given:
            return f"Few rows verify, or none, but a sample does {advice}."
    if Role.MESSAGE in sample.cells and is_python_bytes(sample.cells[Role.MESSAGE]).mean() > 0.5:
        return (
            "Few rows verify, or none, and the messages are written as b'...', Python's way to show bytes. "
            "Write them as text, or in hex with --message-encoding hex."
        )
    return None


def _count_valid(sample: Block, settings: TableSettings) -> int:
    ballots = decoded(sample.take(np.arange(len(sample))), settings).verify(settings.rules)
    return int(np.count_nonzero(ballots.reasons == 0))


def _alternatives(sample: Block, settings: TableSettings) -> Iterator[tuple[str, Block, TableSettings]]:
    """Other encodings to try: how to name each, and the sample and the settings to try it with."""
    as_text = replace(sample, binary=sample.binary - {Role.MESSAGE})
    for encoding in _MESSAGE_ENCODINGS:
        advice = f"with --message-encoding {encoding}"
        if Role.MESSAGE in sample.binary:
            advice += ", once the message column has a text type: binary columns are taken as they are"
        yield advice, as_text, replace(settings, message_encoding=encoding)
    for key in (None, "base58", "multibase", "bech32"):
        for signature in (None,) if settings.ssh_namespace else (None, "base58", "multibase"):
            for message in _MESSAGE_ENCODINGS:
                other = replace(
                    settings, key_encoding=key, signature_encoding=signature, message_encoding=message
                )
                yield _changed_encodings(settings, other), sample, other


def _changed_encodings(given: TableSettings, other: TableSettings) -> str:
    words = {"with": "", "without": ""}
    for name in ("key", "signature", "message"):
        encoding = getattr(other, f"{name}_encoding")
        if encoding != getattr(given, f"{name}_encoding"):
            words["with" if encoding else "without"] += f" --{name}-encoding {encoding or ''}".rstrip()
    return " and ".join(word + options for word, options in words.items() if options)
