"""The error that stops a run, and the escaping that makes text from a file safe to show."""

from collections.abc import Iterator
from contextlib import contextmanager


class BallotError(ValueError):
    """The run did not finish, so there is no result. The command line exits with status 2.

    >>> from lanecurve import ballots
    >>> ballots.verify([])
    Traceback (most recent call last):
    lanecurve.ballots.BallotError: there are no rows to check
    """

    __module__ = "lanecurve.ballots"

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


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


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Turn a failure to read or write into a BallotError that begins with `subject`."""
    try:
        yield
    except BallotError as error:
        raise BallotError(f"{subject}: {error}") from error.__cause__
    except OSError as error:
        raise BallotError(f"{subject}: {error.strerror or error}") from error
