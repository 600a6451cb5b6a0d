"""From files and tables to blocks of rows. Nothing here knows what a valid ballot is.

A file passes through `stored` (read and hashed), `packing` (decompressed) and `text` (UTF-8), and `formats`
hands it to one reader. Only the name, the header and the options choose that reader and its columns.
"""

from .blocks import Block, overlaid, repeated, values_of
from .errors import TableError, naming
from .formats import read, read_row_groups, split_row_groups
from .inputs import Input, gather, identity, is_bookkeeping
from .stored import Fingerprint, Meter, Witness, fingerprint_of
from .wanted import Schema, WantedColumn, fold_name

__all__ = [
    "Block",
    "Fingerprint",
    "Input",
    "Meter",
    "Schema",
    "TableError",
    "WantedColumn",
    "Witness",
    "fingerprint_of",
    "fold_name",
    "gather",
    "identity",
    "is_bookkeeping",
    "naming",
    "overlaid",
    "read",
    "read_row_groups",
    "repeated",
    "split_row_groups",
    "values_of",
]
