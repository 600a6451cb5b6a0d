"""From a table of signed ballots to an auditable tally, with no row lost. Needs the extra "tables".

The command line's `lanecurve verify` and `lanecurve tally` are thin layers over the two functions here.
"""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from lanecurve._jobs import BallotError
from lanecurve._types import ByteEncodingName, EncodingName, RulesName

from ._report import Report
from ._settings import FormatName, LineBreaks, Preference, Replays

__all__ = ["BallotError", "Report", "tally", "verify"]

_Path: TypeAlias = str | os.PathLike[str]


def verify(
    source: object,
    *,
    key_column: str | int | None = None,
    message_column: str | int | None = None,
    signature_column: str | int | None = None,
    message_template: str | None = None,
    no_header: bool = False,
    public_key: object = None,
    key_encoding: ByteEncodingName | None = None,
    signature_encoding: ByteEncodingName | None = None,
    message_encoding: EncodingName = "utf8",
    format: FormatName | None = None,
    delimiter: str | None = None,
    line_breaks: LineBreaks | None = None,
    ssh_namespace: str | None = None,
    rules: RulesName = "strict",
    find: str | bytes | Iterable[str | bytes] = (),
    rejects: _Path | None = None,
    report: _Path | None = None,
    outcomes: _Path | bool | None = None,
    html: _Path | None = None,
    scheduler: object = None,
) -> Report:
    """Verify the Ed25519 signature in every row of `source`.

    `source` is a path, several paths, or a pyarrow, pandas or Polars table. A path is a CSV, TSV, JSON Lines,
    JSON, Parquet or Arrow file, perhaps compressed, a folder of them, or "-" for standard input.

    The keywords are the options of `lanecurve verify`, with `_` for `-`. `outcomes=True` fills the report's
    `outcomes` without writing a file, and `scheduler` may be a Dask client as well as an address. Threads
    and progress come from `lanecurve.options`.

    A bad row never raises: it is counted as invalid or malformed, and listed in the report's `rejects`.
    BallotError is raised if there are no rows or the run cannot finish, TypeError for an unknown option.

    >>> import pyarrow
    >>> from lanecurve import ballots, ed25519
    >>> secret = bytes(32)
    >>> signature = ed25519.sign(secret, b"yes").tobytes()
    >>> table = pyarrow.table({"message": ["yes", "no"], "signature": [signature, signature]})
    >>> ballots.verify(table, public_key=ed25519.public_key(secret)).counts
    {'rows': 2, 'valid': 1, 'invalid': 1, 'malformed': 0}
    """
    return _start("verify", locals())


def tally(
    source: object,
    *,
    roll: object,
    roll_key_column: str | None = None,
    voter_column: str | None = None,
    weight_column: str | None = None,
    no_weights: bool = False,
    roll_encoding: str | None = None,
    by: str | None = None,
    exact_names: bool = False,
    weight_decimals: int = 0,
    smallest_group: int = 5,
    questions: _Path | Mapping[str, object] | None = None,
    election: str | int | None = None,
    choice_field: str = "choice",
    election_field: str | None = "election",
    duplicates: Preference = "error",
    order_field: str | None = None,
    ties: Preference = "error",
    replays: Replays = "error",
    key_column: str | int | None = None,
    message_column: str | int | None = None,
    signature_column: str | int | None = None,
    message_template: str | None = None,
    no_header: bool = False,
    public_key: object = None,
    key_encoding: ByteEncodingName | None = None,
    signature_encoding: ByteEncodingName | None = None,
    message_encoding: EncodingName = "utf8",
    format: FormatName | None = None,
    delimiter: str | None = None,
    line_breaks: LineBreaks | None = None,
    ssh_namespace: str | None = None,
    rules: RulesName = "strict",
    find: str | bytes | Iterable[str | bytes] = (),
    rejects: _Path | None = None,
    report: _Path | None = None,
    outcomes: _Path | bool | None = None,
    html: _Path | None = None,
    scheduler: object = None,
) -> Report:
    """Verify ballots whose signed message is a JSON object, and count one for each voter.

    `source` is as for `verify`. So is `roll`: a table with `public_key` and optionally `voter` and `weight`,
    or a file that is a bare list of keys. With `roll=None`, every key is a voter of weight 1.

    The keywords are the options of `lanecurve tally`. `questions` is a file, or its content as a dict.
    With `election_field=None`, the election that a ballot names is not looked at.

    BallotError is raised where `verify` raises it, and also for a bad roll, for ballots of several elections
    when none was chosen, and for ballots of one voter between which the options do not decide.

    >>> import pyarrow
    >>> from lanecurve import ballots, ed25519
    >>> secrets, keys = ed25519.generate(3)
    >>> messages = [b'{"choice": "tea"}', b'{"choice": "tea"}', b'{"choice": "coffee"}']
    >>> keys, signatures = (list(map(bytes, rows)) for rows in (keys, ed25519.sign(secrets, messages)))
    >>> table = pyarrow.table({"public_key": keys, "message": messages, "signature": signatures})
    >>> ballots.tally(table, roll=pyarrow.table({"public_key": keys, "weight": [1, 2, 5]})).totals
    {'coffee': 5, 'tea': 3}
    """
    return _start("tally", locals())


def _start(command: str, arguments: Mapping[str, object]) -> Report:
    from ._run import run  # a stored Report opens without it

    return run(command, arguments)
