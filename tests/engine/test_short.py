"""The short path, which must agree with the general one, and the kernels that spread a row over the lanes."""

import itertools
import operator
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles, vectors

import lanecurve
from lanecurve import Checked, _native, ed25519, edwards25519, hashes, kummer, ristretto255, scalars, x25519
from lanecurve._native import short, short_kernels
from lanecurve.reference import ed25519 as reference
from lanecurve.reference import kummer as kummer_reference


@pytest.fixture
def short_path_only(monkeypatch):
    monkeypatch.delattr("lanecurve._engine.run.Chunk")


@pytest.mark.parametrize("rules", oracles.RULES)
def test_every_kind_of_row(backend, rules, short_path_only):
    rows = [*(row for kind in cases.KINDS for row in cases.rows(kind, 2)), *cases.honest(60)]
    expected = list(oracles.quick_reasons(rows, rules))
    assert [ed25519.diagnose(*row, rules=rules) for row in rows] == expected
    arrays = [[np.frombuffer(value, np.uint8)[None] for value in row] for row in rows]
    assert [ed25519.diagnose(*row, rules=rules).tolist() for row in arrays] == [[code] for code in expected]
    assert [ed25519.verify(*row, rules=rules).tolist() for row in arrays] == [[not code] for code in expected]


def test_signatures(backend, short_path_only):
    rng = random.Random(1)
    for length in range(0, 300, 5):
        seed, message = rng.randbytes(32), rng.randbytes(length)
        expected = oracles.sign(seed, message)
        for secret in (seed, seed + oracles.public_key(seed), np.frombuffer(seed, np.uint8)):
            assert ed25519.sign(secret, message).tobytes() == expected


def test_public_keys(backend, short_path_only):
    rng = random.Random(4)
    for seed in (bytes(32), b"\xff" * 32, *(rng.randbytes(32) for _ in range(40))):
        assert ed25519.public_key(seed).tobytes() == oracles.public_key(seed)
        assert x25519.public_key(seed).tobytes() == oracles.x25519(seed, (9).to_bytes(32, "little"))


def test_a_context(backend, short_path_only):
    seed, options = bytes(range(32)), {"variant": "ctx", "context": b"poll"}
    signature = ed25519.sign(seed, b"yes", **options)
    assert signature.tobytes() == reference.sign(seed, b"yes", **options)
    assert ed25519.verify(oracles.public_key(seed), b"yes", signature, **options) is np.True_
    assert ed25519.verify(oracles.public_key(seed), b"yes", signature) is np.False_


@pytest.mark.parametrize("place", [32, 47, 63])
def test_a_wrong_public_half(backend, place):
    secret = bytearray(bytes(32) + oracles.public_key(bytes(32)))
    secret[place] ^= 1
    with pytest.raises(ValueError, match="not the public key"):
        ed25519.sign(bytes(secret), b"")


def test_x25519(backend, short_path_only):
    rng = random.Random(2)
    edges = [n.to_bytes(32, "little") for n in (0, 1, 9, cases.P - 1, cases.P, cases.P + 9, 2**256 - 1)]
    for peer in edges + [rng.randbytes(32) for _ in range(40)]:
        for secret in (rng.randbytes(32), bytes(32), b"\xff" * 32):
            expected = oracles.x25519(secret, peer)
            value, ok = x25519.exchange(secret, peer)
            assert ok == any(expected) == (value.tobytes() == expected)


def test_kummer(backend, short_path_only):
    rng = random.Random(3)
    peer = vectors.KUMMER_BASE
    for _ in range(6):
        secret = rng.randbytes(32)
        value, ok = kummer.exchange(secret, peer)
        assert (value.tobytes(), ok) == (kummer_reference.scalar_mult(secret, peer), True)
        peer = value.tobytes()
    for refused in (bytes(48), b"\xff" * 48, rng.randbytes(48)):
        assert not kummer.exchange(secret, refused).ok


def test_threads_do_not_share_scratch():
    seeds = [bytes([i]) * 32 for i in range(200)]
    with ThreadPoolExecutor(4) as pool:
        signatures = list(pool.map(lambda seed: ed25519.sign(seed, seed).tobytes(), seeds))
    assert signatures == [oracles.sign(seed, seed) for seed in seeds]


# ---- Every function, on both paths ----

SEEDS = [random.Random(i).randbytes(32) for i in range(257)]
TEXTS = [seed * 2 for seed in SEEDS]
PAIRS = [seed + oracles.public_key(seed) for seed in SEEDS]
KEYS = [pair[32:] for pair in PAIRS]
SIGNATURES = list(map(oracles.sign, SEEDS, TEXTS))
SCALARS = [seed[:31] + b"\x0f" for seed in SEEDS]
RISTRETTO = lanecurve.to_bytes(ristretto255.mul_base(SCALARS).encode())
SURFACE = [vectors.KUMMER_BASE] * 257

