"""The order in which events may come, and the stage that an election has reached."""

from typing import Literal, TypeAlias

from .._problems import AuditLog
from .events import TYPES, Event

Stage: TypeAlias = Literal["voting", "closed", "tallying", "result"]

# For each type of event, the types that may come just before it.
_AFTER = {
    "Setup": (None,),
    "Ballot": ("Setup", "Ballot"),
    "EndBallots": ("Setup", "Ballot"),
    "EncryptedTally": ("EndBallots",),
    "Shuffle": ("EncryptedTally", "Shuffle"),
    "EndShuffles": ("EncryptedTally", "Shuffle"),
    "PartialDecryption": ("EncryptedTally", "EndShuffles", "PartialDecryption"),
    "Result": ("PartialDecryption",),
}
_STAGES: dict[str | None, Stage] = {
    None: "voting",
    "Setup": "voting",
    "Ballot": "voting",
    "EndBallots": "closed",
    "Result": "result",
}


class Order:
    def __init__(self, log: AuditLog) -> None:
        self._log = log
        self._last: str | None = None

    @property
    def stage(self) -> Stage:
        return _STAGES.get(self._last, "tallying")

    def refusal(self, event: Event) -> str | None:
        """The reason to skip an event that comes too late, or None. One that comes too early is logged."""
        last = self._last
        if last not in _AFTER[event.type]:
            where = f"cannot follow {last}" if last else "cannot come before Setup"
            reason = f"the event {event.type} {where}"
            if last and TYPES.index(event.type) <= TYPES.index(last):
                return reason
            self._log.add(event.height, reason)
        self._last = event.type
        return None
