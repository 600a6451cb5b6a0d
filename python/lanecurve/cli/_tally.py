"""Verify ballots whose signed message is a JSON object, and count one for each voter."""

import argparse

from lanecurve import ballots
from lanecurve.ballots._settings import DUPLICATES

from . import _verify
from ._output import run_and_show


def configure(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("counting options")
    add = group.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--roll",
        metavar="FILE",
        help="a table with public_key and optionally voter and weight, or a list of keys",
    )
    add("--no-roll", dest="roll", action="store_const", const=False, help="give every key one vote")
    add = group.add_argument
    add("--election", metavar="ID", help="count only the ballots that name this election")
    add("--choice-field", metavar="NAME", help="the message's field for the choice (default: choice)")
    add("--election-field", metavar="NAME", help="the message's field for the election (default: election)")
    add(
        "--duplicates",
        choices=DUPLICATES,
        help="which of a voter's different ballots counts (default: error)",
    )
    add(
        "--order-field",
        metavar="NAME",
        help="the message's integer field that orders them (default: file order)",
    )
    _verify.configure(parser)


def run(arguments: argparse.Namespace) -> int:
    return run_and_show(ballots.tally, arguments, roll=None if arguments.roll is False else arguments.roll)
