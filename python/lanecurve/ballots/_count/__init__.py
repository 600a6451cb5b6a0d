"""From valid messages to totals. Nothing here reads a table or checks a signature.

Before the ballots are read:
    loading.py -> schema.py -> questions.py    the file of questions

For each batch of ballots, on any thread or machine:
    votes.py                  reads the votes
    marks.py -> answers.py    judge the answers to each question

Once all are in:
    box.py                    has kept the votes
    duplicates.py             decides which of a voter's ballots counts
    totals.py, rankings.py    add those up, for the whole and for each group
    doubts.py                 stops the run if a question does not seem to fit the ballots
    causes.py                 names the likely cause when nearly every ballot was refused
"""

from .box import Box, Count
from .causes import cause_of_refusals, is_nearly_all
from .doubts import CAUSES
from .loading import load_questions
from .questions import Motion, Question, Questionnaire
from .rankings import Rankings
from .sums import Weights, exact_type, sums_by
from .unicode import nfc
from .votes import Counting, Votes, read_votes

__all__ = [
    "CAUSES",
    "Box",
    "Count",
    "Counting",
    "Motion",
    "Question",
    "Questionnaire",
    "Rankings",
    "Votes",
    "Weights",
    "cause_of_refusals",
    "exact_type",
    "is_nearly_all",
    "load_questions",
    "nfc",
    "read_votes",
    "sums_by",
]
