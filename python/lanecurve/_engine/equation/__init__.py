"""Exact verdicts for many rows from one randomised equation. docs/verification.md has the argument.

    claims.py   what a scheme provides: its rows, their terms, and a way to decide each row by itself
    choice.py   tries the equation where it should pay, and accepts the rows if it holds
    sums.py     the equation, and its two tests
    search.py   looks for the bad rows when it fails

Signatures and `equals_vartime` both go through `decide`.
"""

from .choice import History, decide
from .claims import Claims
from .sums import FULL_BITS

__all__ = ["FULL_BITS", "Claims", "History", "decide"]
