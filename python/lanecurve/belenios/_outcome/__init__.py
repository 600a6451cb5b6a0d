"""The fifth stage: who won each question that names a counting method, by the rules of Belenios 3.3.0.

A vote is a number from 0 to 255 for each answer. No proof limits those numbers, so each method has its own
rule for the votes that make no sense. Answers are numbered from 0.
"""

from typing import Any

import numpy as np

from .._setup import Method, NonHomomorphic, Question
from .majority_judgment import majority_judgment
from .schulze import schulze
from .stv import stv

__all__ = ["outcome_of", "outcomes_of"]

_METHODS = {"STV": stv, "Schulze": schulze, "MajorityJudgment": majority_judgment}


def outcomes_of(questions: list[Question], result: list[Any] | None) -> list[dict[str, Any] | None]:
    """For each question its outcome, or None if it names no method or there is no result."""
    return [
        outcome_of(question.method, len(question.answers), result[index])
        if result is not None and isinstance(question, NonHomomorphic) and question.method
        else None
        for index, question in enumerate(questions)
    ]


def outcome_of(method: Method, answers: int, votes: list[list[int]]) -> dict[str, Any]:
    """The winners, and how many votes were valid, blank and invalid, as plain data."""
    numbers = np.array(votes, np.uint8).reshape(len(votes), answers)
    return {"method": method.name, **_METHODS[method.name](method, numbers)}
