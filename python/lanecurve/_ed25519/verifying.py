"""From the arguments of a call to its verdicts: the short path for a few rows, or else chunk by chunk."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import _columns, _engine, _native
from .._checks import one_of
from .._columns import Column, MessageColumn
from .._engine import Chunk, chunked
from .._types import Bytes, Flags, Integers, Verdict
from .auto import verify_auto
from .batch import Batch, Job
from .each import verify_each, verify_tabled
from .few import verify_few
from .prepared import PreparedKeys
from .rules import RULE_SETS, Rules
from .variants import NO_CONTEXT, PURE_NAME, Variant

CHUNK = _native.constant("LC_MOST_TERMS")

_METHODS = {"auto": verify_auto, "each": verify_each}
_ROW_OF: list[Flags] = [np.array([verdict == Verdict.VALID]) for verdict in sorted(Verdict)]


class _Request(NamedTuple):
    keys: Column
    messages: MessageColumn
    signatures: Column
    variant: Variant
    rules: Rules
    method: Callable[[Job, Batch], None]
    prepared: PreparedKeys | None


def _chosen(
    rules: object, method: object, variant: object, context: object
) -> tuple[Variant, Rules, Callable[[Job, Batch], None]]:
    chosen = Variant.of(variant, context)
    return chosen, RULE_SETS[one_of("rules", rules, RULE_SETS)], _METHODS[one_of("method", method, _METHODS)]


_STRICT, _AUTO = "strict", "auto"
_DEFAULTS = _chosen(_STRICT, _AUTO, PURE_NAME, NO_CONTEXT)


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
    # A call of one row would feel the checks. Equal options that are other objects only take longer.
    if rules is _STRICT and method is _AUTO and variant is PURE_NAME and context is NO_CONTEXT:
        chosen, rule_set, decide = _DEFAULTS
    else:
        chosen, rule_set, decide = _chosen(rules, method, variant, context)
    if not (prepared is None or isinstance(prepared, PreparedKeys)):
        raise TypeError(f"prepared must come from ed25519.prepare, got {type(prepared).__name__}")
    if chosen.signs_any_message:
        domain, flags, is_auto = chosen.domain, rule_set.flags, decide is verify_auto
        verdicts: Bytes | None = verify_few(
            public_keys, messages, signatures, domain, flags, is_auto, prepared
        )
        if verdicts is not None:
            return verdicts
    columns = (
        _columns.untrusted("public_keys", public_keys, 32),
        chosen.column(messages),
        _columns.untrusted("signatures", signatures, 64),
    )
    count = _columns.common_count(*columns)
    return _engine.result(count, _diagnose(count, _Request(*columns, chosen, rule_set, decide, prepared)))


def are_valid(verdicts: Bytes) -> Flags:
    """One verdict is looked up, since a ufunc would add a twentieth to the time of its call."""
    shape = verdicts.shape
    if shape == (1,):
        return _ROW_OF[verdicts.item()].copy()
    valid: Flags = np.logical_not(verdicts) if shape else verdicts == 0
    return valid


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
    rows = _native.ed25519.new_hashed_rows(chunk, chunk.size, "hashed rows")
    present = np.ones(chunk.size, np.bool_)
    for column in (keys, signatures):
        if column.present is not None:
            present &= column.present
    for piece, spans in request.variant.pieces(chunk, request.messages):
        own = [column.data[piece] if column.stride else column.data for column in (keys, signatures)]
        _native.ed25519.hash_rows(chunk, rows[piece], own[0], own[1], request.variant.domain, spans)
        if spans.present is not None:
            present[piece] &= spans.present
    places = present.nonzero()[0]
    return places, rows if len(places) == len(rows) else rows.take(places, axis=0)


def _after_prepared(
    job: Job, places: Integers, rows: Bytes, tables: _native.ed25519.KeyTables
) -> tuple[Integers, Bytes]:
    """Decide the rows whose key has one of the tables, and return the others."""
    index = _native.ed25519.find_keys(job.worker, rows, tables)
    known = index >= 0
    if not known.any():
        return places, rows
    verify_tabled(job, places[known], rows if known.all() else rows[known], index[known], tables)
    return places[~known], rows[~known]
