"""The error that stops a run."""

from contextlib import AbstractContextManager

from lanecurve import _tables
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


def naming(subject: str) -> AbstractContextManager[None]:
    """Turn a failure to read or write into a BallotError that begins with `subject`."""
    return _tables.naming(subject, BallotError)
