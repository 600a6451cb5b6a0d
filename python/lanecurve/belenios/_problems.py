"""Failed checks. One makes the archive invalid, but the audit goes on. Only a BallotError stops it."""

from collections.abc import Iterator
from contextlib import contextmanager


class Failed(Exception):
    """A check did not hold. The message is the problem's reason."""


def ensure(condition: object, reason: str) -> None:
    if not condition:
        raise Failed(reason)


class AuditLog:
    """An audit's problems, each with its event's height, and its notes, which leave the archive valid."""

    def __init__(self) -> None:
        self.problems: list[tuple[int, str]] = []
        self.notes: list[str] = []

    def add(self, height: int, reason: str) -> None:
        self.problems.append((height, reason))

    @contextmanager
    def at(self, height: int) -> Iterator[None]:
        """A failed check ends the block, and becomes a problem."""
        try:
            yield
        except Failed as failure:
            self.add(height, str(failure))
