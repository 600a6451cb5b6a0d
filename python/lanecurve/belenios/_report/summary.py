"""An audit in words, for a terminal and for a page. Both are made from the fields of `Audit.to_dict`."""

from typing import Any

from lanecurve._jobs import BAR, Table, as_text, printable, render_page, shown_name

from .markup import plain_text
from .questions import Answers, Outcome, answers_of, counted, outcomes_of

_BAR_WIDTH = 30
_PROBLEMS_PRINTED = 10
_PROBLEMS_ON_PAGE = 1000

_STAGES = {
    "voting": "Voting is still open.",
    "closed": "Voting has closed, and the tally has not begun.",
    "tallying": "The tally is under way.",
    "result": "The result is published.",
}
_CATEGORIES = {
    "counted": "is valid, and is the last that its voter cast",
    "superseded": "is valid, but its voter cast a later one",
    "invalid": "failed a check",
}


def _verdict(audit: dict[str, Any]) -> str:
    if not audit["valid"]:
        return f"NOT VALID: {counted(len(audit['problems']), 'check')} failed."
    extent = "" if audit["stage"] == "result" else " so far"
    copies = len(audit["inputs"]) - 1
    previous = "the previous one" if copies == 1 else f"all {copies:,} previous ones"
    continues = f", and the archive continues {previous}" if copies else ""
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


def _outcome_text(outcome: Outcome) -> str:
    lines = [f"Outcome of question {outcome.number}: {shown_name(outcome.question, 200)}", outcome.heading]
    for place in outcome.places:
        tie = " (tied)" if len(place.names) > 1 else ""
        grade = "" if place.grade is None else f", with the median grade {shown_name(place.grade)}"
        lines += [f"  {place.number}. {shown_name(name)}{tie}{grade}" for name in place.names]
    return "\n".join(lines + outcome.remarks)


def _rounds_text(outcome: Outcome) -> str:
    rows = [("Round", "Answer", "Votes", "")]
    for number, own in enumerate(outcome.rounds, 1):
        tie = f", in a tie with {', '.join(map(shown_name, own.tied))}" if own.tied else ""
        rows.append((str(number), shown_name(own.name), own.votes, own.step + tie))
    return as_text([Table("><><", rows)])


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
        parts.append(f"Election {shown_name(plain_text(election['name']), 200)} ({election['uuid']})")
    outcomes = {outcome.number: outcome for outcome in outcomes_of(audit)}
    parts += map(_outcome_text, outcomes.values())
    for number, answers in enumerate(answers_of(audit), 1):
        parts.append(_question_text(number, answers))
        if number in outcomes and outcomes[number].rounds:
            parts.append(_rounds_text(outcomes[number]))
    counts = [(name, f"{audit[name]:,}") for name in _CATEGORIES]
    tables = [Table("<>", [("Ballots", ""), *counts, ("all", f"{audit['ballots']:,}")], _turnout(audit))]
    if rows := _fingerprints(audit):
        tables.append(Table("<<", [("Fingerprint of", ""), *rows], "Compare these with the election's page."))
    if audit["found"]:
        rows = [(shown_name(tracker, 80), fate) for tracker, fate in audit["found"].items()]
        tables.append(Table("<<", [("Tracker", "Ballot"), *rows]))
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
        name=plain_text(audit["election"]["name"]) if audit["election"] else "",
        outcomes=outcomes_of(audit),
        questions=answers_of(audit),
        categories=_CATEGORIES,
        fingerprints=_fingerprints(audit),
        problems=audit["problems"][:_PROBLEMS_ON_PAGE],
        problems_left_out=_left_out(audit, _PROBLEMS_ON_PAGE),
        words=words,
    )
