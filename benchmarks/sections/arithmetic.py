"""Below the schemes: double multiplication, and the field and point operations."""

import os
import re
import runpy
import shlex
import subprocess
import tempfile
from pathlib import Path

import lanecurve
from lanecurve.bench import _peers
from lanecurve.bench._contenders import in_one_call
from lanecurve.bench._timing import interleave
from lanecurve.bench._workloads import workload

from .common import BENCHMARKS, Setup, output_of, table, timed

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


def _kernel_cycles(backend: str, folder: Path) -> tuple[str, dict[str, str]]:
    program = folder / backend
    shipped = runpy.run_path("csrc/build_ffi.py")["FLAGS"]
    flags = [*shipped, "-Icsrc", f'-DSOURCE="backends/{backend}.c"']
    # The driver handles the back end's vectors outside its target region. The others need no flag.
    flags += ["-march=native"] if backend.startswith("avx") else []
    compiler = shlex.split(os.environ.get("CC", "cc"))
    subprocess.run([*compiler, *flags, BENCHMARKS / "kernels.c", "-o", program], check=True)
    title, _, lines = subprocess.check_output([program], text=True).partition("\n")
    return title.replace(" 1 lanes", " 1 lane"), dict(re.findall(r"^(.+?) +(\d+) cycles$", lines, re.M))


def cycles(setup: Setup) -> str:
    with tempfile.TemporaryDirectory() as folder:
        columns = dict(_kernel_cycles(name, Path(folder)) for name in lanecurve.backends())
    steps = dict.fromkeys(step for column in columns.values() for step in column)
    rows = [[step, *(column.get(step, "") for column in columns.values())] for step in steps]
    return table(["cycles, for all lanes together", *columns], rows)


def estimates(setup: Setup) -> str:
    return output_of("estimates.py")
