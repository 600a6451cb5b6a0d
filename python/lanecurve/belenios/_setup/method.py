"""The counting method that a non-homomorphic question may name, in its field `extra`."""

import re
from dataclasses import dataclass

from .._documents import Nodes
from .._problems import Failed, ensure

MAX_GRADES = 10_000


@dataclass(frozen=True)
class Method:
    name: str  # "STV", "Schulze" or "MajorityJudgment"
    blank: bool  # whether a blank vote is allowed
    seats: int = 0  # for STV
    grades: tuple[str, ...] = ()  # for majority judgment, from the best


def read_method(extra: Nodes) -> Method | None:
    """None where the election's page announces no winners: `extra` is absent, or does not parse."""
    try:
        name, blank, seats, grades = extra.some_fields("method", "blank", "seats", "grades")
        match name.text():
            case "STV":
                return Method("STV", _flag(blank), seats=_integer(seats))
            case "Schulze":
                return Method("Schulze", _flag(blank))
            case "MajorityJudgment":
                names = tuple(grades.items_up_to(MAX_GRADES).texts())
                return Method("MajorityJudgment", _flag(blank), grades=names)
            case _:
                return None
    except Failed:
        return None


def _flag(node: Nodes) -> bool:
    """Belenios also reads a flag that is written in quotes."""
    if not node.is_text:
        return node.flag()
    ensure(node.text() in ("true", "false"), f"{node.place} is not true or false")
    return node.text() == "true"


def _integer(node: Nodes) -> int:
    """Belenios also reads an integer that is written in quotes."""
    if not node.is_text:
        return node.integer()
    ensure(re.fullmatch("-?(0|[1-9][0-9]{0,17})", node.text()), f"{node.place} is not an integer")
    return int(node.text())
