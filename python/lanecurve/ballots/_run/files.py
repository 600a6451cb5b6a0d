"""Which files a run reads and writes. All of this is checked before any ballot is read."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lanecurve._jobs import Output, check_outputs, check_page, naming
from lanecurve._tables import Input, gather

from .._report import is_outcomes_parquet, is_parquet
from .._settings import Call, CountCall, Election

# How rejects, outcomes and reports begin. With no rejects, their file is empty.
_START_OF_OUTPUT = re.compile(rb'\{\s*"format_version": \d+,\s*"(?:file|command)": |\Z')
_START_BYTES = 100


@dataclass(frozen=True)
class Files:
    ballots: list[Input]
    rolls: list[Input]
    skipped: list[str]  # hidden files and the like, in the folders that were named
    outputs: dict[str, Output]  # by the name of the option
    named: dict[str, list[str]]  # the paths of "source" and "roll" as they were given, for the command line


def files_of(call: Call) -> Files:
    outputs = _outputs(call)
    option_files = _option_files(call)
    earlier = [output.path for name, output in outputs.items() if _is_earlier_output(name, output)]
    own: list[Input | str] = [*option_files, *earlier]
    given: dict[str, Any] = {}
    rolls: list[Input] = []
    ballots: list[Input] = []
    skipped: list[str] = []
    if isinstance(call, Election) and call.roll is not None:
        given["roll"] = _listed(call.roll)
        rolls, skipped = gather("roll", given["roll"], one_format=True, without=own)
    if not isinstance(call, CountCall):
        given["source"] = _listed(call.source)
        any_suffix = call.format is not None
        ballots, more = gather("source", given["source"], any_suffix=any_suffix, without=[*rolls, *own])
        skipped += more
    read = [source for source in (*ballots, *rolls, *option_files) if source.table is None]
    check_outputs(list(outputs.values()), {source.name: source.path or 0 for source in read})
    return Files(ballots, rolls, skipped, outputs, _paths_among(given))


def _outputs(call: Call) -> dict[str, Output]:
    paths = {"rejects": call.rejects, "report": call.report, "outcomes": call.outcomes, "html": call.html}
    outputs = {
        name: Output(f"--{name}", os.fsdecode(path))
        for name, path in paths.items()
        if isinstance(path, str | os.PathLike)
    }
    # Check the outputs before counting.
    if "outcomes" in outputs:
        is_parquet(outputs["outcomes"])
    if "html" in outputs:
        check_page()
    return outputs


def _is_earlier_output(name: str, output: Output) -> bool:
    """Whether an earlier run wrote this file, so that a folder of ballots need not give it.

    Being named as an output is not enough: `--report box/a.csv` must not hide ballots and then replace them.
    """
    if output.is_stream or not os.path.isfile(output.path):
        return False
    if name == "html":
        return output.path.lower().endswith((".html", ".htm"))
    if name == "outcomes" and is_parquet(output):
        return is_outcomes_parquet(output.path)
    if not os.access(output.path, os.R_OK):
        return False
    with naming(str(output)), open(output.path, "rb") as file:
        return bool(_START_OF_OUTPUT.match(file.read(_START_BYTES)))


def _option_files(call: Call) -> list[Input]:
    """The files of questions and of the signer's key. They hold no ballots, and must not be overwritten."""
    values = (getattr(call, name, None) for name in ("questions", "public_key"))
    paths = [path for path in values if isinstance(path, str | os.PathLike) and os.path.isfile(path)]
    return [gather("questions", path)[0][0] for path in paths]


def _listed(source: Any) -> Any:
    """Paths as a list, since an iterator can be read only once. A table stays as it is."""
    if isinstance(source, str | os.PathLike):
        return [source]
    return list(source) if isinstance(source, Iterator | list | tuple) else source


def _paths_among(given: Mapping[str, Any]) -> dict[str, list[str]]:
    return {
        name: [os.fsdecode(path) for path in sources]
        for name, sources in given.items()
        if isinstance(sources, list) and all(isinstance(path, str | os.PathLike) for path in sources)
    }
