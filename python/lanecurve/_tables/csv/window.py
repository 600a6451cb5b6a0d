"""The part of a text that is in memory."""

import re
from collections.abc import Iterator

LINE_END = re.compile(rb"\r{0,7}\n|\r")  # as the scanner has it


class Window:
    """`text` is what has been read and not yet used. `line` is the number of its first line, from 1."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self.text = memoryview(b"")
        self.is_final = False
        self.line = 1
        self.grow()

    def grow(self) -> None:
        """Read at least as much again, so that a long row is scanned only a few times."""
        parts, added = [self.text], 0
        while added <= len(self.text) and not self.is_final:
            chunk = next(self._chunks, None)
            self.is_final = chunk is None
            parts.append(memoryview(chunk or b""))
            added += len(parts[-1])
        self.text = memoryview(b"".join(parts))

    def skip(self, size: int) -> None:
        self.line += len(LINE_END.findall(self.text[:size]))
        self.text = self.text[size:]
