"""The result of a finished run, and its forms as JSON, as text and as a page."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from lanecurve._jobs import as_text, render_page

from .._reasons import FAILURES
from .command import command_words
from .summary import page_context, terminal_tables

FORMAT_VERSION = 1
HIDDEN_PREFIX = "sha256:"  # begins what is shown in place of a key that may be a secret


@dataclass(frozen=True, repr=False)
class Report:
    """What `verify`, `tally` or `count` found. It prints as tables, and shows as a page in Jupyter.

    `counts` maps "rows" and each category to a number of rows; the categories add up to "rows". `rejects` is
    a read-only list of the rows that were not accepted, in file order, each a dict as `--rejects` writes it.
    `notes` are remarks for the operator, none of which can change a count.

    `found` answers the option `find`, and is empty without it. `outcomes` is a pyarrow table with a record
    for every row if `outcomes=True`, else None.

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
    rejects: Sequence[dict[str, Any]]
    notes: list[str]
    _run: dict[str, Any]  # the command, the version, the rules, the options, the inputs and the roll
    _result: dict[str, Any]  # the JSON fields of a count, such as "totals"; empty after `verify`
    found: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    outcomes: Any = None
    _named: dict[str, list[str]] = field(default_factory=dict)  # "source" and "roll", as they were given
    _weighted: bool = True  # whether the roll gave weights
    _stand_ins: dict[str, str] = field(default_factory=dict)  # what to show for keys that may be secrets

    @property
    def totals(self) -> dict[str, int]:
        """Each choice's integer weight, largest first. It is empty after `verify` and with `questions`."""
        return cast(dict[str, int], self._result.get("totals", {}))

    @property
    def blank(self) -> int:
        """The weight of the counted ballots whose choice is null. With `questions`, each has its own."""
        return int(self._result.get("blank", 0))

    @property
    def questions(self) -> dict[str, dict[str, Any]]:
        """The result of each question, by its name. It is empty without `questions`."""
        return cast(dict[str, Any], self._result.get("questions", {}))

    @property
    def quorate(self) -> bool | None:
        """Whether the quorum was met; None if the questions state none."""
        return self._result.get("quorate")

    @property
    def groups(self) -> dict[str, dict[str, Any]]:
        """The result in each group, by its name. It is empty without `by`."""
        return cast(dict[str, Any], self._result.get("groups", {}))

    @property
    def pooled(self) -> list[str]:
        """The groups that the page shows only together, because some have too few ballots."""
        return list(self._result.get("pooled", []))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Fields that are newer than a pickle get their defaults."""
        vars(self).update(vars(Report(**(state if "_result" in state else _migrated(state)))))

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
        return "\n\n".join([result_text(self), *self.notes])

    def _repr_html_(self) -> str:
        return result_page(self, fragment=True)


def _migrated(state: dict[str, Any]) -> dict[str, Any]:
    """The fields of a `Report`, from those that 0.1.0 or 0.2.0 pickled."""
    state = dict(state)
    result = {name: state.pop(name, {}) for name in ("totals", "questions", "groups")}
    is_tally = state["_run"]["command"] == "tally"
    state["_result"] = {
        name: part for name, part in result.items() if part or (name == "totals" and is_tally)
    }
    state["notes"] = state.pop("_notes")
    return state


def _findings(report: Report) -> dict[str, Any]:
    """The result, and what --find found, with no key that may be a secret."""

    def shown(text: str) -> str:
        return report._stand_ins.get(text, text)

    found = {
        shown(typed): [{**record, "public_key": shown(record["public_key"])} for record in records]
        for typed, records in report.found.items()
    }
    return report._result | ({"found": found} if found else {})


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
        notes=report.notes if fragment else [],  # they are for the operator, and may name voters
        words=list(command_words(document, report._named)),
        hides_key=str(document["options"].get("public_key")).startswith(HIDDEN_PREFIX),
        **page_context(document, report.rejects, report._weighted),
    )


def has_failures(report: Report) -> bool:
    """Whether some row was rejected for a fault of its own. Replayed and superseded rows have none."""
    return any(report.counts.get(category) for category in FAILURES)
