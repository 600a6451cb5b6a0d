"""When nearly every row fails, find on a sample the reading of the table under which they would not."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from lanecurve._columns import run_of
from lanecurve._tables import Block, values_of

from .._reasons import Reason, Role
from .._settings import MESSAGE_ENCODINGS, TableSettings
from .ballots import Ballots, decoded

_SAMPLE_ROWS = 32
_SAMPLE_CELL_BYTES = 1 << 14
_MOST_VALID_SHARE = 0.1  # with more valid rows than this, the options are right

_ADVICE_BY_REASON = {
    Reason.LONG_ROW: "a cell that holds the delimiter must be in quotes; or see --delimiter",
    Reason.SHORT_ROW: "check --delimiter, and that a cell with a line break is in quotes",
    Reason.BAD_QUOTE: 'a quote inside a quoted cell must be written "", not \\"; or see --line-breaks',
    Reason.LINE_NOT_JSON: "JSON Lines has one whole object on each line; for a JSON array give --format json",
    Reason.WRONG_TYPE: "a message must be the very text that was signed; or see --message-template",
    Reason.NOT_UTF8: "save the file as UTF-8, or spell binary messages in hex and give --message-encoding",
    Reason.KEY_ENCODING: "check --key-column and --key-encoding",
    Reason.SIGNATURE_ENCODING: "check --signature-column and --signature-encoding",
    Reason.SIGNATURE_LENGTH: "an Ed25519 signature has 64 bytes; a longer one may have its message attached, "
    "as NaCl's crypto_sign gives it, and then only its first 64 bytes belong in --signature-column",
    Reason.MESSAGE_ENCODING: "check --message-encoding",
    Reason.TEMPLATE_VALUE: "check the names in --message-template",
    Reason.MISMATCH: "the message must be the very bytes that were signed; see --message-column, "
    "--message-encoding and --message-template",
}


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
    if sample is not None:
        as_given = _count_valid(sample, settings)
        for advice, block, other in _alternatives(sample, settings):
            if _count_valid(block, other) > as_given:
                return f"Few rows verify, or none, but a sample does {advice}."
    for reason, advice in _ADVICE_BY_REASON.items():
        if reason < len(counts) and counts[reason] > len(ballots) / 2:
            return f"Nearly every row fails for one reason: {advice}."
    return None


def _count_valid(sample: Block, settings: TableSettings) -> int:
    ballots = decoded(sample.take(np.arange(len(sample))), settings).verify(settings.rules)
    return int(np.count_nonzero(ballots.reasons == 0))


def _alternatives(sample: Block, settings: TableSettings) -> Iterator[tuple[str, Block, TableSettings]]:
    as_text = replace(sample, binary=sample.binary - {Role.MESSAGE})
    for encoding in MESSAGE_ENCODINGS:
        advice = f"with --message-encoding {encoding}"
        if Role.MESSAGE in sample.binary:
            advice += ", once the message column has a text type: binary columns are taken as they are"
        yield advice, as_text, replace(settings, message_encoding=encoding)
    for key in (None, "base58", "multibase"):
        for signature in (None, "base58", "multibase"):
            for message in MESSAGE_ENCODINGS:
                other = replace(
                    settings, key_encoding=key, signature_encoding=signature, message_encoding=message
                )
                yield _changed_encodings(settings, other), sample, other
    if Role.MESSAGE in sample.cells:
        messages = values_of(sample.cells[Role.MESSAGE])
        for change, repair in _REPAIRS.items():
            cells = {**sample.cells, Role.MESSAGE: run_of([m and _tried(repair, m) for m in messages])}
            advice = f"{change}: the file was altered after signing, and messages are never repaired"
            yield (
                advice,
                replace(sample, cells=cells, binary=sample.binary | {Role.MESSAGE}, textual=None),
                settings,
            )


def _changed_encodings(given: TableSettings, other: TableSettings) -> str:
    words = {"with": "", "without": ""}
    for name in ("key", "signature", "message"):
        encoding = getattr(other, f"{name}_encoding")
        if encoding != getattr(given, f"{name}_encoding"):
            words["with" if encoding else "without"] += f" --{name}-encoding {encoding or ''}".rstrip()
    return " and ".join(word + options for word, options in words.items() if options)


def _tried(repair: Callable[[bytes], bytes], message: bytes) -> bytes | None:
    try:
        return repair(message)
    except (ValueError, RecursionError):
        return None


def _from_python_literal(text: bytes) -> bytes:
    if text[:2] not in (b"b'", b'b"') or text[-1] != text[1]:
        raise ValueError
    escapes = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}
    return re.sub(
        rb"\\x([0-9a-f]{2})|\\(.)",
        lambda m: bytes.fromhex(m[1].decode()) if m[1] else escapes.get(m[2], m[2]),
        text[2:-1],
    )


def _respaced(text: bytes, space: bytes) -> bytes:
    """JSON with `space` after each comma and colon, and no other white space outside its strings."""
    tokens = rb'("(?:[^"\\]|\\.)*"?)|([,:])|\s+'
    return re.sub(tokens, lambda m: m[1] or (m[2] + space if m[2] else b""), text)


_REPAIRS: dict[str, Callable[[bytes], bytes]] = {
    "without the white space around each message": bytes.strip,
    "with a line feed after each message": lambda text: text + b"\n",
    "with LF for the CRLF inside each message": lambda text: text.replace(b"\r\n", b"\n"),
    "with CRLF for the LF inside each message": lambda text: text.replace(b"\n", b"\r\n"),
    "without the b'...' that Python's str() puts around bytes": _from_python_literal,
    "once each message is turned from Windows-1252 into UTF-8": lambda text: text.decode("cp1252").encode(),
    "once each message is encoded as UTF-8 only once": lambda text: text.decode().encode("cp1252"),
    "with no spaces in each message's JSON": lambda text: _respaced(text, b""),
    "with a space after each comma and colon of each message's JSON": lambda text: _respaced(text, b" "),
}
