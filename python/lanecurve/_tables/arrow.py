"""pyarrow, which the extra "tables" brings."""

from typing import Any

from lanecurve._checks import require

pa = require("pyarrow", "tables")
pc = require("pyarrow.compute", "tables")

Array = Any  # a pyarrow array; pyarrow has no type annotations
