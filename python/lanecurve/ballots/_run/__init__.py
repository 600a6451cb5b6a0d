"""Drive one run of `verify` or `tally` through the four stages, none of which knows of this folder.

start.py      checks the options, reads the roll, and at the end writes the report
find.py       turns what --find names into keys
steps.py      reads and verifies the inputs, on threads or on a cluster
examine.py    takes from each verified batch what the run keeps
ledger.py     gathers that in file order, and accounts for every row
"""

from .start import run

__all__ = ["run"]
