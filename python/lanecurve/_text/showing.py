"""Makes text from a file safe to show in a message."""


def printable(text: str) -> str:
    """Escape whatever could steer a terminal: controls, direction marks and lone surrogates."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(text: str | bytes) -> str:
    """A value from a file, shortened, as it stands in a message."""
    if isinstance(text, bytes):
        text = text[:400].decode(errors="backslashreplace")
    return f"'{text[:80]}...'" if len(text) > 80 else f"'{text}'"
