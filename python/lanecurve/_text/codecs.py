"""Runs of text to bytes and back. The codecs themselves are in csrc/text/."""

import re
import typing

import numpy as np

from .. import _native
from .._checks import describe
from .._columns import MISSING, Run, run_of
from .._types import Checked, EncodingName, Flags

ENCODINGS: tuple[str, ...] = typing.get_args(EncodingName)

_LONGEST_BASE58_VALUE = 1 << 18  # writing takes quadratic time, which is some seconds at this size


def checked_encoding(encoding: object) -> str:
    if not isinstance(encoding, str) or encoding not in ENCODINGS:
        # Only a short word is repeated: with the arguments swapped, this could be a secret key.
        shown = (
            repr(encoding) if isinstance(encoding, str) and len(encoding) < 16 else type(encoding).__name__
        )
        raise ValueError(f"encoding must be one of {', '.join(map(repr, ENCODINGS))}, got {shown}")
    return encoding


def checked_prefix(prefix: object, encoding: str | None) -> bytes:
    """The prefix for `encode_run`, which bech32 needs and no other encoding takes."""
    if encoding != "bech32":
        if prefix is not None:
            raise ValueError('prefix is only for the encoding "bech32"')
        return b""
    if not isinstance(prefix, str):
        raise TypeError(f'"bech32" needs a prefix= of type str, such as "addr_vk", got {describe(prefix)}')
    if not re.fullmatch(r"[!-@\[-~]{1,83}", prefix):
        raise ValueError("prefix must be 1 to 83 visible ASCII characters, with no capitals")
    return prefix.encode()


def row_bytes(run: Run, row: int) -> bytes:
    """One row, which is empty if it is missing."""
    return run.data[run.starts[row] :][: max(run.lengths[row], 0)].tobytes()


def decode_run(texts: Run, encoding: str, *, lenient: bool = False) -> Run:
    """Decode rows of any lengths into a new buffer, end to end. A row that fails comes back missing.

    `lenient` adds the spellings that files have: hex after `\\x`, and base64 wrapped over lines. Base58 of
    more than LC_BASE58_MAX_DIGITS digits fails, so that no sender can make a row slow.
    """
    return _native.text.decode_text(texts, encoding, lenient=lenient)


def decode_fixed(texts: Run, encoding: str, width: int, *, lenient: bool = False) -> Checked:
    """Decode as `decode_run` does, into an array (n, width). A row that fails is 0xFF bytes."""
    return Checked(*_native.text.decode_text_rows(texts, encoding, width, lenient=lenient))


def is_utf8(texts: Run) -> Flags:
    """Which rows are present and UTF-8."""
    return _native.text.is_utf8(texts)


def decode_unlimited(texts: Run, encoding: str) -> Run:
    """Decode as `decode_run` does, but take base58 of any length."""
    decoded = decode_run(texts, encoding)
    left = np.flatnonzero((decoded.lengths == MISSING) & (texts.lengths > _most_base58_digits()))
    if encoding not in ("base58", "multibase") or not len(left):
        return decoded
    rows = [None if size < 0 else row_bytes(decoded, row) for row, size in enumerate(decoded.lengths)]
    prefix = b"z" if encoding == "multibase" else b""
    for row in left.tolist():
        text = row_bytes(texts, row).strip()
        rows[row] = _long_base58(text[len(prefix) :]) if text.startswith(prefix) else None
    return run_of(rows)


def _most_base58_digits() -> int:
    return _native.constant("LC_BASE58_MAX_DIGITS")


def _long_base58(digits: bytes) -> bytes | None:
    """Decode in pieces and join neighbours, since Python multiplies in less than quadratic time."""
    if not digits.isalnum():  # white space at the edge of a piece would go unnoticed
        return None
    step = _most_base58_digits()
    pieces = [digits[max(stop - step, 0) : stop] for stop in range(len(digits), 0, -step)]  # lowest first
    decoded = decode_run(run_of(pieces), "base58")
    if (decoded.lengths == MISSING).any():
        return None
    numbers = [int.from_bytes(row_bytes(decoded, row), "big") for row in range(len(pieces))]
    while len(numbers) > 1:
        scale = 58**step
        numbers = [low + high * scale for low, high in zip(numbers[::2], [*numbers[1::2], 0], strict=False)]
        step *= 2
    zeros = len(digits) - len(digits.lstrip(b"1"))
    return numbers[0].to_bytes(zeros + (numbers[0].bit_length() + 7) // 8, "big")


def encode_run(values: Run, encoding: str, prefix: bytes = b"") -> Run:
    """Encode rows into a new buffer, end to end. For "utf8", a row that is not UTF-8 comes back missing."""
    if (
        encoding in ("base58", "multibase")
        and (longest := values.lengths.max(initial=0)) > _LONGEST_BASE58_VALUE
    ):
        raise ValueError(
            f"{encoding} takes values of up to {_LONGEST_BASE58_VALUE >> 10} KiB, as its time is quadratic, "
            f'and one has {longest:,} bytes: use "base64" or "hex"'
        )
    return _native.text.encode_text(values, encoding, prefix)
