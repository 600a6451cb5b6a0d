"""The C tests: `python tests/c/run.py native` or `emulated`, from the root. See docs/backends.md."""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[1]))  # for `support`

import answers
import encoding
import machines

from build import (
    ARM,
    BACKENDS,
    BASELINE,
    RELEASE,
    TWINS,
    UNHARDENED,
    X86,
    Build,
    each,
    included,
    kernels,
    run,
)

# The back end with the same lanes and radix, which GMP can check on any x86 machine.
CHECKED_AS = {
    "avx512ifma": "avx512ifma_emulated",
    "avx512": "avx512_emulated",
    "avx512ifma256": "avxifma_emulated",
    "avxifma": "avxifma_emulated",
    "neon": "sse2",
}

UP_TO_AVX2 = ["avx2", *BASELINE]
OFFERED_ON = {
    "tigerlake": ["avx512ifma", "avx512", "avx512ifma256", *UP_TO_AVX2],
    "corei7_skylake_x": ["avx512", *UP_TO_AVX2],
    "arrow_lake": ["avxifma", *UP_TO_AVX2],
}

SANITIZED = [
    *("-std=c11", "-g1", "-DLC_CHECKED", "-DLC_EMULATED"),
    *("-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"),
]

MISUSES = ["product", "square", "difference", "formula", "limb", "f127-limb", "f127-scale", "f127-carry"]
IFMA_MISUSES = ["madd52lo", "madd52hi"]

# All that the core needs from a C library, for targets whose own headers are not here.
STRING_H = """#include <stddef.h>
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
"""

PACKAGE_CHECK = """
import lanecurve
from lanecurve import ed25519, kummer, x25519
secret, public = ed25519.generate(9)
signatures = ed25519.sign(secret, b"yes")
signatures[4, 0] ^= 1
assert ed25519.verify(public, b"yes", signatures).tolist() == [i != 4 for i in range(9)]
assert ed25519.verify(bytes(public[0]), b"yes", ed25519.sign(bytes(secret[0]), b"yes"))
for scheme in x25519, kummer:
    secret, public = scheme.generate(2)
    shared, ok = scheme.exchange(secret, public[::-1])
    assert ok.all() and (shared[0] == shared[1]).all()
print(*(name for name in lanecurve.backends() if not name.endswith("_emulated")))
"""

START = time.monotonic()


def confirm(what, got, expected):
    if got != expected:
        raise SystemExit(f"{what}: got {got}, expected {expected}")
    print(f"[{time.monotonic() - START:4.0f} s] {what}: {', '.join(got)}", flush=True)


def is_stopped(program, name, misuse):
    done = subprocess.run([program, name, misuse], capture_output=True, text=True, check=False)
    return done.returncode == -signal.SIGABRT and "bound broken" in done.stderr


def check_natively(build, *, thorough):
    """Unless `thorough`, leaves out the long batches, and any twin whose real back end runs here."""
    offered = machines.hosted(build.hosted()).offered
    spare = [] if thorough else [CHECKED_AS[name] for name in offered if CHECKED_AS.get(name) in TWINS]
    names = [name for name in offered if name not in spare]
    program = build.hosted(names, long_batches=thorough)
    confirm(f"{build.name}, checked, ASan and UBSan", list(machines.hosted(program).digests), names)
    for name in names:
        misuses = MISUSES + IFMA_MISUSES * ("ifma" in name)
        stopped = [misuse for misuse in misuses if is_stopped(program, name, misuse)]
        confirm(f"{build.name}, {name} stops", stopped, misuses)


def native(folder, source):
    check_natively(Build(folder, source, ["gcc"], [*SANITIZED, "-O1"]), thorough=True)
    # clang takes minutes to optimise sanitized code, and unoptimised code is slow to run.
    check_natively(Build(folder, source, ["clang"], [*SANITIZED, "-O0"]), thorough=False)


