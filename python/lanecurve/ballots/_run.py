"""One run of `verify` or `tally`, from the options to the report and its files."""

import os
import secrets
from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict, fields
from typing import Any, TypeVar

import numpy as np

from lanecurve._version import __version__

from ._check import Job
from ._cluster import cluster_steps
from ._count.roll_reader import read_roll
from ._count.votes import Counting
from ._errors import printable
from ._ledger import Ledger, extent
from ._read.inputs import Input, gather
from ._report import Output, Report, Tick, check_outputs, json_document, json_lines, progress, write_outputs
from ._settings import TableSettings, VoteSettings
from ._steps import local_steps
from ._verify.decoding import signer_key

_KEYS_CHECKED_FIRST = 1 << 14

_Settings = TypeVar("_Settings", TableSettings, VoteSettings)


def run(command: str, arguments: Mapping[str, Any]) -> Report:
    """`arguments` are those of `verify` or `tally`, by name."""
    options = dict(arguments)
    source, roll = options["source"], options.get("roll")
    settings = _take(TableSettings, options)
    voting = _take(VoteSettings, options) if command == "tally" else None
    scheduler = options.pop("scheduler", None)
    paths = {name: options.pop(name, None) for name in ("rejects", "report")}
    outputs = {
        name: Output(f"--{name}", os.fsdecode(path)) for name, path in paths.items() if path is not None
    }
    if settings.public_key is not None:
        settings.public_key = signer_key(settings.public_key, settings.key_encoding)

    rolls, passed_over = ([], []) if roll is None else gather("roll", roll)
    inputs, others = gather("source", source, any_suffix=settings.format is not None, without=rolls)
    check_outputs(list(outputs.values()), {s.name: s.path or 0 for s in [*inputs, *rolls] if s.table is None})

    recorded = asdict(settings) | (asdict(voting) if voting else {})
    about = {"command": command, "version": __version__, "rules": recorded.pop("rules"), "options": recorded}
    with progress(sum(map(extent, inputs)) if all(map(extent, inputs)) else 0) as tick:
        if voting:
            ledger, found = _tally(
                inputs, rolls if roll is not None else None, settings, voting, scheduler, tick
            )
        else:
            ledger, found = _follow(inputs, Job(settings), scheduler, tick), {}
    about |= {"inputs": ledger.places.inputs(), "skipped": passed_over + others, **found}
    report = ledger.report(about, _passed_over_notes(passed_over + others))

    contents = {"rejects": json_lines(report.rejects), "report": json_document(report.to_dict())}
    write_outputs({output: contents[name] for name, output in outputs.items()})
    return report


def _follow(inputs: list[Input], job: Job, scheduler: Any, tick: Tick) -> Ledger:
    ledger = Ledger(job.counting)
    with closing(
        local_steps(inputs, job) if scheduler is None else cluster_steps(inputs, job, scheduler)
    ) as steps:
        ledger.follow(inputs, steps, tick)
    return ledger


def _tally(
    inputs: list[Input],
    rolls: list[Input] | None,
    settings: TableSettings,
    voting: VoteSettings,
    scheduler: Any,
    tick: Tick,
) -> tuple[Ledger, dict[str, Any]]:
    """Also returns the roll's entry in the report."""
    roll, files = (None, None) if rolls is None else read_roll(rolls, settings.key_encoding)
    # Checking a key costs half as much as a ballot, and a strictly valid ballot proves its key for nothing.
    check_later = roll and settings.rules == "strict" and len(roll.keys) > _KEYS_CHECKED_FIRST
    if roll and files and not check_later:
        files.check_keys(roll, np.ones(len(roll.keys), bool))
    ledger = _follow(inputs, Job(settings, Counting(voting, roll, secrets.token_bytes(16))), scheduler, tick)
    if not (roll and files and ledger.box):
        return ledger, {"roll": None}
    if check_later:
        files.check_keys(roll, ~roll.proved(ledger.box.voters))
    return ledger, {"roll": {"inputs": files.places.inputs(), **roll.summary()}}


def _take(kind: type[_Settings], options: dict[str, Any]) -> _Settings:
    return kind(**{field.name: options.pop(field.name) for field in fields(kind) if field.name in options})


def _passed_over_notes(names: list[str]) -> list[str]:
    if not names:
        return []
    shown = ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
    return [printable(f"Not read, as the suffix is not a table's (see --format): {shown}")]
