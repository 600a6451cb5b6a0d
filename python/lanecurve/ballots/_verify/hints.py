"""When nothing verifies, find on a sample the reading of the table under which something would."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .._arrow import lengths, pc
from .._read.schema import Rows
from .._reasons import Role
from .._settings import MESSAGE_ENCODINGS, TableSettings
from .decoding import any_verifies

_SAMPLE_ROWS = 32
_SAMPLE_MESSAGE_BYTES = 1 << 14  # base58 is slow on long text


def sample_of(rows: Rows) -> Rows:
    """A copy of the first few rows that could be read."""
    usable = (rows.reasons == 0) & (lengths(rows.cells[Role.MESSAGE]) <= _SAMPLE_MESSAGE_BYTES)
    return rows.take(np.flatnonzero(usable)[:_SAMPLE_ROWS])


def hint(sample: Rows, settings: TableSettings) -> str | None:
    """What would make some of the sample verify."""
    for advice, rows, other in _alternatives(sample, settings):
        if any_verifies(rows, other):
            return f"No row verifies, but a sample does {advice}."
    return None


def _alternatives(sample: Rows, settings: TableSettings) -> Iterator[tuple[str, Rows, TableSettings]]:
    as_text = replace(sample, binary=sample.binary - {Role.MESSAGE})
    is_binary = Role.MESSAGE in sample.binary
    for encoding in MESSAGE_ENCODINGS:
        advice = f"with --message-encoding {encoding}"
        if is_binary:
            advice += ", once the message column has a text type: binary columns are taken as they are"
        yield advice, as_text, replace(settings, message_encoding=encoding)
    for encoding in MESSAGE_ENCODINGS:
        other = replace(
            settings, key_encoding="base58", signature_encoding="base58", message_encoding=encoding
        )
        options = f"--key-encoding base58 --signature-encoding base58 --message-encoding {encoding}"
        yield f"with {options}", sample, other
    for pattern, replacement, change in (
        (r"^[ \t\r\n]+|[ \t\r\n]+$", "", "without the white space around each message"),
        (r"\r\n", "\n", "with LF for the CRLF inside each message"),
    ):
        messages = pc.replace_substring_regex(sample.cells[Role.MESSAGE], pattern, replacement)
        advice = f"{change}: the file was altered after signing, and messages are never repaired"
        yield advice, replace(sample, cells={**sample.cells, Role.MESSAGE: messages}), settings
