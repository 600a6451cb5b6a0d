"""What another thread may do in the middle of a call. Each test plays that thread at the worst moment."""

import hashlib
import multiprocessing
import threading

import pytest
from nacl import bindings
from support import ed25519_cases as cases

from lanecurve import _native, ed25519, edwards25519, scalars, x25519
from lanecurve._engine.backends import available
from lanecurve._native import short


def after_each_step(monkeypatch, meddle):
    call = _native.extension.invoke

    def meddling(*arguments):
        result = call(*arguments)
        meddle()
        return result

    monkeypatch.setattr(_native.extension, "invoke", meddling)


@pytest.mark.parametrize("method", ["each", "auto"])
def test_changing_r_after_it_is_hashed_forges_nothing(method, monkeypatch):
    monkeypatch.setattr(short, "MOST_ROWS", 0)  # the short path is one step
    monkeypatch.setattr(short, "MOST_VERIFIED_ROWS", 0)
    key, _, signature = cases.honest(1)[0]
    h = bindings.crypto_core_ed25519_scalar_reduce(hashlib.sha512(signature[:32] + key + b"forged").digest())
    fitting = bindings.crypto_core_ed25519_sub(
        bindings.crypto_scalarmult_ed25519_base_noclamp(signature[32:]),
        bindings.crypto_scalarmult_ed25519_noclamp(h, key),
    )
    signatures = cases.as_array([signature], 64)

    def swap():
        signatures[0, :32] = list(fitting)

    after_each_step(monkeypatch, swap)
    assert ed25519.verify(key, b"forged", signatures, method=method).tolist() == [False]
    assert signatures[0, :32].tobytes() == fitting


@pytest.mark.parametrize("product", ["mul", "double_mul_base_vartime"])
def test_a_table_stays_with_the_back_end_that_built_it(product, monkeypatch):
    a, point = scalars.from_ints(range(1, 41)), edwards25519.mul_base(scalars.from_ints([7]))[0]
    arguments = (a, point) if product == "mul" else (bytes(32), a, point)
    expected = edwards25519.mul_base(scalars.from_ints(range(7, 287, 7))).encode()
    after_each_step(monkeypatch, lambda: monkeypatch.setenv("LANECURVE_BACKEND", "portable"))
    assert (getattr(edwards25519, product)(*arguments).encode() == expected).all()


@pytest.mark.filterwarnings("ignore:.*fork.*")
@pytest.mark.posix
def test_a_fork_while_another_thread_builds_a_table(monkeypatch):
    row, base = cases.honest(1)[0], _native.Backend._base
    building, forked = threading.Event(), threading.Event()

    def slowly(self, kind):
        if threading.current_thread() is builder:
            building.set()
            forked.wait(60)
        return base(self, kind)

    monkeypatch.setattr(_native.Backend, "_base", slowly)
    short.forget()
    builder = threading.Thread(target=ed25519.verify, args=row)
    builder.start()
    building.wait(60)
    try:
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(ed25519.verify, row).get(20)
    finally:
        forked.set()
        builder.join()


@pytest.mark.parametrize("rows", [None, 3])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("name", ["verify", "sign", "exchange"])
def test_a_signal_handler_that_calls_again_leaves_the_interrupted_result_alone(
    name, first, rows, monkeypatch
):
    """A handler runs on the same thread, as soon as the kernel returns."""
    key, message, signature = cases.honest(1)[0]
    function, inputs = {
        "verify": (lambda text: ed25519.verify(key, text, signature), (message, message + b"!")),
        "sign": (lambda text: ed25519.sign(key, text), (b"yes", b"no")),
        "exchange": (lambda peer: x25519.exchange(key, peer).ok, (key, bytes(32))),
    }[name]

    def call(which):
        return function(inputs[which] if rows is None else [inputs[which]] * rows).tolist()

    short.forget()
    expected, handled = [call(0), call(1)], []
    ((place, (kernel, *tools)),) = short._PER_THREAD.functions.items()

    def interrupted(*arguments):
        result = kernel(*arguments)
        monkeypatch.undo()
        handled.append(call(1 - first))
        return result

    monkeypatch.setitem(short._PER_THREAD.functions, place, (interrupted, *tools))
    assert call(first) == expected[first] != expected[1 - first]
    assert handled == [expected[1 - first]]


def test_threads_that_race_to_the_first_call_get_the_same_back_ends():
    assert available.__wrapped__() == available()


def test_a_list_that_changes_while_it_is_measured_moves_no_boundary(monkeypatch):
    secret_key, key = (column[0].tobytes() for column in ed25519.generate(1))
    signatures, messages = ed25519.sign(secret_key, [b"ab", b"c"]), [b"xx", b"y"]

    def meddling(lengths):
        messages[:] = b"a", b"bc"
        return sum(lengths)

    monkeypatch.setattr(short, "sum", meddling, raising=False)
    assert not ed25519.verify(key, messages, signatures).any()
    assert messages == [b"a", b"bc"]
