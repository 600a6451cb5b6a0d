"""Keys with enough rows to get a table of their own."""

import random

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles

import lanecurve
from lanecurve import _engine, ed25519
from lanecurve._ed25519 import batch, costs, each


def check(rows, rules="strict", method="each"):
    with lanecurve.options(threads=1):
        verdicts = ed25519.diagnose(*cases.columns(rows), rules=rules, method=method)
    assert np.array_equal(verdicts, oracles.quick_reasons(rows, rules))


@pytest.fixture
def table_width(monkeypatch):
    """Call it to give every repeated key a table of that width."""

    def force(width):
        monkeypatch.setattr(costs, "TABLE_REPEATS", 1)
        monkeypatch.setattr(costs, "table_widths", lambda repeats: np.full_like(repeats, width))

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
    widths = range(
        _engine.kernels.constant("LC_COMB_MIN_WIDTH"), _engine.kernels.constant("LC_COMB_MAX_WIDTH") + 1
    )
    assert set(costs.table_widths(np.arange(1, 40_000)).tolist()) == {0, *widths}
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
    sizes = []
    memory = each.aligned
    rows = [row for i in range(70) for row in cases.honest(16, signer=cases.signer(i))]
    check(rows[:1])  # builds the base point's table, which is not counted
    monkeypatch.setattr(each, "aligned", lambda size: sizes.append(size) or memory(size))
    check(rows)
    assert paths["tabled"] == len(rows)
    assert max(sizes) <= each._TABLE_MEMORY < 70 * _engine.settings.current_backend()._c.comb_table_size(4)


def test_keys_that_collide_are_never_merged(monkeypatch):
    monkeypatch.setattr(batch, "_fingerprints", lambda keys: np.zeros(len(keys)))
    rows = cases.honest(40, signer=cases.signer(2))
    for bit in (0, 64, 128, 255):
        other = (int.from_bytes(rows[0].public_key, "little") ^ 1 << bit).to_bytes(32, "little")
        check(cases.planted(rows, {20: rows[20]._replace(public_key=other)}))


def test_keys_that_differ_in_one_word_get_different_fingerprints():
    for word in range(8):
        keys = np.zeros((4096, 8), np.uint32)
        keys[:, word] = np.arange(4096) << 20
        assert len(set(batch._fingerprints(keys.view(np.uint8)).tolist())) == 4096
