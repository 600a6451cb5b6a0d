"""From a finished count to what people and programs read: the `Report`, its summary, its page and its files.

Nothing here imports pyarrow or Jinja2 until it is needed, so a stored report opens with the core alone.
"""

from .outcomes import Outcomes, is_outcomes_parquet, is_parquet, outcome_records
from .rejects import Rejects, reject_records
from .result import (
    HIDDEN_PREFIX,
    Report,
    has_failures,
    result_document,
    result_json,
    result_page,
    result_text,
)

__all__ = [
    "HIDDEN_PREFIX",
    "Outcomes",
    "Rejects",
    "Report",
    "has_failures",
    "is_outcomes_parquet",
    "is_parquet",
    "outcome_records",
    "reject_records",
    "result_document",
    "result_json",
    "result_page",
    "result_text",
]
