"""A failed row flows through every function, affects no other row, and cannot be predicted."""

import pickle

import numpy as np
import pytest

import lanecurve
from lanecurve import Checked, edwards25519, hashes, ristretto255, scalars, to_bytes
from lanecurve.scalars import from_ints, to_ints

GOOD = from_ints([3**n for n in range(140, 151)])
OK = np.arange(len(GOOD)) % 4 != 0  # the first row fails, so it cannot tell the width


def rows_or_none():
    return [bytes(row) if ok else None for row, ok in zip(GOOD, OK, strict=True)]


def texts():
    return ["?" if row is None else row.hex() for row in rows_or_none()]


FORMS = {
    "decoded": lambda: scalars.decode(rows_or_none()),
    "its value": lambda: scalars.decode(rows_or_none()).value,
    "computed": lambda: scalars.decode(rows_or_none()).value + 0,
    "pickled": lambda: pickle.loads(pickle.dumps(scalars.decode(rows_or_none()).value * 1)),
    "flags alone": lambda: Checked(GOOD, OK),
    "flags that cannot revive a row": lambda: Checked(scalars.decode(rows_or_none()).value, OK | True),
    "nested": lambda: Checked(Checked(GOOD, OK), OK | True),
    "a list": lambda: Checked(rows_or_none(), OK),
    "an array": lambda: lanecurve.decode(texts(), "hex", width=32),
    "messages": lambda: lanecurve.decode(texts(), "hex"),
}
OF_SCALARS = [
    *(scalars.neg, scalars.invert, scalars.reduce, lambda a: scalars.decode(a).value),
    *(lambda a: scalars.add(a, GOOD), lambda a: scalars.sub(GOOD, a), lambda a: scalars.mul(a, bytes(32))),
    *(lambda a: GOOD / a, lambda a: a / GOOD, lambda a: scalars.hash_to_scalar(a, dst=b"test")),
]


def of_points(group):
    B = group.BASE
    return [
        *(group.mul_base, lambda a: a * B, lambda a: group.mul(a, GOOD * B), lambda a: group.mul(a, B + B)),
        lambda a: group.double_mul_base_vartime(a, GOOD, B),
        lambda a: group.double_mul_base_vartime(GOOD, a, B, strategy="naf"),
        lambda a: group.double_mul_vartime(a, B, GOOD, -B),
        lambda a: group.double_mul_vartime(GOOD, B, a, -B),
        lambda a: group.hash_to_group(a, dst=b"test"),
        lambda a: group.where(True, a * B, B),
    ]


@pytest.mark.parametrize("form", FORMS)
def test_they_flow_through_scalars(form):
    for function in OF_SCALARS:
        result = function(FORMS[form]())
        assert np.array_equal(result.ok, OK)
        assert np.array_equal(result[OK], function(GOOD)[OK])
    assert to_ints(FORMS[form]()) == [n if ok else None for n, ok in zip(to_ints(GOOD), OK, strict=True)]


@pytest.mark.parametrize("form", FORMS)
def test_they_flow_into_points(group, form):
    for function in of_points(group):
        result = function(FORMS[form]())
        assert np.array_equal(result.ok, OK)
        assert np.array_equal(result == function(GOOD), OK)


@pytest.mark.parametrize("form", FORMS)
def test_a_total_refuses_them(form):
    for total in (
        scalars.sum,
        lambda a: scalars.sum(a, groups=OK),
        lambda a: ristretto255.msm_vartime(a, ristretto255.BASE),
    ):
        with pytest.raises(ValueError, match="cannot add up a: rows 0, 4, 8 come from a failed decoding"):
            total(FORMS[form]())


def test_from_text_to_an_encoding_with_a_failed_row_in_every_lane(backend):
    def pipeline(texts):
        digests = hashes.sha512(lanecurve.decode(texts, "hex"))
        return to_bytes(
            ristretto255.encode(scalars.reduce(digests) * ristretto255.from_uniform_bytes(digests))
        )

    good = [f"{n:02x}" for n in range(9)]
    expected = pipeline(good)
    for place in range(9):
        assert pipeline([*good[:place], None, *good[place + 1 :]]) == [
            *expected[:place],
            None,
            *expected[place + 1 :],
        ]


def test_wide_rows_whose_first_has_failed():
    wide = lanecurve.decode(["?", "05" + "00" * 63], "hex")
    assert to_ints(scalars.reduce(wide)) == [None, 5]
    assert ristretto255.from_uniform_bytes(wide).ok.tolist() == [False, True]
    assert scalars.reduce(lanecurve.decode(["?", None], "hex")).ok.tolist() == [False, False]


def test_failed_rows_in_many_chunks():
    ok = np.arange(40_000) % 997 != 5
    with lanecurve.options(threads=3):
        a = from_ints(Checked(np.arange(1, 40_001), ok))
        quotients = a / a
    assert to_ints(quotients) == [1 if good else None for good in ok]


@pytest.mark.parametrize(
    "single",
    [scalars.decode(b"short"), lanecurve.decode("?", "hex"), from_ints(Checked(None, np.False_))],
    ids=range(3),
)
def test_a_failed_single_value_fails_every_row(group, single):
    assert not (GOOD + single).ok.any()
    assert not group.mul(single, GOOD * group.BASE).ok.any()
    assert (scalars.neg(single).ok.shape, to_ints(single), bool(group.mul_base(single).ok)) == (
        (),
        None,
        False,
    )


