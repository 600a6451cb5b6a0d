"""One run of `verify` or `tally`, from the options to the report and its files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, fields
from typing import Any, TypeVar

from lanecurve import options
from lanecurve._checks import require
from lanecurve._jobs import (
    BallotError,
    Content,
    Output,
    check_outputs,
    check_page,
    json_document,
    json_lines,
    printable,
    quoted,
    write_outputs,
)
from lanecurve._tables import Input, TableError, gather, is_bookkeeping
from lanecurve._version import __version__

from .._count import Counting, load_questions
from .._report import Report, is_parquet, result_document, result_page
from .._roll import Roll, read_roll
from .._settings import RollSettings, TableSettings, VoteSettings
from .._verify import signer_key
from .examine import Examiner
from .find import as_typed, index_of, sought_keys
from .ledger import Ledger
from .steps import Reading

_KEYS_CHECKED_FIRST = 1 << 14
_SKIPPED_NAMED = 5

_Settings = TypeVar("_Settings", TableSettings, RollSettings, VoteSettings)


def run(command: str, arguments: Mapping[str, Any]) -> Report:
    """`arguments` are those of `verify` or `tally`, by name."""
    try:
        return _run(command, arguments)
    except TableError as error:
        raise BallotError(str(error)) from error.__cause__


def _run(command: str, arguments: Mapping[str, Any]) -> Report:
    # Some spellings of keys need cryptography, and no cell may decide whether a run stops.
    for library in "pyarrow", "cryptography":
        require(library, "tables")
    is_tally, has_roll = command == "tally", arguments.get("roll") is not None
    table = _settings(TableSettings, arguments)
    enrolling, voting = _settings(RollSettings, arguments), _settings(VoteSettings, arguments)
    _check_together(arguments, enrolling, voting)
    outputs, typed = _outputs(arguments), as_typed(arguments["find"])
    if table.public_key is not None:
        table.public_key = signer_key(table.public_key, table.key_encoding)
    asked = None if arguments.get("questions") is None else load_questions(arguments["questions"])

    named = {name: _listed(arguments.get(name)) for name in ("source", "roll")}
    rolls, skipped = gather("roll", named["roll"]) if has_roll else ([], [])
    others = [*rolls, *_option_files(arguments)]
    inputs, more = gather("source", named["source"], any_suffix=table.format is not None, without=others)
    skipped += more
    protected = {source.name: source.path or 0 for source in [*inputs, *others] if source.table is None}
    check_outputs(list(outputs.values()), protected)

    reading, roll = Reading(inputs, table, arguments["scheduler"]), None
    if has_roll:
        with options(progress=False), reading.ahead():  # progress counts checked ballots, and nothing else
            roll = read_roll(rolls, enrolling, table)
    sought = sought_keys(typed, roll, table.key_encoding)
    counting = Counting(voting, roll.index if roll else None, asked.questions if asked else ())
    follows_all = bool(arguments["outcomes"])
    examiner = Examiner(counting if is_tally else None, follows_all, index_of(sought))
    ledger = _checked(reading, table, examiner, roll)
    result = ledger.close()

    recorded = asdict(table)
    if is_tally:
        recorded |= asdict(voting) | asdict(enrolling) | {"questions": asked.document if asked else None}
    # The names of outputs are left out, so that the same input gives the same report.
    recorded |= {"find": typed, "outcomes": follows_all, "html": "html" in outputs}
    about = {"command": command, "version": __version__, "rules": recorded.pop("rules"), "options": recorded}
    about |= {"inputs": ledger.rows.inputs(), "skipped": skipped}
    if is_tally:
        about |= {"roll": roll.summary() if roll else None, "questions_file": asked.file if asked else None}
    notes = [*_notes(skipped, sought), *(roll.notes if roll else []), *result.pop("_notes")]
    report = Report(
        **result,
        found=ledger.outcomes.found(sought) if sought else {},
        outcomes=ledger.outcomes.table() if arguments["outcomes"] is True else None,
        _run=about,
        _notes=[printable(note) for note in notes],
        _named={
            name: [os.fsdecode(p) for p in paths] for name, paths in named.items() if type(paths) is list
        },
        _weighted=roll.weighted if roll else True,
    )
    write_outputs({output: _content(name, output, report, ledger) for name, output in outputs.items()})
    return report


def _settings(kind: type[_Settings], arguments: Mapping[str, Any]) -> _Settings:
    return kind(**{field.name: arguments[field.name] for field in fields(kind) if field.name in arguments})


def _check_together(arguments: Mapping[str, Any], enrolling: RollSettings, voting: VoteSettings) -> None:
    """Refuse an option that the others would leave without effect."""
    for field in fields(enrolling) if arguments.get("roll") is None else ():
        # Without a roll every voter weighs 1, which is what --no-weights asks for.
        if getattr(enrolling, field.name) != field.default and field.name != "no_weights":
            raise BallotError(f"--{field.name.replace('_', '-')} needs a --roll")
    if arguments.get("questions") is not None and voting.choice_field != VoteSettings.choice_field:
        raise BallotError("give --questions or --choice-field, not both")


def _outputs(arguments: Mapping[str, Any]) -> dict[str, Output]:
    paths = {name: arguments[name] for name in ("rejects", "report", "outcomes", "html")}
    if isinstance(paths["outcomes"], bool):
        del paths["outcomes"]
    outputs = {}
    for name, path in paths.items():
        if isinstance(path, str | bytes | os.PathLike):
            outputs[name] = Output(f"--{name}", os.fsdecode(path))
        elif path is not None:
            raise TypeError(f"{name} must be the path of a file to write, got {type(path).__name__}")
    # Both raise now what would otherwise end a finished count.
    if "outcomes" in outputs:
        is_parquet(outputs["outcomes"])
    if "html" in outputs:
        check_page()
    return outputs


def _listed(source: Any) -> Any:
    """Paths as a list, since an iterator can be read only once. A table stays as it is."""
    if isinstance(source, str | os.PathLike):
        return [source]
    return list(source) if isinstance(source, Iterator | list | tuple) else source


def _option_files(arguments: Mapping[str, Any]) -> list[Input]:
    """The files of questions and of the signer's key: no ballots, and not to be written over."""
    named = (arguments.get(name) for name in ("questions", "public_key"))
    paths = [path for path in named if isinstance(path, str | os.PathLike) and os.path.isfile(path)]
    return gather("questions", paths)[0]


