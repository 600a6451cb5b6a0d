"""The result of a finished audit."""

import copy
import importlib.util
from dataclasses import dataclass, fields
from typing import Any, NoReturn

from .._archive import Stage
from . import summary
from .trackers import without_secrets

FORMAT_VERSION = 1


@dataclass(frozen=True, repr=False)
class Audit:
    """What `audit` found: the fields of `--json` as attributes. It prints a summary, also in Jupyter.

    `valid` is whether every check held, and `problems` has a `height` and a `reason` for each that did not.
    `ballots` is `invalid + superseded + counted`, and `weight` is that of the counted ones. `result` is the
    published result, if there is one and the archive is valid. `outcomes` then has the `method` and the
    `winners` of each question that names a counting method, and None for the others. `found` maps each
    tracker that was looked for to "counted", "superseded", "invalid" or "absent". `bool()` of an Audit raises
    TypeError.
    """

    __module__ = "lanecurve.belenios"

    version: str
    valid: bool
    stage: Stage
    fingerprint: str | None
    ballots: int
    invalid: int
    superseded: int
    counted: int
    weight: int
    result: list[Any] | None
    outcomes: list[dict[str, Any] | None]
    problems: list[dict[str, Any]]
    found: dict[str, str]
    notes: list[str]
    election: dict[str, Any] | None
    fingerprints: dict[str, Any]
    inputs: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        """The audit as `--json` prints it: plain data, which depends only on the input."""
        return copy.deepcopy(self._fields(to_publish=False))

    def _fields(self, *, to_publish: bool) -> dict[str, Any]:
        own = {field.name: getattr(self, field.name) for field in fields(self)}
        own["found"] = without_secrets(self.found, to_publish=to_publish)
        return {"format_version": FORMAT_VERSION, "command": "belenios", **own}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An audit that 0.2.0 pickled has no `outcomes`."""
        questions = state["election"]["questions"] if state["election"] else []
        vars(self).update({"outcomes": [None] * len(questions)} | state)

    def __bool__(self) -> NoReturn:
        raise TypeError("an Audit is neither true nor false: test its .valid")

    def __repr__(self) -> str:
        return summary.text(self._fields(to_publish=False))

    def _repr_html_(self) -> str | None:
        if not importlib.util.find_spec("jinja2"):
            return None
        return summary.page(self._fields(to_publish=True), fragment=True)


def audit_document(audit: Audit) -> dict[str, Any]:
    """What `--report` writes."""
    return audit._fields(to_publish=True)


def audit_page(audit: Audit) -> str:
    return summary.page(audit_document(audit), fragment=False)
