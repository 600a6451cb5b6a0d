"""From signed ballots to an auditable tally, with no row lost. Needs the extra "tables".

`verify` and `tally` read tables, and are what the commands of the same names call. `count` is for a script
that has read and checked a format of its own.
"""

from lanecurve._jobs import BallotError

from ._options import arguments_from
from ._report import Report
from ._settings import Call, CountCall, TallyCall, VerifyCall

__all__ = ["BallotError", "Report", "count", "tally", "verify"]


@arguments_from(VerifyCall)
def verify(call: VerifyCall) -> Report:
    """Verify the Ed25519 signature in every row of `source`.

    `source` is a path, several paths, or a pyarrow, pandas or Polars table. A path is a CSV, TSV, JSON Lines,
    JSON, Parquet, Arrow or Excel file, perhaps compressed, a folder of them, or "-" for standard input.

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
    return _start(call)


@arguments_from(TallyCall)
def tally(call: TallyCall) -> Report:
    """Verify ballots whose signed message is a JSON object, and count one for each voter.

    `source` is as for `verify`. So is `roll`: a table with `public_key` and optionally `voter` and `weight`,
    or a file that is a bare list of keys. With `roll=None`, every key is a voter of weight 1.

    The keywords are the options of `lanecurve tally`. `questions` is a file, or its content as a dict.
    With `election_field=None`, the election that a ballot names is not looked at.

    BallotError is raised where `verify` raises it, for a bad roll, and wherever another plausible reading of
    the files could change the count. Its message names the option or the edit that settles the doubt.

    >>> import pyarrow
    >>> from lanecurve import ballots, ed25519
    >>> secrets, keys = ed25519.generate(3)
    >>> messages = [b'{"choice": "tea"}', b'{"choice": "tea"}', b'{"choice": "coffee"}']
    >>> keys, signatures = (list(map(bytes, rows)) for rows in (keys, ed25519.sign(secrets, messages)))
    >>> table = pyarrow.table({"public_key": keys, "message": messages, "signature": signatures})
    >>> ballots.tally(table, roll=pyarrow.table({"public_key": keys, "weight": [1, 2, 5]})).totals
    {'coffee': 5, 'tea': 3}
    """
    return _start(call)


@arguments_from(CountCall)
def count(call: CountCall) -> Report:
    """Count votes whose signatures or proofs the caller has checked. This function verifies nothing.

    `public_keys`, `votes` and `valid` are columns of one length. A key is 32 bytes, or text that spells them.
    A vote is a dict or a JSON text, like a message of `tally`. `valid` is False where a row failed the
    caller's checks: that row is `invalid`, and can neither count nor displace a ballot that does.

    The other keywords, the errors and the report are those of `tally`. The report says that the caller
    checked the signatures.

    >>> from lanecurve import ballots, ed25519
    >>> keys = ed25519.generate(3).public_keys
    >>> votes = [{"choice": "tea"}, {"choice": "tea"}, {"choice": "coffee"}]
    >>> report = ballots.count(keys, votes, valid=[True, False, True], roll=None)
    >>> report.totals, report.counts["invalid"]
    ({'coffee': 1, 'tea': 1}, 1)
    """
    return _start(call)


def _start(call: Call) -> Report:
    from ._run import run  # imported late, so that a stored Report opens with the core alone

    return run(call)
