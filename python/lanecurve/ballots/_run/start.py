"""One run of `verify`, `tally` or `count`, from the options to the report and its files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from typing import Any

from lanecurve import options
from lanecurve._checks import require
from lanecurve._jobs import (
    BallotError,
    Content,
    Output,
    json_document,
    json_lines,
    printable,
    quoted,
    write_outputs,
)
from lanecurve._tables import TableError
from lanecurve._version import __version__

from .._count import Counting, load_questions
from .._report import Report, result_document, result_page
from .._roll import Roll, read_roll
from .._settings import Call, CountCall, Election, RollSettings, TableSettings, TextSettings, VoteSettings
from .._verify import signer_key
from .examine import Examiner
from .files import files_of
from .find import as_typed, index_of, sought_keys, stand_ins
from .given import GivenRows
from .ledger import Ledger
from .steps import Reading

_KEYS_CHECKED_FIRST = 1 << 14
_NOT_VERIFIED = ("malformed", "invalid")


def run(call: Call) -> Report:
    # Only unusual keys need cryptography. Require it now, so that no such ballot can stop a run halfway.
    for library in "pyarrow", "cryptography":
        require(library, "tables")
    try:
        return _run(call)
    except TableError as error:
        raise BallotError(str(error)) from error.__cause__


def _run(call: Call) -> Report:
    table, typed = call.only(TableSettings), as_typed(call.find)
    if table.public_key is not None:
        table.public_key = signer_key(table.public_key, table.key_encoding)
    asked = None
    if isinstance(call, Election) and call.questions is not None:
        asked = load_questions(call.questions)
    files = files_of(call)
    rows = GivenRows(call) if isinstance(call, CountCall) else Reading(files.ballots, table, call.scheduler)

    roll = counting = None
    with closing(rows):
        if isinstance(call, Election):
            if call.roll is not None:
                with options(progress=False):  # the progress bar is for ballots only
                    if isinstance(rows, Reading):
                        rows.read_ahead()
                    roll = read_roll(files.rolls, call.only(RollSettings), table)
            keys = roll.index if roll else None
            counting = Counting(call.only(VoteSettings), keys, asked)
        sought = sought_keys(typed, roll, table.key_encoding)
        ledger = _check_all(rows, table, Examiner(counting, bool(call.outcomes), index_of(sought)), roll)
    counts, result = ledger.close()

    found = ledger.outcomes.found(sought) if sought else {}
    hidden = _possible_secrets(table, sought, found, ledger, roll)
    ledger.outcomes.hide(hidden)
    about = _description(call, table, typed, hidden, asked.document if asked else None)
    about |= {"inputs": ledger.rows.inputs(), "skipped": files.skipped}
    if isinstance(call, Election):
        about |= {"roll": roll.summary() if roll else None, "questions_file": asked.file if asked else None}
    notes = [*ledger.notes(), *(roll.notes if roll else []), *_notes_on_keys(sought, hidden)]
    report = Report(
        counts=counts,
        rejects=ledger.rejects,
        notes=[printable(note) for note in notes],
        found=found,
        outcomes=ledger.outcomes.table() if call.outcomes is True else None,
        _run=about,
        _result=result,
        _named=files.named,
        _weighted=roll.weighted if roll else True,
        _stand_ins=hidden,
    )
    write_outputs({output: _content(name, output, report, ledger) for name, output in files.outputs.items()})
    return report


def _check_all(
    rows: Reading | GivenRows, table: TableSettings, examiner: Examiner, roll: Roll | None
) -> Ledger:
    """Check every row, and every key of the roll."""
    ledger, verifies = Ledger(examiner.counting, roll), isinstance(rows, Reading)
    # Checking a key costs half as much as checking a ballot. A ballot that is valid under the strict rules
    # shows that its key is good, so a large roll is checked afterwards, without the keys that voted.
    is_large = roll is not None and len(roll.entries) > _KEYS_CHECKED_FIRST
    keys_wait = is_large and verifies and table.rules == "strict"
    if roll and not keys_wait:
        roll.check_keys(ed25519=verifies)  # the caller of `count` may use another signature scheme
    with closing(rows.steps(examiner)) as stream:
        ledger.follow(rows.inputs, stream)
    if roll and keys_wait and ledger.box:
        roll.check_keys(ledger.box.voters)
    return ledger


def _possible_secrets(
    table: TableSettings,
    sought: Mapping[str, Sequence[bytes]],
    found: Mapping[str, Sequence[Mapping[str, Any]]],
    ledger: Ledger,
    roll: Roll | None,
) -> dict[str, str]:
    """What to show in place of each value of --find and --public-key that may be a secret key."""
    records = [record for records in found.values() for record in records]
    verified = {bytes.fromhex(r["public_key"]) for r in records if r["category"] not in _NOT_VERIFIED}
    named = dict(sought)
    if isinstance(table.public_key, str):
        named[table.public_key] = [bytes.fromhex(table.public_key)]
        if ledger.valid:
            verified.add(bytes.fromhex(table.public_key))
    return stand_ins(named, verified, roll)


def _description(
    call: Call, table: TableSettings, typed: Sequence[str], hidden: Mapping[str, str], questions: object
) -> dict[str, Any]:
    """The report's first fields: what was run, and with which options."""
    recorded = asdict(call.only(TextSettings) if isinstance(call, CountCall) else table)
    if recorded.get("public_key") in hidden:
        recorded["public_key"] = hidden[recorded["public_key"]]
    if isinstance(call, Election):
        recorded |= asdict(call.only(VoteSettings)) | asdict(call.only(RollSettings))
        recorded["questions"] = questions
    recorded["find"] = [hidden.get(text, text) for text in typed]
    # The names of outputs are left out, so that the same input gives the same report.
    recorded |= {"outcomes": bool(call.outcomes), "html": bool(call.html)}
    about = {"command": call.command, "version": __version__, "rules": recorded.pop("rules", None)}
    if isinstance(call, CountCall):
        about["signatures_checked_by"] = "caller"
    return about | {"options": recorded}


def _notes_on_keys(sought: Mapping[str, Sequence[bytes]], hidden: Mapping[str, str]) -> Iterator[str]:
    for text, keys in sought.items():
        if not keys:
            shown = hidden.get(text) or quoted(text)
            yield f"--find {shown} is not a public key, and no voter of exactly that name has a key."
    if hidden:
        yield (
            "A key that is not on the roll, and under which no row verified, may be a secret. "
            "Where an option names one, only its SHA-256 is shown."
        )


def _content(name: str, output: Output, report: Report, ledger: Ledger) -> Content:
    if name == "rejects":
        return json_lines(report.rejects)
    if name == "report":
        return json_document(result_document(report))
    return ledger.outcomes.content(output) if name == "outcomes" else [result_page(report)]
