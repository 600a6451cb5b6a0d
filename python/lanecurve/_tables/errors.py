"""The error of a table that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager

from lanecurve._text import could_be_secret

_SHOWN_CHARACTERS = 400


class TableError(ValueError):
    """A table cannot be read, or can be read in more than one way."""


@contextmanager
def naming(subject: str, kind: type[Exception] = TableError) -> Iterator[None]:
    """Turn a failure to read or write, or an error of this `kind`, into one that begins with `subject`."""
    try:
        yield
    except kind as error:
        raise kind(f"{subject}: {error}") from error.__cause__
    except OSError as error:
        raise kind(f"{subject}: {error.strerror or error}") from error


@contextmanager
def damage_named(what: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn a library's `errors`, and a failure to read, into a TableError that calls `what` damaged."""
    caught: tuple[type[Exception], ...] = (EOFError, OSError, UnicodeError, *errors)
    try:
        yield
    except (TableError, MemoryError):
        raise
    except caught as error:
        words, cause = shown(error)
        raise TableError(f"the {what} is cut off or damaged ({words})") from cause


def shown(error: Exception) -> tuple[str, Exception | None]:
    """A library's error as words and as a cause. It may quote the file, and so a secret key in that."""
    if could_be_secret(str(error)):
        return "the cause is not shown, as it could hold a secret key", None
    return str(error).strip()[:_SHOWN_CHARACTERS], error
