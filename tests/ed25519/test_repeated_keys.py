"""Keys with enough rows to get a table of their own."""

import os
import random

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles

import lanecurve
from lanecurve import _native, ed25519
from lanecurve._ed25519 import each
from lanecurve._engine import current_backend, pinned_worker, thresholds
from lanecurve._native import buffers

pytestmark = pytest.mark.usefixtures("in_chunks")


def check(rows, rules="strict", method="each"):
    with lanecurve.options(threads=1):
        verdicts = ed25519.diagnose(*cases.columns(rows), rules=rules, method=method)
    assert np.array_equal(verdicts, oracles.quick_reasons(rows, rules))


@pytest.fixture
def table_width(monkeypatch):
    """Call it to give every repeated key a table of that width."""

    def force(width):
        monkeypatch.setattr(thresholds, "TABLE_ROWS", (1,))
        monkeypatch.setattr(thresholds, "table_widths", lambda repeats: np.full_like(repeats, width))

    return force


@pytest.mark.parametrize("rules", oracles.RULES)
@pytest.mark.parametrize("torsion", [0, 3])
def test_every_kind_of_row_through_a_table(backend, rules, torsion, table_width, paths):
    table_width(4)
    who = cases.signer(1, torsion)
    rows = [row for kind in cases.KINDS for row in cases.rows(kind, 2, signer=who)]
    rows += [*cases.cancelling_torsion(3, signer=who), *cases.cancelling_scalars(signer=who)]
    rows += cases.several_faults()
    check(rows, rules)
    assert paths["tabled"] == len(rows)


def test_every_width(backend, table_width, paths):
    widths = range(_native.constant("LC_COMB_MIN_WIDTH"), _native.constant("LC_COMB_MAX_WIDTH") + 1)
    assert set(thresholds.table_widths(np.arange(1, 40_000)).tolist()) == {0, *widths}
    who = cases.signer(1, 3)
    for width in widths:
        table_width(width)
        check(cases.honest(9, signer=who) + cases.rows("torsion_2", 2, signer=who))
        assert paths[f"width {width}"] == 1


def test_a_bad_row_in_every_lane_and_tail(backend, paths):
    who = cases.signer(2)
    for size in range(16, 24):
        for place in (size % 8, size - 1):
            check(
                cases.planted(
                    cases.honest(size, signer=who), {place: cases.rows("torsion_8", 1, signer=who)[0]}
                )
            )
    assert paths["tabled"] == 2 * sum(range(16, 24))


@pytest.mark.parametrize("method", ["each", "auto"])
def test_frequent_signers_are_found_among_strangers(backend, method, paths):
    repeats = [45] * 11 + [700]
    rows = [row for i, n in enumerate(repeats) for row in cases.honest(n, signer=cases.signer(i, i % 8))]
    rows += [*cases.honest(101), *cases.cancelling_torsion(signer=cases.signer(11, 3))]
    random.Random(1).shuffle(rows)
    check(rows, method=method)
    assert (paths["tabled"], paths["halved"]) == (sum(repeats) + 2, 101)


def test_keys_take_turns_in_capped_memory(monkeypatch, paths):
    sizes, get = {}, buffers.Buffers.get
    monkeypatch.setattr(buffers.Buffers, "get", lambda *call: sizes.update([call[1:]]) or get(*call))
    rows = [row for i in range(90) for row in cases.honest(16, signer=cases.signer(i))]
    check(rows)
    assert paths["tabled"] == len(rows)
    assert (
        sizes["key tables"] <= each._TABLE_MEMORY < 90 * _native.ed25519.key_table_size(current_backend(), 4)
    )


def test_keys_that_collide_are_never_merged(monkeypatch):
    monkeypatch.setattr(os, "urandom", bytes)  # a seed of zeros gives every key the same hash
    rows = cases.honest(40, signer=cases.signer(2))
    for bit in (0, 64, 128, 255):
        other = (int.from_bytes(rows[0].public_key, "little") ^ 1 << bit).to_bytes(32, "little")
        check(cases.planted(rows, {20: rows[20]._replace(public_key=other)}))


@pytest.mark.parametrize(("count", "keys"), [(1, 1), (700, 9), (32768, 1), (32768, 20_000), (32768, 10**9)])
def test_grouping_equals_a_stable_sort_by_first_appearance(count, keys):
    rng = np.random.default_rng(keys)
    signers, numbers = rng.integers(0, keys, count), {}
    expected = np.array([numbers.setdefault(signer, len(numbers)) for signer in signers.tolist()])
    rows = np.zeros((count, 16), np.uint64)
    rows[:, 3], rows[:, 4] = signers, np.arange(count)
    with pinned_worker() as worker:
        order, key_index, found = _native.ed25519.group_keys(worker, rows.view(np.uint8), rng.bytes(64))
    assert found == len(numbers)
    assert np.array_equal(order, expected.argsort(kind="stable"))
    assert np.array_equal(key_index, expected[order])
