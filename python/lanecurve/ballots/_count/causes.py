"""When nearly every valid ballot is refused, or nearly every answer is lost, name the likely cause."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from lanecurve._jobs import quoted
from lanecurve._text import json

from .._reasons import Reason
from .._settings import VoteSettings
from .questions import Question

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
            "Try --choice-field, or --questions for lists, nested fields and blank answers"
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


def causes_of_lost_answers(
    questions: Sequence[Question], results: Mapping[str, Mapping[str, Any]]
) -> Iterator[str]:
    for question in questions:
        result, name = results[question.name], quoted(question.name)
        weight = result["answered"] + result["blank"] + result["spoiled"]
        if is_nearly_all(result["blank"], weight):
            yield f"Nearly every answer to {name} is blank. Is its field {quoted(question.field)}?"
        elif is_nearly_all(result["spoiled"], weight - result["blank"]):
            yield f"Nearly every answer to {name} is spoiled. Check its type, options and limits."
        elif 10 * result["spoiled"] > result["answered"] and 0 in result["totals"].values():
            unchosen = next(option for option, total in result["totals"].items() if not total)
            yield (
                f"Many answers to {name} are spoiled, and {quoted(unchosen)} has a total of 0. "
                "Is it spelt as on the ballots?"
            )