def _checked(reading: Reading, table: TableSettings, examiner: Examiner, roll: Roll | None) -> Ledger:
    """Check every row, and every key of the roll."""
    ledger = Ledger(examiner.counting, roll)
    # Checking a key costs half as much as a ballot, and a strictly valid ballot proves its key for nothing.
    keys_wait = roll is not None and table.rules == "strict" and len(roll.entries) > _KEYS_CHECKED_FIRST
    if roll and not keys_wait:
        roll.check_keys()
    with closing(reading.steps(examiner)) as stream:
        ledger.follow(reading.inputs, stream)
    if roll and keys_wait and ledger.box:
        roll.check_keys(ledger.box.voters)
    return ledger


def _notes(skipped: Sequence[str], sought: Mapping[str, Sequence[bytes]]) -> Iterator[str]:
    if names := [name for name in skipped if not is_bookkeeping(name)]:
        rest = f" and {len(names) - _SKIPPED_NAMED:,} more" if len(names) > _SKIPPED_NAMED else ""
        shown = ", ".join(names[:_SKIPPED_NAMED]) + rest
        yield f"Not read. To read such files, name them one by one (see --format): {shown}"
    for text, keys in sought.items():
        if not keys:
            yield f"--find {quoted(text)} is neither a public key nor a voter on the roll."


def _content(name: str, output: Output, report: Report, ledger: Ledger) -> Content:
    if name == "rejects":
        return json_lines(report.rejects)
    if name == "report":
        return json_document(result_document(report))
    return ledger.outcomes.content(output) if name == "outcomes" else [result_page(report)]
