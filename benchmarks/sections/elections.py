"""Whole jobs: counting a file of signed ballots, and auditing encrypted ones."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from ballot_figures import Run, call, command
from ballot_files import signed_ballots, write_files
from ballot_script import plain_tally

import lanecurve
from lanecurve import ed25519
from lanecurve.bench._tables import number

from .common import Setup, output_of, table


def audit(setup: Setup) -> str:
    printed = output_of("audit.py", "--ballots", setup.rows(10_000), "--peer-ballots", setup.rows(500))
    return f"```text\n{printed}\n```"


def headline(setup: Setup) -> str:
    rows = "--rows", setup.rows(2_000_000)
    whole = output_of("ballot_headline.py", *rows, "--rounds", setup.rounds(3))
    return f"{whole}\n\n{output_of('ballot_serial.py', *rows)}"


def belenios(setup: Setup) -> str:
    tool = os.environ.get("BELENIOS_TOOL")
    arguments = [
        "--ballots",
        setup.rows(2048),
        "--rounds",
        setup.rounds(3),
        *(["--tool", tool] if tool else []),
    ]
    return output_of("belenios_figures.py", *arguments)


def belenios_at_scale(setup: Setup) -> str:
    return output_of("belenios_figures.py", "--ballots", 0, "--large", setup.rows(100_000))


def _best_runs(jobs: dict[str, Callable[[], Run]], rounds: int) -> dict[str, Run]:
    tries = zip(*([job() for job in jobs.values()] for _ in range(rounds)), strict=True)
    return {title: min(runs, key=lambda run: run.seconds) for title, runs in zip(jobs, tries, strict=True)}


def ballots(setup: Setup) -> str:
    count, few, rows = setup.rows(1_000_000), setup.rows(50_000), []
    arrays = signed_ballots(count)
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory() as other:
        big, small = Path(name), Path(other)
        write_files(big, *arrays)
        write_files(small, *(array[:few] for array in arrays), formats=["csv"])
        jobs = {
            "`ed25519.verify` on arrays": lambda: call(ed25519.verify, *arrays),
            "`lanecurve verify`, Parquet": lambda: command("verify", big / "ballots.parquet"),
            "`lanecurve verify`, CSV": lambda: command("verify", big / "ballots.csv"),
            "`lanecurve tally`, CSV": lambda: command(
                "tally", big / "ballots.csv", "--roll", big / "roll.csv"
            ),
            "a script on PyNaCl and `csv`": lambda: call(
                plain_tally, small / "ballots.csv", small / "roll.csv"
            ),
        }
        names = lanecurve.backends()
        for backend in (each for each in names if each in (names[0], "avx2")):
            with lanecurve.options(backend=backend):
                runs = _best_runs(jobs, setup.rounds(3))
            library, parquet, text, tally, script = (run.result for run in runs.values())
            valid = {library.sum(), parquet["valid"], text["valid"], tally["counted"]}
            if valid != {count} or sum(script.values()) != few:
                raise RuntimeError("a valid ballot was not counted")
            times = [run.seconds / size for run, size in zip(runs.values(), [count] * 4 + [few], strict=True)]
            for (title, run), time in zip(runs.items(), times, strict=True):
                ratios = f"{time / times[0]:.2f}", f"{times[-1] / time:.2f}"
                peak = f"{run.peak / 1e6:,.0f}" if run.peak else ""
                rows.append([f"`{backend}`", title, number(1e6 * time), *ratios, peak])
    header = ["µs a ballot", "time over the arrays'", "times the script", "peak MB"]
    return table(["back end", f"job, on {count:,} ballots", *header], rows, words=2)
