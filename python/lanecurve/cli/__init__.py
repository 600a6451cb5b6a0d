"""The `lanecurve` command.

Each command is a module with a one-line docstring, `configure(parser)` and `run(arguments) -> status`.
"""

import argparse
import io
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from lanecurve._version import __version__
from lanecurve.ballots._errors import printable

from . import _bench, _demo, _info, _tally, _verify

__all__ = ["main"]

_COMMANDS = {"demo": _demo, "info": _info, "bench": _bench, "verify": _verify, "tally": _tally}
_NOT_FINISHED = 2


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line on `argv` (default: the process's) and return the exit status.

    Whatever stops a command, a crash included, gives status 2, because 1 means a finished run with rejects.

    >>> main(["info"])  # doctest: +ELLIPSIS
    lanecurve ...
    0
    """
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _termination_as_interrupt():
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lanecurve", description="Batch elliptic-curve cryptography: verify and tally signed ballots."
    )
    parser.add_argument("--version", action="version", version=f"lanecurve {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        # An abbreviation that works today would break when a later option shares it.
        summary = module.__doc__
        module.configure(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    return parser


def _complain(lines: list[str]) -> None:
    for stream, text in ((sys.stdout, ""), (sys.stderr, "".join(printable(line) + "\n" for line in lines))):
        try:
            stream.write(text)
            stream.flush()
        except OSError:
            # Python would flush the stream again on exit, fail again, and change the status.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Let `kill` clean up and exit as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
