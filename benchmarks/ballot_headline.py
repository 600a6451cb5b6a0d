"""Count two million ballots, 1 in 1,000 forged, from the file and the roll to the total.

    python benchmarks/ballot_headline.py [--rows 2000000] [--threads 2] [--rounds 3] [--no-script]

Each count is a process of its own, timed by the clock from start to exit, so keep the machine quiet. Every
result is checked. The default takes about three minutes, most of them the script's, and 1.3 GB of disk.
"""

import argparse
import csv
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from ballot_figures import command, process
from ballot_files import PARTIES, signed_ballots

import lanecurve

FORGED_SHARE = 0.001
MOST_BYTES_A_VOTER = 400
_STEP = 125_000


def write_election(folder, voters):
    """Write ballots.csv, and roll.csv with names and weights. Returns the number forged and the totals."""
    folder.mkdir()
    chance, totals = np.random.default_rng(0), Counter()
    is_forged = chance.permutation(voters) < round(FORGED_SHARE * voters)
    with (
        open(folder / "ballots.csv", "w", newline="") as box,
        open(folder / "roll.csv", "w", newline="") as roll,
    ):
        ballots, entries = csv.writer(box), csv.writer(roll)
        ballots.writerow(["public_key", "message", "signature"])
        entries.writerow(["public_key", "voter", "weight"])
        for start in range(0, voters, _STEP):
            rows = range(start, min(start + _STEP, voters))
            keys, messages, signatures = signed_ballots(len(rows))
            messages, forged = messages.copy(), is_forged[start : rows.stop]
            messages[forged, -3] = ord("x")  # altered after signing, which only the equation can tell
            weights = chance.integers(1, 4, len(rows))
            for party in range(PARTIES):
                totals[f"party-{party}"] += int((weights * ~forged)[party::PARTIES].sum())
            keys, signatures = (lanecurve.encode(column, "hex") for column in (keys, signatures))
            ballots.writerows(
                zip(keys, (bytes(message).decode() for message in messages), signatures, strict=True)
            )
            entries.writerows(zip(keys, (f"voter-{row}" for row in rows), weights.tolist(), strict=True))
    return int(is_forged.sum()), dict(totals)


def tally(folder, expected, threads, rounds):
    """The median time and the highest peak of so many checked runs."""
    words = "tally", folder / "ballots.csv", "--roll", folder / "roll.csv"
    runs = [command(*words, threads=threads) for _ in range(rounds)]
    if any((run.result["invalid"], run.result["totals"]) != expected for run in runs):
        raise RuntimeError("lanecurve miscounted")
    return statistics.median(run.wall for run in runs), max(run.peak for run in runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3, help="of lanecurve; the script runs once")
    parser.add_argument("--no-script", action="store_true")
    arguments = parser.parse_args()
    rows, threads, rounds = arguments.rows, arguments.threads, arguments.rounds
    best, few = lanecurve.backends()[0], rows // 4
    with tempfile.TemporaryDirectory() as name:
        large, small = Path(name, "large"), Path(name, "small")
        expected, expected_of_few = write_election(large, rows), write_election(small, few)
        megabytes = (large / "ballots.csv").stat().st_size / 1e6
        measured = {}
        for backend in (each for each in lanecurve.backends() if each in (best, "avx2")):
            with lanecurve.options(backend=backend):
                measured[f"`lanecurve tally`, `{backend}`", threads] = tally(large, expected, threads, rounds)
        seconds, peak = next(iter(measured.values()))
        with lanecurve.options(backend=best):
            seconds_of_few, peak_of_few = tally(small, expected_of_few, threads, rounds)
        if not arguments.no_script:
            script = process(
                Path(__file__).with_name("ballot_script.py"), large / "ballots.csv", large / "roll.csv"
            )
            if script.result["totals"] != expected[1]:
                raise RuntimeError("the script miscounted")
            measured["a script on `csv` and PyNaCl", 1] = script.wall, script.peak

    print(f"| {rows:,} ballots ({megabytes:,.0f} MB), {expected[0]:,} forged | threads | seconds | peak MB |")
    print("| --- | --: | --: | --: |")
    for (title, used), (wall, most) in measured.items():
        print(f"| {title} | {used} | {wall:.1f} | {most / 1e6:,.0f} |")
    bytes_a_voter = (peak - peak_of_few) / (rows - few)
    micros_a_voter = 1e6 * (seconds - seconds_of_few) / (rows - few)
    print(
        f"\nOn `{best}`, a quarter as many take {seconds_of_few:.1f} s and {peak_of_few / 1e6:,.0f} MB."
        f" Each further voter takes {micros_a_voter:.1f} µs and {bytes_a_voter:.0f} bytes."
    )
    # Below a million rows, the batches that are still filling hide the cost of a voter.
    return int(rows >= 1_000_000 and bytes_a_voter > MOST_BYTES_A_VOTER)


if __name__ == "__main__":
    sys.exit(main())