CALLS = {
    "ed25519 keys": (ed25519.public_key, SEEDS),
    "sign": (ed25519.sign, SEEDS, TEXTS),
    "sign with pairs": (ed25519.sign, PAIRS, TEXTS),
    "signer": (lambda texts: ed25519.Signer(SEEDS[0]).sign(texts), TEXTS),
    "diagnose": (ed25519.diagnose, KEYS, TEXTS, SIGNATURES),
    "x25519 keys": (x25519.public_key, SEEDS),
    "x25519": (x25519.exchange, SEEDS, KEYS),
    "x25519 product": (x25519.scalar_mult, SEEDS, KEYS),
    "box keys": (x25519.box_keys, SEEDS, KEYS),
    "kummer keys": (kummer.public_key, SEEDS),
    "kummer": (kummer.exchange, SEEDS, SURFACE),
    "kummer product": (kummer.scalar_mult, SEEDS, SURFACE),
    "difference": (scalars.sub, SCALARS, SCALARS[::-1]),
    "product": (scalars.mul, SCALARS, SCALARS[::-1]),
    "quotient": (lambda a, b: scalars.reduce(a) / scalars.reduce(b), SEEDS, SEEDS[::-1]),
    "negative": (scalars.neg, SCALARS),
    "inverse": (scalars.invert, SCALARS),
    "reduce": (scalars.reduce, SEEDS),
    "reduce wide": (scalars.reduce, TEXTS),
    "decode scalars": (scalars.decode, SCALARS),
    "decode ristretto255": (ristretto255.decode, RISTRETTO),
    "decode edwards25519": (edwards25519.decode, KEYS),
    "decode any order": (lambda rows: edwards25519.decode(rows, subgroup=False), KEYS),
    "from_uniform_bytes": (ristretto255.from_uniform_bytes, TEXTS),
    "convert public keys": (x25519.from_ed25519_public_keys, KEYS),
    "convert seeds": (x25519.from_ed25519_secret_keys, SEEDS),
    "convert pairs": (x25519.from_ed25519_secret_keys, PAIRS),
    "mul_base": (ristretto255.mul_base, SCALARS),
    "sha256": (hashes.sha256, TEXTS),
    "sha512": (hashes.sha512, TEXTS),
    "blake2b": (lambda keys, texts: hashes.blake2b(texts, size=20, key=keys), TEXTS, SEEDS),
    "hmac": (lambda keys, texts: hashes.hmac(keys, texts, hash="sha512"), SEEDS, TEXTS),
    "hkdf": (lambda a, b, c: hashes.hkdf(a, length=70, salt=b, info=c), SEEDS, KEYS, TEXTS),
}


def matrix(rows):
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)


FORMS = {
    "matrix": matrix,
    "strided": lambda rows: np.asfortranarray(matrix(rows[::-1]))[::-1],
    "single": lambda rows: rows[0],
    "single array": lambda rows: matrix(rows)[0],
    "a row of zeros": lambda rows: [*rows[:-1], bytes(len(rows[0]))],
    "a row of ones": lambda rows: [*rows[:-1], b"\xff" * len(rows[0])],
    "a short row": lambda rows: [rows[0][1:], *rows[1:]],
    "a long row": lambda rows: [*rows[:-1], rows[-1] + b"!"],
    "a moved byte": lambda rows: [rows[0][1:], rows[1] + b"!", *rows[2:]],
    "a short value": lambda rows: rows[0][1:],
    "an empty value": lambda rows: b"",
    "a narrow matrix": lambda rows: matrix(rows)[:, 1:],
    "no bytes": lambda rows: matrix(rows)[:, :0],
    "no rows": lambda rows: matrix(rows)[:0],
    "an empty list": lambda rows: [],
    "one row": lambda rows: rows[:1],
    "a missing row": lambda rows: [*rows[:-1], None],
    "signed bytes": lambda rows: matrix(rows).view(np.int8),
    "a signed value": lambda rows: matrix(rows)[0].view(np.int8),
    "masked": lambda rows: np.ma.masked_array(matrix(rows), True),
    "three axes": lambda rows: matrix(rows)[None],
}


def outline(value):
    if isinstance(value, Checked):
        return outline(value.ok), type(value.value), outline(value.value[value.ok])
    if isinstance(value, ristretto255.Points | edwards25519.Points):
        return repr(value), outline(value.ok), outline(value[value.ok].encode())
    if isinstance(value, scalars.Scalars):
        return repr(value), value.shape, value.flags.writeable, outline(np.asarray(value)[value.ok])
    if isinstance(value, bool):
        return value
    return type(value), value.dtype, value.shape, value.tolist(), value.flags.writeable


