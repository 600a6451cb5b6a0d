"""What every command shares: its options as keywords, and writing to the two standard streams."""

import argparse
import json
import os
import sys
from contextlib import AbstractContextManager, suppress
from typing import Any, TextIO

from lanecurve import options
from lanecurve._jobs import BAR, printable

_CHARACTERS_PER_WRITE = 1 << 16


def given_options(arguments: argparse.Namespace, *left_out: str) -> dict[str, Any]:
    """The options that were typed, as keywords. The others keep the function's defaults."""
    left_out = ("command", *left_out)
    return {
        name: value for name, value in vars(arguments).items() if value is not None and name not in left_out
    }


def progress_on_terminal() -> AbstractContextManager[None]:
    """Show a progress bar inside the block, if standard error is a terminal."""
    return options(progress=True if sys.stderr is not None and sys.stderr.isatty() else None)


def show(text: str) -> None:
    """Print to standard output. What the terminal cannot encode is spelt with backslashes."""
    if _encodable(BAR, sys.stdout) != BAR:
        text = text.replace(BAR, "#")
    print(_encodable(text, sys.stdout))


def show_json(value: object) -> None:
    """Print one line of JSON. It may be too large to hold whole, and too slow to write token by token."""
    tokens, size = [], 0
    for token in json.JSONEncoder().iterencode(value):
        tokens.append(token)
        size += len(token)
        if size >= _CHARACTERS_PER_WRITE:
            sys.stdout.write("".join(tokens))
            tokens, size = [], 0
    print("".join(tokens))


def warn(text: str) -> None:
    """Print one line to standard error. A closed or broken stream costs the line, never the result."""
    if sys.stderr is not None:
        try:
            print(_encodable(printable(text), sys.stderr), file=sys.stderr, flush=True)
        except OSError:
            abandon(sys.stderr)


def abandon(stream: TextIO) -> None:
    """Give up on a stream that failed. Python would flush it on exit, fail again, and change the status."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def _encodable(text: str, stream: TextIO) -> str:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
