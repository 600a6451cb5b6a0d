"""The rate of verification against what the rows are like."""

from lanecurve.bench import _curves
from lanecurve.bench._display import new_figure

from .common import Setup, micros, table


def _section(setup: Setup, curve: _curves.Curve, values: list[int], rows: int, title: str) -> str:
    records = curve.measure(values, rows, setup.rounds(9))
    figure = new_figure(figsize=(8, 3.6))
    curve.draw(figure.add_subplot(title=title), records)
    auto, each, pynacl = (
        [record["microseconds"] for record in records if (record["method"] or record["library"]) == name]
        for name in ("auto", "each", "PyNaCl")
    )
    lines = [
        ["`auto`, µs a row", *map(micros, auto)],
        ["`each`, µs a row", *map(micros, each)],
        ["PyNaCl, µs a row", *map(micros, pynacl)],
        ["time of `auto` over `each`", *(f"{a / e:.2f}" for a, e in zip(auto, each, strict=True))],
    ]
    if curve is _curves.BAD_ROWS:
        lines.insert(0, ["share of the rows", *(f"{100 * value / rows:.3g}%" for value in values)])
    picture = setup.save(figure, f"verify-{curve.field}.svg", title)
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


def message_length(setup: Setup) -> str:
    rows = setup.rows(16384)
    title = f"Verifying {rows:,} valid rows with longer messages"
    return _section(setup, _curves.LENGTH, [64, 256, 1024, 4096], rows, title)
