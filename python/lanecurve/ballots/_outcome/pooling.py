"""A small group's totals would show how its members voted, so the page shows several such groups as one."""

from collections.abc import Mapping
from typing import Any


def pooled_groups(groups: Mapping[str, Mapping[str, Any]], smallest: int) -> list[str]:
    """The groups with some counted ballots but fewer than `smallest`, sorted by name.

    The whole less the other groups gives the pool's totals. So while the pool is itself too small, the next
    smallest group joins it.
    """
    by_size = sorted((group["counted"], name) for name, group in groups.items() if group["counted"])
    pooled, pool_size = [], 0
    for size, name in by_size:
        if size < smallest or 0 < pool_size < smallest:
            pooled.append(name)
            pool_size += size
    return sorted(pooled)
