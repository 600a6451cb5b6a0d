"""The questions, their totals and their winners in words, for both the terminal and the page."""

from collections import Counter
from typing import Any, NamedTuple

from .markup import plain_text

_VOTES_SHOWN = 20
_METHODS = {
    "STV": "the single transferable vote",
    "Schulze": "the Schulze method",
    "MajorityJudgment": "majority judgment",
}
_STEPS = {"elected": "elected", "eliminated": "eliminated", "unopposed": "elected, as a seat is left for it"}


class Answers(NamedTuple):
    """One question. It has `rows` of names and totals if there is a result, and only `names` if not."""

    question: str
    rule: str
    names: list[str]
    rows: list[tuple[str, int]] | None = None
    heading: str = "Answer"
    footer: str = ""


class Place(NamedTuple):
    number: int
    names: list[str]  # several if they tie
    grade: str | None = None  # the median, in majority judgment


class Round(NamedTuple):
    name: str
    votes: str
    step: str
    tied: list[str]


class Outcome(NamedTuple):
    """Who won one question."""

    number: int
    question: str
    heading: str
    places: list[Place]
    remarks: list[str]
    rounds: list[Round]


def answers_of(audit: dict[str, Any]) -> list[Answers]:
    questions = _questions(audit)
    results = audit["result"] or [None] * len(questions)
    return [_answers(question, result) for question, result in zip(questions, results, strict=True)]


def outcomes_of(audit: dict[str, Any]) -> list[Outcome]:
    pairs = enumerate(zip(_questions(audit), audit["outcomes"], strict=True), 1)
    return [_outcome(number, question, outcome) for number, (question, outcome) in pairs if outcome]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _questions(audit: dict[str, Any]) -> list[dict[str, Any]]:
    questions: list[dict[str, Any]] = audit["election"]["questions"] if audit["election"] else []
    return questions


def _answers(question: dict[str, Any], result: list[Any] | None) -> Answers:
    text = plain_text(question["question"])
    if question["type"] == "Lists":
        rule = "One list, and at least one of its candidates."
        lists = [list(map(plain_text, own)) for own in question["answers"]]
        names = [f"{own[0]}: {name}" if i else name for own in lists for i, name in enumerate(own)]
        result = result and [total for totals in result for total in totals]
    elif question["type"] == "Homomorphic":
        least, most, blank = question["min"], question["max"], question["blank"]
        amount = f"Exactly {least}" if least == most else f"From {least} to {most}"
        rule = f"{amount} of these{', or a blank vote' * blank}."
        names = ["(blank vote)"] * blank + list(map(plain_text, question["answers"]))
    else:
        return _numbered_answers(question, result)
    return Answers(text, rule, names, None if result is None else list(zip(names, result, strict=True)))


def _numbered_answers(question: dict[str, Any], result: list[Any] | None) -> Answers:
    """A non-homomorphic question, with its commonest votes."""
    text, names = plain_text(question["question"]), list(map(plain_text, question["answers"]))
    if result is None:
        return Answers(text, _rule(question), names)
    votes = Counter(map(tuple, result)).most_common()
    rows = [(", ".join(map(str, vote)), count) for vote, count in votes[:_VOTES_SHOWN]]
    rest = f"The JSON also has {counted(len(votes) - len(rows), 'rarer vote')}." * (len(votes) > len(rows))
    return Answers(text, _rule(question), names, rows, f"Votes, as numbers for {', '.join(names)}", rest)


def _rule(question: dict[str, Any]) -> str:
    if "method" not in question:  # an audit stored by 0.2.0, which did not read the method
        return "A number for each answer."
    if question["method"] is None:
        return "A number for each answer. The election names no counting method."
    kind = "grade" if question["method"] == "MajorityJudgment" else "rank"
    seats = f", for {counted(question['seats'], 'seat')}" if question["method"] == "STV" else ""
    return f"A {kind} for each answer, where 1 is the best. Counted by {_METHODS[question['method']]}{seats}."


def _outcome(number: int, question: dict[str, Any], outcome: dict[str, Any]) -> Outcome:
    text, names = plain_text(question["question"]), list(map(plain_text, question["answers"]))
    method = _METHODS[outcome["method"]]
    remarks = [
        f"Votes: {outcome['valid']:,} valid, {outcome['blank']:,} blank, {outcome['invalid']:,} invalid."
    ]
    if outcome["method"] != "STV":
        grades = list(map(plain_text, question.get("grades", [])))
        places: list[Place] = []
        ahead = 0
        for tier in outcome["winners"]:
            median = outcome["medians"][tier[0]] if grades else None
            places.append(Place(ahead + 1, [names[i] for i in tier], grades[median - 1] if median else None))
            ahead += len(tier)
        if places and len(places[0].names) > 1:
            remarks.insert(0, "First place is tied, and the method does not break the tie.")
        return Outcome(number, text, f"Ranked by {method}", places, remarks, [])

    places = [Place(place, [names[answer]]) for place, answer in enumerate(outcome["winners"], 1)]
    remarks.append(f"The quota is {outcome['quota']:,}.")
    if (empty := question["seats"] - len(places)) > 0:
        remarks.insert(0, f"Too few answers were ranked, which leaves {counted(empty, 'seat')} empty.")
    if any(own["tied"] for own in outcome["rounds"]):
        remarks.insert(0, "The count met a tie, which Belenios breaks in favour of the answer listed first.")
    rounds = [
        Round(
            names[own["answer"]], _votes(own["votes"]), _STEPS[own["step"]], [names[i] for i in own["tied"]]
        )
        for own in outcome["rounds"]
    ]
    heading = f"{'Elected' if places else 'Nobody is elected'} by {method}"
    return Outcome(number, text, heading, places, remarks, rounds)


def _votes(value: float) -> str:
    return f"{value:,.3f}".rstrip("0").removesuffix(".")
