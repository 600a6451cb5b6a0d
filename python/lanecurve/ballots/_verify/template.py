"""The option --message-template: signed bytes that are made of several columns."""

import re
from dataclasses import dataclass

import numpy as np

from lanecurve._columns import MISSING, Run, copy_rows, end_to_end
from lanecurve._jobs import BallotError, quoted
from lanecurve._tables import MAX_ROW_BYTES, Block, repeated

from .._reasons import Reason

_TOKEN = re.compile(r"\{\{|\}\}|\{([^{}]+)\}|[^{}]+|.", re.DOTALL)


@dataclass(frozen=True)
class Template:
    parts: tuple[bytes | str, ...]  # text to copy, or the name of a column

    @classmethod
    def parse(cls, text: str, numbered: bool) -> "Template":
        """With `numbered`, the table has no header, and columns go by their numbers."""
        parts: list[bytes | str] = []
        for token in _TOKEN.finditer(text):
            if token[0] in ("{", "}"):
                raise BallotError(
                    f"--message-template {quoted(text)} has a lone {token[0]} at character "
                    f"{token.start() + 1}: write {{name}} for a column, and {token[0] * 2} for a brace"
                )
            if numbered and token[1] and not re.fullmatch("[1-9][0-9]{0,8}", token[1]):
                raise BallotError(
                    f"with --no-header, --message-template takes numbers from 1, got {quoted(token[0])}"
                )
            literal = token[0][0] if token[0] in ("{{", "}}") else token[0]
            parts.append(token[1] or literal.encode(errors="surrogateescape"))
        template = cls(tuple(parts))
        if not template.names:
            raise BallotError(f"--message-template {quoted(text)} names no column: write {{name}} for one")
        return template

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(part for part in self.parts if isinstance(part, str)))

    def fill(self, block: Block) -> Run:
        """The message of each row. A row that lacks a value is refused."""
        runs = [block.cells[p] if isinstance(p, str) else repeated(p, len(block)) for p in self.parts]
        lengths = np.array([run.lengths for run in runs])
        block.refuse((lengths == MISSING).any(axis=0), Reason.TEMPLATE_VALUE)
        block.refuse(lengths.sum(axis=0) > MAX_ROW_BYTES, Reason.TOO_LARGE)
        lengths *= block.reasons == 0
        starts, total = end_to_end(lengths.sum(axis=0))
        data, places = np.empty(total, np.uint8), starts
        for run, sizes in zip(runs, lengths, strict=True):
            copy_rows(data, places, run._replace(lengths=sizes))
            places = places + sizes
        return Run(data, starts, np.where(block.reasons, MISSING, places - starts), True)
