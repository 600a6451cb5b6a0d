"""Tasks on this machine's threads."""

import itertools
import threading

import pytest

import lanecurve
from lanecurve import _engine
from lanecurve._jobs.pool import head_start, thread_map


def test_results_keep_their_order_though_tasks_overlap():
    second_done = threading.Event()
    tasks = [lambda shared: second_done.wait(30) and shared, lambda shared: second_done.set() or shared + 1]
    with lanecurve.options(threads=2):
        assert list(thread_map(10, tasks)) == [10, 11]


@pytest.mark.parametrize(("count", "most", "each"), [(1, None, 8), (2, None, 4), (20, None, 1), (20, 2, 4)])
def test_tasks_divide_the_threads_and_keep_the_back_end(count, most, each):
    with lanecurve.options(threads=8, backend="portable"):
        found = set(thread_map(None, [lambda _: _engine.current()] * count, most))
    assert found == {("portable", each)}


def test_tasks_are_made_only_a_little_ahead_and_an_error_ends_them():
    made = []

    def tasks():
        for number in range(100):
            made.append(number)
            yield lambda _, number=number: 1 // (number - 5)

    with lanecurve.options(threads=2), pytest.raises(ZeroDivisionError):
        list(thread_map(None, tasks()))
    assert len(made) == 8
    assert not any(thread.name.startswith("lanecurve-job") for thread in threading.enumerate())


@pytest.mark.parametrize("threads", [1, 2, 8])
@pytest.mark.parametrize(("divisor", "raised"), [(0, ZeroDivisionError), (1, KeyError)])
def test_the_earliest_error_is_raised_on_any_number_of_threads(threads, divisor, raised):
    def tasks():
        yield lambda _: 1 // divisor
        raise KeyError

    with lanecurve.options(threads=threads), pytest.raises(raised):
        list(thread_map(None, tasks()))


@pytest.mark.parametrize(("threads", "early"), [(1, 0), (2, 2), (8, 3)])
def test_a_head_start_makes_the_first_tasks_and_loses_none(threads, early):
    made, enough = [], threading.Event()

    def tasks():
        for number in range(9):
            made.append(threading.current_thread().name)
            if len(made) == early:
                enough.set()
            yield lambda _, number=number: number

    with lanecurve.options(threads=threads), head_start(tasks(), 3) as started:
        assert enough.wait(30 if early else 0) == bool(early)
        assert len(made) == early
        assert list(thread_map(None, started)) == list(range(9))
    assert made == ["MainThread" if threads == 1 else "lanecurve-decode_0"] * 9


def test_a_head_start_that_is_left_early_stays_only_a_little_ahead():
    numbers = itertools.count()
    with lanecurve.options(threads=2), head_start((lambda _: 0 for _ in numbers), 3) as started:
        assert len(list(itertools.islice(started, 5))) == 5
    assert next(numbers) <= 6
    assert not any(thread.name.startswith("lanecurve-decode") for thread in threading.enumerate())
