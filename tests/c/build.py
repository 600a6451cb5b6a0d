"""Compiles the core and the C tests into programs. A build makes each object once."""

import hashlib
import os
import runpy
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path("tests/c")
BACKENDS = sorted(path.stem for path in Path("csrc/backends").glob("*.c"))
BASELINE = ["sse2", "portable"]
X86 = ["avx512ifma", "avx512", "avx512ifma256", "avxifma", "avx2", *BASELINE]
ARM = ["neon", "portable"]
TWINS = ["avx512ifma_emulated", "avx512_emulated", "avxifma_emulated"]

WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wpedantic", "-Werror", "-Wno-psabi"]
# As the extension is built: Python adds the last two.
RELEASE = [*runpy.run_path("csrc/build_ffi.py")["FLAGS"], "-fPIC", "-fwrapv"]
ANSWERS_FLAGS = ["-O0", "-fno-sanitize=undefined", "-Wno-overlength-strings"]
# A bare machine has no C library to call.
UNHARDENED = ["-fno-stack-protector", "-U_FORTIFY_SOURCE"]


def run(*command, **options):
    """Run a command that must succeed, and return its output."""
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False, **options)
    if done.returncode:
        raise SystemExit(f"{done.stdout}status {done.returncode} from: {' '.join(map(str, command))}")
    return done.stdout


def each(function, items):
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count()))) as pool:
        return list(pool.map(function, items))


def included(path):
    return f'#include "{path}"\n'


def kernels(name):
    return included(f"backends/{name}.c")


def arithmetic(name):
    """The back end's own choice of target, lanes and fields, under the tests in place of the kernels."""
    text = Path(f"csrc/backends/{name}.c").read_text(encoding="utf-8")
    assert "backends/kernels.h" in text
    return text.replace("backends/kernels.h", "arithmetic/suite.h")


def subjects(names, with_kernels, long_batches):
    """The list of what to test. Back ends whose kernels are left out are only names to the dispatcher."""
    lines = [included("harness.h"), f"const bool LONG_BATCHES = {int(long_batches)};"]
    rows = []
    for name in BACKENDS:
        table = f"lc_backend_{name}"
        if name not in with_kernels:
            lines.append(f'const lc_backend {table} = {{.name = "{name}"}};')
        if name in names:
            lines.append(f"void {table}_arithmetic(void), {table}_misuse(const char *);")
            rows.append(f'{{"{name}", {table}_arithmetic, {table}_misuse, {int(name in with_kernels)}}},')
    return "\n".join([*lines, "const subject SUBJECTS[] = {", *rows, "{0}};\n"])


class Build:
    """One compiler with one set of flags. A unit is the text of a C file, and any flags of its own."""

    def __init__(self, folder, answers, compiler, flags):
        self.name = " ".join(compiler)
        self.folder = Path(folder)
        self._answers = answers
        self._command = [*compiler, *flags]

    def _path(self, *key):
        return self.folder / hashlib.sha256(repr((self._command, key)).encode()).hexdigest()[:16]

    def _object(self, unit):
        text, *flags = unit
        path = self._path(unit)
        if not path.exists():
            source = [] if "-x" in flags else ["-x", "c", *WARNINGS]
            run(*self._command, "-Icsrc", f"-I{TESTS}", *source, *flags, "-c", "-o", path, "-", input=text)
        return path

    def objects(self, units):
        return each(self._object, units)

    def _units(self, names, with_kernels, emulated, cpu=(), long_batches=True):
        """The largest come first, so that the threads end together."""
        return [
            *((kernels(name), *self._twin_flags(name), *self._limits(name)) for name in with_kernels),
            *((arithmetic(name), *self._twin_flags(name)) for name in names),
            (self._answers, *ANSWERS_FLAGS),
            (subjects(names, with_kernels, long_batches and not emulated),),
            (included("arithmetic/oracle.c"), *["-DWITH_GMP"] * (not emulated)),
            (included("cpu.c"), *cpu),
            *((included(path),) for path in ("dispatch.c", "features.c", "harness.c", "outputs.c")),
        ]

    def _twin_flags(self, name):
        """ASan's marks around a twin's temporary vectors are most of its work.
        So under gcc it does not track their scopes, and under clang a twin has UBSan alone."""
        if "-DLC_CHECKED" not in self._command or not name.endswith("_emulated"):
            return []
        if self.name == "gcc":
            return ["-fno-sanitize-address-use-after-scope"]
        return ["-fno-sanitize=address"]

    def _limits(self, name):
        # The GNU assembler can refuse any instruction that is used without asking whether the CPU has it.
        avx2 = "+avx2+bmi+bmi2+sha"
        avx512 = f"{avx2}+fma+f16c+avx512f"
        sets = {
            "portable": "",
            "sse2": "",
            "avx2": avx2,
            "avxifma": avx2,  # its two other instructions are given as bytes
            "avx512": avx512,
            "avx512ifma": f"{avx512}+avx512ifma",
            "avx512ifma256": f"{avx512}+avx512ifma+avx512vl",
        }
        # "ibt" admits endbr64, which some compilers emit by default and old CPUs take for a no-op.
        return [f"-Wa,-march=generic64+ibt{sets[name]}"] if self.name == "gcc" and name in sets else []

    def hosted(self, names=(), *, with_kernels=True, emulated=False, long_batches=True):
        """A program that tests those of these back ends that the CPU offers."""
        units = self._units(names, names if with_kernels else (), emulated, long_batches=long_batches)
        return self.link_hosted(units, "-static" if emulated else "-lgmp")

    def link_hosted(self, units, *options):
        objects = self.objects([*units, (included("hosted.c"),)])
        path = self._path(objects)
        run(*self._command, *objects, *options, "-o", path)
        return path

    def bare(self, names=(), *, xcr0=0xE7, cpu=()):
        """The same as a ROM and a disk, whose start-up code enables the registers in `xcr0`."""
        return self.link_bare(self._units(names, names, True, cpu), xcr0)

    def link_bare(self, units, xcr0=0xE7):
        start = included("bochs/start.S"), "-x", "assembler-with-cpp", f"-DXCR0={xcr0}"
        library = included("bochs/bare.c"), "-ffreestanding"
        objects = self.objects([*units, library, start])
        path = self._path(objects)
        run("ld", "-static", "-T", TESTS / "bochs/layout.ld", *objects, "-o", path, stderr=subprocess.STDOUT)
        for section in ("rom", "image"):
            run("objcopy", "-O", "binary", "-j", f".{section}", path, f"{path}.{section}")
        return path
