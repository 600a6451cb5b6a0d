"""Runs the proofs of a back end, and collects what fails."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from .backend import TARGETS, Backend, compile_backend
from .claims import every_claim
from .coverage import arithmetic_of, files_without_proof, formulas_that_differ, functions_without_proof
from .portability import unportable_code
from .prover import Unproved
from .proving import prove


@dataclass
class Report:
    """What has been done so far."""

    summary: list[str] = field(default_factory=list)
    files: set[str] = field(default_factory=set)  # those that were compiled
    arithmetic: set[str] = field(default_factory=set)  # the names of such functions
    combinations: int = 0


def failures_of(root: Path, name: str, only: str, report: Report) -> Iterator[str]:
    """Proves the claims whose functions match the pattern `only`, on each target that has this back end."""
    for target in TARGETS:
        if backend := compile_backend(root, name, target):
            report.files.update(function.file for function in backend.shipped.module.functions.values())
            report.arithmetic.update(arithmetic_of(backend))
            try:
                yield from (f"{backend}: {failure}" for failure in _failures(backend, only, report))
            except Unproved as error:
                yield f"{backend}: {error}"
    if not report.files:
        yield f"{name}: it compiles to nothing for {' and '.join(TARGETS)}"


def _failures(backend: Backend, only: str, report: Report) -> Iterator[str]:
    claimed, combinations = set(), 0
    for claim in every_claim(backend):
        claimed.add(claim.function)
        name = claim.function.removeprefix("proof_")
        if fnmatch(name, only):
            try:
                combinations += prove(backend, claim)
            except Unproved as error:
                yield f"{name}: {error}"
    yield from functions_without_proof(backend, claimed)
    yield from formulas_that_differ(backend)
    report.combinations += combinations
    report.summary.append(
        f"{backend}: proved {combinations} combinations of function, magnitudes and operands"
    )


def failures_in_text(root: Path, report: Report) -> Iterator[str]:
    """What the compiled back ends cannot show. `report` tells what they contained."""
    sources = {
        path.relative_to(root).as_posix(): _without_comments(path.read_text(encoding="utf-8"))
        for path in sorted((root / "csrc").rglob("*.[ch]"))
    }
    yield from files_without_proof(sources, report.files, report.arithmetic)
    yield from unportable_code(sources)


def _without_comments(source: str) -> str:
    """Continued lines are joined too."""
    comment_or_string = r'/\*[\s\S]*?\*/|//.*|("(?:\\.|[^"\\\n])*")'
    return re.sub(comment_or_string, lambda match: match[1] or " ", source.replace("\\\n", ""))


def check_backend(root: Path, name: str, only: str) -> tuple[list[str], Report]:
    report = Report()
    return list(failures_of(root, name, only, report)), report
