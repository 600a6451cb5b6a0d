"""Read what record.py stored for each release."""

import json
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.json"))
MAY_CHANGE = {"version", "reason"}


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


def each_release():
    return pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def cut_to(new, old):
    """`new` without the fields that it has gained, and with `old`'s value in those that may change."""
    if isinstance(new, dict) and isinstance(old, dict):
        kept = [name for name in old if name in new]
        return {name: old[name] if name in MAY_CHANGE else cut_to(new[name], old[name]) for name in kept}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(cut_to, new, old))
    return new
