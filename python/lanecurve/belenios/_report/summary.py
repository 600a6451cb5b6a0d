"""An audit in words, for a terminal and for a page. Both are made from the fields of `Audit.to_dict`."""

from collections import Counter
from typing import Any, NamedTuple

from lanecurve._jobs import BAR, Table, as_text, printable, render_page, shown_name

_BAR_WIDTH = 30
_PROBLEMS_PRINTED = 10
_PROBLEMS_ON_PAGE = 1000
_VOTES_SHOWN = 20

_STAGES = {
    "voting": "Voting is still open.",
    "closed": "Voting has closed, and the tally has not begun.",
    "tallying": "The tally is under way.",
    "result": "The result is published.",
}
_CATEGORIES = {
    "counted": "is valid, and its voter's last",
    "superseded": "is valid, but its voter cast a later one",
    "invalid": "failed a check",
}


class Answers(NamedTuple):
    """One question. It has `rows` of names and totals if there is a result, and only `names` if not."""

    question: str
    rule: str
    names: list[str]
    rows: list[tuple[str, int]] | None = None
    heading: str = "Answer"
    footer: str = ""


def _answers(question: dict[str, Any], result: list[Any] | None) -> Answers:
    text, names = question["question"], question["answers"]
    if question["type"] == "NonHomomorphic":
        rule = "A number for each answer. Belenios leaves the counting method to the organisers."
        if result is None:
            return Answers(text, rule, names)
        votes = Counter(map(tuple, result)).most_common()
        rows = [(", ".join(map(str, vote)), count) for vote, count in votes[:_VOTES_SHOWN]]
        rest = f"{len(votes) - len(rows):,} rarer votes are in the JSON." if len(votes) > len(rows) else ""
        return Answers(text, rule, names, rows, f"Numbers for {', '.join(names)}", rest)
    if question["type"] == "Lists":
        rule = "One list, and at least one of its candidates."
        names = [f"{own[0]}: {name}" if i else name for own in names for i, name in enumerate(own)]
        result = result and [total for totals in result for total in totals]
    else:
        least, most, blank = question["min"], question["max"], question["blank"]
        amount = f"Exactly {least}" if least == most else f"From {least} to {most}"
        rule = f"{amount} of these{', or a blank vote' * blank}."
        names = ["(blank vote)"] * blank + names
    return Answers(text, rule, names, None if result is None else list(zip(names, result, strict=True)))


def _questions(audit: dict[str, Any]) -> list[Answers]:
    questions = audit["election"]["questions"] if audit["election"] else []
    results = audit["result"] or [None] * len(questions)
    return [_answers(question, result) for question, result in zip(questions, results, strict=True)]


def _verdict(audit: dict[str, Any]) -> str:
    if not audit["valid"]:
        count = len(audit["problems"])
        return f"NOT VALID: {count:,} check{'s' * (count != 1)} failed."
    extent = "" if audit["stage"] == "result" else " so far"
    continues = ", and the archive continues the previous one" * (len(audit["inputs"]) > 1)
    return f"Valid{extent}: every check held{continues}. {_STAGES[audit['stage']]}"


def _turnout(audit: dict[str, Any]) -> str:
    election = audit["election"]
    if not election or election["voters"] is None:
        return ""
    voted = f"{audit['counted']:,} of {election['voters']:,} voters are counted"
    if (audit["weight"], election["total_weight"]) == (audit["counted"], election["voters"]):
        return f"{voted}."
    return f"{voted}, with a weight of {audit['weight']:,} out of {election['total_weight']:,}."


def _fingerprints(audit: dict[str, Any]) -> list[tuple[str, str]]:
    own = audit["fingerprints"]
    rows = [
        ("election", audit["fingerprint"]),
        ("credentials", own["credentials"]),
        *((f"trustee {i}", value) for i, value in enumerate(own["trustees"], 1)),
        *((f"certificate {i}", value) for i, value in enumerate(own["certificates"], 1)),
        ("encrypted tally", own["encrypted_tally"]),
        *((f"shuffle {i}", value) for i, value in enumerate(own["shuffles"], 1)),
        ("last event", own["last_event"]),
    ]
    return [(name, value) for name, value in rows if value]


def _left_out(audit: dict[str, Any], shown: int) -> str:
    rest = len(audit["problems"]) - shown
    return f"and {rest:,} more; --json lists them all" if rest > 0 else ""


def _question_text(number: int, answers: Answers) -> str:
    if answers.rows is None:
        body = "\n".join(f"- {shown_name(name)}" for name in answers.names)
    else:
        largest = max((total for _, total in answers.rows), default=0) or 1
        rows = [(shown_name(name), f"{n:,}", BAR * -(-n * _BAR_WIDTH // largest)) for name, n in answers.rows]
        body = as_text(
            [Table("<><", [(shown_name(answers.heading, 200), "Total", ""), *rows], answers.footer)]
        )
    return f"Question {number}: {shown_name(answers.question, 200)}\n{answers.rule}\n{body}"


def text(audit: dict[str, Any]) -> str:
    parts = []
    if election := audit["election"]:
        parts.append(f"Election {shown_name(election['name'], 200)} ({shown_name(election['uuid'])})")
    parts += [_question_text(number, answers) for number, answers in enumerate(_questions(audit), 1)]
    counts = [(name, f"{audit[name]:,}") for name in _CATEGORIES]
    tables = [Table("<>", [("Ballots", ""), *counts, ("all", f"{audit['ballots']:,}")], _turnout(audit))]
    if rows := _fingerprints(audit):
        tables.append(Table("<<", [("Fingerprint of", ""), *rows], "Compare these with the election's page."))
    if audit["found"]:
        tables.append(
            Table("<<", [("Tracker", "Ballot"), *((shown_name(t, 70), v) for t, v in audit["found"].items())])
        )
    if audit["problems"]:
        rows = [(str(p["height"]), printable(p["reason"])) for p in audit["problems"][:_PROBLEMS_PRINTED]]
        tables.append(Table("><", [("Height", "Problem"), *rows], _left_out(audit, _PROBLEMS_PRINTED)))
    return "\n\n".join([*parts, as_text(tables), *audit["notes"], _verdict(audit)])


def page(audit: dict[str, Any], *, fragment: bool) -> str:
    words = ["lanecurve", "belenios", audit["inputs"][0]["file"]]
    for previous in audit["inputs"][1:]:
        words += ["--previous", previous["file"]]
    return render_page(
        __package__,
        "audit.html",
        fragment=fragment,
        audit=audit,
        verdict=_verdict(audit),
        turnout=_turnout(audit),
        questions=_questions(audit),
        categories=_CATEGORIES,
        fingerprints=_fingerprints(audit),
        problems=audit["problems"][:_PROBLEMS_ON_PAGE],
        problems_left_out=_left_out(audit, _PROBLEMS_ON_PAGE),
        words=words,
    )
