"""Verify the signature in every row of CSV, TSV, JSON, Parquet or Arrow files."""

import argparse

from lanecurve import ballots

from ._output import given_options
from ._tables import add_table_options, run_and_show


def configure(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return run_and_show(ballots.verify, arguments, given_options(arguments, "files", "json"))
