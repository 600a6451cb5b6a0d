"""Verify ballots whose signed message is a JSON object, and count one for each voter."""

import argparse

from lanecurve import ballots

from ._output import given_options
from ._tables import add_table_options, choices, run_and_show


def configure(parser: argparse.ArgumentParser) -> None:
    _configure_roll(parser)
    _configure_count(parser)
    add_table_options(parser)


def _configure_roll(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("roll options")
    add = group.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--roll",
        metavar="FILE",
        help="a table with public_key and optionally voter and weight, or a list of keys",
    )
    add("--no-roll", action="store_true", help="give every key one vote")
    add = group.add_argument
    for name, default in (("roll-key", "public_key"), ("voter", "voter"), ("weight", "weight")):
        add(f"--{name}-column", metavar="NAME", help=f"default: {default}")
    add("--no-weights", action="store_true", help="give every voter a weight of 1, whatever the roll says")
    add("--roll-encoding", metavar="NAME", help="for a roll that is not UTF-8, such as cp1252")
    add("--by", metavar="COLUMN", help="also count by this column of the roll, such as a district")
    add("--exact-names", action="store_true", help="names that are nearly the same are different")
    add("--weight-decimals", type=int, metavar="N", help="weights have up to N decimals")
    add("--smallest-group", type=int, metavar="N", help="the page pools groups with fewer counted ballots")


def _configure_count(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("counting options")
    add = group.add_argument
    add("--questions", metavar="FILE", help="a JSON file that describes several questions a ballot")
    add("--choice-field", metavar="NAME", help="the message's field for the choice (default: choice)")
    add("--election", metavar="ID", help="count only the ballots that name this election")
    add = group.add_mutually_exclusive_group().add_argument
    add("--election-field", metavar="NAME", help="the message's field for the election (default: election)")
    add("--no-election-field", action="store_true", help="do not look at the election that a ballot names")
    add = group.add_argument
    add(
        "--duplicates",
        choices=choices("duplicates"),
        help="which of a voter's different ballots counts (default: error)",
    )
    add(
        "--order-field",
        metavar="NAME",
        help="the message's integer field that orders them (default: file order)",
    )
    add(
        "--ties",
        choices=choices("ties"),
        help="which of those that tie in --order-field counts, in file order (default: error)",
    )
    add(
        "--replays",
        choices=choices("replays"),
        help="under --duplicates last in file order, what to do with a message that comes again after a "
        "different one (default: error)",
    )


def run(arguments: argparse.Namespace) -> int:
    keywords = given_options(arguments, "files", "json", "no_roll", "no_election_field")
    keywords["roll"] = arguments.roll
    if arguments.no_election_field:
        keywords["election_field"] = None
    return run_and_show(ballots.tally, arguments, keywords)
