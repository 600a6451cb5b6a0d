"""From a table of signed ballots to an auditable tally, with no row lost. Needs the extra "tables".

The command line's `lanecurve verify` and `lanecurve tally` are thin layers over the two functions here.
"""

from typing import Any

from ._errors import BallotError
from ._report import Report

__all__ = ["BallotError", "Report", "tally", "verify"]


def verify(source: Any, **options: Any) -> Report:
    """Verify the Ed25519 signature in every row of `source`.

    `source` is a path, several paths, or a pyarrow, pandas or Polars table. A path is a CSV, TSV, JSON Lines
    or Parquet file, perhaps compressed with gzip or zstd, a folder of them, or "-" for standard input.

    The options are the command line's: `key_column`, `message_column`, `signature_column`, `no_header`,
    `public_key`, `key_encoding`, `signature_encoding`, `message_encoding`, `format`, `delimiter`, `rules`,
    `rejects`, `report` and `scheduler`. Threads and progress come from `lanecurve.options`.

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
    from ._run import run

    return run("verify", source, None, options)


def tally(source: Any, *, roll: Any, **options: Any) -> Report:
    """Verify ballots whose signed message is a JSON object, and count one for each voter.

    `source` is as for `verify`. So is `roll`: a table with `public_key` and optionally `voter` and `weight`,
    or a file that is a bare list of keys. With `roll=None`, every key is a voter of weight 1.

    The options are those of `verify`, and `election`, `choice_field`, `election_field`, `duplicates`
    ("error", "first" or "last") and `order_field`.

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
    from ._run import run

    return run("tally", source, roll, options)
