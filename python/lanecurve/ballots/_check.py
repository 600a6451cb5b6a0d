"""Names that `_cluster_old.py` and `steps_of` still import. Nothing calls either."""

from typing import Any, TypeAlias

Job: TypeAlias = Any
check: Any = None
