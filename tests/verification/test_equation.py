"""method="auto" on batches large enough for the randomised equation."""

import functools
import os
import random

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles

import lanecurve
from lanecurve import ed25519
from lanecurve._ed25519 import auto, batch
from lanecurve._ed25519.equation import Equation

SIZE = 1027
ALLOWANCES = auto._ALLOWANCES

# Each takes a signer or None. All these rows pass the screen, so only the equation can tell them apart.
FAULTS = {
    "torsion of order 2": lambda who: cases.rows("torsion_2", 1, signer=who),
    "torsion of order 4": lambda who: cases.rows("torsion_4", 1, signer=who),
    "torsion of order 8": lambda who: cases.rows("torsion_8", 1, signer=who),
    "pair of order 2": lambda who: cases.cancelling_torsion(2, order=2, signer=who),
    "pair of order 8": lambda who: cases.cancelling_torsion(2, order=8, signer=who),
    "group of order 4": lambda who: cases.cancelling_torsion(5, order=4, signer=who),
    "pair in S": lambda who: cases.cancelling_scalars(2, signer=who),
    "wrong message": lambda who: cases.rows("wrong_message", 1, signer=who),
    "valid, of mixed order": lambda who: cases.rows("mixed_order_both", 16, signer=who),
}
SIGNERS = {"strangers": None, "one mixed-order signer": cases.signer(1, 3)}


@pytest.fixture(autouse=True)
def one_thread():
    with lanecurve.options(threads=1):
        yield


def among_honest(odd_rows, size=SIZE, seed=0):
    places = random.Random(seed).sample(range(size), len(odd_rows))
    return cases.planted(cases.honest(size), dict(zip(places, odd_rows, strict=True)))


def check(rows, rules="strict"):
    expected = oracles.quick_reasons(rows, rules)
    assert np.array_equal(ed25519.diagnose(*cases.columns(rows), rules=rules), expected)
    return expected


@pytest.mark.parametrize("rules", oracles.RULES)
def test_one_equation_clears_valid_rows_of_any_order(backend, rules, paths):
    rows = among_honest(cases.rows("mixed_order_both", 40) + cases.rows("mixed_order_key", 20))
    assert not check(rows, rules).any()
    assert paths == {"equation": SIZE, "keys": SIZE, "summed": SIZE, "passed": 1}


def test_each_back_end_reaches_the_equation_on_its_own_allowance(backend, paths, monkeypatch):
    monkeypatch.setattr(auto, "_ALLOWANCES", ALLOWANCES)
    assert not check(cases.honest(2 * SIZE)).any()
    assert (paths["equation"], paths["passed"]) == (2 * SIZE, 1)


def check_fault(fault, signer, rules, paths):
    who = SIGNERS[signer]
    companions = cases.honest(12, signer=who) if who else ()
    expected = check(among_honest(FAULTS[fault](who) + companions), rules)
    assert paths["equation"] == SIZE
    assert bool(paths["failed"]) == expected.any()


@pytest.mark.parametrize("fault", FAULTS)
def test_faults_that_only_the_equation_sees(backend, fault, paths, no_pilot):
    check_fault(fault, "strangers", "strict", paths)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("rules", ["openssl", "zip215"])
def test_faults_from_a_merged_signer(fault, rules, paths, no_pilot):
    check_fault(fault, "one mixed-order signer", rules, paths)
    assert paths["keys"] < SIZE - 11


@pytest.mark.slow
@pytest.mark.parametrize("signer", SIGNERS)
@pytest.mark.parametrize("rules", oracles.RULES)
def test_every_fault_under_every_rule_set(backend, signer, rules, paths, no_pilot):
    for fault in FAULTS:
        paths.clear()
        check_fault(fault, signer, rules, paths)


@pytest.mark.parametrize("fault", [name for name in FAULTS if " of order " in name])
def test_without_the_torsion_test_those_faults_would_pass(fault, monkeypatch, no_pilot):
    monkeypatch.setattr(Equation, "_is_torsion_free", lambda self, sums: True)
    with pytest.raises(AssertionError):
        check(among_honest(FAULTS[fault](None)))


def test_with_equal_weights_cancelling_errors_would_pass(monkeypatch, no_pilot):
    monkeypatch.setattr(os, "urandom", lambda size: b"\1" * size)
    with pytest.raises(AssertionError):
        check(among_honest(FAULTS["pair in S"](None)))


@pytest.fixture
def in_order(monkeypatch):
    """Keep the rows in their order, which grouping would shuffle."""
    monkeypatch.setattr(batch, "_fingerprints", lambda keys: np.arange(len(keys)))


