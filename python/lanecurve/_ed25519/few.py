"""The short way for a few rows: one call of C hashes, screens and decides them."""

import os
from typing import Any

import numpy as np

from .. import _native
from .._columns import plain
from .._engine import current_backend, equation, for_one_row, single, thresholds
from .._types import Bytes, Verdict
from .auto import HISTORY
from .prepared import PreparedKeys

MOST_ROWS = _native.constant("LC_FEW_ROWS")

_MOST_REPEATS = 24  # a key with more rows is quicker in a chunk, where it gets a table
# Looking a NumPy scalar up takes a tenth of the time of making one.
_CODES = tuple(np.arange(len(Verdict), dtype=np.uint8))


def verify_one(
    public_key: object,
    message: object,
    signature: object,
    domain: bytes,
    rules: int,
    prepared: PreparedKeys | None,
) -> Any:
    """The verdict for three single values, or None if they are anything else."""
    if type(message) is not bytes or len(message) > single.MOST_BYTES:
        return None
    key, tag = plain(public_key, 32), plain(signature, 64)
    if key is None or tag is None:
        return None
    backend = current_backend()
    tables = None if prepared is None else prepared._tables_for(backend)
    direct = single.direct(for_one_row(backend) if tables is None else backend)
    return _CODES[direct.verify_one(key, tag, message, domain, rules, tables)]


def verify_few(
    rows: _native.direct.FewRows, domain: bytes, rules: int, is_auto: bool, prepared: PreparedKeys | None
) -> Bytes | None:
    """The verdicts, or None if a chunk would be quicker."""
    backend, count = current_backend(), len(rows[3])
    if prepared is not None:
        return single.direct(backend).verify(
            rows, domain, rules, prepared._tables_for(backend), b"", MOST_ROWS
        )
    direct = single.direct(for_one_row(backend) if count == 1 else backend)
    if not is_auto or count < thresholds.EQUATION.fewest_rows:
        return direct.verify(rows, domain, rules, None, b"", _MOST_REPEATS)
    # The rows are private copies, so they cannot change once the weights are drawn.
    pays = thresholds.EQUATION.pays(count, HISTORY.bad_share)
    verdicts = direct.verify(
        rows, domain, rules, None, os.urandom(pays * count * equation.FULL_BITS // 8), _MOST_REPEATS
    )
    if verdicts is not None:
        HISTORY.note(verdicts)
    return verdicts
