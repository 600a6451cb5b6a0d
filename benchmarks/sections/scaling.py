"""More lanes, more threads and more rows."""

import lanecurve
from lanecurve import _engine
from lanecurve.bench._contenders import in_one_call
from lanecurve.bench._tables import number
from lanecurve.bench._timing import interleave
from lanecurve.bench._workloads import workload

from .common import Setup, table, timed

# An operation and its method.
_JOBS = (
    ("verify", "each"),
    ("verify", "auto"),
    ("sign", None),
    ("keygen", None),
    ("x25519-exchange", None),
    ("x25519-keygen", None),
    ("kummer-exchange", None),
    ("double-mul", None),
)
# The back ends whose speeds are compared.
_PAIRS = (
    ("avx512ifma", "avx2"),
    ("avx512", "avx2"),
    ("avxifma", "avx2"),
    ("avx2", "portable"),
    ("neon", "portable"),
)


def _title(name: str, method: str | None) -> str:
    return f"{name}, `{method}`" if method else name


def back_ends(setup: Setup) -> str:
    names, count, rows = lanecurve.backends(), setup.rows(8192), []
    pairs = [pair for pair in _PAIRS if set(pair) <= set(names)]
    for name, method in _JOBS:
        trials = {each: in_one_call(workload(name, count), backend=each, method=method) for each in names}
        interleave(trials.values(), setup.rounds(11))
        gains = (f"{trials[one].times(trials[other]):.2f}" for one, other in pairs)
        rows.append([_title(name, method), *map(timed, trials.values()), *gains])
    header = [f"µs a row, of {count:,}", *(f"`{name}`" for name in names)]
    return table([*header, *(f"`{one}` over `{other}`" for one, other in pairs)], rows)


def threads(setup: Setup) -> str:
    cores = max(_engine.usable_cores(), 2)
    counts = sorted({cores, *(2**i for i in range(cores.bit_length()))})
    rows = []
    for name, method in (("verify", "each"), ("verify", "auto"), ("sign", None), ("x25519-exchange", None)):
        # Each thread needs a whole chunk for the equation to cost what it does on one.
        load = workload(name, setup.rows((32768 if method == "auto" else 8192) * cores))
        trials = [in_one_call(load, threads=count, method=method) for count in counts]
        interleave(trials, setup.rounds(11))
        rows.append(
            [
                _title(name, method),
                f"{load.rows:,}",
                *map(timed, trials),
                f"{trials[-1].times(trials[0]):.2f}",
            ]
        )
    header = ["µs a row", "rows", *(f"{count} thread{'s' * (count > 1)}" for count in counts)]
    return table([*header, f"{cores} threads over 1"], rows)


def rows(setup: Setup) -> str:
    cores, lines = _engine.usable_cores(), []
    for power in range(4, 6 if setup.quick else 8):
        trial = in_one_call(workload("verify", 10**power), threads=cores)
        seconds = trial.time()
        lines.append([f"{trial.rows:,}", f"{seconds:.2f}", number(1e6 * seconds / trial.rows)])
    return table(["rows", f"seconds, on {cores} threads", "µs a row"], lines, words=0)
