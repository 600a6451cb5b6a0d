"""From a file to a result, on one thread. `ballot_figures.py` measures the same at a million and more."""

import runpy
from pathlib import Path

import pytest

import lanecurve
from lanecurve import ballots, ed25519

ROWS = 1 << 16
FILES = runpy.run_path(str(Path(__file__).with_name("ballot_files.py")))
SCRIPT = runpy.run_path(str(Path(__file__).with_name("ballot_script.py")))


@pytest.fixture(scope="module")
def arrays():
    return FILES["signed_ballots"](ROWS)


@pytest.fixture(scope="module")
def folder(arrays, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ballots")
    FILES["write_files"](folder, *arrays)
    return folder


@pytest.fixture
def measure(benchmark):
    def measure(function, *arguments, rounds=3, **options):
        benchmark.extra_info["rows"] = ROWS
        with lanecurve.options(threads=1):
            return benchmark.pedantic(function, arguments, options, rounds=rounds)

    return measure


@pytest.mark.benchmark(group="verify ballots")
def test_library_call(measure, arrays):
    assert measure(ed25519.verify, *arrays).all()


@pytest.mark.benchmark(group="verify ballots")
@pytest.mark.parametrize("suffix", ["parquet", "csv"])
def test_verify(measure, folder, suffix):
    assert measure(ballots.verify, folder / f"ballots.{suffix}").counts["valid"] == ROWS


@pytest.mark.benchmark(group="tally ballots")
def test_tally(measure, folder):
    assert measure(ballots.tally, folder / "ballots.csv", roll=folder / "roll.csv").counts["counted"] == ROWS


@pytest.mark.benchmark(group="tally ballots")
def test_tally_with_pynacl_and_csv(measure, folder):
    totals = measure(SCRIPT["plain_tally"], folder / "ballots.csv", folder / "roll.csv", rounds=1)
    assert sum(totals.values()) == ROWS