def outcome(function, columns):
    """All that a caller can see, but for the random bytes of refused rows."""
    try:
        found = function(*columns)
    except (TypeError, ValueError) as error:
        return type(error), str(error)
    return outline(found)


def assert_paths_agree(function, columns, monkeypatch):
    found = outcome(function, columns)
    with monkeypatch.context() as patch:
        for name in ("read", "exchange_rows", *(name for name in vars(short) if name.endswith("_bytes"))):
            patch.setattr(short, name, lambda *_, **__: None)
        assert found == outcome(function, columns)


@pytest.mark.parametrize("name", CALLS)
def test_every_size_agrees(backend, name, monkeypatch):
    function, *columns = CALLS[name]
    for count in (1, 2, 3, 9):
        assert_paths_agree(function, [column[:count] for column in columns], monkeypatch)
        assert_paths_agree(function, [matrix(column[:count]) for column in columns], monkeypatch)


@pytest.mark.parametrize("name", CALLS)
def test_every_form_agrees_and_so_do_errors(name, monkeypatch):
    function, *columns = CALLS[name]
    for form, others, place in itertools.product(
        FORMS.values(), (list, matrix, FORMS["single"]), range(len(columns))
    ):
        given = [(form if i == place else others)(column[:3]) for i, column in enumerate(columns)]
        assert_paths_agree(function, given, monkeypatch)
    for form, place in itertools.product(FORMS.keys() - {"a moved byte"}, range(len(columns))):
        given = [(FORMS[form] if i == place else matrix)(column[:1]) for i, column in enumerate(columns)]
        assert_paths_agree(function, given, monkeypatch)
    for form, count in ((list, 256), (matrix, 256), (list, 257), (matrix, 257)):
        assert_paths_agree(function, [form(column[:count]) for column in columns], monkeypatch)


@pytest.mark.parametrize("name", [name for name in CALLS if name != "signer"])
def test_small_calls_make_no_chunk(name, short_path_only):
    function, *columns = CALLS[name]
    for form, count in ((FORMS["single"], 1), (list, 8), (matrix, 256)):
        found = function(*(form(column[:count]) for column in columns))
        assert count == 1 or len(getattr(found, "value", found)) == count


# A function of the group, and then its columns: P for points, a for scalars, and m for a mask.
ON_POINTS = {
    "add": (lambda _: operator.add, "PP"),
    "subtract": (lambda _: operator.sub, "PP"),
    "negate": (lambda _: operator.neg, "P"),
    "equal": (lambda _: operator.eq, "PP"),
    "differ": (lambda _: operator.ne, "PP"),
    "method encode": (lambda group: group.Points.encode, "P"),
    "encode": (lambda group: group.encode, "P"),
    "where": (lambda group: group.where, "mPP"),
    "sum": (lambda group: group.sum, "P"),
    "sum of scalars": (lambda _: scalars.sum, "a"),
    "mul": (lambda group: group.mul, "aP"),
    "times the base": (lambda group: lambda a: group.BASE * a, "a"),
    "double_mul_base": (lambda group: group.double_mul_base_vartime, "aaP"),
    "double_mul": (lambda group: group.double_mul_vartime, "aPaP"),
    "clear_cofactor": (lambda _: edwards25519.clear_cofactor, "P"),
    "is_torsion_free": (lambda _: edwards25519.Points.is_torsion_free, "P"),
}
OF_EDWARDS_ALONE = ("clear_cofactor", "is_torsion_free")
POINT_CASES = [
    pytest.param(group, name, id=f"{group.__name__}-{name}")
    for group in (edwards25519, ristretto255)
    for name in ON_POINTS
    if group is edwards25519 or name not in OF_EDWARDS_ALONE
]


def point_call(group, name, count, failed=None):
    """The function and its columns, which agree in every third row. `failed` is a column and a row."""
    function, kinds = ON_POINTS[name]
    columns = []
    for place, kind in enumerate(kinds):
        rows = {"P": KEYS if group is edwards25519 else RISTRETTO, "a": SCALARS, "m": SEEDS}[kind]
        rows = [rows[i if i % 3 == 0 else i + 20 * place] for i in range(count)]
        if failed and failed[0] == place:
            rows[failed[1]] = None
        if kind == "m":
            columns.append(np.arange(count) % 2 == 0)
        elif kind == "a":
            columns.append(scalars.decode(rows).value)
        elif group is edwards25519:
            torsion = group.decode([cases.TORSION[i % 8] for i in range(count)], subgroup=False)
            columns.append(group.decode(rows).value + torsion)
        else:
            columns.append(group.decode(rows).value)
    return function(group), columns


