"""A file's bytes as they are stored, and their hash."""

import hashlib
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import IO

from lanecurve import _engine

from . import blocks
from .errors import TableError, naming
from .inputs import Input

_PAUSE_SECONDS = 0.005


@contextmanager
def opened(source: Input) -> Iterator[IO[bytes]]:
    """The input's bytes. Errors name it. A file must not change, or its hash would be of other bytes."""
    with naming(source.name):
        if source.path is None and sys.stdin is None:
            raise TableError("standard input is closed")
        with open(source.path, "rb") if source.path else nullcontext(sys.stdin.buffer) as file:
            before = None if source.size is None else version_of(file)
            yield file
            if before and (version_of(file) != before or before[0] != source.size):
                raise TableError("the file changed while it was being read")


def version_of(file: IO[bytes]) -> tuple[int, ...]:
    """The size, and what else any writing changes. Unlike the time of writing, ctime cannot be set back."""
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    """Everything up to the end of a file or a pipe, in chunks of no fixed size."""
    sizes = blocks.text_sizes()
    while (chunk := file.read(next(sizes))) != b"":
        _engine.stop_if_abandoned()
        if chunk is None:  # a non-blocking pipe has paused, which is not its end
            time.sleep(_PAUSE_SECONDS)
        else:
            yield chunk


class Meter:
    """The SHA-256 of one input, its size, and the share of it that has been read."""

    def __init__(self, source: Input) -> None:
        self.share = 0.0
        self.size = source.size or 0  # of a pipe: so far
        self._source = source
        self._hash = hashlib.sha256()

    def hashed(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """The same chunks, which are those of the whole file."""
        done = 0
        for chunk in chunks:
            self._hash.update(chunk)
            done += len(chunk)
            self.size = max(self.size, done)
            self.share = max(self.share, done / self.size) if self._source.size else 0.0
            yield chunk

    def hash_whole(self, file: IO[bytes]) -> str:
        """Hash a file whose format is not read in order."""
        file.seek(0)
        for _ in self.hashed(chunks_of(file)):
            pass
        return self._hash.hexdigest()

    def digest(self) -> str | None:
        """The hash in hex; None for a table in memory, which has no bytes of its own."""
        return self._hash.hexdigest() if self._source.table is None else None
