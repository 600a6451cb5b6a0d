"""Verify the signature in every row of CSV, TSV, JSON Lines or Parquet files."""

import argparse

from lanecurve import ballots
from lanecurve.ballots._settings import BYTE_ENCODINGS, FORMATS, LINE_BREAKS, MESSAGE_ENCODINGS, RULES

from ._output import given_options, run_and_show


def configure(parser: argparse.ArgumentParser) -> None:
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
    add("--rules", choices=RULES, help="which signatures are valid (default: strict)")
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
    add("--no-header", action="store_true", help="the first row is data: key, message, signature")
    add("--public-key", metavar="KEY", help="the one signer of every row, or a file that holds that key")
    for role in ("key", "signature"):
        add(f"--{role}-encoding", choices=BYTE_ENCODINGS, help="default: hex or base64, whichever fits")
    add("--message-encoding", choices=MESSAGE_ENCODINGS, help="default: utf8; not for binary columns")
    add("--format", choices=FORMATS, help="default: told from each file's content and name")
    add("--delimiter", metavar="CHAR", help="default: whichever of , ; | or tab fits the header")
    add(
        "--line-breaks",
        choices=LINE_BREAKS,
        help="quoted: a quoted cell may hold line breaks; never: each line is one row "
        "(default: stop if the rows are in doubt)",
    )


def run(arguments: argparse.Namespace) -> int:
    return run_and_show(ballots.verify, arguments, given_options(arguments, "files", "json"))
