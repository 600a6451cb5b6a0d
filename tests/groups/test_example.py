"""The audit of docs/encrypted-ballots.md, beyond what the page itself asserts."""

import runpy
from pathlib import Path

import numpy as np
import pytest

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "audit.py"))


@pytest.fixture
def page():
    return BENCHMARK["example"]()


def test_it_agrees_with_pynacl_on_a_change_to_any_field(page):
    key, voters, ballots = page.election(14)
    for field in range(6):
        ballots[6 + field, field] = ballots[5, field]
    bad, total = page.audit(key, voters, ballots)
    assert bad == voters[1:5] + voters[6:12]
    rows = [list(map(bytes, ballot)) for ballot in ballots]
    peer = BENCHMARK["pynacl_audit"](page, key.encode().tobytes(), voters, rows)
    assert peer == (bad, [point.encode().tobytes() for point in total])


def test_a_proof_is_bound_to_its_election(page, group):
    names = page.audit.__globals__
    names["group"] = group
    key, voters, ballots = page.election(6)
    assert page.audit(key + group.BASE, voters, ballots)[0] == voters
    assert page.audit(key, voters, np.full_like(ballots, 255))[0] == voters
    names["ELECTION"] = bytes(64)
    assert page.audit(key, voters, ballots)[0] == voters


@pytest.mark.slow
def test_at_full_size(page):
    assert page.election(100_000)[2].shape == (100_000, 6, 32)  # it asserts the verdicts and the total
