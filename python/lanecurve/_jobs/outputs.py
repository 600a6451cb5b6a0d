"""Write a run's files whole or not at all, and never over an input."""

import json
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, TypeAlias

from lanecurve._tables import identity

from .errors import BallotError, naming

Content: TypeAlias = Iterable[str] | Callable[[IO[bytes]], None]  # pieces of text, or what writes the bytes

_DESCRIPTORS = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}


@dataclass(frozen=True)
class Output:
    """A file to write, and the option that asked for it."""

    option: str
    path: str

    def __str__(self) -> str:
        return f"{self.option} {self.path}"

    @property
    def is_stream(self) -> bool:
        """A pipe or a device must be written to, not replaced."""
        return self.path in _DESCRIPTORS or (os.path.exists(self.path) and not os.path.isfile(self.path))

    def stream(self) -> str | int:
        """What to open. Standard output is duplicated: if it is a file, reopening it would erase it."""
        return os.dup(_DESCRIPTORS[self.path]) if self.path in _DESCRIPTORS else self.path


def json_lines(items: Iterable[object]) -> Iterator[str]:
    return (json.dumps(item) + "\n" for item in items)


def json_document(value: object) -> Iterator[str]:
    yield from json.JSONEncoder(indent=2).iterencode(value)
    yield "\n"


def _mark_of(file: str | int) -> object:
    """What all names of a file share, even if it does not exist yet."""
    return identity(file) or (os.path.realpath(file) if isinstance(file, str) else file)


def check_outputs(outputs: Sequence[Output], protected: Mapping[str, str | int]) -> None:
    """Check before the work starts that each output can be written, and is not an input or another output.

    `protected` maps the name of each input to its path or file descriptor.
    """
    inputs = {_mark_of(file): name for name, file in protected.items()} if outputs else {}
    taken: dict[object, Output] = {}
    for output in outputs:
        with naming(str(output)):
            if os.path.isdir(output.path) or not os.path.basename(output.path):
                raise BallotError("this is a folder; name a file")
            if output.is_stream:
                continue
            target = _mark_of(output.path)
            if target in inputs:
                raise BallotError(f"this would overwrite the input {inputs[target]}")
            if target in taken:
                raise BallotError(f"{taken[target].option} names the same file")
            taken[target] = output
            _check_replaceable(output)
            draft = _draft_name(output)
            try:
                open(draft, "xb").close()
            finally:
                _discard(draft)


def write_outputs(contents: Mapping[Output, Content]) -> None:
    """No file is put in place until all are safely on disk. Text is written as UTF-8."""
    drafts = {output: _draft_name(output) for output in contents if not output.is_stream}
    try:
        for output, content in contents.items():
            path, mode = (drafts[output], "xb") if output in drafts else (output.stream(), "wb")
            with naming(str(output)), open(path, mode) as file:
                # Keep the old file's permissions, except on Windows, which cannot remove a read-only draft.
                if output in drafts and os.path.exists(output.path) and sys.platform != "win32":
                    shutil.copymode(output.path, drafts[output])
                if callable(content):
                    content(file)
                else:
                    file.writelines(map(str.encode, content))
                file.flush()
                if output in drafts:
                    os.fsync(file.fileno())
        for output in drafts:
            with naming(str(output)):
                _check_replaceable(output)
        for output, draft in drafts.items():
            with naming(str(output)):
                os.replace(draft, os.path.realpath(output.path))
    finally:
        for draft in drafts.values():
            _discard(draft)


def _check_replaceable(output: Output) -> None:
    """Windows does not replace a file that is read-only, or that a program such as Excel holds open."""
    if sys.platform == "win32" and os.path.exists(target := os.path.realpath(output.path)):
        if not os.access(target, os.W_OK):
            raise BallotError("the file is read-only")
        try:
            os.rename(target, target)
        except PermissionError:
            raise BallotError("the file is open in another program, or may not be replaced") from None


def _draft_name(output: Output) -> str:
    """Beside the target, so that renaming is atomic, and hidden, so that it is never read as an input."""
    return os.path.join(os.path.dirname(os.path.realpath(output.path)), f".lanecurve-{secrets.token_hex(8)}")


def _discard(draft: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(draft)