@pytest.mark.parametrize(("group", "name"), POINT_CASES)
def test_points_agree_at_every_size(backend, group, name, monkeypatch):
    function, columns = point_call(group, name, 9)
    for rows in (0, *map(slice, range(10))):
        assert_paths_agree(function, [column[rows] for column in columns], monkeypatch)


@pytest.mark.parametrize(("group", "name"), POINT_CASES)
def test_points_agree_in_every_form_and_with_failed_rows(group, name, monkeypatch):
    function, columns = point_call(group, name, 3)
    stranger = (ristretto255 if group is edwards25519 else edwards25519).BASE
    for place, column in enumerate(columns):
        spoiled = [point_call(group, name, 3, (place, row))[1][place] for row in range(3)]
        forms = [column[0], column[:1], column[:2], column[::-1], *spoiled, spoiled[0][0]]
        forms += [Checked(column, np.array([True, False, True])), Checked(group.BASE, np.False_), group.BASE]
        forms += [stranger, np.zeros((3, 128), np.uint8), bytes(128), [b"\xff" * 32] * 3, bytes(32)]
        for form in forms if name not in ("method encode", "is_torsion_free", "negate") else forms[:8]:
            assert_paths_agree(function, [*columns[:place], form, *columns[place + 1 :]], monkeypatch)


@pytest.mark.parametrize(("group", "name"), POINT_CASES)
def test_a_few_points_make_no_chunk(group, name, monkeypatch):
    function, columns = point_call(group, name, 8)
    expected = [outcome(function, [column[rows] for column in columns]) for rows in (0, slice(8))]
    monkeypatch.delattr("lanecurve._engine.run.Chunk")
    found = [function(*(column[rows] for column in columns)) for rows in (0, slice(8))]
    monkeypatch.undo()
    assert list(map(outline, found)) == expected


def test_a_point_outside_the_subgroup_fails_in_every_lane(backend):
    mixed = (edwards25519.BASE + edwards25519.decode(cases.TORSION[1], subgroup=False)).encode().tobytes()
    assert edwards25519.decode(mixed).ok is np.False_
    for row in range(9):
        rows, expected = [*KEYS[:row], mixed, *KEYS[row:8]], [i != row for i in range(9)]
        assert edwards25519.decode(rows).ok.tolist() == expected
        assert x25519.from_ed25519_public_keys(rows).ok.tolist() == expected


def test_scalars_take_it_unless_a_row_has_failed(monkeypatch):
    a = scalars.decode([SCALARS[0], b"\xff" * 32]).value
    assert (a + a).ok.tolist() == ristretto255.mul_base(a).ok.tolist() == [True, False]
    monkeypatch.delattr("lanecurve._engine.run.Chunk")
    assert (a[:1] + a[:1]).ok.all()
    assert ristretto255.mul_base(a[:1]).ok.all()


def test_a_signer_makes_no_chunk(monkeypatch):
    signer = ed25519.Signer(SEEDS[0])
    monkeypatch.delattr("lanecurve._engine.run.Chunk")
    assert signer.sign(TEXTS[0]).tobytes() == signer.sign(TEXTS[:8])[0].tobytes() == SIGNATURES[0]


@pytest.mark.parametrize("name", CALLS)
def test_progress_is_still_reported(name):
    (function, *columns), seen = CALLS[name], []
    with lanecurve.options(progress=lambda *call: seen.append(call)):
        function(*(column[:3] for column in columns))
        assert seen[-1] == (3, 3)
        for count in (1, 2):
            function(*(matrix(column[:count]) for column in columns))
            assert seen[-1] == (count, count)


def test_long_messages_are_left_to_the_general_path_which_hears_ctrl_c():
    half = bytes(short.MOST_BYTES // 2 + 1)
    assert short.read(short_kernels.SIGN, (SEEDS[:1], half))
    for messages in (half, [half] * 2, matrix([half] * 2)):
        assert short.read(short_kernels.SIGN, (SEEDS[:2], messages)) is None
    backend = _native.supported_backends()[0]
    assert short.sign_bytes(backend, short_kernels.SIGN, SEEDS[0], half * 2, b"") is None
    assert short.verify_bytes(backend, KEYS[0], half * 2, SIGNATURES[0], b"", 0) is None


def test_the_sizes_are_those_of_the_header():
    assert _native.constant("LC_SHORT_ROWS") == short_kernels.MOST_ROWS
    assert _native.constant("LC_SHORT_VERIFY_ROWS") == short_kernels.MOST_VERIFIED_ROWS
    assert _native.constant("LC_SIGNER_BYTES") == short_kernels.SIGN_WITH_SIGNER.columns[0]
    assert _native.size_of("lc_point") == short_kernels.POINT
    for scheme, kernel in short_kernels.EXCHANGES.items():
        assert kernel.width == _native.exchange.exchange_width(scheme)
