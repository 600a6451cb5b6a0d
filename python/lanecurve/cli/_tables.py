"""What `lanecurve verify` and `lanecurve tally` share: the options for tables, and showing the report."""

import argparse
import json
import sys
from collections.abc import Callable
from typing import Any, get_args, get_type_hints

from lanecurve import ballots
from lanecurve.ballots._report import has_failures, result_json, result_notes, result_text

from ._output import progress_on_terminal, show, warn

_TYPES = get_type_hints(ballots.tally)


def choices(keyword: str) -> list[str]:
    """The values that the type of a keyword of `ballots.tally` allows."""
    parts = get_args(_TYPES[keyword])  # of a Literal, or of its union with None
    return [value for part in parts for value in get_args(part) or [part] if isinstance(value, str)]


def add_table_options(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 if no row was rejected, 1 if some were, 2 if there are no rows or no result."
    )
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="a file (compressed too), a folder, or - for standard input",
    )
    add("--rules", choices=choices("rules"), help="which signatures are valid (default: strict)")
    add("--json", action="store_true", help="print the result as one JSON object")
    add("--rejects", metavar="FILE", help="list the rows that were not accepted, as JSON Lines")
    add("--report", metavar="FILE", help="record the inputs' hashes, the options and the result, as JSON")
    add("--outcomes", metavar="FILE", help="list what became of every row, as .jsonl or .parquet")
    add("--html", metavar="FILE", help="write the report as one page to publish")
    add(
        "--find",
        action="append",
        metavar="KEY_OR_VOTER",
        help="show what became of the rows of this key or voter; may be repeated",
    )
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")

    add = parser.add_argument_group("table options").add_argument
    for role, default in (("key", "public_key"), ("message", "message"), ("signature", "signature")):
        add(f"--{role}-column", metavar="NAME", help=f"default: {default}; a number from 1 with --no-header")
    add("--message-template", metavar="TEXT", help="build the signed bytes from columns: {sent}.{body.text}")
    add("--ssh-namespace", metavar="NAME", help="the signatures are from ssh-keygen -Y sign -n NAME")
    add("--no-header", action="store_true", help="the first row is data: key, message, signature")
    add("--public-key", metavar="KEY", help="the one signer of every row, or a file that holds that key")
    for role in ("key", "signature"):
        add(
            f"--{role}-encoding",
            choices=choices(f"{role}_encoding"),
            help="default: hex or base64, whichever fits",
        )
    add(
        "--message-encoding",
        choices=choices("message_encoding"),
        help="default: utf8; not for binary columns",
    )
    add("--format", choices=choices("format"), help="default: told from each file's name and header")
    add("--delimiter", metavar="CHAR", help="default: whichever of , ; | or tab fits the header")
    add(
        "--line-breaks",
        choices=choices("line_breaks"),
        help="quoted: a quoted cell may hold line breaks; never: each line is one row "
        "(default: stop if the rows are in doubt)",
    )


def run_and_show(
    function: Callable[..., ballots.Report], arguments: argparse.Namespace, keywords: dict[str, Any]
) -> int:
    """Call `ballots.verify` or `ballots.tally`, print the report, and return the exit status."""
    with progress_on_terminal():
        report = function(arguments.files, **keywords)
    if arguments.json:
        # In pieces, since escapes make a sender's text up to six times as long.
        sys.stdout.writelines(json.JSONEncoder().iterencode(result_json(report)))
        print()
    else:
        show(result_text(report))
    for note in result_notes(report, with_text=not arguments.json):
        warn(note)
    return int(has_failures(report))