def test_a_bad_row_that_is_not_marked_as_failed_still_raises():
    failed = np.asarray(FORMS["computed"]())
    damaged = GOOD.copy()
    damaged[0, 31] = 0x20
    for bad in (
        failed,
        Checked(failed, OK | True),
        damaged,
        rows_or_none(),
        Checked([b"short", None], np.array([True, False])),
    ):
        for function in (scalars.neg, edwards25519.mul_base, lambda a: from_ints(1) + a):
            with pytest.raises(ValueError, match="row 0"):
                function(bad)


@pytest.mark.parametrize("form", ["its value", "computed"])
def test_a_failed_scalar_equals_nothing(form):
    a = FORMS[form]()
    for left, right in (
        (a, a),
        (a, a.copy()),
        (np.asarray(a), a),
        (a, np.asarray(a)),
        (GOOD, Checked(GOOD, OK)),
    ):
        assert np.array_equal((left == right).any(axis=1), OK)
        assert np.array_equal((left != right).all(axis=1), ~OK)
    assert not (a[0] == a).any()
    assert not any([np.array_equal(a, a), np.array_equal(np.asarray(a), a), np.array_equiv(a[0], a[0])])
    assert np.array_equal(a[OK], GOOD[OK])
    assert np.array_equal(np.concatenate([a, a])[::-1].ok, np.tile(OK, 2)[::-1])


def test_a_failed_scalar_is_missing_in_other_columns():
    a = FORMS["computed"]()
    assert to_bytes(a) == list(lanecurve.join(a)) == rows_or_none()
    assert [text is not None for text in lanecurve.encode(a, "hex")] == OK.tolist()


@pytest.mark.parametrize("form", ["its value", "computed"])
def test_they_flow_through_hashes(form):
    for function in (
        *(hashes.sha256, hashes.sha512, hashes.blake2b, lambda a: hashes.blake2b(b"", key=a)),
        *(lambda a: hashes.hmac(a, b""), lambda a: hashes.hmac(b"", a), lambda a: hashes.hkdf(a, length=9)),
        *(lambda a: hashes.hkdf(b"", length=9, salt=a), lambda a: hashes.hkdf(b"", length=9, info=a)),
    ):
        (digests, ok), of_good_rows = function(FORMS[form]()), function(GOOD)
        assert np.array_equal(ok, OK)
        assert np.array_equal((digests == of_good_rows).all(axis=1), OK)
    assert not hashes.hmac(FORMS[form]()[0], [b"", b"x"]).ok.any()


@pytest.mark.parametrize("form", ["its value", "computed"])
def test_a_failed_scalar_is_missing_in_a_list_and_by_itself(form):
    a = FORMS[form]()
    assert to_bytes(list(a)) == list(lanecurve.join(list(a))) == rows_or_none()
    assert np.array_equal(scalars.hash_to_scalar(list(a), dst=b"test").ok, OK)
    assert [lanecurve.join(scalar, [b""])[0] for scalar in a] == rows_or_none()


def test_computed_failed_rows_are_fresh_and_end_in_ff(group):
    bad = scalars.decode([None] * 4)
    assert bad.value.tobytes() == b"\xff" * 128
    makers = [
        lambda: scalars.neg(bad),
        lambda: scalars.reduce(bad),
        lambda: from_ints([0] * 4) * bad.value[0],
    ]
    makers += [lambda: scalars.hash_to_scalar(bad, dst=b"test"), lambda: group.encode(bad * group.BASE).value]
    makers += [lambda: 1 / from_ints([0] * 4), lambda: scalars.invert(bad)]
    rows = np.concatenate([np.asarray(make()) for make in makers * 2])
    assert (rows[:, -1] == 0xFF).all()
    assert len({row[:8].tobytes() for row in rows}) == len({row[23:].tobytes() for row in rows}) == len(rows)


def test_encode_is_the_inverse_of_decode(backend, known):
    group, rows = known.group, known.encodings(known.logs(9, "encode"))
    for place in range(9):
        given = [*rows[:place], None, *rows[place + 1 :]]
        assert to_bytes(group.encode(known.decode(given))) == given
    assert to_bytes(group.encode(group.BASE)) == group.BASE.encode().tobytes()
    assert to_bytes(group.encode(group.decode(b"short"))) is None
    assert group.encode(group.concatenate([])).value.shape == (0, 32)


def test_where_takes_the_flag_of_the_row_that_it_takes(group):
    p, q = (
        Checked(from_ints([1] * 4) * group.BASE, np.array(ok, bool)) for ok in ([1, 0, 1, 0], [1, 1, 0, 0])
    )
    assert group.where([True, False, True, False], p, q).ok.tolist() == [True, True, True, False]
    assert group.where([False, True, False, True], p, q).ok.tolist() == [True, False, False, False]


def test_the_flags_of_points_are_a_copy(group):
    points = group.decode([None, group.BASE.encode()]).value
    points.ok[0] = True
    assert points.ok.tolist() == [False, True]
    assert edwards25519.clear_cofactor(edwards25519.decode([None])).ok.tolist() == [False]
