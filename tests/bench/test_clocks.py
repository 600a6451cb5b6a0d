"""Which clock a timing goes by, on a machine whose clocks the test moves."""

import pytest

from lanecurve import bench
from lanecurve.bench import _clocks, _tables, _timing


class Machine:
    cpu = wall = 0.0
    free = 1.0

    def spend(self, cpu, wall):
        self.cpu += cpu
        self.wall += wall


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()
    monkeypatch.setattr(_clocks, "HAS_CPU_TIME", True)
    monkeypatch.setattr(_clocks, "process", lambda: machine.cpu)
    monkeypatch.setattr(_clocks, "wall", lambda: machine.wall)
    monkeypatch.setattr(_clocks, "free_share", lambda cores: machine.free)
    return machine


def record_of(machine, threads, walls):
    """Each call takes 2 CPU seconds. The first call is the check."""
    walls = [1, *walls]
    call = lambda: machine.spend(2, walls.pop(0))  # noqa: E731
    trial = _timing.Trial("sign", "lanecurve", "1", 1, call, lambda _: True, "portable", threads)
    _timing.interleave([trial], 3)
    return _timing.records([trial])[0]


def test_waiting_does_not_count_on_one_thread(machine):
    record = record_of(machine, 1, [2, 9, 5])
    assert [record[name] for name in ("fastest", "slowest", "clock", "disturbed")] == [2e6, 2e6, "cpu", None]


@pytest.mark.parametrize(
    ("walls", "free", "disturbed"),
    [([1, 1.1, 1], 0.97, 0), ([2, 2, 2], 1, 0), ([1, 3, 1], 1, 1), ([2, 2, 2], 0.5, 3)],
    ids=["quiet", "too few rows for a second thread", "briefly busy", "always busy"],
)
def test_rounds_on_more_threads_are_marked_if_disturbed(machine, walls, free, disturbed):
    machine.free = free
    record = record_of(machine, 2, walls)
    assert (record["clock"], record["disturbed"]) == ("wall", disturbed)
    assert record["slowest"] == pytest.approx(1e6 * max(walls))
    assert (f"{disturbed} of 3" in _tables.report([record])) == bool(disturbed)


def test_a_race_gives_each_function_its_own_time_in_order(machine):
    records = bench.race({"slow": lambda: machine.spend(6, 6), "quick": lambda: machine.spend(2, 50)}, rows=4)
    assert [(record["library"], record["microseconds"]) for record in records] == [
        ("slow", 1.5e6),
        ("quick", 0.5e6),
    ]


def test_without_cpu_time_the_wall_clock_counts(machine, monkeypatch):
    monkeypatch.setattr(_clocks, "HAS_CPU_TIME", False)
    record = record_of(machine, 1, [2, 9, 5])
    assert (record["microseconds"], record["clock"]) == (5e6, "wall")
