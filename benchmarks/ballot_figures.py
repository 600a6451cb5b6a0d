"""Measure the speed and the memory of `lanecurve verify` and `lanecurve tally` against their targets.

    python benchmarks/ballot_figures.py [--rows 1000000] [--scale 10] [--rounds 1] [--threads 2]

Each command runs in a process of its own, start-up included. Times are CPU time, which other work on the
machine disturbs least. The default takes some ten minutes and 6 GB in the temporary folder.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from ballot_files import signed_ballots, write_files
from ballot_script import plain_tally

import lanecurve
from lanecurve import _engine, ed25519

# A child's peak memory starts from its parent's, so a small process stands between this one and the command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run([sys.executable, *sys.argv[1:]], stderr=subprocess.PIPE)
wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
if status.returncode > 1 or b"Traceback" in status.stderr:
    sys.exit(status.stderr.decode())
print([usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), wall])
"""


class Run(NamedTuple):
    seconds: float  # of CPU time
    peak: int
    result: object
    wall: float | None = None


def process(*arguments, environment=None):
    """Run Python with these arguments. It must print one line of JSON."""
    output = subprocess.check_output([sys.executable, "-c", _LAUNCHER, *arguments], env=environment)
    result, (seconds, peak, wall) = map(json.loads, output.splitlines())
    return Run(seconds, peak, result, wall)


def command(*arguments, threads=1):
    backend = _engine.current().backend
    environment = {**os.environ, "LANECURVE_THREADS": str(threads), "LANECURVE_BACKEND": backend}
    return process("-m", "lanecurve", *arguments, "--json", environment=environment)


def call(function, *arguments):
    start = time.process_time()
    with lanecurve.options(threads=1):
        result = function(*arguments)
    return Run(time.process_time() - start, 0, result)


def show(name, run, rows):
    memory = f"{run.peak / 1e6:6.0f} MB" if run.peak else ""
    print(f"{name:<34}{run.seconds:8.1f} s{1e6 * run.seconds / rows:8.1f} us a row{memory}", flush=True)


def judge(name, value, relation, target):
    met = value <= target if relation == "<=" else value >= target
    print(f"{name:<50}{value:8.2f}  target {relation} {target:<5} {'met' if met else 'MISSED'}", flush=True)
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument(
        "--scale", type=int, default=10, help="times the rows, for linear time; 1 leaves it out"
    )
    parser.add_argument("--rounds", type=int, default=1, help="interleaved; the best of each is kept")
    parser.add_argument("--threads", type=int, default=2, help="for one more run of verify")
    arguments = parser.parse_args()
    rows, scale, threads = arguments.rows, arguments.scale, arguments.threads
    print(f"{rows:,} ballots of 200 bytes from as many voters, back end {_engine.current().backend}")
    arrays = signed_ballots(rows)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        csv, parquet, roll = (folder / name for name in ("ballots.csv", "ballots.parquet", "roll.csv"))
        write_files(folder, *arrays)
        jobs = {
            "verify, Parquet": lambda: command("verify", parquet),
            "library call": lambda: call(ed25519.verify, *arrays),
            "verify, CSV": lambda: command("verify", csv),
            "verify, CSV, more threads": lambda: command("verify", csv, threads=threads),
            "tally, CSV": lambda: command("tally", csv, "--roll", roll),
        }
        rounds = [[job() for job in jobs.values()] for _ in range(arguments.rounds)]
        runs = [min(tries, key=lambda run: run.seconds) for tries in zip(*rounds, strict=True)]
        runs.append(call(plain_tally, csv, roll))
        for name, run in zip([*jobs, "PyNaCl and csv"], runs, strict=True):
            show(name, run, rows)
        from_parquet, library, from_csv, threaded, tally, plain = runs
        assert library.result.all()
        assert from_parquet.result["valid"] == from_csv.result["valid"] == rows
        assert tally.result["totals"] == plain.result
        met = [
            judge("verify from Parquet / library call", from_parquet.seconds / library.seconds, "<=", 1.3),
            judge("verify from CSV / library call", from_csv.seconds / library.seconds, "<=", 1.5),
            judge("PyNaCl and csv / tally", plain.seconds / tally.seconds, ">=", 5),
            judge("verify, MB", max(from_parquet.peak, from_csv.peak) / 1e6, "<=", 564),
            judge(f"verify on {threads} threads, MB", threaded.peak / 1e6, "<=", 500 + 64 * threads),
            judge("tally less verify, bytes a ballot", (tally.peak - from_csv.peak) / rows, "<=", 200),
        ]
        if scale > 1:
            # The same rows again and again: too far apart to share a batch, and all replays for the tally.
            write_files(folder, *arrays, repeats=scale, formats=["csv"])
            many, counted = command("verify", csv), command("tally", csv, "--roll", roll)
            show(f"verify, CSV, {scale} times the rows", many, scale * rows)
            show(f"tally, CSV, {scale} times the rows", counted, scale * rows)
            assert many.result["valid"] == scale * rows
            assert counted.result["totals"] == plain.result
            met += [
                judge(
                    "verify, time a row, large / small", many.seconds / scale / from_csv.seconds, "<=", 1.2
                ),
                judge("tally, time a row, large / small", counted.seconds / scale / tally.seconds, "<=", 1.2),
                judge("verify, large, MB", many.peak / 1e6, "<=", 564),
                judge(
                    "tally less verify, large, bytes a ballot",
                    (counted.peak - many.peak) / scale / rows,
                    "<=",
                    200,
                ),
            ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
