"""The result of a finished run, and its forms as JSON, as text and as a page."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lanecurve._jobs import as_text, render_page

from .._reasons import FAILURES
from .command import command_words
from .summary import page_context, terminal_tables

FORMAT_VERSION = 1


@dataclass(frozen=True, repr=False)
class Report:
    """What `verify` or `tally` found. It prints as tables, and shows as the page of `html` in Jupyter.

    `counts` maps "rows" and each category to a number of rows; the categories add up to "rows". `totals`
    maps each choice to its integer weight, largest first; it is empty after `verify` and with `questions`.
    `rejects` is a read-only list of the rows that were not accepted, in file order, each a dict as
    `--rejects` writes it.

    `questions`, `groups` and `found` answer the options `questions`, `by` and `find`, and are empty without
    them. `outcomes` is a pyarrow table with a record for every row if `outcomes=True`, else None.

    >>> import pyarrow
    >>> from lanecurve import ballots
    >>> table = pyarrow.table({"public_key": ["oops"], "message": ["yes"], "signature": ["00" * 64]})
    >>> report = ballots.verify(table)
    >>> report.counts
    {'rows': 1, 'valid': 0, 'invalid': 0, 'malformed': 1}
    >>> report.rejects[0]["row"], report.rejects[0]["category"]
    (1, 'malformed')
    """

    __module__ = "lanecurve.ballots._report"  # the name in pickles

    counts: dict[str, int]
    totals: dict[str, int]
    rejects: Sequence[dict[str, Any]]
    _run: dict[str, Any]  # the command, the version, the rules, the options, the inputs and the roll
    _notes: list[str]
    questions: dict[str, dict[str, Any]] = field(default_factory=dict)
    groups: dict[str, dict[str, Any]] = field(default_factory=dict)
    found: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    outcomes: Any = None
    _named: dict[str, list[str]] = field(default_factory=dict)  # "source" and "roll", as they were given
    _weighted: bool = True  # whether the roll gave weights

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Fields that are newer than a pickle get their defaults."""
        vars(self).update(vars(Report(**state)))

    def to_dict(self) -> dict[str, Any]:
        """The report as `--report` writes it: plain data that is the same whenever the input is.

        >>> import pyarrow
        >>> from lanecurve import ballots
        >>> table = pyarrow.table({"public_key": ["oops"], "message": ["yes"], "signature": ["00" * 64]})
        >>> list(ballots.verify(table).to_dict())
        ['format_version', 'command', 'version', 'rules', 'options', 'inputs', 'skipped', 'counts']
        """
        return copy.deepcopy(result_document(self))

    def __repr__(self) -> str:
        return "\n\n".join([result_text(self), *self._notes])

    def _repr_html_(self) -> str:
        return result_page(self, fragment=True)


def _findings(report: Report) -> dict[str, Any]:
    asked_for = {"questions": report.questions, "groups": report.groups, "found": report.found}
    totals = {"totals": report.totals} if report._run["command"] == "tally" else {}
    return totals | {name: value for name, value in asked_for.items() if value}


def result_document(report: Report) -> dict[str, Any]:
    """What `--report` writes. It shares its parts with the report."""
    return {"format_version": FORMAT_VERSION, **report._run, "counts": report.counts, **_findings(report)}


def result_json(report: Report) -> dict[str, Any]:
    """What `--json` prints."""
    return report.counts | _findings(report)


def result_text(report: Report) -> str:
    return as_text(terminal_tables(result_document(report), report.rejects, report._weighted))


def result_page(report: Report, *, fragment: bool = False) -> str:
    document = result_document(report)
    return render_page(
        __package__,
        "report.html",
        fragment=fragment,
        notes=report._notes if fragment else [],  # warnings are for the operator, and may name voters
        words=list(command_words(document, report._named)),
        **page_context(document, report.rejects, report._weighted),
    )


def result_notes(report: Report, *, with_text: bool) -> list[str]:
    """The warnings for standard error. Without the text, they include its word on missing weights."""
    unweighted = not (with_text or report._weighted or report._run["options"]["no_weights"])
    return [*report._notes, *["The roll has no weights, so each voter weighs 1."] * unweighted]


def has_failures(report: Report) -> bool:
    """Whether some row was rejected for a fault of its own. Replayed and superseded rows have none."""
    return any(report.counts.get(category) for category in FAILURES)
