"""Drive one run of `verify`, `tally` or `count` through the stages, none of which knows of this folder.

start.py      the run from start to end
files.py      which files it reads and writes
steps.py      reads and verifies the inputs, on threads or on a cluster
given.py      takes its place in `count`, whose caller has read and verified the rows
examine.py    takes from each verified batch what the run keeps
ledger.py     gathers that in file order, and accounts for every row
find.py       turns what --find names into keys, and decides which keys of options may be shown
"""

from .start import run

__all__ = ["run"]
