"""method="auto" on batches large enough for the randomised equation."""

import functools
import itertools
import os
import random
import tracemalloc

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles

import lanecurve
from lanecurve import ed25519
from lanecurve._ed25519 import auto
from lanecurve._ed25519.rules import RULE_SETS
from lanecurve._ed25519.verifying import CHUNK
from lanecurve._engine import current_backend, thresholds
from lanecurve._engine.equation import choice, search
from lanecurve._engine.equation.sums import Equation
from lanecurve._native import short, short_kernels

pytestmark = pytest.mark.usefixtures("one_thread", "many_in_chunks")

SIZE = 1021  # too few for a sample, which might find a bad row first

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
    assert paths == {"equation": SIZE, "keys": SIZE}


def test_the_equation_starts_at_its_threshold(backend, paths):
    fewest = thresholds.EQUATION.fewest_rows
    for size in (fewest - 1, fewest, 257):
        assert not check(cases.honest(size)).any()
    assert paths == {"few": 2 * fewest - 1, "weights of few": fewest, "equation": 257, "keys": 257}


def check_fault(fault, signer, rules, paths):
    who = SIGNERS[signer]
    companions = cases.honest(12, signer=who) if who else ()
    expected = check(among_honest(FAULTS[fault](who) + companions), rules)
    assert paths["equation"] == SIZE
    assert paths["searches"] == expected.any()


@pytest.mark.parametrize("fault", FAULTS)
def test_faults_that_only_the_equation_sees(backend, fault, paths):
    check_fault(fault, "strangers", "strict", paths)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("rules", ["openssl", "zip215"])
def test_faults_from_a_merged_signer(fault, rules, paths):
    check_fault(fault, "one mixed-order signer", rules, paths)
    assert paths["keys"] < SIZE - 11


@pytest.mark.slow
@pytest.mark.parametrize("signer", SIGNERS)
@pytest.mark.parametrize("rules", oracles.RULES)
def test_every_fault_under_every_rule_set(backend, signer, rules, paths, always_equation):
    for fault in FAULTS:
        paths.clear()
        check_fault(fault, signer, rules, paths)


@pytest.mark.parametrize("fault", [name for name in FAULTS if " of order " in name])
def test_without_the_torsion_test_those_faults_would_pass(fault, monkeypatch):
    failed_tests = Equation.failed_tests
    monkeypatch.setattr(Equation, "failed_tests", lambda *call: failed_tests(*call)._replace(torsion=False))
    with pytest.raises(AssertionError):
        check(among_honest(FAULTS[fault](None)))


@pytest.mark.parametrize("rows", [256, SIZE])
def test_with_equal_weights_cancelling_errors_would_pass(rows, monkeypatch):
    monkeypatch.setattr(os, "urandom", lambda size: b"\1" * size)
    with pytest.raises(AssertionError):
        check(among_honest(FAULTS["pair in S"](None), rows))


