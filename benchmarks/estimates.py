"""Instruction counts and llvm-mca's cycles for the inner operations, for CPUs that are not at hand.

    python benchmarks/estimates.py [back end ...]

Run it from the project's root on x86-64, with gcc, aarch64-linux-gnu-gcc and llvm-mca. These are estimates,
not measurements: llvm-mca assumes that every load hits the cache and waits for no store, so its cycles are
what the execution ports allow.
"""

import functools
import re
import runpy
import subprocess
import sys
from pathlib import Path

X86 = ("gcc", "x86_64")
ARM = ("aarch64-linux-gnu-gcc", "aarch64")

# A back end, the rows in a vector, a toolchain and llvm-mca's name for a CPU.
Target = tuple[str, int, tuple[str, str], str]
TARGETS: list[Target] = [
    ("avx2", 4, X86, "znver3"),
    ("avx2", 4, X86, "skylake"),
    ("avx512", 8, X86, "skylake-avx512"),
    ("avx2", 4, X86, "icelake-server"),
    ("avx512", 8, X86, "icelake-server"),
    ("avxifma", 4, X86, "icelake-server"),
    ("avx512ifma256", 4, X86, "icelake-server"),
    ("avx512ifma", 8, X86, "icelake-server"),
    ("sse2", 2, X86, "sandybridge"),
    ("portable", 1, X86, "sandybridge"),
    ("neon", 2, ARM, "cortex-a57"),
    ("portable", 1, ARM, "cortex-a57"),
    ("neon", 2, ARM, "cyclone"),
    ("portable", 1, ARM, "cyclone"),
]

# A title, and the parameters and the body of a C function that does the operation once.
OPERATIONS = [
    ("product", "fe *r, fe *a, fe *b", "fe_mul_apart(r, a, b);"),
    ("square", "fe *r, fe *a", "fe_sqr_apart(r, a);"),
    ("doubling", "ge_completed *c, ge *p", "ge_double(c, p), ge_finish_xyz(p, c);"),
    ("mixed addition", "ge *p, ge_niels *q", "ge_accumulate(p, p, q);"),
    ("X25519 step", "mont *p, mont *q, vec *mask, fe *u", "mont_step(p, q, *mask, u);"),
    ("Kummer step", "kummer_point *p, vec *mask, kummer_ratios *d", "kummer_step(p, p + 1, *mask, d);"),
]
HEADERS = ("curve/edwards.h", "curve/montgomery.h", "curve/kummer.h")

# The same, for one row that is spread over four lanes.
SINGLE_ROW = [
    ("doubling", "gq *p", "gq_double(p);"),
    ("addition", "gq *p, gq_cached *q", "gq_add(p, q);"),
    ("X25519 step", "fe *p, vec *mask, fe *known", "mont_quad_step(p, *mask, known);"),
]
SINGLE_ROW_HEADERS = ("curve/edwards_quad.h", "curve/montgomery_quad.h")

# Stands in for csrc/simd/vex.h, whose bytes llvm-mca cannot read.
VEX_BY_NAME = """
#define LC_SIMD_VEX_H
#define VEX_0F38_W1(opcode) VEX_##opcode " %2, %1, %0"
#define VEX_0xb4 "vpmadd52luq"
#define VEX_0xb5 "vpmadd52huq"
"""

# The counts are of straight code, so the few loops of four rounds are laid out flat.
FLAT = ["-fpeel-loops", "--param=max-completely-peeled-insns=10000"]
CALL = re.compile(r"(call|bl|jmp|b)\s+([a-z_][\w.]*)$")
BRANCH = re.compile(r"(j\w+|b|b\.?(eq|ne|lt|le|gt|ge|hi|ls|cc|cs|mi|pl)|[ct]bn?z)\s")
UNMODELLED = re.compile(r"(call|bl|jmp|b|ret|vzeroupper)\b")  # llvm-mca would charge a call 100 cycles
ITERATIONS = 20


def run(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def definitions(headers: tuple[str, ...], operations: list[tuple[str, str, str]], prefix: str) -> list[str]:
    """Lines of C that make each operation a function, named by the prefix and its index."""
    includes = [f'#include "{header}"' for header in headers]
    return includes + [
        f"void {prefix}{i}({names}) {{ {body} }}" for i, (_, names, body) in enumerate(operations)
    ]


@functools.cache
def functions(backend: str, compiler: str) -> dict[str, list[str]]:
    """Each function's instructions, for the back end compiled with the operations in place of kernels."""
    lines = definitions(HEADERS, OPERATIONS, "operation")
    lines += ["#ifdef QUADS", *definitions(SINGLE_ROW_HEADERS, SINGLE_ROW, "single_row"), "#endif"]
    source = Path(f"csrc/backends/{backend}.c").read_text(encoding="utf-8")
    source = VEX_BY_NAME + source.replace('#include "backends/kernels.h"', "\n".join(lines))
    flags = runpy.run_path("csrc/build_ffi.py")["FLAGS"]
    assembly = run([compiler, *flags, *FLAT, "-Icsrc", "-S", "-o-", "-xc", "-"], source)
    bodies = re.findall(r"^([a-z_][\w.]*):$(.*?)^\t\.size", assembly, re.MULTILINE | re.DOTALL)
    return {name: re.findall(r"^\t([a-z].*)$", body, re.MULTILINE) for name, body in bodies}


def trace(code: dict[str, list[str]], name: str) -> list[str]:
    """Every instruction that a call of the function executes."""
    executed = []
    for instruction in code[name]:
        executed.append(instruction)
        if call := CALL.match(instruction):
            executed += trace(code, call[2])
        elif BRANCH.match(instruction):
            raise SystemExit(f"{name} has a branch, so its instructions cannot be counted: {instruction}")
    return executed


def cycles(instructions: list[str], architecture: str, cpu: str) -> float:
    command = ["llvm-mca", f"-mtriple={architecture}", f"-mcpu={cpu}", f"-iterations={ITERATIONS}"]
    report = run(command, "\n".join(line for line in instructions if not UNMODELLED.match(line)))
    return int(re.findall(r"Total Cycles:\s+(\d+)", report)[0]) / ITERATIONS


def print_table(operations: list[tuple[str, str, str]], prefix: str, targets: list[Target]) -> None:
    print("| back end | model |", " | ".join(title for title, _, _ in operations), "|")
    print("|---|---|" + "--:|" * len(operations))
    for backend, rows, (compiler, architecture), cpu in targets:
        traces = [trace(functions(backend, compiler), f"{prefix}{i}") for i in range(len(operations))]
        cells = [f"{len(each) / rows:.0f} / {cycles(each, architecture, cpu) / rows:.1f}" for each in traces]
        print(f"| `{backend}` | {cpu} |", " | ".join(cells), "|", flush=True)


def main(wanted: list[str]) -> None:
    targets = [target for target in TARGETS if not wanted or target[0] in wanted]
    print("Instructions / estimated cycles, for one row: those of a vector, over its lanes.\n")
    print_table(OPERATIONS, "operation", targets)
    if quads := [(backend, 1, tools, cpu) for backend, lanes, tools, cpu in targets if lanes == 4]:
        print("\nThe same, for a single row that is spread over four lanes.\n")
        print_table(SINGLE_ROW, "single_row", quads)


if __name__ == "__main__":
    main(sys.argv[1:])
