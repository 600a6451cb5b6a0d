"""Compiles a back end's own source for the prover."""

from __future__ import annotations

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .prover import Machine, Module, Unproved

TARGETS = ["x86_64-linux-gnu", "aarch64-linux-gnu"]
HARNESS = Path(__file__).parent / "harness"

_FLAGS = [
    *("-std=c11", "-O2"),  # as the extension is built, so that the same macros are defined
    *("-Xclang", "-disable-llvm-passes"),  # but with no optimiser: each function stays as it is written
    *("-S", "-emit-llvm", "-fno-discard-value-names", "-gline-tables-only", "-w"),
    "-Dunused=used",  # turns the attribute of INLINE and OUTLINE, so that functions with no caller are kept
    *("-ffreestanding", "-nostdlibinc"),
]

# Any target can be compiled on any machine, since this is all that the core needs of a C library.
_LIBRARY = {
    "stdio.h": "",
    "stdlib.h": "",
    "string.h": """
        #include <stddef.h>
        void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
        void *memset(void *, int, size_t);
        int memcmp(const void *, const void *, size_t);
        size_t strlen(const char *);
    """,
}

_SOURCE = """
#include "common.h"
#ifdef LC_CHECKED
void proof_check(bool holds);
#undef CHECK
#define CHECK(holds) proof_check(holds)
#endif
#include "backends/{name}.c"
"""


@dataclass(frozen=True)
class Backend:
    """One back end for one target, as it ships and as the checked build has it."""

    name: str
    target: str
    shipped: Machine
    checked: Machine

    def __str__(self) -> str:
        return f"{self.name} on {self.target.partition('-')[0]}"

    def has(self, function: str) -> bool:
        return function in self.shipped.module.functions

    def constant(self, macro: str, limb: int = 0) -> int:
        """The value of a macro that the harness lists."""
        value = self.shipped.run(f"proof_{macro}", [limb])
        if not isinstance(value, int) or value != self.checked.run(f"proof_{macro}", [limb]):
            raise Unproved(f"{macro} is not the same constant in both builds")
        return value


def shipped_names(root: Path) -> list[str]:
    """The emulated back ends are only for tests."""
    names = sorted(path.stem for path in (root / "csrc/backends").glob("*.c"))
    return [name for name in names if not name.endswith("_emulated")]


def compile_backend(root: Path, name: str, target: str) -> Backend | None:
    """None if the back end is not for this target. `root` holds the folder csrc."""
    source = _SOURCE.format(name=name)
    shipped = compile_source(root, source, target)
    if "proof_LANES" not in shipped.functions:
        return None
    return Backend(
        name, target, Machine(shipped), Machine(compile_source(root, source, target, "-DLC_CHECKED"))
    )


def compile_source(root: Path, source: str, target: str, *flags: str) -> Module:
    with tempfile.TemporaryDirectory() as library:
        for header, text in _LIBRARY.items():
            Path(library, header).write_text(text, encoding="utf-8")
        command = ["clang", f"--target={target}", *_FLAGS, *flags, f"-I{HARNESS}", "-Icsrc", f"-I{library}"]
        command += ["-x", "c", "-", "-o", "-"]
        done = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, cwd=root, check=False)
    if done.returncode:
        raise SystemExit(f"clang cannot compile the source for {target}")
    return Module(done.stdout)
