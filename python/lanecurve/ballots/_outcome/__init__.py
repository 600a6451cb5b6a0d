"""From totals to the result: who is elected, which motions pass, and whether the quorum is met.

result.py                        puts the result together, and decides motions and the quorum
seats.py                         fills seats by most votes, or by the Schulze method
stv.py, lots.py, rounds.py       Scottish STV: its rules, whether a lot matters, and the record of a count
pooling.py                       the groups that are too small to publish
"""

from .pooling import pooled_groups
from .result import result_of

__all__ = ["pooled_groups", "result_of"]
