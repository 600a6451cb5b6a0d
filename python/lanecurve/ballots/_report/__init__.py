"""The result of a finished run."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import display as _display

FORMAT_VERSION = 1


@dataclass(frozen=True, repr=False)
class Report:
    """What `verify` or `tally` found. It prints as a table, and shows as one in Jupyter.

    `counts` maps "rows" and each category to a number of rows; the categories add up to "rows". `totals`
    maps each choice to its integer weight, largest first, and is empty after `verify`. `rejects` is a
    read-only list of the rows that were not accepted, in file order, each a dict as `--rejects` writes it.

    >>> import pyarrow
    >>> from lanecurve import ballots
    >>> table = pyarrow.table({"public_key": ["oops"], "message": ["yes"], "signature": ["00" * 64]})
    >>> report = ballots.verify(table)
    >>> report.counts
    {'rows': 1, 'valid': 0, 'invalid': 0, 'malformed': 1}
    >>> report.rejects[0]["row"], report.rejects[0]["category"]
    (1, 'malformed')
    """

    counts: dict[str, int]
    totals: dict[str, int]
    rejects: Sequence[dict[str, Any]]
    _run: dict[str, Any]  # the command, the version, the rules, the options, the inputs and the roll
    _notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """The report as `--report` writes it: plain data that is the same whenever the input is.

        >>> import pyarrow
        >>> from lanecurve import ballots
        >>> table = pyarrow.table({"public_key": ["oops"], "message": ["yes"], "signature": ["00" * 64]})
        >>> list(ballots.verify(table).to_dict())
        ['format_version', 'command', 'version', 'rules', 'options', 'inputs', 'counts']
        """
        result = {"format_version": FORMAT_VERSION, **self._run, "counts": self.counts}
        if self._run["command"] == "tally":
            result["totals"] = self.totals
        return copy.deepcopy(result)

    def __repr__(self) -> str:
        return "\n\n".join([_display.as_text(self._sections()), *self._notes])

    def _repr_html_(self) -> str:
        return _display.as_html(self._sections(), self._notes)

    def _sections(self) -> list[_display.Section]:
        return _display.sections(self.counts, self.totals, self.rejects, self._run.get("roll"))
