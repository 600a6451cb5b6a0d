"""The groups as the page shows them. The small ones become one pool, whose members share even their row."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from .._outcome import pooled_groups
from .._settings import VoteSettings
from .sections import Bars, bars_of
from .wording import Amount, Document, amount

_POOL_NAMES_SHOWN = 50
_GROUPS_ON_PAGE = 5000
_GROUP_BARS_ON_PAGE = 20_000


class ShownGroup(NamedTuple):
    names: list[str]  # several for the pool
    voters: int
    counted: int
    weight: Amount
    bars: list[Bars]


def smallest_group(document: Document) -> int:
    return int(document["options"].get("smallest_group", VoteSettings.smallest_group))


def page_groups(document: Document, longest: int) -> dict[str, object]:
    groups, smallest = document.get("groups", {}), smallest_group(document)
    pooled = pooled_groups(groups, smallest)  # a stored report may be older than its field "pooled"
    apart = sorted(groups.keys() - pooled)

    def shown(names: Sequence[str]) -> ShownGroup:
        group = _added([groups[name] for name in names])
        voters = sum(document["roll"]["groups"][name]["voters"] for name in names)
        bars = list(bars_of(document, group, longest)) if group["counted"] >= smallest else []
        labels = [name or "(none)" for name in names[:_POOL_NAMES_SHOWN]]
        if len(names) > len(labels):
            labels.append(f"{len(names) - len(labels):,} more")
        return ShownGroup(labels, voters, group["counted"], amount(document, group["weight"]), bars)

    rows = [shown([name]) for name in apart[:_GROUPS_ON_PAGE]] + ([shown(pooled)] if pooled else [])
    left_out = [f"{len(apart) - _GROUPS_ON_PAGE:,} more groups"] if len(apart) > _GROUPS_ON_PAGE else []
    if sum(len(bars.rows) for row in rows for bars in row.bars) > _GROUP_BARS_ON_PAGE:
        rows = [row._replace(bars=[]) for row in rows]
        left_out.append("each group's totals")
    notes = []
    if pooled:
        notes.append(
            f"No totals are shown for fewer than {smallest:,} ballots, which could reveal a person's vote."
            + " The smallest groups are shown together." * (len(pooled) > 1)
        )
    if left_out:
        notes.append(f"The report in JSON also has {' and '.join(left_out)}.")
    return {"groups": rows, "notes_on_groups": notes}


def _added(groups: Sequence[Document]) -> Document:
    """The results of several groups as those of one. A stored report may lack some fields."""
    if len(groups) == 1:
        return groups[0]
    added: dict[str, Any] = {}
    for name, value in groups[0].items():
        parts = [group[name] for group in groups]
        if name == "questions":
            added[name] = {question: _added([part[question] for part in parts]) for question in value}
        elif isinstance(value, dict):
            totals: Counter[str] = Counter()
            for part in parts:
                totals.update(part)
            # Ties go by name: the order in which they came would tell of the first group's totals.
            added[name] = dict(sorted(totals.items(), key=lambda item: (-item[1], item[0])))
        else:
            added[name] = sum(parts)
    return added
