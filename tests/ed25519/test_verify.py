"""Verdicts against PyNaCl and `cryptography`, and reasons against the reference, on constructed rows."""

import functools
import hashlib
import itertools
import random

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles

from lanecurve import InvalidSignature, _engine, ed25519
from lanecurve.ed25519 import Verdict
from lanecurve.reference import ed25519 as reference

pytestmark = pytest.mark.usefixtures("backend", "any_way")

LANES = 8  # the widest back end
ALL_KINDS = cases.KINDS + cases.MALFORMED_KINDS
EVERY_RULE_SET = pytest.mark.parametrize("rules", oracles.RULES)


def check(batch, rules, method="auto", note=None):
    found = ed25519.diagnose(*cases.columns(batch), rules=rules, method=method)
    assert found.dtype == np.uint8
    assert found.tolist() == oracles.quick_reasons(batch, rules).tolist(), note


@functools.cache
def every_kind(count, signer=None):
    batch = [row for kind in cases.KINDS for row in cases.rows(kind, count, signer=signer)]
    return random.Random(1).sample(batch, len(batch))


@functools.cache
def library_verdicts(count, rules):
    return oracles.verdicts(every_kind(count), rules).tolist()


@pytest.mark.parametrize("method", ["each", "auto"])
@pytest.mark.parametrize("rules", oracles.LIBRARIES)
def test_verdicts_equal_the_library_that_defines_them(rules, method):
    found = ed25519.verify(*cases.arrays(every_kind(16)), rules=rules, method=method)
    assert found.dtype == bool
    assert found.tolist() == library_verdicts(16, rules)


def test_the_default_rules_are_strict():
    assert ed25519.verify(*cases.arrays(every_kind(16))).tolist() == library_verdicts(16, "strict")


@EVERY_RULE_SET
@pytest.mark.parametrize("method", ["each", "auto"])
def test_reasons_equal_the_references(rules, method):
    check(every_kind(2), rules, method)


@pytest.mark.slow
@EVERY_RULE_SET
@pytest.mark.parametrize("method", ["each", "auto"])
def test_reasons_equal_the_references_on_many_rows(rules, method):
    check(every_kind(20), rules, method)
    for torsion in (0, 1, 4):
        check(every_kind(8, cases.signer(1, torsion)), rules, method)


@EVERY_RULE_SET
def test_every_small_or_noncanonical_point(rules):
    points = [*cases.TORSION, *(point.encoding for point in cases.NONCANONICAL_SMALL)]
    # With S = 0 the equation holds up to torsion, so the encodings and the rules decide everything.
    batch = [cases.Row(key, b"m", r + bytes(32)) for key in points for r in points]
    expected = {
        "rfc8032": [row.public_key in cases.TORSION and row.signature[:32] in cases.TORSION for row in batch],
        "zip215": [True] * len(batch),
    }.get(rules) or oracles.verdicts(batch, rules).tolist()
    assert ed25519.verify(*cases.arrays(batch), rules=rules).tolist() == expected


@EVERY_RULE_SET
def test_the_first_reason_wins(rules):
    batch = cases.several_faults()
    check([*batch, *(row._replace(message=None) for row in batch)], rules)


@EVERY_RULE_SET
def test_errors_that_cancel_are_each_still_errors(rules):
    groups = [cases.cancelling_torsion(order=order) for order in (2, 4, 8)] + [cases.cancelling_scalars()]
    check([row for group in groups for row in group], rules, "auto")


def among_honest_rows(kind, count, position):
    """Rows with distinct keys keep their order, so a position is a lane."""
    return cases.planted(cases.honest(count), {position: cases.rows(kind, 1)[0]})


def test_an_odd_row_in_every_lane_and_every_tail():
    for kind, position in itertools.product(ALL_KINDS, range(LANES)):
        check(among_honest_rows(kind, position + 1, position), "strict", note=(kind, position))
        check(among_honest_rows(kind, LANES, position), "zip215", note=(kind, position))


@pytest.mark.slow
@EVERY_RULE_SET
def test_an_odd_row_in_every_lane_of_every_tail(rules):
    lanes = max(_engine.current_backend().lanes, 4)
    for kind, count in itertools.product(ALL_KINDS, range(1, 2 * lanes + 2)):
        for position in range(count):
            check(among_honest_rows(kind, count, position), rules, note=(kind, count, position))


def test_one_honest_row_in_every_lane_among_bad_ones():
    for position in range(LANES):
        batch = cases.planted(cases.rows("wrong_scalar", LANES), {position: cases.honest(1)[0]})
        assert np.flatnonzero(ed25519.verify(*cases.arrays(batch))).tolist() == [position]


def test_every_bit_of_key_and_signature_matters():
    key, message, signature = cases.honest(1)[0]
    spoiled = np.frombuffer(key + signature, np.uint8) ^ np.packbits(np.eye(768, dtype=bool), axis=1)
    assert ed25519.verify(spoiled[:, :32], message, spoiled[:, 32:], rules="zip215").tolist() == [False] * 768


