"""Audit a Belenios election from its public archive."""

import argparse
import json

from ._output import given_options, progress_on_terminal, show


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if the archive is valid, 1 if a check failed, 2 if the audit did not finish."
    )
    add = parser.add_argument
    add("archive", metavar="ARCHIVE", help="the election's public data: UUID.bel, or a server's archive.zip")
    add(
        "--previous",
        metavar="ARCHIVE",
        action="append",
        help="an earlier copy, which this archive must continue; may be repeated",
    )
    add("--find", metavar="TRACKER", action="append", help="say what became of this ballot; may be repeated")
    add("--json", action="store_true", help="print the audit as one JSON object")
    add("--rejects", metavar="FILE", help="list the ballots that are not counted, as JSON Lines")
    add("--report", metavar="FILE", help="record the audit and the archive's hash, as JSON")
    add("--html", metavar="FILE", help="write the audit as one page to publish")
    add("--scheduler", metavar="ADDRESS", help="check the ballots on the Dask cluster at this address")


def run(arguments: argparse.Namespace) -> int:
    from lanecurve import belenios

    with progress_on_terminal():
        audit = belenios.audit(**given_options(arguments, "json"))
    show(json.dumps(audit.to_dict()) if arguments.json else repr(audit))
    return 0 if audit.valid else 1
