"""The typed door to C: it refuses what C would trust, and a kernel that writes nothing passes no row."""

import collections
import contextlib

import numpy as np
import pytest
from support import ed25519_cases as cases

from lanecurve import _native, ed25519, edwards25519, kummer, ristretto255, scalars, x25519
from lanecurve._columns import Spans
from lanecurve._engine import chunked, current_backend, pinned_worker, run
from lanecurve._native import buffers, short


@contextlib.contextmanager
def idle(monkeypatch, path):
    """The kernel at this path in the back end's table returns 0 without writing anything."""
    group, name = path.split(".")
    kernel, invoke, calls = getattr(getattr(current_backend()._c, group), name), _native.extension.invoke, []

    def all_but_one(called, *arguments):
        return calls.append(1) or 0 if called == kernel else invoke(called, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(_native.extension, "invoke", all_but_one)
        patch.setattr(short, "read", lambda *_, **__: None)
        patch.setattr(short, "MOST_ROWS", 0)
        yield
    assert calls


@pytest.mark.parametrize(
    ("paths", "signer", "method"),
    [
        (["ed25519.hash_rows"], None, "auto"),
        (["ed25519.decode_vartime"], None, "auto"),
        (["ed25519.screen_vartime"], None, "auto"),
        (["ed25519.verify_halved_vartime"], None, "each"),
        (["ed25519.key_tables_vartime"], cases.signer(1), "each"),
        (["ed25519.verify_tabled_vartime"], cases.signer(1), "each"),
        (["ed25519.terms_vartime", "ed25519.verify_halved_vartime"], None, "auto"),
        (["equation.holds_vartime", "ed25519.verify_halved_vartime"], None, "auto"),
        (["equation.sums_vartime", "ed25519.verify_halved_vartime"], None, "auto"),
    ],
)
def test_a_verifying_kernel_that_writes_nothing_accepts_no_row(backend, paths, signer, method, monkeypatch):
    columns = cases.columns(cases.honest(300, signer=signer))
    assert ed25519.verify(*columns, method=method).all()  # which leaves valid rows in the work buffers
    with contextlib.ExitStack() as stack:
        for path in paths:
            stack.enter_context(idle(monkeypatch, path))
        assert not ed25519.verify(*columns, method=method).any()


@pytest.mark.parametrize("kernel", ["group.msm_terms", "equation.sums_vartime", "equation.holds_vartime"])
def test_nor_does_a_kernel_of_relations(kernel, monkeypatch):
    a, points = scalars.random(130), scalars.random(130) * ristretto255.BASE
    claims = a * points, [(a, points)]
    assert ristretto255.equals_vartime(*claims).all()
    with idle(monkeypatch, kernel), idle(monkeypatch, "ristretto255.equal"):
        assert not ristretto255.equals_vartime(*claims).any()


def idle_short_path(monkeypatch, status):
    """Every kernel of the short path returns this status without writing anything."""
    short.forget()
    monkeypatch.setattr(
        short._Functions,
        "__missing__",
        lambda *_: (lambda *_: status, _native.extension.from_buffer(), short.null()),
    )


def test_nor_does_a_kernel_of_the_short_path(monkeypatch):
    secrets, keys = x25519.generate(3)
    idle_short_path(monkeypatch, 1)
    assert not ed25519.verify(*cases.columns(cases.honest(5))).any()
    assert not x25519.exchange(secrets, keys).ok.any()


def test_one_that_declines_leaves_its_rows_to_the_general_path(monkeypatch):
    idle_short_path(monkeypatch, 0)
    key, message, signature = cases.honest(1)[0]
    assert ed25519.verify(key, message, signature) is np.True_
    assert ed25519.verify(key, message + b"!", signature) is np.False_
    assert ed25519.verify(key, [message, message + b"!"], signature).tolist() == [True, False]


def flags_of_exchange(module, name="exchange"):
    secrets, keys = module.generate(3)
    return lambda: getattr(module, name)(secrets, keys).ok


def flags_of_decoding(group):
    encodings = [group.BASE.encode()] * 3
    return lambda: group.decode(encodings).ok


@pytest.mark.parametrize(
    ("path", "prepare"),
    [
        ("exchange.x25519", lambda: flags_of_exchange(x25519)),
        ("exchange.kummer", lambda: flags_of_exchange(kummer)),
        ("exchange.box_keys", lambda: flags_of_exchange(x25519, "box_keys")),
        (
            "exchange.from_ed25519_public_keys",
            lambda: lambda: x25519.from_ed25519_public_keys(ed25519.generate(3)[1]).ok,
        ),
        ("scalars.from_decimal", lambda: lambda: scalars.from_decimal(["1", "2", "3"]).ok),
        ("edwards25519.decode_vartime", lambda: flags_of_decoding(edwards25519)),
        ("ristretto255.decode_vartime", lambda: flags_of_decoding(ristretto255)),
        ("scalars.are_reduced", lambda: lambda: scalars.decode([bytes(32)] * 3).ok),
        ("edwards25519.equal", lambda: lambda: edwards25519.BASE == edwards25519.BASE),
        ("ristretto255.equal", lambda: lambda: ristretto255.BASE == ristretto255.BASE),
        (
            "group.is_torsion_free",
            lambda: lambda: edwards25519.decode([bytes([1] + [0] * 31)], subgroup=True).ok,
        ),
    ],
)
def test_any_other_kernel_that_writes_nothing_sets_no_flag(path, prepare, monkeypatch):
    flags = prepare()
    assert flags().all()
    with idle(monkeypatch, path):
        assert not flags().any()


def test_a_chunk_that_is_skipped_or_cut_short_raises(monkeypatch):
    with pytest.raises(RuntimeError, match="gave 7 rows for a chunk of 8"):
        chunked(8)(lambda chunk: np.zeros(chunk.size - 1))(16)
    with pytest.raises(RuntimeError, match="gave 7 rows for a chunk of 8"):
        chunked(8)(lambda chunk: (np.zeros(8), np.zeros(7)))(8)
    monkeypatch.setattr(run, "_edges", lambda *_: [0, 8])
    with pytest.raises(RuntimeError, match="only 8 of 16 rows"):
        chunked(8)(lambda chunk: np.zeros(chunk.size))(16)


def rows(count, width, dtype=np.uint8):
    return np.zeros((count, width), dtype)


def ints(*values):
    return np.array(values, np.int64)


def signed(*key_index, keys=2):
    return _native.ed25519.Signed(
        rows(len(key_index), 128), ints(*key_index), rows(keys, 65), rows(len(key_index), 65)
    )


def sums(worker, weights=2, bits=16, ranges=((0,), (2,))):
    terms = _native.ed25519.equation_terms(worker, signed(0, 1), 0)
    return _native.equation.sums(
        worker, terms, rows(weights, 32), bits, ints(*ranges), totals=True, bit_sums=True
    )


def sign(worker, start, length):
    return _native.ed25519.ed25519_sign(
        worker, rows(1, 32), b"", Spans(rows(1, 8)[0], ints(start), ints(length), None)
    )


WRONG_CALLS = {
    "width": lambda w: _native.scalars.invert_scalars(w, rows(2, 31)),
    "type": lambda w: _native.scalars.invert_scalars(w, rows(2, 32, np.int16)),
    "gaps": lambda w: _native.scalars.invert_scalars(w, rows(2, 64)[:, :32]),
    "lengths": lambda w: _native.points.add_points(w, rows(2, 128), rows(3, 128)),
    "a span past the end": lambda w: sign(w, 4, 5),
    "a span that wraps": lambda w: sign(w, 2**63 - 1, 2**63 - 1),
    "a negative span": lambda w: sign(w, -1, 1),
    "runs past the points": lambda w: _native.points.sum_points(w, rows(2, 128), ints(3)),
    "an empty run": lambda w: _native.points.sum_points(w, rows(2, 128), ints(0, 2)),
    "too many terms": lambda w: _native.points.msm(w, rows(32769, 32), rows(1, 128)),
    "a table's width": lambda w: _native.points.public_table(w, rows(1, 128), 11),
    "a table's kind": lambda w: _native.points.mul_tabled(
        w, rows(1, 32), _native.points.public_table(w, rows(1, 128), 4)
    ),
    "a key past the end": lambda w: _native.ed25519.verify_halved(w, signed(0, 2), 0),
    "a negative key": lambda w: _native.ed25519.screen(w, signed(-1), 0),
    "keys out of order": lambda w: _native.ed25519.equation_terms(w, signed(1, 0), 0),
    "too few weights": lambda w: sums(w, weights=1),
    "too many bits": lambda w: sums(w, bits=129),
    "a range past the rows": lambda w: sums(w, ranges=((0,), (3,))),
    "a short column of a relation": lambda w: _native.equation.relation_terms(
        w, 3, rows(3, 128), [_native.points.Product(rows(3, 32), rows(2, 128))], True, None
    ),
    "no sums to test": lambda w: _native.equation.holds(w, *[np.zeros((1, 0, 128), np.uint8)] * 2),
    "a long tag": lambda w: _native.points.expand_messages(
        w, Spans(rows(1, 8)[0], ints(0), ints(8), None), bytes(256), 64
    ),
    "runs past the scalars": lambda w: _native.scalars.sum_scalars(w, rows(2, 32), ints(3)),
    "ranges that overlap": lambda w: sums(w, ranges=((1, 0), (2, 2))),
    "an empty range": lambda w: sums(w, ranges=((1,), (1,))),
    "a short signer": lambda w: _native.ed25519.sign_with_signer(
        w, bytes(64), b"", Spans(rows(1, 8)[0], ints(0), ints(8), None)
    ),
}


@pytest.mark.parametrize("name", WRONG_CALLS)
def test_the_door_refuses(name):
    with pinned_worker() as worker, pytest.raises(ValueError, match=r"a kernel needs|not C-contiguous"):
        WRONG_CALLS[name](worker)


def test_tables_fit_only_their_own_back_end():
    with pinned_worker() as worker:
        tables = _native.ed25519.KeyTables(worker, rows(1, 65), 4)
    with (
        pinned_worker(_native.supported_backends()[0]) as twin,
        pytest.raises(ValueError, match="its own back end"),
    ):
        _native.ed25519.verify_tabled(twin, rows(1, 128), ints(0), tables, 0)


def test_work_buffers_are_reused_and_few_are_kept(monkeypatch):
    monkeypatch.setattr(buffers, "_IDLE", collections.deque(maxlen=buffers._IDLE.maxlen))
    columns = cases.columns(cases.honest(300))
    ed25519.verify(*columns)
    with monkeypatch.context() as patch:
        patch.delattr(buffers, "aligned")
        assert ed25519.verify(*columns).all()
    with contextlib.ExitStack() as stack:
        for _ in range(20):
            stack.enter_context(buffers.borrowed())
    assert len(buffers._IDLE) == 4
