import asyncio
import threading

import pytest

import lanecurve
from lanecurve import ed25519
from lanecurve._engine import current, machine


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in ("LANECURVE_BACKEND", "LANECURVE_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)


def test_defaults():
    assert current() == (lanecurve.backends()[0], machine.usable_cores())


def test_options_nest_inherit_and_end():
    before = current()
    with lanecurve.options(backend="portable", threads=5):
        with lanecurve.options(threads=3):
            assert current() == ("portable", 3)
        with pytest.raises(KeyError), lanecurve.options(threads=4):
            raise KeyError
        assert current() == ("portable", 5)
    assert current() == before


def test_options_are_local_to_a_thread():
    seen, entered, looked = [], threading.Event(), threading.Event()

    def other():
        with lanecurve.options(threads=77):
            entered.set()
            looked.wait()
            seen.append(current().threads)

    thread = threading.Thread(target=other)
    thread.start()
    entered.wait()
    with lanecurve.options(threads=78):
        looked.set()
        thread.join()
        assert (seen, current().threads) == ([77], 78)


def test_options_are_local_to_a_task():
    async def task(threads):
        with lanecurve.options(threads=threads):
            await asyncio.sleep(0)
            return current().threads

    async def both():
        return await asyncio.gather(task(5), task(6))

    assert asyncio.run(both()) == [5, 6]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"backend": "abacus"}, ValueError, "backend.*portable.*abacus"),
        ({"threads": 0}, ValueError, "threads must be at least 1"),
        ({"threads": 2.0}, TypeError, "threads must be an integer"),
        ({"threads": True}, TypeError, "threads must be an integer"),
        ({"progress": "yes"}, TypeError, "progress must be"),
    ],
)
def test_bad_options(options, error, words):
    with pytest.raises(error, match=words):
        lanecurve.options(**options)


def test_the_environment_sets_defaults(monkeypatch):
    monkeypatch.setenv("LANECURVE_BACKEND", "portable")
    monkeypatch.setenv("OMP_NUM_THREADS", "7,2")
    assert current() == ("portable", 7)
    monkeypatch.setenv("LANECURVE_THREADS", "9")
    assert current().threads == 9
    with lanecurve.options(threads=3):
        assert current().threads == 3


@pytest.mark.parametrize(("name", "value"), [("LANECURVE_BACKEND", "abacus"), ("LANECURVE_THREADS", "0")])
def test_a_bad_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ValueError, match=name):
        ed25519.generate(6000)


@pytest.mark.parametrize(
    ("cgroup", "files", "cores"),
    [
        ("", {}, 4),
        ("0::/a/b", {"a/b/cpu.max": "max 100000"}, 4),
        ("0::/a/b", {"a/b/cpu.max": "300000 100000", "a/cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        (
            "3:cpu,cpuacct:/x",
            {"cpu,cpuacct/cpu.cfs_quota_us": "300", "cpu,cpuacct/cpu.cfs_period_us": "100"},
            3,
        ),
        (
            "3:cpu,cpuacct:/",
            {"cpuacct,cpu/cpu.cfs_quota_us": "200", "cpuacct,cpu/cpu.cfs_period_us": "100"},
            2,
        ),
        (
            "3:cpuacct,cpu:/",
            {"cpu,cpuacct/cpu.cfs_quota_us": "200", "cpu,cpuacct/cpu.cfs_period_us": "100"},
            2,
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 4),
    ],
)
def test_cores_count_siblings_once_and_heed_quotas(tmp_path, cgroup, files, cores):
    tree = {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {"proc/self/cgroup": cgroup}
    for cpu in range(8):
        tree[f"sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"] = f"{cpu % 4},{cpu % 4 + 4}"
    for name, text in tree.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert machine._cores_among(frozenset(range(8)), tmp_path) == cores
    assert machine._cores_among(frozenset({1, 5}), tmp_path) == 1
