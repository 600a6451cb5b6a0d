"""Measure the thresholds of `lanecurve._engine.thresholds` again: thresholds.py [BACKEND ...]

It takes some seconds for each back end, on an idle machine. One set of thresholds serves all back ends, so
choose values that none of them loses by. Tables of the widest widths differ by a few percent a row, so their
thresholds scatter widely from run to run, and matter little.
"""

import itertools
import math
import sys
from collections.abc import Callable, Iterable
from functools import partial
from unittest import mock

import numpy as np

import lanecurve
from lanecurve import _native, bench, ed25519
from lanecurve._columns import Spans
from lanecurve._ed25519.batch import Batch
from lanecurve._ed25519.rules import RULE_SETS
from lanecurve._engine import current_backend, pinned_worker, thresholds
from lanecurve._engine.equation import choice

SIZES = (48, 64, 80, 96, 112, 128, 160, 192, 256)
SIZES_WITH_A_BAD_ROW = (384, 512, 640, 768, 896, 1024, 1280, 1536, 2048, 3072)
SEARCHED_ROWS = 8192
BAD_ROWS = (80, 56, 40, 34, 28, 24, 20, 17, 14, 10, 7)

Columns = tuple[np.ndarray, np.ndarray, np.ndarray]


def least_seconds(*calls: Callable[[], object]) -> list[float]:
    records = bench.race({str(place): call for place, call in enumerate(calls)}, rows=1)
    return [record["fastest"] / 1e6 for record in records]


def signed(rows: int, signers: int) -> Columns:
    secret_keys, keys = (column[np.arange(rows) % signers] for column in ed25519.generate(signers))
    messages = np.random.default_rng(1).integers(0, 256, (rows, 64), np.uint8)
    return keys, messages, ed25519.sign(secret_keys, messages)


def equation_wins(columns: Columns) -> bool:
    """With the equation forced on every row, and then its search."""
    with (
        mock.patch.object(thresholds, "EQUATION", thresholds.BreakEven(1, 0, 0)),
        mock.patch.object(choice, "_after_sampling", lambda claims, history: (claims, 0)),
    ):
        together, each = least_seconds(
            *(partial(ed25519.verify, *columns, method=m) for m in ("auto", "each"))
        )
    return together < each


def equation() -> thresholds.BreakEven:
    keys, messages, signatures = signed(SEARCHED_ROWS, SEARCHED_ROWS)

    def wins(rows: int, bad: int) -> bool:
        forged = messages[:rows].copy()
        forged[np.random.default_rng(bad).choice(rows, bad, replace=False), 0] ^= 1
        return equation_wins((keys[:rows], forged, signatures[:rows]))

    clean = next(rows for rows in SIZES if wins(rows, 0))
    with_one = next(rows for rows in SIZES_WITH_A_BAD_ROW if wins(rows, 1))
    most_bad = next(bad for bad in BAD_ROWS if wins(SEARCHED_ROWS, bad))
    per_bad_row = (SEARCHED_ROWS - with_one) // (most_bad - 1)
    return thresholds.BreakEven(clean, with_one - clean - per_bad_row, per_bad_row)


def table_rows() -> list[float]:
    """A key's time is its table's plus its rows'. A wider table costs more of one and less of the other."""
    count, flags = 256, RULE_SETS["strict"].flags
    keys, messages, signatures = signed(count, 8)
    with pinned_worker(current_backend()) as worker:
        rows = _native.ed25519.new_hashed_rows(worker, count, "hashed rows")
        spans = Spans(messages.reshape(-1), 64 * np.arange(count), np.full(count, 64), None)
        _native.ed25519.hash_rows(worker, rows, keys, signatures, b"", spans)
        batch = Batch.of(worker, np.arange(count), rows)
        calls: list[Callable[[], object]] = [
            lambda: None,
            lambda: _native.ed25519.verify_halved(worker, batch.signed(worker), flags),
        ]
        for width in thresholds.TABLE_WIDTHS[1:].tolist():
            tables = _native.ed25519.KeyTables(worker, batch.keys, width)
            calls += [
                partial(_native.ed25519.KeyTables, worker, batch.keys, width, purpose="key tables"),
                partial(_native.ed25519.verify_tabled, worker, batch.rows, batch.key_index, tables, flags),
            ]
        costs = np.reshape(least_seconds(*calls), (-1, 2)) / [len(batch.keys), count]
    return [
        math.ceil((wider[0] - narrower[0]) / (narrower[1] - wider[1])) if wider[1] < narrower[1] else math.inf
        for narrower, wider in itertools.pairwise(costs)
    ]


def show(name: str, limits: thresholds.BreakEven, tables: Iterable[float]) -> None:
    print(f"{name:12}{''.join(f'{rows:>19}' for rows in limits)}   {', '.join(map(str, tables))}", flush=True)


def main(backends: list[str]) -> None:
    print(f"{'':12}{''.join(f'{name:>19}' for name in thresholds.BreakEven._fields)}   TABLE_ROWS")
    show("in use", thresholds.EQUATION, thresholds.TABLE_ROWS)
    for backend in backends or lanecurve.backends():
        with lanecurve.options(backend=backend, threads=1):
            show(backend, equation(), table_rows())


if __name__ == "__main__":
    main(sys.argv[1:])