@pytest.mark.parametrize("kind", ["torsion_2", "wrong_scalar"])
def test_a_bad_row_in_every_lane_and_tail(backend, kind, in_order, monkeypatch, paths, no_pilot):
    monkeypatch.setattr(auto, "_FEWEST_ROWS", 1)
    monkeypatch.setattr(auto, "_allowance", lambda job, rows: 0)
    for size in range(1, 10):
        for place in {0, size - 1}:
            paths.clear()
            check(cases.planted(cases.honest(size), {place: cases.rows(kind, 1)[0]}))
            assert paths["failed"] == 1
    assert not check(cases.honest(7)).any()
    assert paths["passed"] == 1


@pytest.mark.parametrize(("kind", "place"), [("torsion_2", 0), ("wrong_scalar", 2048), ("torsion_8", 4098)])
def test_the_search_narrows_down_one_bad_row(kind, place, in_order, paths, no_pilot):
    check(cases.planted(cases.honest(4099), {place: cases.rows(kind, 1)[0]}))
    assert paths["passed"] >= 3
    assert paths["halved"] <= 513


def test_the_search_gives_up_on_many_bad_rows(paths, no_pilot):
    check(among_honest(cases.rows("wrong_scalar", 100), 4099))
    assert paths["summed"] < 2.5 * 4099
    assert paths["halved"] > 3000


def test_a_search_splits_the_rows_of_merged_keys(backend, monkeypatch, paths, no_pilot):
    monkeypatch.setattr(auto, "_allowance", lambda job, rows: np.inf)
    rows = [row for i in range(37) for row in cases.honest(29, signer=cases.signer(i, i % 8))]
    check([*rows, *cases.rows("torsion_4", 1, signer=cases.signer(5, 5))])
    assert paths["keys"] == 37
    assert paths["passed"] >= 2


@pytest.mark.parametrize("rules", oracles.RULES)
def test_rows_of_every_kind_at_once(backend, rules, paths, no_pilot):
    odd = [row for kind in cases.KINDS + cases.MALFORMED_KINDS for row in cases.rows(kind, 2)]
    check(among_honest(odd, 1100), rules)
    assert paths["equation"] > 1000


def test_the_pilot_spares_a_batch_of_bad_rows_the_equation(paths):
    keys, messages, signatures = cases.columns(cases.honest(SIZE))
    verdicts = ed25519.diagnose(keys, messages[1:] + messages[:1], signatures)
    assert (verdicts == ed25519.Verdict.MISMATCH).all()
    assert paths == {"halved": SIZE}


@pytest.mark.parametrize("spoil", ["messages", "scalars"])
def test_all_rows_bad(spoil, no_pilot):
    keys, messages, signatures = cases.arrays(cases.honest(SIZE))
    if spoil == "scalars":
        signatures[:, 63] = 0xFF
    verdicts = ed25519.diagnose(keys, messages[1:] + messages[:1], signatures)
    assert (verdicts == ed25519.Verdict["BAD_SCALAR" if spoil == "scalars" else "MISMATCH"]).all()


@pytest.mark.parametrize("kind", ["honest", "torsion_2", "wrong_scalar"])
@pytest.mark.parametrize("copies", [8, 32, 700])
def test_many_copies_of_one_row(kind, copies, no_pilot):
    check(among_honest(cases.rows(kind, 1, seed=9) * copies))


def test_weights_are_fresh_from_the_operating_system(monkeypatch):
    drawn = []
    urandom = os.urandom
    monkeypatch.setattr(os, "urandom", lambda size: drawn.append(size) or urandom(size))
    for calls in (1, 2):
        check(cases.honest(SIZE))
        assert drawn.count(16 * SIZE) == calls


def test_each_never_uses_the_equation(paths):
    assert ed25519.verify(*cases.columns(cases.honest(SIZE)), method="each").all()
    assert paths == {"halved": SIZE}


@pytest.mark.parametrize("threads", [2, 3, 16])
def test_threads_do_not_change_the_verdicts(threads):
    odd = functools.reduce(tuple.__add__, (make(None) for make in FAULTS.values()))
    with lanecurve.options(threads=threads):
        check(among_honest(odd, 4099))


@pytest.fixture(scope="module", params=[1, 300, 9000, 70_000])
def full_chunks(request):
    """Signed once, on the default back end, for all of them."""
    signers = request.param
    secret_keys, keys = (column[np.arange(70_000) % signers] for column in ed25519.generate(signers))
    messages = np.random.default_rng(signers).integers(0, 256, (70_000, 40), np.uint8)
    return keys, messages, ed25519.sign(secret_keys, messages)


@pytest.mark.slow
def test_full_chunks(backend, full_chunks):
    keys, messages, signatures = (column.copy() for column in full_chunks)
    bad = [0, 23_333, 23_340]
    messages[bad, 0] ^= 1
    assert np.flatnonzero(~ed25519.verify(keys, messages, signatures)).tolist() == bad
