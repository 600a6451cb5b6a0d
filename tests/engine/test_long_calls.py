"""Chunks, threads, progress, interruption, fork and memory."""

import gc
import multiprocessing
import signal
import subprocess
import sys
import threading
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles

import lanecurve
from lanecurve import _native, ed25519
from lanecurve._engine import chunked, pinned_worker


def chunks_of(count, threads, chunk=1000):
    seen = []
    with lanecurve.options(threads=threads):
        chunked(chunk)(lambda own: seen.append((own.start, own.stop, threading.get_ident())))(count)
    return sorted(seen)


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("count", [0, 1, 511, 512, 1000, 1001, 4096, 99_999])
def test_chunks_cover_every_row_once(backend, count, threads):
    seen = chunks_of(count, threads)
    assert [row for start, stop, _ in seen for row in range(start, stop)] == list(range(count))
    assert all(min(count, 1) <= stop - start <= 1000 for start, stop, _ in seen)


def test_small_calls_use_no_threads():
    assert chunks_of(300, 8) == [(0, 300, threading.get_ident())]


def test_4096_rows_use_several_threads_at_once():
    together = threading.Barrier(4, timeout=60)

    @chunked(32768)
    def meet(_):
        together.wait()

    with lanecurve.options(threads=4):
        meet(4096)
    assert not together.broken


@pytest.mark.gil
def test_kernels_release_the_gil():
    """With switching all but off, the main thread gets on only if the other lets go inside its call."""
    calls, main_got_on = [], []

    def work(most_calls):
        with pinned_worker() as worker:
            while len(calls) < most_calls and not main_got_on:  # on a busy machine it may need many chances
                calls.append(len(_native.points.mul_tabled(worker, scalars, None)))

    scalars = np.zeros((8192, 32), np.uint8)
    work(1)
    thread = threading.Thread(target=work, args=[200])
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        main_got_on.append(len(calls))
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert main_got_on[0] < len(calls)


@pytest.mark.parametrize("threads", [1, 3])
def test_progress_rises_to_the_total_on_the_calling_thread(threads):
    seen = []
    with lanecurve.options(
        threads=threads, progress=lambda *args: seen.append((*args, threading.get_ident()))
    ):
        ed25519.generate(5000)
    done = [report[0] for report in seen]
    assert len(done) >= 3
    assert done == sorted(set(done))
    assert done[-1] == 5000
    assert {report[1:] for report in seen} == {(5000, threading.get_ident())}


def test_a_progress_bar_and_turning_it_off(capsys):
    with lanecurve.options(progress=True):
        with lanecurve.options(progress=False):
            ed25519.generate(10)
        assert capsys.readouterr() == ("", "")
        ed25519.generate(10)
    assert "100%" in capsys.readouterr().err


def test_a_progress_bar_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    with lanecurve.options(progress=True), pytest.raises(ImportError, match="'progress' extra"):
        ed25519.generate(1)


def test_an_error_in_a_worker_reaches_the_caller():
    seeds = [bytes(32)] * 6000 + [b"short"]
    with lanecurve.options(threads=3), pytest.raises(ValueError, match="row 6000"):
        ed25519.public_key(seeds)


def interrupt():
    if hasattr(signal, "pthread_kill"):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    else:  # Windows runs the handler on another thread, and wakes no thread that waits
        signal.raise_signal(signal.SIGINT)


@pytest.fixture
def ctrl_c_raises():
    """A shell starts background jobs with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_call_between_two_steps(threads, monkeypatch, ctrl_c_raises):
    columns = [column * 200 for column in cases.columns(cases.honest(1027))]
    steps, call, before = [], _native.extension.invoke, threading.active_count()

    def counted(*arguments):
        steps.append(own := threading.current_thread())
        # In a step of the calling thread, which by then has finished starting the other.
        if own is threading.main_thread() and steps.count(own) == 9:
            steps.clear()
            interrupt()
        return call(*arguments)

    monkeypatch.setattr(_native.extension, "invoke", counted)
    with lanecurve.options(threads=threads), pytest.raises(KeyboardInterrupt):
        ed25519.verify(*columns, method="each")
    assert len(steps) < 21  # further ones, of about a thousand
    assert threading.active_count() == before


def test_ctrl_c_does_not_wait_for_one_huge_message(monkeypatch, ctrl_c_raises):
    release, finished = threading.Event(), threading.Event()

    def endless(*_):
        interrupt()
        release.wait(60)
        finished.set()

    monkeypatch.setattr(_native.extension, "invoke", endless)
    with pytest.raises(KeyboardInterrupt):
        ed25519.verify([bytes(32)], [bytes(17 << 20)], [bytes(64)])
    assert not finished.is_set()
    release.set()


def test_a_huge_message_among_short_ones():
    seed, messages = bytes(range(32)), [b"a", bytes(17 << 20), b"b"]
    signatures = ed25519.sign(seed, messages)
    assert [bytes(signature) for signature in signatures] == [oracles.sign(seed, m) for m in messages]
    assert ed25519.verify(oracles.public_key(seed), messages, signatures).all()


def bad_rows(place):
    rows = cases.planted(cases.honest(1027), {place: cases.rows("torsion_2", 1)[0]})
    with lanecurve.options(threads=2):
        return np.flatnonzero(~ed25519.verify(*cases.columns(rows))).tolist()


def test_calls_from_several_threads_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(bad_rows, range(8))) == [[place] for place in range(8)]


@pytest.mark.parametrize("messages", ["[b''] * 4096", "[bytes(17 << 20)]"])
def test_calls_while_the_interpreter_shuts_down(messages):
    code = (
        "import threading; from lanecurve import ed25519, options\n"
        "def late():\n"
        "    threading.main_thread().join()\n"
        f"    with options(threads=2): print(ed25519.sign(bytes(32), {messages}).any(axis=1).all())\n"
        "threading.Thread(target=late).start()"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"


def fresh_secret(_):
    return ed25519.generate(1).secret_keys.tobytes()


@pytest.mark.filterwarnings("ignore:.*fork.*")
@pytest.mark.posix
def test_calls_after_fork():
    assert bad_rows(5) == [5]
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        assert pool.map_async(bad_rows, [1, 2]).get(60) == [[1], [2]]
        assert len(set(pool.map_async(fresh_secret, range(4), 1).get(60))) == 4


@pytest.mark.parametrize("threads", [1, 2])
def test_a_call_lets_go_of_its_buffers_without_the_garbage_collector(threads):
    gc.disable()
    try:
        with lanecurve.options(threads=threads):
            seeds, keys = ed25519.generate(4096)
            messages = seeds[:, :8].copy()
            signatures = ed25519.sign(seeds, messages)
            ed25519.require_valid(keys, messages, signatures)
        references = list(map(weakref.ref, (seeds, keys, messages, signatures)))
        del seeds, keys, messages, signatures
        assert [reference() for reference in references] == [None] * 4
    finally:
        gc.enable()


@pytest.mark.slow
@pytest.mark.parametrize(("count", "length", "signers"), [(131_072, 64, 131_072), (40_000, 4096, 300)])
def test_memory_stays_under_64_mb_a_thread(count, length, signers):
    secret_keys, keys = (column[np.arange(count) % signers] for column in ed25519.generate(signers))
    messages = [bytearray(length)] * count
    tracemalloc.start()
    try:
        with lanecurve.options(threads=1):
            signatures = ed25519.sign(secret_keys, messages)
            signatures[5, 40] ^= 1
            assert ed25519.verify(keys, messages, signatures).sum() == count - 1
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak - signatures.nbytes < 64e6
