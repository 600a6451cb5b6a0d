"""Verify the signature in every row of CSV, TSV, JSON, Parquet or Arrow files."""

import argparse

from lanecurve import ballots
from lanecurve.ballots._settings import VerifyCall

from ._tables import add_arguments, run_and_show


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser, VerifyCall)


def run(arguments: argparse.Namespace) -> int:
    return run_and_show(ballots.verify, arguments)
