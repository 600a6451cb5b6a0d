"""The roll: who may vote, under which keys, with what weight and in which group.

reader.py -> cells.py -> assembly.py -> roll.py. Any doubt in a roll stops the run.
"""

from .reader import read_roll
from .roll import NOT_ON_ROLL, KeyIndex, Roll, as_strings, describe_key

__all__ = ["NOT_ON_ROLL", "KeyIndex", "Roll", "as_strings", "describe_key", "read_roll"]
