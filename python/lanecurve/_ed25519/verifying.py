"""From the arguments of a call to its verdicts: the short way for a few rows, or else chunk by chunk."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import _columns, _engine
from .._checks import one_of
from .._columns import Column, MessageColumn
from .._engine import Chunk, chunked, kernels, single, thresholds
from .._types import Bytes, Integers, Verdict
from .auto import verify_auto
from .batch import Batch, Job
from .each import verify_each, verify_tabled
from .prepared import PreparedKeys
from .rules import RULE_SETS, Rules
from .variants import Variant

CHUNK = kernels.constant("LC_MOST_TERMS")

_METHODS = {"auto": verify_auto, "each": verify_each}
_FEW_ROWS = kernels.constant("LC_FEW_ROWS")
_FEW_REPEATS = 24  # in a small call, a key's table must also repay the steps of a chunk


class _Request(NamedTuple):
    keys: Column
    messages: MessageColumn
    signatures: Column
    variant: Variant
    rules: Rules
    method: Callable[[Job, Batch], None]
    prepared: PreparedKeys | None


def diagnose(
    public_keys: object,
    messages: object,
    signatures: object,
    rules: object,
    method: object,
    variant: object,
    context: object,
    prepared: object,
) -> Bytes:
    chosen = Variant.of(variant, context)
    rule_set, decide = (
        RULE_SETS[one_of("rules", rules, RULE_SETS)],
        _METHODS[one_of("method", method, _METHODS)],
    )
    if not (prepared is None or isinstance(prepared, PreparedKeys)):
        raise TypeError(f"prepared must come from ed25519.prepare, got {type(prepared).__name__}")
    if chosen.signs_any_message:
        may_use_equation = decide is verify_auto and prepared is None
        most_rows = min(thresholds.EQUATION.fewest_rows - 1, _FEW_ROWS) if may_use_equation else _FEW_ROWS
        few = single.few_rows(public_keys, messages, signatures, most_rows)
        if few and (verdicts := _diagnose_few(few, chosen.domain, rule_set, prepared)) is not None:
            return verdicts
    columns = (
        _columns.untrusted("public_keys", public_keys, 32),
        chosen.column(messages),
        _columns.untrusted("signatures", signatures, 64),
    )
    count = _columns.common_count(*columns)
    return _engine.result(count, _diagnose(count, _Request(*columns, chosen, rule_set, decide, prepared)))


def _diagnose_few(
    few: single.FewRows, domain: bytes, rules: Rules, prepared: PreparedKeys | None
) -> Bytes | None:
    """None if the call is better off in a chunk: for a frequent key's table, or to report its progress."""
    if not few.is_single and _engine.current_progress() is not False:
        return None
    backend, tables, most_repeats = _engine.current_backend(), None, _FEW_REPEATS
    if prepared is not None:
        tables, most_repeats = prepared._tables_for(backend), _FEW_ROWS
    elif len(few.lengths) == 1:
        backend = _engine.for_one_row(backend)
    verdicts = single.direct(backend).verify(*few[:4], domain, rules.flags, tables, most_repeats)
    return verdicts[0] if few.is_single and verdicts is not None else verdicts


@chunked(CHUNK)
def _diagnose(chunk: Chunk, request: _Request) -> Bytes:
    job = Job(chunk, request.rules, np.full(chunk.size, Verdict.MALFORMED, np.uint8))
    places, rows = _hashed(chunk, request)
    if request.prepared is not None:
        places, rows = _after_prepared(job, places, rows, request.prepared._tables_for(chunk.backend))
    request.method(job, Batch.of(chunk, places, rows, "keys"))
    return job.verdicts


def _hashed(chunk: Chunk, request: _Request) -> tuple[Integers, Bytes]:
    """The places of the rows that are not malformed, and those rows, copied and hashed."""
    keys, signatures = (column.rows(chunk.start, chunk.stop) for column in (request.keys, request.signatures))
    rows = kernels.new_hashed_rows(chunk, chunk.size, "hashed rows")
    present = np.ones(chunk.size, np.bool_)
    for column in (keys, signatures):
        if column.present is not None:
            present &= column.present
    for piece, spans in request.variant.pieces(chunk, request.messages):
        own = [column.data[piece] if column.stride else column.data for column in (keys, signatures)]
        kernels.hash_rows(chunk, rows[piece], own[0], own[1], request.variant.domain, spans)
        if spans.present is not None:
            present[piece] &= spans.present
    places = present.nonzero()[0]
    return places, rows if len(places) == len(rows) else rows.take(places, axis=0)


def _after_prepared(
    job: Job, places: Integers, rows: Bytes, tables: kernels.KeyTables
) -> tuple[Integers, Bytes]:
    """Decide the rows whose key has one of the tables, and return the others."""
    index = kernels.find_keys(job.worker, rows, tables)
    known = index >= 0
    if not known.any():
        return places, rows
    verify_tabled(job, places[known], rows if known.all() else rows[known], index[known], tables)
    return places[~known], rows[~known]
