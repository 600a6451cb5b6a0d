"""Measure the thresholds of `lanecurve._engine.thresholds` again: thresholds.py [BACKEND ...]

It takes some seconds for each back end, on an idle machine. One set of thresholds serves all back ends, so
choose values that none of them loses by.
"""

import itertools
import math
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial
from unittest import mock

import numpy as np

import lanecurve
from lanecurve import ed25519
from lanecurve._ed25519 import auto
from lanecurve._engine import thresholds

ROUNDS = 7
SIZES = (48, 64, 80, 96, 112, 128, 160, 192, 256)
SEARCHED_ROWS = 8192
ROWS_PER_BAD_ROW = (50, 70, 100, 140, 200, 280, 400, 560, 800)

Columns = tuple[np.ndarray, np.ndarray, np.ndarray]


def least_seconds(*calls: Callable[[], object]) -> list[float]:
    """The calls take turns, since the machine's speed drifts."""

    def seconds(call: Callable[[], object]) -> float:
        start = time.thread_time()
        call()
        return time.thread_time() - start

    return np.min([[seconds(call) for call in calls] for _ in range(ROUNDS)], axis=0).tolist()


def signed(rows: int, signers: int) -> Columns:
    secret_keys, keys = (column[np.arange(rows) % signers] for column in ed25519.generate(signers))
    messages = np.random.default_rng(1).integers(0, 256, (rows, 64), np.uint8)
    return keys, messages, ed25519.sign(secret_keys, messages)


def equation_wins(columns: Columns) -> bool:
    """With the equation forced on every row, and then its search."""
    with (
        mock.patch.object(thresholds, "EQUATION", thresholds.Equation(1, 0)),
        mock.patch.object(auto, "_after_sampling", lambda job, batch: (batch, 0)),
    ):
        together, each = least_seconds(
            *(partial(ed25519.verify, *columns, method=m) for m in ("auto", "each"))
        )
    return together < each


def first(candidates: Iterable[int], holds: Callable[[int], bool]) -> int | None:
    return next(filter(holds, candidates), None)


def equation() -> tuple[int | None, int | None]:
    keys, messages, signatures = signed(SEARCHED_ROWS, SEARCHED_ROWS)

    def wins_with_one_bad_row_in(rows: int) -> bool:
        forged = messages.copy()
        forged[
            np.random.default_rng(rows).choice(SEARCHED_ROWS, SEARCHED_ROWS // rows, replace=False), 0
        ] ^= 1
        return equation_wins((keys, forged, signatures))

    fewest_rows = first(SIZES, lambda rows: equation_wins((keys[:rows], messages[:rows], signatures[:rows])))
    return fewest_rows, first(ROWS_PER_BAD_ROW, wins_with_one_bad_row_in)


def table_rows() -> list[float]:
    """A key's time is its table's plus its rows'. Two numbers of rows tell those apart, for each width."""
    signers, few, many = 8, 40, 1024

    def verify(width: int, columns: Columns) -> None:
        with mock.patch.object(thresholds, "table_widths", lambda rows: np.full_like(rows, width)):
            ed25519.verify(*columns, method="each")

    columns = [signed(signers * rows, signers) for rows in (few, many)]
    calls = [partial(verify, width, own) for width in thresholds.TABLE_WIDTHS.tolist() for own in columns]
    with_few, with_many = np.reshape(least_seconds(*calls), (-1, 2)).T
    per_row = (with_many - with_few) / (many - few)
    costs = zip(with_few - few * per_row, per_row, strict=True)
    return [
        math.ceil((wider[0] - narrower[0]) / (narrower[1] - wider[1])) if wider[1] < narrower[1] else math.inf
        for narrower, wider in itertools.pairwise(costs)
    ]


def main(backends: list[str]) -> None:
    print(f"{'':12}{'fewest rows':>12}{'rows per bad row':>18}   rows that repay each width of table")

    def show(name: str, pair: tuple[int | None, int | None], tables: Iterable[float]) -> None:
        print(f"{name:12}{pair[0]!s:>12}{pair[1]!s:>18}   {', '.join(map(str, tables))}", flush=True)

    show("in use", thresholds.EQUATION, thresholds.TABLE_ROWS)
    for backend in backends or lanecurve.backends():
        with lanecurve.options(backend=backend, threads=1):
            show(backend, equation(), table_rows())


if __name__ == "__main__":
    main(sys.argv[1:])
