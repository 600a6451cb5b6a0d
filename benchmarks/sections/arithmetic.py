"""Below the schemes: the groups, the phases of a verification, and the field and point operations."""

import functools

from lanecurve import bench, ed25519
from lanecurve.bench import _peers, _tables
from lanecurve.bench._contenders import in_one_call
from lanecurve.bench._timing import interleave
from lanecurve.bench._workloads import workload

from .common import Setup, output_of, table, timed

# Operations a second in Table 2 of the EdDSA paper: AVX2 on a Xeon W-2245.
_PAPER = {"naf": 31_654, "jsf": 31_117, "separate": 48_182}


def strategies(setup: Setup) -> str:
    load = workload("double-mul", setup.rows(4096))
    trials = {f"`{name}`": in_one_call(load, method=name) for name in (*_PAPER, "window")}
    trials["a point of `msm_vartime`"] = in_one_call(workload("msm", setup.rows(16384)))
    baseline = _peers.trials(workload("verify", _peers.ROWS))[0]
    interleave([*trials.values(), baseline], setup.rounds(11))
    paper = {f"`{name}`": f"{rate / _PAPER['naf']:.2f}" for name, rate in _PAPER.items()}
    rows = [
        [
            name,
            timed(trial),
            f"{trial.times(trials['`naf`']):.2f}",
            paper.get(name, ""),
            f"{trial.times(baseline):.2f}",
        ]
        for name, trial in trials.items()
    ]
    return table(["strategy", "µs a row", "times `naf`", "in the paper", "times PyNaCl's verification"], rows)


def _beside_a_product(setup: Setup, name: str, rows: int) -> list[str]:
    load = workload(name, setup.rows(rows))
    ours, product = in_one_call(load), in_one_call(workload("double-mul", setup.rows(2048)))
    peers = _peers.trials(load.first(_peers.ROWS))
    interleave([ours, product, *peers], setup.rounds(9))
    times = f"{ours.times(peers[0]):.2f}" if peers else ""
    return [f"`{name}`", f"{ours.rows:,}", timed(ours), f"{ours.times(product):.2f}", times]


def groups(setup: Setup) -> str:
    sizes = {"decode-points": 4096, "encode-points": 4096, "hash-to-group": 4096, "relations": 16384}
    jobs = [(prefix + name, rows) for prefix in ("", "ristretto255-") for name, rows in sizes.items()]
    jobs += [("ristretto255-mul-base", 4096), ("ristretto255-mul", 4096), ("small-log", 4096)]
    jobs += [("field-product", 4096)]
    lines = [_beside_a_product(setup, *job) for job in jobs]
    return table(["operation", "rows", "µs a row", "times `double-mul`", "times PyNaCl"], lines)


def phases(setup: Setup) -> str:
    load, columns = workload("verify", setup.rows(32768)), {}
    for method in ("each", "auto"):
        verify = functools.partial(ed25519.verify, *load.inputs, method=method)
        profiles = [bench.profile(verify) for _ in range(setup.rounds(5))]
        quickest = min(profiles, key=lambda records: sum(record["seconds"] for record in records))
        columns[f"`{method}`"] = {
            record["phase"]: f"{1e6 * record['seconds'] / load.rows:.2f} ({record['share']:.0%})"
            for record in quickest
            if record["share"] >= 0.005
        }
    names = dict.fromkeys(phase for column in columns.values() for phase in column)
    lines = [[f"`{name}`", *(column.get(name, "") for column in columns.values())] for name in names]
    return table([f"µs a row, of {load.rows:,}", *columns], lines)


def cycles(setup: Setup) -> str:
    found = _tables.cycles(bench.cycles())
    return f"{table(found.rows[0], found.rows[1:])}\n\n{found.footer}"


def estimates(setup: Setup) -> str:
    return output_of("estimates.py")
