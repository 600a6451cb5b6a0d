"""What a report shows to people, worked out once for the terminal and for the page."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lanecurve._jobs import BAR, Table, printable, shown_name

Document = Mapping[str, Any]  # a report, as --report writes it

_BAR_WIDTH = 30
_CHOICES_SHOWN = 50
_REJECTS_SHOWN = 5
_GROUPS_ON_TERMINAL = 50
_GROUPS_ON_PAGE = 5000
_GROUP_BARS_ON_PAGE = 20_000
_PAIRWISE_ON_PAGE = 12
_NAME_ON_PAGE = 200

_METHODS = {
    "single": "One option a ballot.",
    "approval": "A ballot may approve several options, so the shares can add up to more than 100%.",
    "ranked": "First preferences.",
    "score": "The sum of the scores, each times its voter's weight.",
}
_MEANINGS = {
    "valid": "has a signature that verifies",
    "malformed": "could not be read",
    "invalid": "has a signature that does not verify",
    "ineligible": "was signed by a key that is not on the roll",
    "unreadable_vote": "has a message that is no vote",
    "wrong_election": "names no election, or another one",
    "replayed": "repeats a message that its voter had sent",
    "superseded": "gave way to another ballot of its voter",
    "counted": "is in the result",
}


class Result(NamedTuple):
    """The totals of one question, or of the one choice."""

    name: str
    heading: str
    rows: list[tuple[str, int]]
    whole: int | None  # what shares are of; scores have none
    method: str = ""
    footer: str = ""
    pairwise: Mapping[str, Mapping[str, int]] | None = None


def turnout(document: Document, weighted: bool) -> str:
    roll = document["roll"]
    if roll is None:
        return "There is no roll, so every key has one vote."
    if not weighted:
        counted = document["counts"]["counted"]
        return f"{counted:,} of {roll['voters']:,} voters are counted. Each voter weighs 1."
    cast = _counted_weight(document)
    return f"A weight of {cast:,} was cast, of {roll['total_weight']:,} held by {roll['voters']:,} voters."


def _counted_weight(document: Document) -> int:
    for question in document.get("questions", {}).values():
        return int(question["answered"] + question["blank"] + question["spoiled"])
    return int(sum(document["totals"].values()))


def _has_weights(document: Document) -> bool:
    """Whether weights differ from numbers of ballots."""
    roll, counted = document["roll"], document["counts"]["counted"]
    return roll is not None and (roll["total_weight"], _counted_weight(document)) != (roll["voters"], counted)


def _results(document: Document, part: Document, longest: int) -> Iterator[Result]:
    """`part` is the document itself or one of its groups. Senders' names are cut to `longest` characters."""
    if "questions" in part:
        opening = "By weight: answered" if _has_weights(document) else "Answered"
        for asked in document["options"]["questions"]["questions"]:
            name, kind = asked["name"], asked["type"]
            counted = part["questions"][name]
            footer = opening + " {answered:,}, blank {blank:,}, spoiled {spoiled:,}.".format_map(counted)
            whole = None if kind == "score" else counted["answered"]
            rows = list(counted["totals"].items())
            yield Result(name, "Option", rows, whole, _METHODS[kind], footer, counted.get("pairwise"))
    elif "totals" in part:
        totals = part["totals"]
        whole = sum(totals.values())
        rows = [(shown_name(c, longest), n) for c, n in itertools.islice(totals.items(), _CHOICES_SHOWN)]
        if rest := len(totals) - len(rows):
            rows.append((f"({rest:,} other choices; see --json)", whole - sum(n for _, n in rows)))
        yield Result("", "Choice", rows, whole)


def terminal_tables(document: Document, rejects: Sequence[Document], weighted: bool) -> Iterator[Table]:
    results = [_result_table(result) for result in _results(document, document, 60)]
    if results:
        footer = "\n\n".join(filter(None, [results[-1].footer, turnout(document, weighted)]))
        yield from [*results[:-1], results[-1]._replace(footer=footer)]
    if "groups" in document:
        yield _groups_table(document)
    counts = document["counts"]
    categories = [(name, f"{count:,}") for name, count in counts.items() if name != "rows"]
    yield Table("<>", [("Category", "Rows"), *categories, ("all rows", f"{counts['rows']:,}")])
    if rejects:
        rows = [(*_place(r), r["category"], printable(r["reason"])) for r in rejects[:_REJECTS_SHOWN]]
        rest = len(rejects) - len(rows)
        footer = f"and {rest:,} more; --rejects lists them all" if rest else ""
        yield Table("<>><<", [("File", "Row", "Line", "Category", "Reason"), *rows], footer)
    if "found" in document:
        yield Table("<<>><", [("Sought", "File", "Row", "Line", "Category"), *_found_rows(document["found"])])


