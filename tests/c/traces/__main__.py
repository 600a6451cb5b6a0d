"""usage: .ci/traces FILE...    Each is a wheel or an extension, with this checkout's C interface."""

import functools
import sys
import tempfile
import zipfile
from pathlib import Path

from answers.program import entry_points

from build import ARM, X86, each

from . import library, plants
from .program import Tracer, machine_for

# Every other entry point must be called by a case, unless its name ends in _vartime.
SEE_NO_SECRET = {
    "comb_table_size",
    "build_public_base",
    "build_secret_base",
    "ed25519.hash_rows",
    "exchange.from_ed25519_public_keys",
    "group.msm_terms",
}

check_plants = functools.cache(plants.check)
codes_seen = set()


def is_new(core):
    """Whether no library so far had these instructions on 512-bit registers. Several wheels share them."""
    texts = (instruction.text for instruction in core.instructions.values())
    code = tuple(text for text in texts if "%zmm" in text and "%rip" not in text)
    new = code not in codes_seen
    codes_seen.add(code)
    return new


def extension(path, folder):
    if path.suffix != ".whl":
        return path
    with zipfile.ZipFile(path) as wheel:
        (name,) = (name for name in wheel.namelist() if name.endswith((".so", ".pyd")))
        return Path(wheel.extract(name, folder))


def check(path, folder):
    print(path.name, flush=True)
    core = library.read(extension(path, folder))
    names = {"x86_64": X86, "aarch64": ARM}[core.architecture]
    if sorted(core.backends()) != sorted(names):
        raise SystemExit(f"it has the back ends {sorted(core.backends())}, and should have {names}")
    check_plants(folder, core.architecture, core.windows)

    secret_entries = {entry for entry in entry_points() if not entry.endswith("_vartime")} - SEE_NO_SECRET
    tracer = Tracer(folder, core)
    # A wheel's Python tests cannot reach the back ends that need Bochs, so those get the known answers here.
    untested = [name for name in names if machine_for(core, name) == "Bochs"] if is_new(core) else []
    programs = [tracer.program(name, with_answers=name in untested) for name in names]
    outcomes = each(lambda program: program(), programs)
    passed = True
    for name, (machine, faults, entries, calls, records) in zip(names, outcomes, strict=True):
        problems = [f"{fault.what}: {fault.where}" for fault in faults]
        problems = problems or [f"no case calls {entry}" for entry in sorted(secret_entries - entries)]
        verdict = "FAILED" if problems else f"the same {records:,} records in {calls} calls"
        if name in untested and not problems:
            verdict += ", and the known answers"
        print(f"  {name} on {machine}: {verdict}", *problems, sep="\n    ", flush=True)
        passed &= not problems
    return passed


def main(paths):
    verdicts = []
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            if "macosx" in path.name:
                print(f"{path.name}\n  not checked: the macOS wheels are never run", flush=True)
            else:
                verdicts.append(check(path, folder))
    return bool(verdicts) and all(verdicts)


if __name__ == "__main__":
    sys.exit(not main(map(Path, sys.argv[1:])) if sys.argv[1:] else __doc__)
