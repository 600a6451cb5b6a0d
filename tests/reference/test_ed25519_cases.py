"""The constructed rows are what they claim to be, and the reference and the libraries agree about them."""

import hashlib

import pytest
from support import ed25519_cases as cases
from support import oracles

from lanecurve.reference import edwards25519
from lanecurve.reference.ed25519 import Verdict

OK, MALFORMED, SCALAR, KEY, WEAK, COMMITMENT, MISMATCH = Verdict

# Under strict, openssl, rfc8032 and zip215, worked out from the definitions. A set is a choice.
EXPECTED = {
    **dict.fromkeys(["honest", "mixed_order_key", "mixed_order_both"], (OK,) * 4),
    **dict.fromkeys(["torsion_2", "torsion_4", "torsion_8"], (MISMATCH, MISMATCH, OK, OK)),
    "small_order_key": (WEAK, OK, OK, OK),
    "small_order_key_torsion": (WEAK, MISMATCH, OK, OK),
    "small_order_commitment": (COMMITMENT, OK, OK, OK),
    "small_order_commitment_torsion": (COMMITMENT, MISMATCH, OK, OK),
    "small_order_both": (WEAK, OK, OK, OK),
    "all_zero": (WEAK, {OK, MISMATCH}, OK, OK),
    "noncanonical_key": (KEY, OK, KEY, OK),
    "noncanonical_commitment": (COMMITMENT, COMMITMENT, COMMITMENT, OK),
    "noncanonical_large_key": (KEY, MISMATCH, KEY, MISMATCH),
    "noncanonical_large_commitment": (COMMITMENT, COMMITMENT, COMMITMENT, MISMATCH),
    "key_off_curve": (KEY,) * 4,
    "commitment_off_curve": (COMMITMENT,) * 4,
    "flipped_key": ({KEY, MISMATCH},) * 4,
    "flipped_commitment": ({COMMITMENT, MISMATCH},) * 4,
    **dict.fromkeys(["wrong_message", "longer_message", "wrong_key", "negated_key"], (MISMATCH,) * 4),
    **dict.fromkeys(["wrong_commitment", "negated_commitment"], (MISMATCH,) * 4),
    **dict.fromkeys(["wrong_scalar", "extreme_scalar"], (MISMATCH,) * 4),
    **dict.fromkeys(["scalar_plus_order", "scalar_too_large"], (SCALAR,) * 4),
    **dict.fromkeys(cases.MALFORMED_KINDS, (MALFORMED,) * 4),
}


def check(rows, expected):
    for rules, allowed in zip(oracles.RULES, expected, strict=True):
        reasons = oracles.reasons(rows, rules)
        assert set(reasons) <= (allowed if isinstance(allowed, set) else {allowed}), rules
        assert list(oracles.verdicts(rows, rules)) == list(reasons == OK), rules
        assert list(oracles.quick_reasons(rows, rules)) == list(reasons), rules


def point(encoding):
    return edwards25519.decode(encoding, subgroup=False).value


def error_of(row):
    """SB - hA - R."""
    key, message, signature = row
    h = int.from_bytes(hashlib.sha512(signature[:32] + key + message).digest(), "little") % cases.L
    product = edwards25519.double_mul_base_vartime(signature[32:], h.to_bytes(32, "little"), -point(key))
    return product - point(signature[:32])


def order_of(torsion):
    return next(n for n in (1, 2, 4, 8) if edwards25519.sum([torsion] * n) == edwards25519.IDENTITY)


@pytest.mark.parametrize("kind", cases.KINDS + cases.MALFORMED_KINDS)
def test_each_kind_gets_its_verdicts(kind):
    check(cases.rows(kind, 1), EXPECTED[kind])


@pytest.mark.slow
@pytest.mark.parametrize("signer", [None, *(cases.signer(1, torsion) for torsion in (0, 1, 2, 4))])
def test_each_kind_gets_its_verdicts_from_any_signer(signer):
    for kind in cases.KINDS:
        check(cases.rows(kind, 8 if signer else 20, signer=signer), EXPECTED[kind])


@pytest.mark.parametrize("signer", [None, cases.signer(1, 3)], ids=["strangers", "mixed-order signer"])
class TestErrors:
    @pytest.mark.parametrize("order", [2, 4, 8])
    def test_torsion_has_the_order_named(self, signer, order):
        assert order_of(error_of(*cases.rows(f"torsion_{order}", 1, signer=signer))) == order

    @pytest.mark.parametrize(("size", "order"), [(2, 2), (2, 4), (3, 8)])
    def test_torsion_cancels(self, signer, size, order):
        errors = [error_of(row) for row in cases.cancelling_torsion(size, order=order, signer=signer)]
        assert len(errors) == size
        assert order_of(errors[0]) == order
        assert edwards25519.IDENTITY not in errors
        assert edwards25519.sum(errors) == edwards25519.IDENTITY

    def test_scalars_cancel(self, signer):
        first, second = map(error_of, cases.cancelling_scalars(signer=signer))
        assert first == -second != edwards25519.IDENTITY

    def test_mixed_order_rows_are_valid_and_have_torsion_in_both_points(self, signer):
        for row in cases.rows("mixed_order_both", 3, signer=signer):
            assert oracles.pynacl_accepts(*row)
            assert not point(row.public_key).is_torsion_free()
            assert not point(row.signature[:32]).is_torsion_free()


@pytest.mark.parametrize("torsion", range(8))
def test_a_given_signer_signs_every_row(torsion):
    signer = cases.signer(2, torsion)
    rows = cases.honest(12, signer=signer)
    assert {row.public_key for row in rows} == {signer.encoding}
    assert len(set(rows)) == 12
    assert oracles.verdicts(rows).all()


def test_rows_depend_only_on_their_seed():
    assert cases.honest(5)[:3] == cases.honest(3)
    assert not set(cases.honest(3)) & set(cases.honest(3, seed=1))
