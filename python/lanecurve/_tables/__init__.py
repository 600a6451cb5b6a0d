"""Files and data frames in, blocks of named columns out.

The caller's `Schema` says which columns it wants and what a data row looks like. What the cells mean is not
known here. `inputs` lists the files. Each passes through `stored` (read and hashed) and `packing`
(decompressed), and `formats` hands it to one reader: `csv`, `json`, `typed` or `workbook`. Only the file's
name, its header and the caller's options choose that reader, never a data cell.
"""

from .blocks import MAX_ROW_BYTES, Block, Fault, overlaid, repeated, values_of
from .errors import TableError, naming
from .formats import read, read_part, split_parquet
from .inputs import Input, gather, identity
from .packing import member_chunks, open_zip
from .stored import Meter
from .wanted import BareList, Holds, Schema, Wanted, fold_name

__all__ = [
    "MAX_ROW_BYTES",
    "BareList",
    "Block",
    "Fault",
    "Holds",
    "Input",
    "Meter",
    "Schema",
    "TableError",
    "Wanted",
    "fold_name",
    "gather",
    "identity",
    "member_chunks",
    "naming",
    "open_zip",
    "overlaid",
    "read",
    "read_part",
    "repeated",
    "split_parquet",
    "values_of",
]
