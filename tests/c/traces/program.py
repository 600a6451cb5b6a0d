"""Builds and runs compare.c around one library, and reads what it found."""

import functools
import hashlib
import re
from pathlib import Path
from typing import NamedTuple

import answers
import machines
from answers.program import entry_points

from build import ANSWERS_FLAGS, TESTS, UNHARDENED, Build, included, run

from . import probes, record

CASES = sorted(Path(TESTS, "constant_time/cases").glob("*.c"))
FLAGS = ["-std=c11", "-O2", "-fno-pie", "-fno-strict-aliasing", *UNHARDENED]

# The flags in /proc/cpuinfo with which all of a back end's code can run on this CPU.
NEEDS = {"avx2": {"avx2", "bmi1", "bmi2", "sha_ni"}}
NEEDS["avx512"] = NEEDS["avx2"] | {"avx512f"}
NEEDS["avx512ifma"] = NEEDS["avx512"] | {"avx512ifma"}
NEEDS["avx512ifma256"] = NEEDS["avx512ifma"] | {"avx512vl"}
NEEDS["avxifma"] = NEEDS["avx2"] | {"avx_ifma"}

RESIDUE = "a secret stays in the scratch or on the stack"
FAULTS = {
    "residue": RESIDUE,
    "lost": "no secret reached the result",
    "unfaithful": "the copy with probes and the library give different results",
}

known_answers = functools.cache(answers.source)


class Fault(NamedTuple):
    what: str
    where: str


class Outcome(NamedTuple):
    machine: str
    faults: list[Fault]
    entries: set[str]  # those that ran
    calls: int
    records: int  # for each secret


def machine_for(library, name):
    if library.architecture == "aarch64":
        return "qemu"
    flags = set(Path("/proc/cpuinfo").read_text(encoding="utf-8").split())
    return "this CPU" if NEEDS.get(name.partition("_")[0], set()) <= flags else "Bochs"


def settings(table, only_case, with_answers):
    return included("traces/compare.h") + (
        f'const size_t TABLE = {table};\nconst char ONLY_CASE[] = "{only_case}";\n'
        f"void (*const KNOWN_ANSWERS)(const lc_backend *) = {'known_answers' if with_answers else 'NULL'};\n"
        "const bool LONG_BATCHES = false;\n"
    )


def doors():
    lines, fields = [included("traces/compare.h")], []
    for entry, count in entry_points().items():
        door, names = entry.replace(".", "_"), [f"a{i}" for i in range(count)]
        arguments = f"(const uint64_t[MOST_ARGUMENTS]){{{', '.join(names)}}}"
        lines += [
            f"static uint64_t {door}({', '.join(f'uint64_t {name}' for name in names)}) {{",
            f'return enter("{entry}", offsetof(lc_backend, {entry}), {arguments}); }}',
        ]
        fields.append(f".{entry} = (__typeof__(DOORS.{entry}))(void (*)(void)){door},")
    return "\n".join([*lines, "const lc_backend DOORS = {", *fields, "};", ""])


class Tracer:
    """One library with its probes, ready to run any of its back ends."""

    def __init__(self, folder, library):
        self._library = library
        self._build = Build(folder, None, [f"{library.architecture}-linux-gnu-gcc"], FLAGS)
        image = Path(folder, hashlib.sha256(library.image).hexdigest())
        self._units = [
            (probes.assembly(library, image), "-x", "assembler"),
            (included("traces/compare.c"), *["-DWINDOWS"] * library.windows),
            (doors(),),
            (included("cpu.c"),),
            (included("outputs.c"),),
            *((included(path.relative_to(TESTS)),) for path in CASES),
        ]

    def program(self, name, only_case="", *, with_answers=False):
        """Builds it, and returns a function that runs it and gives its Outcome."""
        machine = machine_for(self._library, name)
        units = [*self._units, (settings(self._library.backends()[name], only_case, with_answers),)]
        if with_answers:
            units.append((known_answers(), *ANSWERS_FLAGS))
        if machine == "Bochs":
            image = self._build.link_bare(units)
            model = machines.MODELS[name] if name == "avxifma" else "tigerlake"  # both have SHA
            return lambda: self._read(machine, machines.bochs_output(image, model))
        command = [*["qemu-aarch64"] * (machine == "qemu"), self._build.link_hosted(units, "-static")]
        return lambda: self._read(machine, run(*command, timeout=machines.TIMEOUT))

    def _read(self, machine, output):
        machines.read(output)  # it finished
        faults, entries, lengths = [], set(), []
        for case, what, rows, number in re.findall(r"case (\w+) ([\w.]+) (\d+) (\d+)$", output, re.MULTILINE):
            where = f"{case}, {rows} rows"
            if what in ("differs", "refused"):
                kind, place = record.explain(int(number), self._library)
                faults.append(Fault(kind if what == "differs" else record.UNKNOWN, f"{where}, {place}"))
            elif what in FAULTS:
                faults.append(Fault(FAULTS[what], where))
            else:
                entries.add(what)
                lengths.append(int(number))
        return Outcome(machine, faults, entries, len(lengths), sum(lengths))
