"""What any long command needs: its error, threads or a cluster, whole-file outputs, a page and a terminal.

Nothing here imports an extra until it is needed, so a stored report opens with the core alone.
"""

from lanecurve._text import printable, quoted

from .cluster import cluster_map
from .errors import BallotError, naming
from .outputs import Content, Output, check_outputs, json_document, json_lines, write_outputs
from .page import check_page, render_page
from .pool import head_start, thread_map
from .progress_bar import Tick, progress
from .spool import Spool
from .terminal import BAR, Table, as_text, shown_name

__all__ = [
    "BAR",
    "BallotError",
    "Content",
    "Output",
    "Spool",
    "Table",
    "Tick",
    "as_text",
    "check_outputs",
    "check_page",
    "cluster_map",
    "head_start",
    "json_document",
    "json_lines",
    "naming",
    "printable",
    "progress",
    "quoted",
    "render_page",
    "shown_name",
    "thread_map",
    "write_outputs",
]
