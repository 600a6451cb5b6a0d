"""Verification on the short path. Unlike `_engine.short.call`, it chooses a kernel by the number of rows."""

import os
from typing import Any

from .._engine import current_backend, current_progress, current_threads, equation, for_one_row, thresholds
from .._native import constant, short
from .._native.short_kernels import VERIFY, VERIFY_TOGETHER
from .auto import HISTORY
from .prepared import PreparedKeys

# With more bad rows, the general path wins back the time of its Python by searching a failed equation.
_HIGHEST_SHARE_FOR_MANY = 1 / 20_000


def _many_rows_pay() -> bool:
    return HISTORY.bad_share < _HIGHEST_SHARE_FOR_MANY and current_threads() == 1


def verify_few(
    keys: object,
    messages: object,
    signatures: object,
    domain: bytes,
    rules: int,
    is_auto: bool,
    prepared: PreparedKeys | None,
) -> Any:
    """The verdicts, or None if the rows must take the general path."""
    backend = current_backend()
    if prepared is None and (type(keys) is bytes or current_progress() is False):
        verify_one = short.verify_bytes if type(keys) is bytes else short.verify_row
        verdict = verify_one(for_one_row(backend), keys, messages, signatures, domain, rules)
        if verdict is not None:
            return verdict
    rows = short.read(VERIFY, (keys, messages, signatures))
    if rows is None and is_auto and prepared is None and _many_rows_pay():
        rows = short.read(VERIFY, (keys, messages, signatures), many=True)
    if rows is None or (rows[0] and current_progress() is not False):
        return None
    count = rows[0] or 1
    if prepared is not None:
        tables = prepared._tables_for(backend)._for(backend)
        return short.run(backend, VERIFY, rows, (domain, len(domain), rules, tables))
    if count == 1:
        backend = for_one_row(backend)
    may_join = rows[0] is not None and is_auto and count >= thresholds.EQUATION.fewest_rows
    if may_join and thresholds.EQUATION.pays(count, HISTORY.bad_share):
        # The rows are private copies, so they cannot change once the weights are drawn.
        random = os.urandom(constant("LC_KEY_SEED_BYTES") + count * equation.FULL_BITS // 8)
        options = domain, len(domain), rules, random, len(random)
        verdicts = short.run(backend, VERIFY_TOGETHER, rows, options)
    else:
        verdicts = short.run(backend, VERIFY, rows, (domain, len(domain), rules, short.null()))
    if may_join and verdicts is not None:
        HISTORY.note(verdicts)
    return verdicts
