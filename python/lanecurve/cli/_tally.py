"""Verify ballots whose signed message is a JSON object, and count one for each voter."""

import argparse

from lanecurve import ballots
from lanecurve.ballots._settings import TallyCall

from ._tables import add_arguments, run_and_show


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser, TallyCall)


def run(arguments: argparse.Namespace) -> int:
    return run_and_show(ballots.tally, arguments)
