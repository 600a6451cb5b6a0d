"""What a report shows to people: the tables of the terminal, and the values that fill the page."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence

from lanecurve._jobs import BAR, Table, printable, shown_name

from .groups import page_groups
from .sections import Bars, Section, sections_of
from .wording import Document, amount, counted_weight, has_weights, quorum, turnout

__all__ = ["Document", "page_context", "terminal_tables"]

_BAR_WIDTH = 30
_REJECTS_SHOWN = 5
_GROUPS_ON_TERMINAL = 50
_NAME_ON_TERMINAL = 60
_NAME_IN_COLUMN = 24
_NAME_ON_PAGE = 200

_CHECKED_BY_CALLER = "The calling script checked the signatures; lanecurve did not."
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
_MEANINGS_FOR_CALLER = _MEANINGS | {"invalid": "failed the calling script's checks"}


def terminal_tables(document: Document, rejects: Sequence[Document], weighted: bool) -> Iterator[Table]:
    sections = list(sections_of(document, _NAME_ON_TERMINAL))
    if lines := [*filter(None, [quorum(document)]), *_outcome_lines(sections)]:
        yield _paragraph(*lines)
    if tables := [table for section in sections for table in _section_tables(section)]:
        footer = "\n\n".join(filter(None, [tables[-1].footer, turnout(document, weighted)]))
        yield from [*tables[:-1], tables[-1]._replace(footer=footer)]
    if _is_checked_by_caller(document):
        yield _paragraph(_CHECKED_BY_CALLER)
    if "groups" in document:
        yield _groups_table(document, sections)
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


def _is_checked_by_caller(document: Document) -> bool:
    return document.get("signatures_checked_by") == "caller"


def _paragraph(*lines: str) -> Table:
    return Table("", [], "\n".join(lines))


def _outcome_lines(sections: Sequence[Section]) -> Iterator[str]:
    for section in sections:
        if section.outcome:
            yield shown_name(section.bars.name) + (f": {printable(section.text)}" if section.text else "")
            yield from (f"  {sentence}" for sentence in section.outcome)


def _section_tables(section: Section) -> Iterator[Table]:
    title = shown_name(section.bars.name)
    if section.text and not section.outcome:
        yield _paragraph(f"{title}: {printable(section.text)}")
    if section.method:
        rounds = (f"  Round {n}. {' '.join(map(str, said))}" for n, said in enumerate(section.rounds, 1))
        yield _paragraph(f"{title}: {section.method} {section.left_out}".strip(), *rounds)
    for table in section.rounds_tables:
        rows = [(title, *(f"Round {number}" for number in table.numbers))]
        rows += [(shown_name(option), *(cell.text for cell in cells)) for option, cells in table.rows]
        yield Table("<" + ">" * len(table.numbers), [*rows, ("(non-transferable)", *table.non_transferable)])
    if section.method and section.head_to_head:
        yield _head_to_head_table(title, section.head_to_head)
    yield _bars_table(section.bars)


def _head_to_head_table(title: str, above: Mapping[str, Mapping[str, int]]) -> Table:
    rows = [(title, *(str(number + 1) for number in range(len(above))))]
    for number, (a, row) in enumerate(above.items(), 1):
        rows.append((f"{number}. {shown_name(a)}", *("" if a == b else f"{row[b]:,}" for b in above)))
    footer = "The weight that ranks the option of the row above that of the column."
    return Table("<" + ">" * len(above), rows, footer)


def _bars_table(bars: Bars) -> Table:
    largest = max((abs(total) for _, total in bars.rows), default=0) or 1
    title = shown_name(bars.name) if bars.name else bars.heading
    rows = [(title, "Total", "" if bars.whole is None else "Share", "")]
    for name, total in bars.rows:
        share = "" if bars.whole is None else f"{total / (bars.whole or 1):.1%}"
        bar = BAR * -(-total * _BAR_WIDTH // largest)  # rounded up, so that any positive total shows
        rows.append((shown_name(name) if bars.name else name, f"{total:,}", share, bar))
    return Table("<>><", rows, f"{bars.meaning} {bars.footer}".strip())


def _groups_table(document: Document, sections: Sequence[Section]) -> Table:
    """Turnout, and who leads in each question."""
    titles = [shown_name(section.bars.name or "Leading", _NAME_IN_COLUMN) for section in sections]
    rows = [(shown_name(document["options"]["by"]), "Counted", "Weight", *titles)]
    for name, group in itertools.islice(document["groups"].items(), _GROUPS_ON_TERMINAL):
        leaders = (_leader(document, part["totals"]) for part in group.get("questions", {"": group}).values())
        weight = amount(document, group["weight"])
        rows.append((shown_name(name), f"{group['counted']:,}", f"{weight:,}", *leaders))
    rest = len(document["groups"]) - (len(rows) - 1)
    footer = f"and {rest:,} more. " * bool(rest) + "Each group shows its largest total. --json has them all."
    if document.get("pooled"):
        footer += "\nThis table shows how very small groups voted. Publish the page (--html), which does not."
    return Table("<>>" + "<" * len(titles), rows, footer)


def _leader(document: Document, totals: Mapping[str, int]) -> str:
    if not any(totals.values()):
        return "-"
    (name, most), *others = itertools.islice(totals.items(), 2)
    is_tie = others and others[0][1] == most
    return f"{'(a tie)' if is_tie else shown_name(name, _NAME_IN_COLUMN)} {amount(document, most):,}"


def _place(record: Document) -> tuple[str, str, str]:
    return printable(record["file"]), str(record["row"]), str(record["line"] or "")


def _found_rows(found: Mapping[str, Sequence[Document]]) -> Iterator[tuple[str, ...]]:
    for sought, records in found.items():
        name = shown_name(sought, _NAME_IN_COLUMN)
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
    meanings = _MEANINGS_FOR_CALLER if _is_checked_by_caller(document) else _MEANINGS
    return {
        "title": "Election result" if is_tally else "Signature check",
        "election": options.get("election"),
        "figures": list(_figures(document)),
        "turnout": turnout(document, weighted) if is_tally else "",
        "quorum": quorum(document),
        "sections": list(sections_of(document, _NAME_ON_PAGE)),
        "by": options.get("by"),
        **page_groups(document, _NAME_ON_PAGE),
        "categories": [(name, meanings[name], count) for name, count in counts.items() if name != "rows"],
        "rows": counts["rows"],
        "rejects": rejects[:_REJECTS_SHOWN],
        "reject_count": len(rejects),
        "files": files,
        "skipped": document.get("skipped"),
        "unsaved_questions": unsaved_questions and json.dumps(unsaved_questions),
        "counted_by": document["version"],
        "rules": document["rules"],
        "checked_by_caller": _CHECKED_BY_CALLER if _is_checked_by_caller(document) else "",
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
    if roll and has_weights(document):
        yield "Turnout by weight", f"{counted_weight(document) / (roll['total_weight'] or 1):.1%}"
    yield "Rows not counted", counts["rows"] - counts["counted"]
