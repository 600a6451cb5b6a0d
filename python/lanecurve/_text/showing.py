"""Makes text from a file safe to show in a message."""

import re

_SHOWN_CHARACTERS = 80
_SHORTEST_KEY = 32
# 32 bytes take at least 43 digits in base58 or base64. A run that long is a name only if it has no capital
# and no digit, which one random key in 10^14 does.
_DIGITS = re.compile(r"[A-Za-z0-9+/_-]{43,}")
_NAME = re.compile(r"[a-z/_-]+")
# A key in hex or as a list of numbers, however it is grouped, has over 48 digits. A UUID has 32.
_GROUPING = re.compile(r"[\s,;:-]|0x")
_HEX_DIGITS = re.compile(r"[0-9A-Fa-f]{48}")


def printable(text: str) -> str:
    """Escape whatever could steer a terminal: controls, direction marks and lone surrogates."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def could_be_secret(text: str) -> bool:
    """Whether text could hold a secret key: as digits, as a list of bytes, or as bytes escaped or raw."""
    if len(text.encode(errors="replace")) < _SHORTEST_KEY:
        return False
    has_digits = any(not _NAME.fullmatch(run) for run in _DIGITS.findall(text))
    has_digits |= bool(_HEX_DIGITS.search(_GROUPING.sub("", text)))
    escapes = len(re.findall(r"\\[xu][0-9a-f]{2}|\ufffd", printable(text)))
    return has_digits or escapes >= 4 or "PRIVATE KEY" in text


def quoted(text: str | bytes) -> str:
    """A value from a file, shortened, as it stands in a message. One that could be a secret is withheld."""
    start = text[: 5 * _SHOWN_CHARACTERS]
    if isinstance(start, bytes):
        start = start.decode(errors="backslashreplace")
    if could_be_secret(start):
        return "(not shown, as it could be a secret key)"
    return f"'{start[:_SHOWN_CHARACTERS]}...'" if len(start) > _SHOWN_CHARACTERS else f"'{start}'"
