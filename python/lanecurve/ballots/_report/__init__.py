"""From a finished count to what people and programs read: the `Report`, its summary, its page and its files.

The writers are general, and the Belenios audit uses them too. Nothing here imports pyarrow or Jinja2 until
it is needed, so a stored report opens with the core alone.
"""

from .._errors import naming, printable, quoted
from .outcomes import Outcomes, is_parquet, outcome_records
from .outputs import Content, Output, check_outputs, json_document, json_lines, write_outputs
from .page import check_page, render_page
from .progress_bar import Tick, progress
from .rejects import Rejects, reject_records
from .result import Report, has_failures, result_document, result_json, result_notes, result_page, result_text
from .terminal import BAR, Table, as_text, shown_name

__all__ = [
    "BAR",
    "Content",
    "Outcomes",
    "Output",
    "Rejects",
    "Report",
    "Table",
    "Tick",
    "as_text",
    "check_outputs",
    "check_page",
    "has_failures",
    "is_parquet",
    "json_document",
    "json_lines",
    "naming",
    "outcome_records",
    "printable",
    "progress",
    "quoted",
    "reject_records",
    "render_page",
    "result_document",
    "result_json",
    "result_notes",
    "result_page",
    "result_text",
    "shown_name",
    "write_outputs",
]
