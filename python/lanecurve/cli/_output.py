"""Print a report, and turn it into an exit status."""

import argparse
import json
import sys
from collections.abc import Callable
from typing import Any

from lanecurve import options
from lanecurve.ballots import Report
from lanecurve.ballots._reasons import FAILURES
from lanecurve.ballots._report.display import as_text


def given_options(arguments: argparse.Namespace, *left_out: str) -> dict[str, Any]:
    """The options that were typed, as keywords. The others keep the function's defaults."""
    left_out = ("command", *left_out)
    return {
        name: value for name, value in vars(arguments).items() if value is not None and name not in left_out
    }


def run_and_show(
    function: Callable[..., Report], arguments: argparse.Namespace, keywords: dict[str, Any]
) -> int:
    """Call `ballots.verify` or `ballots.tally`."""
    with options(progress=True if sys.stderr.isatty() else None):
        report = function(arguments.files, **keywords)
    if arguments.json:
        print(json.dumps(report.counts | ({"totals": report.totals} if "counted" in report.counts else {})))
    else:
        text = as_text(report._sections())
        print(text if "█".encode(sys.stdout.encoding or "utf-8", "ignore") else text.replace("█", "#"))
    for note in report._notes:
        print(note, file=sys.stderr)
    return int(any(report.counts.get(category) for category in FAILURES))