def _result_table(result: Result) -> Table:
    largest = max((abs(total) for _, total in result.rows), default=0) or 1
    title = shown_name(result.name) if result.name else result.heading
    rows = [(title, "Total", "" if result.whole is None else "Share", "")]
    for name, total in result.rows:
        share = "" if result.whole is None else f"{total / (result.whole or 1):.1%}"
        bar = BAR * -(-total * _BAR_WIDTH // largest)
        rows.append((shown_name(name) if result.name else name, f"{total:,}", share, bar))
    return Table("<>><", rows, f"{result.method} {result.footer}".strip())


def _groups_table(document: Document) -> Table:
    """Turnout, and who leads in each question."""
    titles = [shown_name(result.name or "Leading", 24) for result in _results(document, document, 24)]
    rows = [(shown_name(document["options"]["by"]), "Counted", "Weight", *titles)]
    for name, group in itertools.islice(document["groups"].items(), _GROUPS_ON_TERMINAL):
        leaders = (_leader(part["totals"]) for part in group.get("questions", {"": group}).values())
        rows.append((shown_name(name), f"{group['counted']:,}", f"{group['weight']:,}", *leaders))
    rest = len(document["groups"]) - (len(rows) - 1)
    footer = f"and {rest:,} more; " * bool(rest) + "--json and --html give each group's totals"
    return Table("<>>" + "<" * len(titles), rows, footer)


def _leader(totals: Mapping[str, int]) -> str:
    if not any(totals.values()):
        return "-"
    (name, most), *others = itertools.islice(totals.items(), 2)
    return f"{'(a tie)' if others and others[0][1] == most else shown_name(name, 24)} {most:,}"


def _place(record: Document) -> tuple[str, str, str]:
    return printable(record["file"]), str(record["row"]), str(record["line"] or "")


def _found_rows(found: Mapping[str, Sequence[Document]]) -> Iterator[tuple[str, ...]]:
    for sought, records in found.items():
        name = shown_name(sought, 24)
        yield from ((name, *_place(record), record["category"]) for record in records)
        if not records:
            yield name, "", "", "", "no row"


def page_context(document: Document, rejects: Sequence[Document], weighted: bool) -> dict[str, object]:
    """What report.html shows. It names no voter: what --find found is left out."""
    counts, options, is_tally = document["counts"], document["options"], "totals" in document
    files = [{**entry, "role": "ballots"} for entry in document["inputs"]]
    files += [{**entry, "role": "roll"} for entry in (document.get("roll") or {}).get("inputs", [])]
    questions_file = document.get("questions_file")
    files += [{**questions_file, "role": "questions"}] if questions_file else []
    unsaved_questions = None if questions_file else options.get("questions")
    return {
        "title": "Election result" if is_tally else "Signature check",
        "election": options.get("election"),
        "figures": list(_figures(document)),
        "turnout": turnout(document, weighted) if is_tally else "",
        "results": list(_results(document, document, _NAME_ON_PAGE)),
        "most_pairwise": _PAIRWISE_ON_PAGE,
        "by": options.get("by"),
        **_page_groups(document),
        "categories": [(name, _MEANINGS[name], count) for name, count in counts.items() if name != "rows"],
        "rows": counts["rows"],
        "rejects": rejects[:_REJECTS_SHOWN],
        "reject_count": len(rejects),
        "files": files,
        "skipped": document.get("skipped"),
        "unsaved_questions": unsaved_questions and json.dumps(unsaved_questions),
        "counted_by": document["version"],
        "rules": document["rules"],
    }


def _figures(document: Document) -> Iterator[tuple[str, int | str]]:
    counts, roll = document["counts"], document.get("roll")
    if "counted" not in counts:
        yield from [("Rows", counts["rows"]), ("Valid", counts["valid"])]
        yield "Rejected", counts["rows"] - counts["valid"]
        return
    yield "Ballots counted", counts["counted"]
    if roll:
        yield "Voters on the roll", roll["voters"]
        yield "Turnout", f"{counts['counted'] / roll['voters']:.1%}"
    yield "Rows not counted", counts["rows"] - counts["counted"]


def _page_groups(document: Document) -> dict[str, object]:
    groups = document.get("groups", {})
    shown = [
        {
            **group,
            "name": name or "(none)",
            "voters": document["roll"]["groups"][name]["voters"],
            "results": list(_results(document, group, _NAME_ON_PAGE)) if group["counted"] else [],
        }
        for name, group in itertools.islice(groups.items(), _GROUPS_ON_PAGE)
    ]
    left_out = [f"{len(groups) - len(shown):,} more groups"] if len(groups) > len(shown) else []
    if sum(len(result.rows) for group in shown for result in group["results"]) > _GROUP_BARS_ON_PAGE:
        shown = [{**group, "results": []} for group in shown]
        left_out.append("each group's totals")
    note = f"The report in JSON also has {' and '.join(left_out)}." if left_out else ""
    return {"groups": shown, "groups_left_out": note}
