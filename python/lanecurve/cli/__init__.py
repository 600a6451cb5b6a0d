"""The `lanecurve` command.

Each command is a module with a one-line docstring, `configure(parser)` and `run(arguments) -> status`.
"""

import argparse
import glob
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lanecurve._version import __version__

from . import _belenios, _bench, _demo, _info, _notebooks, _tally, _verify
from ._output import abandon, warn

__all__ = ["main"]

_COMMANDS = {
    "demo": _demo,
    "info": _info,
    "bench": _bench,
    "notebooks": _notebooks,
    "verify": _verify,
    "tally": _tally,
    "belenios": _belenios,
}
_NOT_FINISHED = 2
_ENDING_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")  # no system has them all


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line on `argv` (default: the process's) and return the exit status.

    Whatever stops a command, a crash included, gives status 2, because 1 means a finished run with rejects.

    >>> main(["info"])  # doctest: +ELLIPSIS
    lanecurve ...
    0
    """
    arguments = _parser().parse_args(argv)
    if sys.platform == "win32" and hasattr(arguments, "files"):
        arguments.files = [path for name in arguments.files for path in _matches(name)]
    if sys.stdout is None:
        warn("lanecurve: standard output is closed, so there is nowhere to give a result")
        return _NOT_FINISHED
    try:
        with _signals_as_interrupt():
            status: int = _COMMANDS[arguments.command].run(arguments)
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        _complain(["lanecurve: interrupted"])
    except (ValueError, ImportError, OSError) as error:
        _complain([f"lanecurve: {error}"])
    except Exception:
        _complain([*traceback.format_exc().split("\n")[:-1], "lanecurve: crashed, so there is no result"])
    return _NOT_FINISHED


def _matches(name: str) -> list[str]:
    """Windows' shells leave * and ? to the program. A name there cannot hold them, but may hold [."""
    return sorted(glob.glob(name.replace("[", "[[]"))) or [name]


class _StoreOnce(argparse.Action):
    """The default action of every command: as argparse's own, but a value never replaces a different one."""

    was_given = False

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        given: argparse.Namespace,
        value: Any,
        option: str | None = None,
    ) -> None:
        if self.was_given and value != getattr(given, self.dest, value):
            # The values are not shown, since one may be a secret key.
            parser.exit(_NOT_FINISHED, f"lanecurve: {option} is given with different values: give it once\n")
        self.was_given = True
        setattr(given, self.dest, value)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lanecurve", description="Batch elliptic-curve cryptography: verify and tally signed ballots."
    )
    parser.add_argument("--version", action="version", version=f"lanecurve {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        # An abbreviation that works today would break when a later option shares it.
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        command.register("action", None, _StoreOnce)
        module.configure(command)
    return parser


def _complain(lines: list[str]) -> None:
    try:
        sys.stdout.flush()
    except OSError:
        abandon(sys.stdout)
    for line in lines:
        warn(line)


@contextmanager
def _signals_as_interrupt() -> Iterator[None]:
    """Let `kill` or a closed terminal clean up as Ctrl-C does. Under `nohup`, SIGHUP stays ignored."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    known = [getattr(signal, name) for name in _ENDING_SIGNALS if on_main_thread and hasattr(signal, name)]
    caught = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
