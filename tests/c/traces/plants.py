"""Shows that the check can fail: it must name each leak of planted.c, in each format and on each machine."""

from pathlib import Path

from build import TESTS, each, run

from . import library, record
from .program import RESIDUE, Tracer

LEAKS = {
    "nothing": None,
    "branch": record.BRANCH,
    "zero_branch": record.BRANCH,
    "call": record.BRANCH,
    "load": record.ADDRESS,
    "store": record.ADDRESS,
    "stack_index": record.ADDRESS,
    "division": record.DIVISION,
    "length": record.ARGUMENT,
    "residue": RESIDUE,
}
X86_LEAKS = {
    "string": record.ADDRESS,
    "avx512_branch": record.BRANCH,
    "avx512_load": record.ADDRESS,
    "avx512_masked_load": record.MASK,
    "avx512_masked_store": record.MASK,
    "avx512_gather": record.UNKNOWN,
}


def build(folder, architecture, windows):
    path = Path(folder, f"planted-{architecture}-{windows}")
    target = f"{architecture}-{'windows' if windows else 'linux'}-gnu"
    flags = ["-std=c11", "-O2", "-Wall", "-Werror", "-Icsrc", "-ffreestanding", *["-fPIC"] * (not windows)]
    run("clang", f"--target={target}", *flags, "-c", TESTS / "traces/planted.c", "-o", f"{path}.o")
    linker = [f"{architecture}-linux-gnu-ld", "--shared", "-s", f"{path}.o", "-o", path]
    if windows:  # memset comes from a DLL, as in the wheel
        Path(f"{path}.def").write_text("LIBRARY ucrtbase.dll\nEXPORTS\nmemset\n", encoding="utf-8")
        run("llvm-dlltool", "-m", "i386:x86-64", "-d", f"{path}.def", "-l", f"{path}.a")
        linker += ["-m", "i386pep", "--entry=0", f"{path}.a"]
    run(*linker)
    return library.read(path)


def check(folder, architecture, windows):
    planted = build(folder, architecture, windows)
    tracer = Tracer(folder, planted)
    leaks = LEAKS | (X86_LEAKS if architecture == "x86_64" else {})
    programs = [tracer.program(name, "scalars_invert") for name in leaks]
    outcomes = each(lambda program: program(), programs)
    for (name, leak), outcome in zip(leaks.items(), outcomes, strict=True):
        found = {fault.what for fault in outcome.faults}
        if found != ({leak} if leak else set()) or not (leak or outcome.records):
            raise SystemExit(f"planted {name}: expected {leak}, got {outcome}")
    machines = " and ".join(sorted({outcome.machine for outcome in outcomes}))
    print(f"  {len(leaks) - 1} planted leaks were all named, on {machines}", flush=True)
