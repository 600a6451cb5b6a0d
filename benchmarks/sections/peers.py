"""lanecurve beside other libraries."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import native_rivals

from lanecurve import _engine, bench
from lanecurve.bench import _contenders, _peers, _tables
from lanecurve.bench._charts import new_figure
from lanecurve.bench._tables import number
from lanecurve.bench._timing import Trial, interleave
from lanecurve.bench._workloads import Workload, workload

from .common import Setup, table, timed
from .rivals import TITLES, lead, with_signer

_TITLES = {
    **TITLES,
    "kummer-exchange": "Kummer shared secret (peers: X25519)",
    "kummer-keygen": "Kummer public key (peers: X25519)",
    "mul-base": "aB",
    "mul": "aP",
    "double-mul": "aB + bQ",
}
_DISTINCT, _ONE_SIGNER = "verify, distinct keys", "verify, one signer"
_CHARTED = (_DISTINCT, _ONE_SIGNER, _TITLES["sign"], _TITLES["x25519-exchange"])


class _Race(NamedTuple):
    ours: Trial
    peers: dict[str, Trial]  # called from Python
    rivals: list[Trial]


def _cpu() -> str:
    facts = bench.machine()
    return f"{facts['cpu']} ({facts['model']})" if facts["model"] else facts["cpu"]


def machine(setup: Setup) -> str:
    _, *facts = _tables.facts(bench.machine()).rows
    return table(["part", "used for these figures"], facts, words=2)


def _for_peers(load: Workload) -> Workload:
    name = load.operation.name
    return workload(name.replace("kummer", "x25519"), _peers.ROWS) if "kummer" in name else load


def _jobs(setup: Setup) -> Iterator[tuple[str, Workload, str | None]]:
    many, some = setup.rows(32768), setup.rows(4096)
    yield _DISTINCT, native_rivals.signed(many), None
    yield _ONE_SIGNER, native_rivals.signed(many, one_signer=True), None
    yield "verify, one bad row", native_rivals.signed(many, bad=1), None
    yield 'verify, `method="each"`', native_rivals.signed(some), "each"
    for name, title in _TITLES.items():
        yield title, native_rivals.shared_workload(name, some), None
    yield "multi-scalar product, a point", workload("msm", setup.rows(16384)), None


def operations(setup: Setup) -> str:
    races = {}
    for title, load, method in _jobs(setup):
        ours, theirs = _contenders.in_one_call(load, method=method), _for_peers(load)
        peers = _peers.trials(theirs.first(_peers.ROWS))
        rivals = native_rivals.trials(theirs, theirs.rows, deterministic=method == "each")
        interleave([ours, *peers, *rivals], setup.rounds(5 if load.rows > 16384 else 11))
        races[title] = _Race(ours, {peer.library: peer for peer in peers}, rivals)
    libraries = list(races[_DISTINCT].peers)
    rows = [
        [
            title,
            f"{ours.rows:,}",
            f"**{timed(ours)}**",
            *(number(peers[name].microseconds) if name in peers else "" for name in libraries),
            f"{ours.times(peers['PyNaCl']):.2f}",
            lead(ours, [*peers.values(), *rivals]),
        ]
        for title, (ours, peers, rivals) in races.items()
    ]
    header = ["µs a row", "rows", "lanecurve", *libraries, "times PyNaCl", "times the fastest library"]
    picture = setup.save(_chart(races), "peers", "Rows a second for lanecurve and its peers, on one thread")
    return f"{picture}\n\n{table(header, rows)}\n\n{native_rivals.absences()}".strip()


def _chart(races: dict[str, _Race]) -> Any:
    figure = new_figure(figsize=(9.5, 6))
    figure.get_layout_engine().set(hspace=0.08, wspace=0.04)
    figure.suptitle(
        f"One thread of {_cpu()}, {_engine.current().backend} back end",
        fontsize=11,
    )
    for axes, title in zip(figure.subplots(2, 2).flat, _CHARTED, strict=True):
        ours, peers, rivals = races[title]
        trials = sorted([ours, *peers.values(), *rivals], key=lambda trial: -trial.microseconds)
        bars = axes.barh(
            [trial.library for trial in trials],
            [1e3 / trial.microseconds for trial in trials],
            color=["tab:blue" if trial is ours else "darkgray" for trial in trials],
        )
        axes.bar_label(bars, fmt="%.1f", padding=3)
        axes.set_title(title[0].upper() + title[1:], loc="left", fontsize=11, fontweight="bold")
        axes.set_xlabel("thousand rows a second")
        axes.margins(x=0.14)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def single_calls(setup: Setup) -> str:
    rows = []
    for name in ("verify", "sign", "keygen", "x25519-exchange", "x25519-keygen", "kummer-exchange"):
        load = workload(name, setup.rows(_peers.ROWS))
        ways = {_TITLES.get(name, name): _contenders.row_by_row(load)}
        if name == "sign":
            ways["sign, with a `Signer`"] = _contenders.row_by_row(with_signer(load))
        peers = _peers.trials(_for_peers(load))
        interleave([*ways.values(), *peers], setup.rounds(11))
        for title, ours in ways.items():
            times = [timed(ours), *(number(peer.microseconds) for peer in peers)]
            rows.append([title, *times, f"{ours.times(peers[0]):.2f}"])
    return table(["µs a call", "lanecurve", *(peer.library for peer in peers), "times PyNaCl"], rows)
