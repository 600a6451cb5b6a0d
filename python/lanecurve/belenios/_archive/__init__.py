"""The first stage: from the bytes of an archive to its events, in a checked chain and order."""

from .events import Event, continuing, read_events
from .members import Archive, Member, opened
from .order import Order, Stage

__all__ = ["Archive", "Event", "Member", "Order", "Stage", "continuing", "opened", "read_events"]
