"""When nearly every valid ballot is refused, name the likely cause."""

from contextlib import suppress

from lanecurve._jobs import quoted
from lanecurve._text import json

from .._reasons import Reason
from .._settings import VoteSettings

_FIELDS_SHOWN = 8


def is_nearly_all(part: int, whole: int) -> bool:
    return part > 0 and 10 * part >= 9 * whole


def cause_of_refusals(reason: Reason, message: bytes, settings: VoteSettings) -> str:
    """`message` is the start of one that was refused for `reason`."""
    vote = {}
    with suppress(json.Error):
        vote = parsed if isinstance(parsed := json.loads(message), dict) else {}
    fields = f"; one has the fields {', '.join(map(quoted, list(vote)[:_FIELDS_SHOWN]))}" if vote else ""
    if reason is Reason.NOT_ON_ROLL:
        advice = "has a key that is not on the roll. Check --roll, and --roll-key-column"
    elif reason is Reason.NO_CHOICE:
        advice = (
            f"lacks a string or an integer in {quoted(settings.choice_field)}{fields}. "
            "Try --choice-field, or --questions for lists and nested fields"
        )
    elif reason is Reason.NO_ORDER:
        advice = f"lacks an integer in {quoted(str(settings.order_field))}{fields}. Check --order-field"
    elif reason is Reason.NO_ELECTION:
        advice = f"lacks {quoted(str(settings.election_field))}{fields}. Try --election-field"
    elif reason is Reason.OTHER_ELECTION:
        other = vote.get(settings.election_field)
        example = f", such as {quoted(other)}" if isinstance(other, str) else ""
        advice = f"names another election{example}. Check --election"
    else:
        advice = f"is no vote: {reason.wording}. One is {quoted(message)}"
    return f"Nearly every valid ballot {advice}."
