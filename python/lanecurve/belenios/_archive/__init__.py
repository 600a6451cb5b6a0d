"""The first stage: from the bytes of an archive to its events, in a checked chain and order."""

from .events import Event, check_continues, read_events
from .members import Archive, Member
from .order import Order, Stage
from .sources import opened

__all__ = ["Archive", "Event", "Member", "Order", "Stage", "check_continues", "opened", "read_events"]
