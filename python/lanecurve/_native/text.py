"""The codecs of csrc/text/text.h. They need no back end, and a row may be missing."""

import numpy as np

from .._messages import Run
from .._types import Bytes, Flags
from .extension import constant, core, invoke
from .rows import run_from
from .structs import c_texts, longest_row, new_flags, new_lengths, new_rows, require, total_size


def _codec_scratch(longest_text: int) -> Bytes:
    return np.empty(longest_text + constant("LC_CODEC_SCRATCH_EXTRA"), np.uint8)


def decode_text(texts: Run, encoding: str, *, lenient: bool) -> Run:
    """Rows of any lengths, end to end."""
    inputs = c_texts(texts), len(texts.starts), constant(f"LC_{encoding.upper()}"), -1, lenient
    out = np.zeros(total_size(texts) // (2 if encoding == "hex" else 1), np.uint8)
    lengths = new_lengths(len(texts.starts))
    invoke(core().lib.lc_decode, out, lengths, *inputs, _codec_scratch(longest_row(texts)))
    return run_from(out, lengths)


def decode_text_rows(texts: Run, encoding: str, width: int, *, lenient: bool) -> tuple[Bytes, Flags]:
    """Rows of one width, which are 0xFF bytes where they failed."""
    inputs = c_texts(texts), len(texts.starts), constant(f"LC_{encoding.upper()}"), width, lenient
    rows, lengths = new_rows(len(texts.starts), width), new_lengths(len(texts.starts))
    invoke(core().lib.lc_decode, rows, lengths, *inputs, _codec_scratch(longest_row(texts)))
    return rows, lengths == width


def encode_text(values: Run, encoding: str, prefix: bytes) -> Run:
    """Texts, end to end."""
    require(bool(prefix) == (encoding == "bech32"), "a prefix for bech32 alone")
    lib, count, code = core().lib, len(values.starts), constant(f"LC_{encoding.upper()}")
    scratch = _codec_scratch(lib.lc_encoded_size(code, longest_row(values)))
    inputs = c_texts(values), count, code, prefix, len(prefix), scratch
    # Padding, a checksum and rounding add no more to a row than the whole text of one byte.
    room = lib.lc_encoded_size(code, total_size(values)) + count * (
        len(prefix) + lib.lc_encoded_size(code, 1)
    )
    out, lengths = np.zeros(room, np.uint8), new_lengths(count)
    require(invoke(lib.lc_encode, out, len(out), lengths, *inputs) == count, "room for every text")
    return run_from(out, lengths)


def is_utf8(texts: Run) -> Flags:
    ok = new_flags(len(texts.starts))
    invoke(core().lib.lc_is_utf8, ok, c_texts(texts), len(ok))
    return ok