def confirm_emulated(what, report, offered, names, trusted):
    """The known answers passed, and the arithmetic was that which GMP has checked, limb for limb."""
    confirm(f"{what} is offered", report.offered, offered)
    confirm(f"{what} passed", report.digests, {name: trusted[CHECKED_AS.get(name, name)] for name in names})


def check_x86(build, trusted):
    report = machines.hosted(build.hosted(X86))
    confirm(f"{build.name}, natively", list(report.digests), report.offered)
    trusted = trusted | {name: report.digests[name] for name in BASELINE}
    if not encoding.agrees(build.folder, [build.name]):
        raise SystemExit(f"{build.name} and simd/vex.h do not give the assembler's bytes")
    images = [(build.bare([name]), model) for name, model in machines.MODELS.items()]
    reports = each(lambda image: machines.bochs(*image), images)
    for (name, model), report in zip(machines.MODELS.items(), reports, strict=True):
        confirm_emulated(f"{build.name}, {model} under Bochs", report, OFFERED_ON[model], [name], trusted)
    return trusted


def check_arm(build, trusted):
    report = machines.hosted("qemu-aarch64", build.hosted(ARM, emulated=True))
    confirm_emulated(f"{build.name}, under qemu", report, ARM, ARM, trusted)


def check_dispatch(build):
    program = build.hosted()
    for lacking in ("", "avx", "avx2", "bmi1", "bmi2", "xsave"):
        cpu = "max,-avx512f" + f",-{lacking}" * bool(lacking)
        offered = machines.hosted("qemu-x86_64", "-cpu", cpu, program).offered
        confirm(f"qemu's {cpu} is offered", offered, BASELINE if lacking else UP_TO_AVX2)
    for system, image, expected in (
        ("a system that saves no zmm", build.bare(xcr0=7), UP_TO_AVX2),
        ("a system that saves no ymm", build.bare(xcr0=3), BASELINE),
        ("the macOS branch", build.bare(cpu=["-D__APPLE__"]), UP_TO_AVX2),
    ):
        confirm(f"tigerlake with {system} is offered", machines.bochs(image, "tigerlake").offered, expected)
    offered = machines.bochs(build.bare(xcr0=3), "arrow_lake").offered
    confirm("arrow_lake with a system that saves no ymm is offered", offered, BASELINE)
    offered = run("qemu-x86_64", "-cpu", "Nehalem", sys.executable, "-c", PACKAGE_CHECK).split()
    confirm("the package works on Nehalem, with", offered, BASELINE)


def compile_for_macos(folder):
    Path(folder, "string.h").write_text(STRING_H)
    for architecture, names in (("x86_64", X86), ("arm64", ARM)):
        compiler = ["clang", f"--target={architecture}-apple-macos11"]
        # The other targets have been through the optimiser, which is most of the time.
        flags = [*RELEASE, "-O1", "-ffreestanding", "-nostdlibinc", "-isystem", folder]
        units = [*map(kernels, names), included("cpu.c"), included("dispatch.c")]
        Build(folder, None, compiler, flags).objects([(unit,) for unit in units])
        confirm(f"only compiled for macOS on {architecture}", names, names)


def emulated(folder, source):
    confirm("every back end has a machine", BACKENDS, sorted({*X86, *ARM, *TWINS}))
    twins = Build(folder, source, ["gcc"], ["-std=c11", "-O1", "-DLC_EMULATED"])
    trusted = machines.hosted(twins.hosted(TWINS, with_kernels=False)).digests
    for x86, arm in (
        (["gcc"], ["aarch64-linux-gnu-gcc"]),
        (["clang"], ["clang", "--target=aarch64-linux-gnu"]),
    ):
        digests = check_x86(Build(folder, source, x86, RELEASE + UNHARDENED), trusted)
        check_arm(Build(folder, source, arm, RELEASE), digests)
    check_dispatch(Build(folder, source, ["gcc"], RELEASE + UNHARDENED))
    compile_for_macos(folder)


if __name__ == "__main__":
    task = {"native": native, "emulated": emulated}.get(" ".join(sys.argv[1:])) or sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        task(temporary, answers.source())
