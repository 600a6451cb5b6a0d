"""Stop where the counted ballots suggest that a question does not describe them."""

from lanecurve._jobs import BallotError, quoted

from .marks import State
from .totals import QuestionTotals

_FEWEST_SPOILED_TO_STOP = 10
_CAUSES_SHOWN = 3
_NAMES_SHOWN = 3

CAUSES = {
    "wrong_type": "a value of the wrong type",
    "unknown_option": "a name that is no option",
    "repeated_option": "an option named twice",
    "skipped_rank": "a skipped rank",
    "equal_rank": "an equal rank",
    "bad_score": "a score that is out of range or no integer",
    "too_few": "too few options",
    "too_many": "too many options",
    "too_many_points": "too many points in all",
}


def check_answers(totals: QuestionTotals) -> None:
    """Ballots are counted here, not weights, so that no heavy voter can stop the run alone."""
    question, ballots = totals.question, totals.ballots
    if 0 < ballots[State.ABSENT] == ballots.sum():
        raise BallotError(
            f"no counted ballot has the field {quoted(question.field)}, which should answer the question "
            f'{quoted(question.name)}: mend its "field" in --questions, or drop the question'
        )
    spoiled = int(ballots[State.WRONG_TYPE :].sum())
    not_blank = spoiled + int(ballots[State.ANSWERED])
    if question.mistakes is None and spoiled >= _FEWEST_SPOILED_TO_STOP and 10 * spoiled > not_blank:
        others = {"single": "", "ranked": ' (or "skip" or "truncate")'}.get(question.type, ' (or "skip")')
        raise BallotError(
            f"{spoiled:,} of {not_blank:,} answers to the question {quoted(question.name)} are spoiled: "
            f"{_commonest_causes(totals)}. Mend the question in --questions if it does not fit the ballots. "
            f'If the voters erred, add "mistakes": "spoil"{others} to it'
        )


def _commonest_causes(totals: QuestionTotals) -> str:
    causes = [state for state in State if state >= State.WRONG_TYPE and totals.ballots[state]]
    causes.sort(key=lambda state: -totals.ballots[state])
    names = [quoted(name) for name, count in totals.unknown_names.most_common(_NAMES_SHOWN) if count]
    examples = {State.UNKNOWN_OPTION: f" (such as {', '.join(names)})"} if names else {}
    return "; ".join(
        f"{totals.ballots[state]:,} by {CAUSES[state.name.lower()]}{examples.get(state, '')}"
        for state in causes[:_CAUSES_SHOWN]
    )
