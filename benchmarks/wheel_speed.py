"""A wheel's kernels beside those of the installed package, which a local compiler built.

    python benchmarks/wheel_speed.py WHEEL [BACKEND...]

Each runs in a process of its own, and they take turns. The status is 1 if the wheel is over 5% slower.
"""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from statistics import median
from subprocess import PIPE

import lanecurve
from lanecurve import ed25519, x25519

PAIRS = 7  # of processes: where its stack happens to lie can favour one
ROUNDS = 7
MOST = 1.05


def operations() -> dict[str, Callable[[], object]]:
    secrets, keys = ed25519.generate(8192)
    messages = [row.to_bytes(200, "little") for row in range(len(keys))]
    signatures = ed25519.sign(secrets, messages)
    ours, theirs = x25519.generate(2048)
    return {
        "verify-each": lambda: ed25519.verify(keys[:2048], messages[:2048], signatures[:2048], method="each"),
        "verify-many": lambda: ed25519.verify(keys, messages, signatures),
        "exchange": lambda: x25519.exchange(ours, theirs[::-1]),
    }


def serve() -> None:
    """For each line that names an operation and a back end, print the CPU time of one call."""
    calls = operations()
    print(lanecurve.__file__, flush=True)
    for name, backend in map(str.split, sys.stdin):
        with lanecurve.options(backend=backend, threads=1):
            start = time.thread_time()
            calls[name]()
            print(time.thread_time() - start, flush=True)


def ratios(folder: str, requests: list[str]) -> list[float]:
    """For each request, the time of the package in `folder` over that of the installed one."""
    start = partial(subprocess.Popen, [sys.executable, __file__], stdin=PIPE, stdout=PIPE, text=True)
    with start(env=os.environ | {"PYTHONPATH": folder}) as built, start() as local:
        assert [each.stdout.readline().startswith(folder) for each in (built, local)] == [True, False]

        def seconds(process: subprocess.Popen[str], request: str) -> float:
            print(request, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        return [
            median(seconds(built, each) / seconds(local, each) for _ in range(ROUNDS)) for each in requests
        ]


def compare(wheel: str, backends: list[str]) -> bool:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # two cores are seldom equally busy
    requests = [f"{name} {backend}" for backend in backends for name in operations()]
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
        found = dict(
            zip(requests, zip(*(ratios(folder, requests) for _ in range(PAIRS)), strict=True), strict=True)
        )
    for request, own in found.items():
        print(f"{request:<24} {median(own):.3f} of the local build's time ({min(own):.3f} to {max(own):.3f})")
    return max(map(median, found.values())) <= MOST


if __name__ == "__main__":
    if len(sys.argv) == 1:
        serve()
    else:
        sys.exit(not compare(sys.argv[1], sys.argv[2:] or lanecurve.backends()[:1]))
