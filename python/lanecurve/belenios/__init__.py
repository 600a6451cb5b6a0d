"""Audit a Belenios election from its public archive. See docs/belenios.md.

The stages are archive -> setup -> ballots -> tally -> outcome -> report.
The command `lanecurve belenios` is a thin layer over `audit`.
"""

import io
import os
from collections.abc import Iterable
from typing import IO, TypeAlias

from ._report import Audit
from ._run import run as _run

__all__ = ["Audit", "audit"]

_Path: TypeAlias = str | os.PathLike[str]
_Archive: TypeAlias = _Path | bytes | IO[bytes]


def audit(
    archive: _Archive,
    *,
    previous: _Archive | Iterable[_Archive] | None = None,
    find: str | Iterable[str] = (),
    rejects: _Path | None = None,
    report: _Path | None = None,
    html: _Path | None = None,
    scheduler: object = None,
) -> Audit:
    """Make every check of a version 1 election in the group Ed25519, as far as the election has gone.

    `archive` is a `.bel` file or a server's `archive.zip`: its path, its bytes, or a binary file that can
    seek. `previous` is an earlier copy that it must continue, or a list of them. `find` holds ballot trackers
    to look for. `rejects`, `report` and `html` name files to write, and `scheduler` is a Dask client or its
    address. Threads and progress come from `lanecurve.options`.

    A failed check never raises: it is listed in `problems`, and `valid` is False. `ballots.BallotError` is
    raised if the audit cannot finish, as for another group or version, or an archive that is cut short.

    >>> audit(b"yes, no, yes")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    lanecurve.ballots.BallotError: <archive>: this is not a Belenios archive, ...
    """
    trackers = [find] if isinstance(find, str) else list(find)
    if not all(isinstance(tracker, str) for tracker in trackers):
        raise TypeError("find must be a tracker or several, as str")
    paths = {"rejects": rejects, "report": report, "html": html}
    files = {name: os.fsdecode(path) for name, path in paths.items() if path is not None}
    return _run(archive, _archives(previous), trackers, files, scheduler)


def _archives(given: object) -> list[object]:
    """Paths, bytes and files can be iterated too, but each is one archive."""
    if given is None:
        return []
    if isinstance(given, str | bytes | bytearray | memoryview | io.IOBase) or not isinstance(given, Iterable):
        return [given]
    return list(given)
