"""Sign some ballots, spoil a few, verify them all, and show what was caught and how fast."""

import argparse
import time
from collections import Counter

import numpy as np

from lanecurve import _engine, ed25519
from lanecurve._types import Bytes

from ._sample import CHOICES, ballot, write_sample

_DEFAULT_BALLOTS = 20_000
_DEFAULT_SAMPLE_VOTERS = 1000
_FAULTS = ("vote altered", "signature damaged", "another voter's key", "signature never filled in")


def _count(text: str) -> int:
    digits = text.replace(",", "").replace("_", "")
    if not digits.isdecimal() or int(digits) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, got {text!r}")
    return int(digits)


def configure(parser: argparse.ArgumentParser) -> None:
    sizes = f"default: {_DEFAULT_BALLOTS:,}, or {_DEFAULT_SAMPLE_VOTERS:,} voters with --write"
    parser.add_argument("-n", type=_count, metavar="N", help=f"how many ballots ({sizes})")
    parser.add_argument("--write", metavar="DIR", help="write a sample election there, for lanecurve tally")


def run(arguments: argparse.Namespace) -> int:
    if arguments.write is not None:
        write_sample(arguments.write, arguments.n or _DEFAULT_SAMPLE_VOTERS)
        return 0
    n = arguments.n or _DEFAULT_BALLOTS
    current = _engine.current()
    print(f"Back end {current.backend}, on up to {current.threads} thread{'s' * (current.threads > 1)}.")
    secrets, keys = ed25519.generate(n)
    messages = [ballot(CHOICES[row % len(CHOICES)], row).encode() for row in range(n)]

    start = time.perf_counter()
    signatures = ed25519.sign(secrets, messages)
    _show_speed("Signed", n, time.perf_counter() - start)
    spoiled = _spoil(keys, messages, signatures)
    start = time.perf_counter()
    verdicts = ed25519.diagnose(keys, messages, signatures)
    _show_speed("Verified", n, time.perf_counter() - start)

    caught = np.flatnonzero(verdicts).tolist()
    print(f"Spoiled {len(spoiled):,} and caught {len(caught):,}:")
    findings = Counter(
        (spoiled.get(row, "not spoiled"), ed25519.Verdict(verdicts[row]).name) for row in caught
    )
    for (fault, verdict), count in findings.items():
        print(f"  {count:>3}  {fault:<26} {verdict}")
    if caught != sorted(spoiled):
        print("FAILED: the ballots that were caught are not those that were spoiled.")
        return 1
    print("Every spoiled ballot was caught, and no other.")
    print("For a whole election, from files to a page to publish: lanecurve demo --write sample")
    return 0


def _show_speed(verb: str, n: int, seconds: float) -> None:
    rate = f"{n / seconds:,.0f} a second, {1e6 * seconds / n:.1f} us each"
    print(f"{verb} {n:,} ballots in {seconds:.3f} s: {rate}.")


def _spoil(keys: Bytes, messages: list[bytes], signatures: Bytes) -> dict[int, str]:
    """Spoil a few random rows, each kind of fault in turn."""
    rows = np.random.default_rng().choice(
        len(keys), min(2 * len(_FAULTS), (len(keys) + 1) // 2), replace=False
    )
    spoiled = {row: _FAULTS[turn % len(_FAULTS)] for turn, row in enumerate(rows.tolist())}
    for row, fault in spoiled.items():
        if fault == "vote altered":
            messages[row] = ballot("Mallory", row).encode()
        elif fault == "signature damaged":
            signatures[row, 32] ^= 1
        elif fault == "another voter's key":
            keys[row] = ed25519.generate(1).public_keys[0]
        else:
            signatures[row] = 0
    return spoiled