@pytest.mark.parametrize("kind", ["torsion_2", "wrong_scalar"])
def test_a_bad_row_in_every_lane_and_tail(backend, kind, paths, always_equation):
    for size in range(1, 18):
        for place in {size // 2, size - 1}:
            paths.clear()
            check(cases.planted(cases.honest(size), {place: cases.rows(kind, 1)[0]}))
            assert paths["searches"] == 1


@pytest.fixture
def seeded_locator(monkeypatch):
    """Two bad rows escape the locator together one time in 128. That must not fail a test of its work."""
    draw = search.draw_weights

    def seeded(worker, count, bits):
        weights = draw(worker, count, bits)
        weights[:, 0] = np.random.default_rng(0).integers(0, 256, count)
        return weights

    monkeypatch.setattr(search, "draw_weights", seeded)


@pytest.mark.parametrize(
    "places", [[0], [4098], [2047, 2048], range(100, 4099, 700), range(3000, 3012)], ids=str
)
@pytest.mark.parametrize("kinds", [["wrong_message"], ["torsion_2"], ["torsion_8", "wrong_scalar"]], ids=str)
def test_the_search_leaves_few_rows_to_each(backend, kinds, places, paths, always_equation, seeded_locator):
    bad = {place: cases.rows(kinds[i % len(kinds)], 12)[i] for i, place in enumerate(places)}
    check(cases.planted(cases.honest(4099), bad))
    assert paths["cleared"] == 1
    assert paths["halved"] == paths["suspects"] <= 16 * min(len(places), 6)


@pytest.mark.parametrize("fault", ["pair of order 2", "pair of order 8", "pair in S"])
def test_the_search_finds_neighbours_that_cancel(backend, fault, paths, seeded_locator):
    check(cases.planted(cases.honest(SIZE), dict(zip((500, 501), FAULTS[fault](None), strict=True))))
    assert (paths["cleared"], paths["halved"]) == (1, 16)


def test_the_search_gives_up_on_many_bad_rows(paths, monkeypatch):
    monkeypatch.setattr(choice, "_after_sampling", lambda claims, history: (claims, 0))
    searched, suspect_ranges = [], search.suspect_ranges
    monkeypatch.setattr(search, "suspect_ranges", lambda *call: searched.append(1) or suspect_ranges(*call))
    check(among_honest(cases.rows("wrong_scalar", 400), 4096))
    assert (len(searched), paths["halved"]) == (1, 4096)


LIARS = {
    "blind": lambda ranges, found: ranges[:, :0],
    "misses one": lambda ranges, found: found[:, 1:],
    "accuses the innocent": lambda ranges, found: np.stack([ranges[0], ranges[0] + 1]),
    "accuses all": lambda ranges, found: ranges,
}


@pytest.mark.parametrize("liar", LIARS)
@pytest.mark.parametrize("rules", ["strict", "zip215"])
def test_a_locator_that_misses_or_lies_changes_no_verdict(liar, rules, monkeypatch):
    honest = search.suspect_ranges
    monkeypatch.setattr(
        search, "suspect_ranges", lambda locator, ranges: LIARS[liar](ranges, honest(locator, ranges))
    )
    for fault in FAULTS.values():
        auto.HISTORY.bad_share = 0
        check(among_honest(fault(None)), rules)


def test_a_search_splits_the_rows_of_merged_keys(backend, paths, always_equation, seeded_locator):
    rows = [row for i in range(37) for row in cases.honest(29, signer=cases.signer(i, i % 8))]
    odd = (
        cases.rows("torsion_4", 1, signer=cases.signer(5, 5)),
        cases.rows("wrong_scalar", 1, signer=cases.signer(9, 1)),
    )
    check([*rows, *odd[0], *odd[1]])
    assert (paths["keys"], paths["cleared"]) == (37, 1)


@pytest.mark.parametrize("kind", ["wrong_scalar", "torsion_2"])
@pytest.mark.parametrize("size", [256, 4099])
def test_every_share_from_one_row_to_all(kind, size, any_way):
    bad = cases.rows(kind, 64) * 65
    for count in sorted({1, 2, 3, *(size >> shift for shift in range(10))} - {0}):
        auto.HISTORY.bad_share = 0
        check(among_honest(bad[:count], size, seed=count))


@pytest.mark.parametrize("rules", oracles.RULES)
def test_rows_of_every_kind_at_once(backend, rules, paths, always_equation):
    odd = [row for kind in cases.KINDS + cases.MALFORMED_KINDS for row in cases.rows(kind, 2)]
    check(among_honest(odd, 1100), rules)
    assert paths["equation"] > 1000


def test_a_sample_spares_a_batch_of_bad_rows_the_equation(paths):
    keys, messages, signatures = cases.columns(cases.honest(4099))
    verdicts = ed25519.diagnose(keys, messages[1:] + messages[:1], signatures)
    assert (verdicts == ed25519.Verdict.MISMATCH).all()
    assert paths == {"halved": 4099 + 16}


@pytest.mark.parametrize(("size", "path"), [(256, "weights of few"), (300, "equation")])
def test_small_calls_leave_the_equation_while_they_have_bad_rows(size, path, paths):
    for _ in range(5):
        check(among_honest(cases.rows("wrong_scalar", 9), size))
    assert paths[path] == size
    for _ in range(16):
        check(cases.honest(size))
    assert paths[path] >= 3 * size


@pytest.mark.parametrize(("size", "path"), [(256, "weights of few"), (300, "equation")])
def test_a_bad_row_in_every_few_calls_cannot_keep_failing_the_equation(size, path, paths):
    for call in range(12):
        check(among_honest(cases.rows("wrong_scalar", 1), size) if call % 4 == 0 else cases.honest(size))
    assert paths[path] == size


def test_a_small_equation_that_fails_is_not_searched(paths):
    check(among_honest(cases.rows("wrong_scalar", 1), 300))
    assert paths == {"equation": 300, "keys": 300, "halved": 300}


@pytest.fixture
def many_on_the_short_path(monkeypatch, many_in_chunks):
    """As shipped."""
    monkeypatch.setattr(short, "MOST_VERIFIED_ROWS", short_kernels.MOST_VERIFIED_ROWS)


@pytest.mark.parametrize("rules", ["strict", "zip215"])
@pytest.mark.parametrize("signer", SIGNERS)
def test_every_fault_among_many_rows_on_the_short_path(signer, rules, paths, many_on_the_short_path):
    who = SIGNERS[signer]
    refused = [row for kind in ("commitment_off_curve", "key_off_curve") for row in cases.rows(kind, 1) * 2]
    for fault in FAULTS.values():
        auto.HISTORY.bad_share = 0
        check(among_honest([*fault(who), *cases.honest(3, signer=who), *refused], 515), rules)
    assert paths == {"few": 515 * len(FAULTS), "weights of few": 515 * len(FAULTS)}


def test_many_rows_take_the_short_path_only_where_it_pays(backend, paths, many_on_the_short_path):
    def takes_it(rows, method="auto"):
        paths.clear()
        valid = ed25519.verify(*cases.columns(rows), method=method)
        assert np.array_equal(valid, oracles.quick_reasons(rows, "strict") == 0)
        return paths["few"] == len(rows)

    assert takes_it(cases.honest(2048))
    assert not takes_it(cases.honest(2049))
    assert not takes_it(cases.honest(300), method="each")
    with lanecurve.options(threads=2):
        assert not takes_it(cases.honest(600))
    spoiled = among_honest(cases.rows("wrong_scalar", 1), 2000)
    assert takes_it(spoiled)
    assert not takes_it(spoiled)
    assert paths["searches"] == 1


def test_the_short_path_accepts_merged_keys_by_the_equation(backend, paths):
    """If its weight is 0, the equation accepts a forged row, and so shows that it held for the others."""
    rows = [row for i in range(50) for row in cases.honest(1 + i % 3, signer=cases.signer(i, i % 8))]
    rows = random.Random(1).sample([*rows, *cases.rows("wrong_scalar", 1, signer=cases.signer(2, 2))], 100)
    expected = oracles.quick_reasons(rows, "strict")
    columns, flags = short.read(short_kernels.VERIFY, cases.columns(rows)), RULE_SETS["strict"].flags

    def run(weights):
        options = b"", 0, flags, os.urandom(64) + weights, 64 + len(weights)
        return short.run(current_backend(), short_kernels.VERIFY_TOGETHER, columns, options)

    assert np.count_nonzero(expected) == 1
    weights = os.urandom(1600)
    assert np.array_equal(run(weights), expected)
    # The weights go to the rows in the order that brings equal keys together.
    first_with_key = {row.public_key: place for place, row in reversed(list(enumerate(rows)))}
    order = sorted(range(100), key=lambda place: first_with_key[rows[place].public_key])
    at = 16 * order.index(expected.argmax())
    assert not run(weights[:at] + bytes(16) + weights[at + 16 :]).any()


@pytest.mark.parametrize("rules", oracles.RULES)
def test_every_fault_among_a_few_rows(backend, rules, paths, small_equations):
    for fault, signer in itertools.product(FAULTS.values(), SIGNERS.values()):
        check(among_honest(fault(signer), 131), rules)
    assert paths["weights of few"] == paths["few"] == 131 * len(FAULTS) * len(SIGNERS)


def test_a_large_call_trusts_its_own_sample_over_the_history(paths):
    auto.HISTORY.bad_share = 0.05
    check(cases.honest(4099))
    assert paths["equation"] + paths["halved"] == 4099
    assert paths["equation"] > 3000


@pytest.mark.parametrize("spoil", ["messages", "scalars"])
def test_all_rows_bad(spoil, always_equation):
    keys, messages, signatures = cases.arrays(cases.honest(SIZE))
    if spoil == "scalars":
        signatures[:, 63] = 0xFF
    verdicts = ed25519.diagnose(keys, messages[1:] + messages[:1], signatures)
    assert (verdicts == ed25519.Verdict["BAD_SCALAR" if spoil == "scalars" else "MISMATCH"]).all()


@pytest.mark.parametrize("kind", ["honest", "torsion_2", "wrong_scalar"])
@pytest.mark.parametrize("copies", [8, 32, 700])
def test_many_copies_of_one_row(kind, copies):
    check(among_honest(cases.rows(kind, 1, seed=9) * copies))


@pytest.mark.parametrize(("rows", "seed_bytes"), [(256, 64), (SIZE, 0)])
def test_weights_are_fresh_from_the_operating_system(rows, seed_bytes, monkeypatch):
    drawn = []
    urandom = os.urandom
    monkeypatch.setattr(os, "urandom", lambda size: drawn.append(size) or urandom(size))
    for calls in (1, 2):
        check(cases.honest(rows))
        assert drawn.count(seed_bytes + 16 * rows) == calls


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
    bad = sorted({0, 23_333, 23_340, *range(50_000, 70_000, 997)})
    messages[bad, 0] ^= 1
    assert np.flatnonzero(~ed25519.verify(keys, messages, signatures)).tolist() == bad


@pytest.mark.slow
def test_memory_follows_the_chunk():
    secret_keys, keys = ed25519.generate(CHUNK)
    messages = np.random.default_rng(0).integers(0, 256, (CHUNK, 8), np.uint8)
    signatures = ed25519.sign(secret_keys, messages)
    messages[::4000, 0] ^= 1
    columns = [np.tile(column, (16, 1)) for column in (keys, messages, signatures)]
    tracemalloc.start()
    try:
        assert np.count_nonzero(ed25519.diagnose(*columns)) == 9 * 16
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 48 * 2**20  # the hashed rows alone would take 64 MiB, if all were held at once
