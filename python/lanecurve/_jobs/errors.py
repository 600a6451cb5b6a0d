"""The error that stops a run."""

from collections.abc import Iterator
from contextlib import contextmanager

from lanecurve._text import printable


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


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Turn a failure to read or write into a BallotError that begins with `subject`."""
    try:
        yield
    except BallotError as error:
        raise BallotError(f"{subject}: {error}") from error.__cause__
    except OSError as error:
        raise BallotError(f"{subject}: {error.strerror or error}") from error
