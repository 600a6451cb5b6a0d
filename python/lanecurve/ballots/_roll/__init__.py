"""The roll: who may vote, under which keys, with what weight and in which group. Any doubt stops the run.

reader.py reads the files block by block, with the help of:
    key_list.py    a file that is only a list of keys
    names.py       tidies the names of voters and groups
    likeness.py    finds names that are nearly one
    weights.py     reads weights as exact integers
    unused.py      looks for weights and voters in the columns that are not used
assembly.py then joins the entries into voters, and roll.py is the result.
"""

from .reader import read_roll
from .roll import NOT_ON_ROLL, KeyIndex, Roll, as_strings, describe_key

__all__ = ["NOT_ON_ROLL", "KeyIndex", "Roll", "as_strings", "describe_key", "read_roll"]
