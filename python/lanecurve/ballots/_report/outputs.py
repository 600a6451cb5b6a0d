"""Write the rejects and the report whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from .._errors import BallotError, naming
from .._read.inputs import Input, identity

_DESCRIPTORS = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}


@dataclass(frozen=True)
class Output:
    option: str
    path: str

    def __str__(self) -> str:
        return f"{self.option} {self.path}"

    @property
    def is_stream(self) -> bool:
        """A pipe or a device must be written to, not replaced."""
        return self.path in _DESCRIPTORS or (os.path.exists(self.path) and not os.path.isfile(self.path))

    def stream(self) -> str | int:
        """Standard output may be a file, and opening that again would write over what is printed."""
        return os.dup(_DESCRIPTORS[self.path]) if self.path in _DESCRIPTORS else self.path


def check_outputs(outputs: Sequence[Output], inputs: Sequence[Input]) -> None:
    """Refuse before the work starts what could not be written after it."""
    files = [identity(o.path) or os.path.realpath(o.path) for o in outputs if not o.is_stream]
    if len(set(files)) < len(files):
        raise BallotError("--rejects and --report name the same file")
    for output in outputs:
        with naming(str(output)):
            if os.path.isdir(output.path) or not os.path.basename(output.path):
                raise BallotError("this is a folder; name a file")
            if output.is_stream:
                continue
            target = identity(output.path)
            for source in inputs:
                if target is not None and source.identity == target:
                    raise BallotError(f"this would overwrite the input {source.name}")
            draft = _draft_name(output)
            with open(draft, "x"):
                os.remove(draft)


def _draft_name(output: Output) -> str:
    """Beside the target, so that renaming is atomic, and hidden, so that it is never read as an input."""
    return os.path.join(os.path.dirname(os.path.realpath(output.path)), f".lanecurve-{secrets.token_hex(8)}")


def write_outputs(contents: dict[Output, Iterable[str]]) -> None:
    """No file is put in place until all are safely on disk."""
    drafts = {output: _draft_name(output) for output in contents if not output.is_stream}
    try:
        for output, pieces in contents.items():
            path, mode = (drafts[output], "x") if output in drafts else (output.stream(), "w")
            with naming(str(output)), open(path, mode, encoding="ascii", newline="") as file:
                if output in drafts and os.path.exists(output.path):
                    shutil.copymode(output.path, drafts[output])
                file.writelines(pieces)
                file.flush()
                if output in drafts:
                    os.fsync(file.fileno())
        for output, draft in drafts.items():
            with naming(str(output)):
                os.replace(draft, os.path.realpath(output.path))
    finally:
        for draft in drafts.values():
            with suppress(FileNotFoundError):
                os.remove(draft)
