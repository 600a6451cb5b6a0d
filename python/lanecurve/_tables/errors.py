"""The error of a table that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager


class TableError(ValueError):
    """A table cannot be read, or can be read in more than one way."""


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Turn a failure to read or write into a TableError that begins with `subject`."""
    try:
        yield
    except TableError as error:
        raise TableError(f"{subject}: {error}") from error.__cause__
    except OSError as error:
        raise TableError(f"{subject}: {error.strerror or error}") from error
