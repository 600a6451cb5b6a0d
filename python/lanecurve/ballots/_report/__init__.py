"""From a finished count to what people and programs read: the `Report`, its summary, its page and its files.

Nothing here imports pyarrow or Jinja2 until it is needed, so a stored report opens with the core alone.
"""

from .outcomes import Outcomes, is_parquet, outcome_records
from .rejects import Rejects, reject_records
from .result import Report, has_failures, result_document, result_json, result_notes, result_page, result_text

__all__ = [
    "Outcomes",
    "Rejects",
    "Report",
    "has_failures",
    "is_parquet",
    "outcome_records",
    "reject_records",
    "result_document",
    "result_json",
    "result_notes",
    "result_page",
    "result_text",
]
