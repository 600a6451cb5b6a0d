"""What is shown of each question, worked out once for the terminal and for the page."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lanecurve._jobs import shown_name

from .._count import CAUSES
from .wording import (
    Amount,
    Document,
    Sentence,
    amount,
    decimals_of,
    has_weights,
    outcome_sentences,
    round_sentences,
    sides_of,
)

_CHOICES_SHOWN = 50
_MOST_OPTIONS_HEAD_TO_HEAD = 12
_MOST_OPTIONS_IN_ROUNDS = 50
_WIDTH_OF_ROUNDS = 72  # in characters, beside the names

_MEANING_OF_TOTALS = {
    "single": "One option a ballot.",
    "approval": "A ballot may approve several options, so the percentages can add up to more than 100.",
    "ranked": "First preferences.",
    "score": "The sum of the scores, each times its voter's weight.",
}
_METHODS = {
    "stv": "Counted by the single transferable vote, under the Scottish rules of 2007.",
    "schulze": "Counted by the Schulze method, which compares the options head to head.",
}


class Bars(NamedTuple):
    """The totals of one question, or of the one free choice, in the whole election or in a group."""

    name: str  # empty for a free choice
    heading: str
    rows: list[tuple[str, Amount]]
    whole: int | None  # what the shares are of; scores have none
    meaning: str = ""
    footer: str = ""


class Cell(NamedTuple):
    text: str
    is_marked: bool = False


class RoundsTable(NamedTuple):
    """The votes in as many rounds as fit side by side. An elected option's are marked."""

    numbers: range
    rows: list[tuple[str, list[Cell]]]
    non_transferable: list[str]


class Section(NamedTuple):
    """All that is shown of one question in the whole election."""

    bars: Bars
    text: str = ""
    outcome: Sequence[Sentence] = ()
    method: str = ""  # empty where the totals themselves decide
    rounds: Sequence[Sequence[Sentence]] = ()
    rounds_tables: Sequence[RoundsTable] = ()
    head_to_head: Mapping[str, Mapping[str, Amount]] | None = None
    left_out: str = ""


def sections_of(document: Document, longest: int) -> Iterator[Section]:
    """Names that voters made up are cut to `longest` characters."""
    all_bars = bars_of(document, document, longest)
    if "questions" not in document:
        yield from map(Section, all_bars)
        return
    for asked, bars in zip(document["options"]["questions"]["questions"], all_bars, strict=True):
        result = document["questions"][asked["name"]]
        outcome = result.get("outcome") or {}
        method = _METHODS.get(asked.get("method"), "") if outcome else ""
        text = " ".join(asked.get("text", "").split())
        section = Section(bars, text, list(outcome_sentences(document, asked)), method)
        if "rounds" in outcome:
            yield _with_rounds(section, document, outcome)
        elif "pairwise" in result:
            yield _with_head_to_head(section, document, result["pairwise"])
        else:
            yield section


def bars_of(document: Document, part: Document, longest: int) -> Iterator[Bars]:
    """`part` is the document itself or one of its groups."""
    if "questions" in part:
        for asked in document["options"]["questions"]["questions"]:
            yield _question_bars(document, asked, part["questions"][asked["name"]])
    elif "totals" in part:
        totals, blank = part["totals"], amount(document, part.get("blank", 0))
        whole = sum(totals.values())
        rows = [(shown_name(c, longest), n) for c, n in itertools.islice(totals.items(), _CHOICES_SHOWN)]
        if rest := len(totals) - len(rows):
            rows.append((f"({rest:,} other choices; see --json)", whole - sum(n for _, n in rows)))
        footer = f"Blank, and left out of the percentages: {blank:,}." if blank else ""
        yield Bars("", "Choice", [(name, amount(document, n)) for name, n in rows], whole, "", footer)


def _question_bars(document: Document, asked: Document, result: Document) -> Bars:
    totals = {option: amount(document, total) for option, total in result["totals"].items()}
    answered, blank, spoiled = (amount(document, result[name]) for name in ("answered", "blank", "spoiled"))
    opening = "By weight: answered" if has_weights(document) else "Answered"
    footer = f"{opening} {answered:,}, blank {blank:,}, spoiled {spoiled:,}."
    if causes := result.get("spoiled_by"):
        listed = "; ".join(f"{CAUSES[cause]}, {amount(document, n):,}" for cause, n in causes.items())
        footer += f" Spoiled by: {listed}."

    meaning = _MEANING_OF_TOTALS[asked["type"]]
    whole = None if asked["type"] == "score" else int(answered)
    if asked.get("motion"):
        sides = {side: totals.pop(side) for side in sides_of(asked["motion"])}
        if totals:
            abstained = ", ".join(f"{shown_name(option)} {total:,}" for option, total in totals.items())
            footer = f"Abstentions: {abstained}. {footer}"
        totals, whole = sides, sum(sides.values())
        meaning = "Percentages are of the votes for and against."
    elif asked.get("equal_ranks"):
        whole, meaning = sum(totals.values()), "First preferences. A shared first place adds to no total."
    heading = "First preference" if asked["type"] == "ranked" else "Option"
    return Bars(asked["name"], heading, list(totals.items()), whole, meaning, footer)


def _with_head_to_head(section: Section, document: Document, pairwise: Document) -> Section:
    if len(pairwise) > _MOST_OPTIONS_HEAD_TO_HEAD:
        return section._replace(left_out="The report in JSON compares each pair of these options.")
    weights = {a: {b: amount(document, n) for b, n in row.items()} for a, row in pairwise.items()}
    return section._replace(head_to_head=weights)


def _with_rounds(section: Section, document: Document, outcome: Document) -> Section:
    rounds = outcome["rounds"]
    section = section._replace(
        method=f"{section.method} The quota is {amount(document, outcome['quota']):,}.",
        rounds=[list(round_sentences(stage, outcome["quota"])) for stage in rounds],
    )
    if len(section.bars.rows) > _MOST_OPTIONS_IN_ROUNDS:
        return section._replace(left_out="The report in JSON has the votes of each option in each round.")
    options = [option for option, _ in section.bars.rows]
    return section._replace(rounds_tables=list(_rounds_tables(rounds, options, decimals_of(document))))


def _rounds_tables(
    rounds: Sequence[Document], options: Sequence[str], decimals: int
) -> Iterator[RoundsTable]:
    is_whole = all(votes.endswith(".00000") for stage in rounds for votes in stage["votes"].values())

    def shown(votes: str) -> str:
        whole, fraction = votes.split(".")
        fraction = "" if is_whole else fraction
        return f"{Amount(int(whole + fraction), decimals + len(fraction)):,}"

    columns, elected = [], set()
    for stage in rounds:
        elected |= set(stage["elected"])
        columns.append({option: Cell(shown(n), option in elected) for option, n in stage["votes"].items()})
    widest = max(len("Round 99"), *(len(cell.text) for column in columns for cell in column.values()))
    step = max(_WIDTH_OF_ROUNDS // (widest + 2), 1)
    for first in range(0, len(rounds), step):
        some = columns[first : first + step]
        rows = [(o, [column.get(o, Cell("")) for column in some]) for o in options if o in some[0]]
        lost = [shown(stage["non_transferable"]) for stage in rounds[first : first + step]]
        yield RoundsTable(range(first + 1, first + len(some) + 1), rows, lost)
