"""The rate of verification against what the rows are like."""

import dataclasses

import numpy as np

from lanecurve import ed25519
from lanecurve.bench import _curves
from lanecurve.bench._contenders import in_one_call
from lanecurve.bench._tables import number
from lanecurve.bench._timing import Trial, interleave
from lanecurve.bench._workloads import Workload, signed

from .common import Setup, table, timed


def _section(setup: Setup, curve: _curves.Curve, values: list[int], rows: int, title: str) -> str:
    records = curve.measure(values, rows, setup.rounds(9))
    auto, each, pynacl = (
        [record["microseconds"] for record in records if (record["method"] or record["library"]) == name]
        for name in ("auto", "each", "PyNaCl")
    )
    lines = [
        ["`auto`, µs a row", *map(number, auto)],
        ["`each`, µs a row", *map(number, each)],
        ["PyNaCl, µs a row", *map(number, pynacl)],
        ["time of `auto` over `each`", *(f"{a / e:.2f}" for a, e in zip(auto, each, strict=True))],
    ]
    if curve is _curves.BAD_ROWS:
        lines.insert(0, ["share of the rows", *(f"{100 * value / rows:.3g}%" for value in values)])
    picture = setup.save(curve.chart(records, title), f"verify-{curve.field}", title)
    return f"{picture}\n\n{table([curve.label, *(f'{value:,}' for value in values)], lines)}"


def batch_size(setup: Setup) -> str:
    sizes = [size for size in (1, 8, 64, 128, 256, 1024, 4096, 32768) if size <= setup.rows(32768)]
    return _section(setup, _curves.SIZE, sizes, 0, "Verifying valid rows with distinct keys")


def bad_rows(setup: Setup) -> str:
    rows = setup.rows(32768)
    counts = sorted({0, 1, rows // 10_000, rows // 1000, rows // 300, rows // 100, rows // 10, rows})
    return _section(setup, _curves.BAD_ROWS, counts, rows, f"Verifying {rows:,} rows, some of them forged")


def signers(setup: Setup) -> str:
    rows = setup.rows(16384)
    counts = [count for count in (1, 16, 256, 1024, 4096) if count < rows] + [rows]
    return _section(setup, _curves.SIGNERS, counts, rows, f"Verifying {rows:,} valid rows with repeated keys")


def _in_calls(load: Workload, size: int, prepared: ed25519.PreparedKeys | None) -> Trial:
    calls = [[column[at : at + size] for column in load.inputs] for at in range(0, load.rows, size)]
    return dataclasses.replace(
        in_one_call(load), call=lambda: [ed25519.verify(*call, prepared=prepared) for call in calls]
    )


def prepared(setup: Setup) -> str:
    load, lines = signed(max(setup.rows(4096), 1024), signers=128), []
    tables = ed25519.prepare(np.unique(load.inputs[0], axis=0))
    for size in (1, 8, 64, 1024):
        trials = unprepared, known = _in_calls(load, size, None), _in_calls(load, size, tables)
        interleave(trials, setup.rounds(9))
        lines.append([f"{size:,}", *map(timed, trials), f"{known.times(unprepared):.2f}"])
    return table(["rows a call", "µs a row", "with `prepared=`", "times"], lines, words=0)


def message_length(setup: Setup) -> str:
    rows = setup.rows(16384)
    title = f"Verifying {rows:,} valid rows with longer messages"
    return _section(setup, _curves.LENGTH, [64, 256, 1024, 4096], rows, title)
