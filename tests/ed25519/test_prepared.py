"""`prepared=` makes known keys quicker, and never changes a verdict."""

import copy
import functools
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles

import lanecurve
from lanecurve import ed25519

NARROWEST = 64 * 9 * 120  # the bytes of a table: windows, entries, and the bytes of an entry


@functools.cache
def odd_rows():
    """Every kind of row, from keys of prime, mixed and small order, non-canonical and off the curve."""
    rows = [row for kind in cases.KINDS for row in cases.rows(kind, 2)]
    rows += [row for kind in cases.KINDS for row in cases.rows(kind, 1, signer=cases.signer(1, 3))]
    rows += [*cases.several_faults(), *cases.honest(20)]
    return random.Random(1).sample(rows, len(rows))


@functools.cache
def every_other_key(first):
    keys = sorted({row.public_key for row in odd_rows()})[first::2]
    return ed25519.prepare(keys, memory=len(keys) * NARROWEST)


@pytest.mark.parametrize("rules", oracles.RULES)
@pytest.mark.parametrize("first", [0, 1])
def test_verdicts_stay_the_same(backend, any_way, rules, first):
    found = ed25519.diagnose(*cases.columns(odd_rows()), rules=rules, prepared=every_other_key(first))
    assert found.tolist() == oracles.quick_reasons(odd_rows(), rules).tolist()


def test_a_bad_or_unprepared_row_in_every_lane_and_tail(backend, any_way):
    who = cases.signer(2)
    prepared = ed25519.prepare(who.encoding, memory=NARROWEST)
    for odd in (cases.rows("torsion_8", 1, signer=who)[0], cases.honest(1)[0], cases.rows("wrong_key", 1)[0]):
        for size in range(1, 10):
            for place in range(size):
                rows = cases.planted(cases.honest(size, signer=who), {place: odd})
                found = ed25519.diagnose(*cases.columns(rows), prepared=prepared)
                assert found.tolist() == oracles.quick_reasons(rows, "strict").tolist()


def test_known_keys_use_their_tables_and_the_others_the_equation(paths, one_thread):
    rows = cases.honest(700)
    prepared = ed25519.prepare([row.public_key for row in rows[::7]], memory=100 * NARROWEST)
    ed25519.require_valid(*cases.columns(rows), prepared=prepared)
    assert paths == {"tabled": 100, "equation": 600, "keys": 600}


def test_the_short_way_reads_the_tables():
    """Tables of another key, under this key's name, turn its verdicts round."""
    mine, other = cases.honest(2)
    prepared = ed25519.prepare([mine.public_key, bytes(32)], memory=2 * NARROWEST)
    tables = prepared._tables_for(lanecurve._engine.current_backend())
    tables._struct.points[1].flaws = 1
    assert ed25519.verify(*cases.columns([mine, other]), prepared=prepared).tolist() == [False, True]


@pytest.mark.parametrize(
    ("memory", "count", "width"),
    [
        (0, 0, 10),
        (NARROWEST - 1, 0, 10),
        (3 * NARROWEST, 3, 4),
        (5 * NARROWEST, 5, 4),
        (2**21, 5, 7),
        (2**23, 5, 10),
    ],
)
def test_tables_are_as_wide_as_memory_allows(memory, count, width):
    keys, messages, signatures = cases.columns(cases.honest(5))
    prepared = ed25519.prepare([None, b"short", *keys, *keys], memory=memory)
    assert (len(prepared), prepared._width) == (count, width)
    assert prepared._keys == b"".join(sorted(keys[:count]))
    assert ed25519.verify(keys, messages, signatures, prepared=prepared).all()


def test_single_values_other_variants_and_threads():
    secrets, keys = ed25519.generate(3)
    prepared = ed25519.prepare(keys, memory=2**20)
    for options in ({}, {"variant": "ctx", "context": b"c"}, {"variant": "ph"}):
        signature = ed25519.sign(secrets[0], b"yes", **options)
        assert ed25519.verify(keys[0], b"yes", signature, prepared=prepared, **options) is np.True_
        assert ed25519.verify(keys[0], b"no", signature, prepared=prepared, **options) is np.False_
    signatures = ed25519.sign(secrets, b"yes")

    def on(backend):
        with lanecurve.options(backend=backend):
            return ed25519.verify(keys, b"yes", signatures, prepared=prepared).all()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(on, lanecurve.backends() * 4))


def test_it_pickles_as_its_keys():
    keys, messages, signatures = cases.columns(cases.honest(4))
    prepared = ed25519.prepare(keys, memory=2**20)
    data = pickle.dumps(prepared)
    assert len(data) < 300
    assert b"lanecurve._" not in data
    loaded = pickle.loads(data)
    assert repr(loaded) == repr(prepared) == "<ed25519.PreparedKeys: 4 keys in 0.6 MiB>"
    assert ed25519.verify(keys, messages, signatures, prepared=loaded).all()
    assert copy.copy(prepared) is copy.deepcopy(prepared) is prepared


@pytest.mark.parametrize(
    ("state", "words"), [((2, b"", 4), "format 2"), ((1, b"x", 4), "damaged"), ((1, b"", 40), "damaged")]
)
def test_a_pickle_from_the_future_or_a_damaged_one(state, words):
    with pytest.raises(ValueError, match=words):
        ed25519.PreparedKeys.__new__(ed25519.PreparedKeys).__setstate__(state)


def test_wrong_calls():
    with pytest.raises(TypeError, match=r"prepared must come from ed25519\.prepare, got list"):
        ed25519.verify(bytes(32), b"", bytes(64), prepared=[bytes(32)])
    with pytest.raises(ValueError, match="memory must be at least 0"):
        ed25519.prepare([], memory=-1)
    with pytest.raises(ValueError, match="public_keys must have 32 bytes"):
        ed25519.prepare(np.zeros((2, 64), np.uint8))
    with pytest.raises(TypeError, match=r"use ed25519\.prepare"):
        ed25519.PreparedKeys()
    with pytest.raises(AttributeError, match="cannot be changed"):
        ed25519.prepare([])._keys = b""
