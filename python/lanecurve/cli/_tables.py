"""What `lanecurve verify` and `lanecurve tally` share: a flag for each keyword, and showing the report."""

import argparse
import inspect
from collections.abc import Callable
from dataclasses import MISSING, Field, fields
from typing import Any

from lanecurve import ballots
from lanecurve.ballots._options import Flag, Options, choices_of, flag_name
from lanecurve.ballots._report import has_failures, result_json, result_text

from ._output import progress_on_terminal, show, show_json, warn


def add_arguments(parser: argparse.ArgumentParser, call: type[Options]) -> None:
    """Add the flags of `call`, in a section for each class that declares some."""
    parser.epilog = (
        "Exit status: 0 if no row was rejected, 1 if some were, 2 if there are no rows or no result."
    )
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a file (compressed too), a folder, or - for standard input"
    )
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    flagged = [declared for declared in fields(call) if "flag" in declared.metadata]
    for group in call.__mro__:
        if own := [declared for declared in flagged if declared.name in inspect.get_annotations(group)]:
            section = parser.add_argument_group(group.__doc__)
            for declared in own:
                _add_flag(section, declared)


def _add_flag(section: Any, declared: Field[Any]) -> None:
    flag: Flag = declared.metadata["flag"]
    settings: dict[str, Any] = {"metavar": flag.metavar, "choices": choices_of(declared) or None}
    if declared.type is bool:
        settings = {"action": "store_true"}
    elif declared.type is int:
        settings["type"] = int
    elif flag.adds_up:
        settings["action"] = "append"
    if flag.help_for_none:
        section = section.add_mutually_exclusive_group(required=declared.default is MISSING)
    # A flag that was not typed is left out of the arguments, so that the keyword keeps its default.
    common = {"dest": declared.name, "default": argparse.SUPPRESS}
    section.add_argument(flag_name(declared.name), help=flag.help, **common, **settings)
    if flag.help_for_none:
        opposite = flag_name(f"no_{declared.name}")
        section.add_argument(opposite, action="store_const", const=None, help=flag.help_for_none, **common)


def run_and_show(function: Callable[..., ballots.Report], arguments: argparse.Namespace) -> int:
    """Call `ballots.verify` or `ballots.tally`, print the report, and return the exit status."""
    typed = vars(arguments)
    keywords = {name: typed[name] for name in typed.keys() - {"command", "files", "json"}}
    with progress_on_terminal():
        report = function(arguments.files, **keywords)
    if arguments.json:
        show_json(result_json(report))
    else:
        show(result_text(report))
    for note in report.notes:
        warn(note)
    return int(has_failures(report))
