"""Whole jobs: auditing encrypted ballots, and counting a file of signed ones."""

import tempfile
from pathlib import Path

from ballot_figures import call, command
from ballot_files import plain_tally, signed_ballots, write_files

from lanecurve import ed25519

from .common import Setup, micros, output_of, table


def audit(setup: Setup) -> str:
    printed = output_of("audit.py", "--ballots", setup.rows(10_000), "--peer-ballots", setup.rows(500))
    return f"```text\n{printed}\n```"


def ballots(setup: Setup) -> str:
    count, few = setup.rows(500_000), setup.rows(20_000)
    arrays = signed_ballots(count)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        csv, roll = folder / "ballots.csv", folder / "roll.csv"
        write_files(folder, *arrays)
        parquet = command("verify", folder / "ballots.parquet")
        library = call(ed25519.verify, *arrays)
        text = command("verify", csv)
        tally = command("tally", csv, "--roll", roll)
        write_files(folder, *(array[:few] for array in arrays), formats=["csv"])
        script = call(plain_tally, csv, roll)
    valid = {library.result.sum(), parquet.result["valid"], text.result["valid"], tally.result["counted"]}
    if valid != {count} or sum(script.result.values()) != few:
        raise RuntimeError("a valid ballot was not counted")
    rows = [
        [
            title,
            f"{size:,}",
            micros(1e6 * run.seconds / size),
            f"{run.seconds / size / (library.seconds / count):.2f}",
            f"{script.seconds / few / (run.seconds / size):.2f}",
            f"{run.peak / 1e6:,.0f}" if run.peak else "",
        ]
        for title, size, run in (
            ("`ed25519.verify` on arrays", count, library),
            ("`lanecurve verify`, Parquet", count, parquet),
            ("`lanecurve verify`, CSV", count, text),
            ("`lanecurve tally`, CSV", count, tally),
            ("a script on PyNaCl and `csv`", few, script),
        )
    ]
    return table(
        ["job", "ballots", "µs a ballot", "time over the arrays'", "times the script", "peak MB"], rows
    )
