"""Lets long work on another thread see that nobody waits for it any more, as after Ctrl-C."""

import contextvars
import threading
from concurrent.futures import CancelledError

_ABANDONED: contextvars.ContextVar[threading.Event] = contextvars.ContextVar("abandoned")


def context_until(abandoned: threading.Event) -> contextvars.Context:
    """A copy of the caller's context, in which `stop_if_abandoned` raises once the event is set."""
    context = contextvars.copy_context()
    context.run(_ABANDONED.set, abandoned)
    return context


def stop_if_abandoned() -> None:
    abandoned = _ABANDONED.get(None)
    if abandoned is not None and abandoned.is_set():
        raise CancelledError
