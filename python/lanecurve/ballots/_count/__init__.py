"""From verdicts to totals.

Before the ballots are read:
    roll_reader.py -> roll_cells.py -> roll_assembly.py -> roll.py    the roll; any doubt in it stops the run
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
from .roll import NOT_ON_ROLL, KeyIndex, Roll
from .roll_reader import read_roll
from .votes import Counting, Votes, read_votes

__all__ = [
    "NOT_ON_ROLL",
    "Box",
    "Count",
    "Counting",
    "KeyIndex",
    "Roll",
    "Votes",
    "cause_of_refusals",
    "causes_of_lost_answers",
    "is_nearly_all",
    "load_questions",
    "read_roll",
    "read_votes",
]
