"""The questions of an election, as the count uses them."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

QuestionType: TypeAlias = Literal["single", "approval", "ranked", "score"]
Mistakes: TypeAlias = Literal["spoil", "skip", "truncate"]
Method: TypeAlias = Literal["most", "stv", "schulze"]


@dataclass(frozen=True)
class Motion:
    """It passes if the votes for it are more than `share` of those for and against it."""

    in_favour: str
    against: str
    share: Fraction
    passes_at_share: bool  # whether exactly that share is enough


@dataclass(frozen=True)
class Question:
    name: str
    type: QuestionType
    options: tuple[str, ...]  # in NFC
    field: str
    sizes: range  # how many options an answer may name
    scores: range  # the scores that it may give to each; empty unless it is a score question
    max_sum: int | None
    mistakes: Mistakes | None  # None is as "spoil", but many spoiled answers then stop the run
    equal_ranks: bool
    seats: int | None
    method: Method
    motion: Motion | None

    @property
    def largest_score(self) -> int:
        """The most that one answer of weight 1 can add to a total, or take from it."""
        return max(-self.scores.start, self.scores.stop - 1, 1)


@dataclass(frozen=True)
class Questionnaire:
    questions: tuple[Question, ...]
    quorum: Fraction | None
    document: dict[str, Any]  # as it was given, for the report
    file: dict[str, str] | None  # the file's name and hash; None for a dict

    @property
    def decides_something(self) -> bool:
        """Whether the result will name winners or pass motions, beyond giving totals."""
        return any(question.seats or question.motion for question in self.questions)
