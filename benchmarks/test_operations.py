"""The workloads of `lanecurve.bench` under pytest-benchmark, for comparing one commit with another.

pytest benchmarks --benchmark-autosave, then pytest benchmarks --benchmark-compare
"""

import pytest

import lanecurve
from lanecurve.bench import _contenders, _peers
from lanecurve.bench._operations import OPERATIONS
from lanecurve.bench._workloads import signed, workload

ROWS = 4096
MANY = 32768
METHODS = [(name, method) for name, operation in OPERATIONS.items() for method in operation.methods or [None]]
PEERS = [(name, library) for library, loops in _peers.installed().items() for name in loops.operations]
ELECTIONS = {
    "distinct keys": {},
    "one signer": {"signers": 1},
    "256 signers": {"signers": 256},
    "one bad row": {"bad": 1},
    "1% bad rows": {"bad": MANY // 100},
    "1 KB messages": {"length": 1024},
}


def measure(benchmark, group, trial):
    benchmark.group = group
    with lanecurve.options(backend=trial.backend, threads=trial.threads):
        assert trial.is_right(trial.call())
        assert trial.is_right(benchmark.pedantic(trial.call, rounds=5))
    if benchmark.stats:
        benchmark.extra_info["microseconds_per_row"] = benchmark.stats["median"] / trial.rows * 1e6


@pytest.mark.parametrize("backend", lanecurve.backends())
@pytest.mark.parametrize(("name", "method"), METHODS)
def test_lanecurve(benchmark, name, method, backend):
    trial = _contenders.in_one_call(workload(name, ROWS), backend=backend, method=method)
    measure(benchmark, f"{name}, {ROWS:,} rows", trial)


@pytest.mark.parametrize(("name", "library"), PEERS)
def test_peer(benchmark, name, library):
    (trial,) = (trial for trial in _peers.trials(workload(name, ROWS)) if trial.library == library)
    measure(benchmark, f"{name}, {ROWS:,} rows", trial)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("kind", ELECTIONS)
def test_verify_many(benchmark, kind, threads):
    trial = _contenders.in_one_call(signed(MANY, **ELECTIONS[kind]), threads=threads)
    measure(benchmark, f"verify, {MANY:,} rows", trial)


@pytest.mark.parametrize("name", ["verify", "sign", "x25519-exchange", "kummer-exchange"])
def test_single_calls(benchmark, name):
    measure(benchmark, f"{_peers.ROWS} single calls", _contenders.row_by_row(workload(name, _peers.ROWS)))