@functools.cache
def every_length():
    """Lengths on both sides of where a message or its padding spills into a new block, and some long ones."""
    rng = random.Random(1)
    edges = [128 * block - 64 - padding for block in range(1, 5) for padding in (17, 0)]
    lengths = [0, 1, 4096, 70_000, 300_000, *(edge + step for edge in edges for step in range(-2, 3))]
    signers = [(rng.randbytes(32), rng.randbytes(length)) for length in rng.sample(lengths, len(lengths))]
    return [cases.Row(oracles.public_key(seed), text, oracles.sign(seed, text)) for seed, text in signers]


def test_messages_are_hashed_to_their_last_byte_and_no_further():
    keys, messages, signatures = cases.arrays(every_length())
    assert ed25519.verify(keys, messages, signatures).tolist() == [True] * len(messages)
    for spoil in (lambda m: m + b"\0", lambda m: m[:-1] + bytes([sum(m[-1:]) ^ 1])):
        assert not ed25519.verify(keys, list(map(spoil, messages)), signatures).any()


def test_a_signature_holds_under_one_variant_and_context_only():
    seed, message = bytes(range(32)), b"yes"
    settings = [("pure", b""), ("ctx", b"a"), ("ctx", b"b"), ("ctx", b"a\0"), ("ph", b""), ("ph", b"a")]
    options = [{"variant": variant, "context": context} for variant, context in settings]
    key, signatures = oracles.public_key(seed), [reference.sign(seed, message, **o) for o in options]
    assert np.array_equal([ed25519.verify(key, message, signatures, **o) for o in options], np.eye(6))

    digest = hashlib.sha512(message).digest()
    digests = [digest, digest[::-1], digest[:63], digest + b"\0", None]
    found = ed25519.diagnose(key, digests, signatures[-1], variant="ph-digest", context=b"a")
    assert found.tolist() == [Verdict.VALID, Verdict.MISMATCH, *[Verdict.MALFORMED] * 3]


def test_a_short_and_a_long_signature_do_not_make_two_whole_ones():
    keys, messages, (first, second, third) = cases.columns(cases.honest(3))
    found = ed25519.diagnose(keys, messages, [first[:63], first[63:] + second, third])
    assert found.tolist() == [Verdict.MALFORMED, Verdict.MALFORMED, Verdict.VALID]


def test_an_unfilled_row_is_refused_by_default():
    messages = [bytes([n]) for n in range(32)]
    keys, signatures = np.zeros((32, 32), np.uint8), np.zeros((32, 64), np.uint8)
    assert ed25519.diagnose(keys, messages, signatures).tolist() == [Verdict.WEAK_PUBLIC_KEY] * 32


def test_single_values_stretch():
    keys, messages, signatures = cases.columns(cases.honest(9))
    only_fourth = [row == 3 for row in range(9)]
    assert ed25519.verify(keys[3], messages, signatures).tolist() == only_fourth
    assert ed25519.verify(keys, messages[3], signatures).tolist() == only_fourth
    assert ed25519.verify(keys, messages, signatures[3]).tolist() == only_fourth
    assert ed25519.diagnose(keys[3][:31], messages, signatures).tolist() == [Verdict.MALFORMED] * 9


@pytest.mark.parametrize(
    "kind", ["honest", "wrong_message", "small_order_key", "short_key", "long_signature"]
)
def test_single_values_alone_drop_the_row_axis(kind):
    (row,) = cases.rows(kind, 1)
    valid, reason = ed25519.verify(*row), ed25519.diagnose(*row)
    assert (valid.shape, valid.dtype, reason.shape, reason.dtype) == ((), bool, (), np.uint8)
    assert (valid, reason) == (kind == "honest", oracles.reasons([row])[0])


def test_require_valid_names_each_bad_row_and_its_reason():
    honest = cases.honest(12)
    assert ed25519.require_valid(*cases.arrays(honest)) is None
    assert ed25519.require_valid(*honest[0]) is None

    kinds = {0: "scalar_plus_order", 5: "missing_key", 11: "torsion_8"}
    batch = cases.planted(honest, {row: cases.rows(kind, 1)[0] for row, kind in kinds.items()})
    with pytest.raises(InvalidSignature) as caught:
        ed25519.require_valid(*cases.columns(batch))
    assert caught.value.rows.tolist() == [0, 5, 11]
    assert caught.value.verdicts.tolist() == [Verdict.BAD_SCALAR, Verdict.MALFORMED, Verdict.MISMATCH]

    with pytest.raises(InvalidSignature) as caught:
        ed25519.require_valid(*batch[11])
    assert (caught.value.rows.tolist(), caught.value.verdicts.tolist()) == ([0], [Verdict.MISMATCH])
    assert ed25519.require_valid(*batch[11], rules="zip215") is None


def test_require_valid_passes_on_the_variant():
    seed, options = bytes(32), {"variant": "ctx", "context": b"c"}
    row = oracles.public_key(seed), b"yes", reference.sign(seed, b"yes", **options)
    assert ed25519.require_valid(*row, **options) is None
    with pytest.raises(InvalidSignature):
        ed25519.require_valid(*row)


def test_zero_rows_give_no_verdicts_but_are_not_valid():
    nothing = cases.arrays([])
    assert ed25519.verify(*nothing).shape == ed25519.diagnose(*nothing).shape == (0,)
    with pytest.raises(InvalidSignature) as caught:
        ed25519.require_valid(*nothing)
    assert caught.value.rows.size == 0
