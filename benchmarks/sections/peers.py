"""lanecurve beside other libraries."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import native_peers

from lanecurve import _engine, bench
from lanecurve.bench import _contenders, _peers, _tables
from lanecurve.bench._charts import new_figure
from lanecurve.bench._tables import number
from lanecurve.bench._timing import Trial, interleave
from lanecurve.bench._workloads import Workload, signed, workload

from .common import Setup, table, timed

_TITLES = {
    "sign": "sign, one key",
    "keygen": "Ed25519 public key",
    "x25519-exchange": "X25519 shared secret",
    "x25519-keygen": "X25519 public key",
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
    peers: dict[str, Trial]


def _cpu() -> str:
    facts = bench.machine()
    return f"{facts['cpu']} ({facts['model']})" if facts["model"] else facts["cpu"]


def machine(setup: Setup) -> str:
    _, *facts = _tables.facts(bench.machine()).rows
    crates = native_peers.versions() if native_peers.library() else {}
    facts.append(["crates", ", ".join(map(" ".join, crates.items())) or "none, since cargo is not installed"])
    return table(["part", "used for these figures"], facts, words=2)


def _for_peers(load: Workload) -> Workload:
    name = load.operation.name
    return workload(name.replace("kummer", "x25519"), _peers.ROWS) if "kummer" in name else load


def _jobs(setup: Setup) -> Iterator[tuple[str, Workload, str | None]]:
    many, some = setup.rows(32768), setup.rows(4096)
    yield _DISTINCT, signed(many), None
    yield _ONE_SIGNER, signed(many, signers=1), None
    yield "verify, one bad row", signed(many, bad=1), None
    yield 'verify, `method="each"`', signed(some), "each"
    for name, title in _TITLES.items():
        yield title, workload(name, some), None
    yield "multi-scalar product, a point", workload("msm", setup.rows(16384)), None


def operations(setup: Setup) -> str:
    races = {}
    for title, load, method in _jobs(setup):
        theirs = _for_peers(load)
        peers = _peers.trials(theirs.first(_peers.ROWS)) + native_peers.trials(theirs, _peers.ROWS)
        # The randomised equation is no rival to a deterministic method.
        peers = [peer for peer in peers if not (method == "each" and peer.library == native_peers.BATCH)]
        races[title] = _Race(_contenders.in_one_call(load, method=method), {p.library: p for p in peers})
        interleave([races[title].ours, *peers], setup.rounds(11))
    libraries = list(races[_DISTINCT].peers)
    rows = [
        [
            title,
            f"{ours.rows:,}",
            f"**{timed(ours)}**",
            *(number(peers[name].microseconds) if name in peers else "" for name in libraries),
            f"{ours.times(peers['PyNaCl']):.2f}",
            f"{min(map(ours.times, peers.values())):.2f}",
        ]
        for title, (ours, peers) in races.items()
    ]
    header = ["µs a row", "rows", "lanecurve", *libraries, "times PyNaCl", "times the fastest peer"]
    picture = setup.save(
        _chart(races), "peers.svg", "Rows a second for lanecurve and its peers, on one thread"
    )
    return f"{picture}\n\n{table(header, rows)}"


def _chart(races: dict[str, _Race]) -> Any:
    figure = new_figure(figsize=(9.5, 5.2))
    figure.get_layout_engine().set(hspace=0.08, wspace=0.04)
    figure.suptitle(
        f"One thread of {_cpu()}, {_engine.current().backend} back end",
        fontsize=11,
    )
    for axes, title in zip(figure.subplots(2, 2, height_ratios=(7, 5)).flat, _CHARTED, strict=True):
        ours, peers = races[title]
        trials = sorted([ours, *peers.values()], key=lambda trial: -trial.microseconds)
        bars = axes.barh(
            [trial.library.replace(native_peers.BATCH, "zebra, one verdict for all") for trial in trials],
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
        ours, peers = _contenders.row_by_row(load), _peers.trials(_for_peers(load))
        interleave([ours, *peers], setup.rounds(11))
        times = [timed(ours), *(number(peer.microseconds) for peer in peers)]
        rows.append([_TITLES.get(name, name), *times, f"{ours.times(peers[0]):.2f}"])
    return table(["µs a call", "lanecurve", *(peer.library for peer in peers), "times PyNaCl"], rows)
