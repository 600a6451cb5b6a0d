"""From verdicts to totals.

Before the ballots are read:
    questions.py                                                      the file of questions

For each batch of ballots, on any thread or machine:
    votes.py, answers.py    read the votes

Once all are in:
    box.py                  has kept the votes
    duplicates.py           decides which of a voter's ballots counts
    totals.py               adds up the winners, for the whole and for each group
    causes.py               names the likely cause when nearly nothing counts
"""

from .box import Box, Count
from .causes import cause_of_refusals, causes_of_lost_answers, is_nearly_all
from .questions import load_questions
from .votes import Counting, Votes, read_votes

__all__ = [
    "Box",
    "Count",
    "Counting",
    "Votes",
    "cause_of_refusals",
    "causes_of_lost_answers",
    "is_nearly_all",
    "load_questions",
    "read_votes",
]
