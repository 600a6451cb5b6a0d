"""Read what has typed columns, through pyarrow: Parquet, Arrow IPC, and tables in memory."""

from .ipc import read_ipc
from .parquet import group_sizes, read_parquet
from .tables import read_table

__all__ = ["group_sizes", "read_ipc", "read_parquet", "read_table"]
