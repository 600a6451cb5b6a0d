"""Finds arithmetic that has no proof."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from .backend import Backend
from .prover import Function

# Every function in these files is arithmetic. So is any other that reaches into an element for its limbs.
FILES = ["csrc/field/*", "csrc/scalar/*", "csrc/hash/poly1305_*"]
_READS_LIMBS = re.compile(r"getelementptr [a-z ]*%struct\.(fe|f127|f127_wide), [^,]*, i32 0, i32 0\b")

# Functions, and whole files, that are only tested. The table in docs/security.md must agree.
ONLY_TESTED = {
    # Powers, inverses and roots: chains of operations that are each proved.
    *("fe_sqr_then_mul", "fe_pow_p58", "fe_invert", "fe_invert_many", "fe_sqrt_ratio", "fe_times_constant"),
    *("f127_sqr_then_mul", "f127_invert", "f127_invert_many"),
    # Division steps.
    *("divstep_half", "divstep_batch", "divstep_apply", "fe_invert_one", "fe_invert_nonzero"),
    # Lookups in the table of the base point. The one for AVX2 negates with fe_bias.
    *("base_half", "base_pick", "base_addend", "fe_bias"),
    # Reading, inverting and recoding scalars.
    *(f"csrc/scalar/{name}.h" for name in ("decimal", "digits", "halve", "invert", "sparse")),
}

# A macro could stand in for a function that is proved. The first two have claims; the last is tested.
_KNOWN_MACROS = {"fe_mul_loose", "fe_sqr_loose", "fe_invert_nonzero"}


def _is_arithmetic(function: Function) -> bool:
    in_files = any(fnmatch(function.file, pattern) for pattern in FILES)
    return in_files or (function.file.startswith("csrc/") and bool(_READS_LIMBS.search(function.body)))


def functions_without_proof(backend: Backend, claimed: Iterable[str]) -> Iterator[str]:
    """A function needs a claim of its own, unless all that call it are proved, and so prove it too."""
    functions = backend.shipped.module.functions
    proved = set(claimed)
    proved |= {callee for name in proved if name.startswith("proof_") for callee in functions[name].callees}
    callers = {name: set[str]() for name, function in functions.items() if _is_arithmetic(function)}
    for caller in functions.values():
        for callee in callers.keys() & caller.callees:
            callers[callee].add(caller.name)
    while helpers := {name for name in callers.keys() - proved if callers[name] and callers[name] <= proved}:
        proved |= helpers
    for name in sorted(callers.keys() - proved):
        if not {name, functions[name].file} & ONLY_TESTED:
            yield f"{name} in {functions[name].file} has no proof: give it a claim in tests/proofs/claims"


def files_without_proof(root: Path, compiled: set[str]) -> Iterator[str]:
    """Files of arithmetic that no back end includes, or whose macros could hide code from the proofs."""
    sources = {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8").replace("\\\n", "")
        for path in (root / "csrc").rglob("*.h")
    }
    # The core's own macros. The prover sees the values that each back end gives them.
    own = {name for text in sources.values() for name in re.findall(r"#\s*define\s+(\w+)", text)}
    for file, text in sorted(sources.items()):
        if file in ONLY_TESTED or not any(fnmatch(file, pattern) for pattern in FILES):
            continue
        if file not in compiled:
            yield f"{file} has no proof: no back end that ships includes it"
        for macro in sorted(set(re.findall(r"#\s*define\s+([a-z]\w*)", text)) - _KNOWN_MACROS):
            yield f"the macro {macro} in {file} has no proof: make it a function, and give it a claim"
        conditions = " ".join(re.findall(r"#\s*(?:el)?if\w*(.*)", text))
        for macro in sorted(set(re.findall(r"\b[A-Za-z_]\w*", conditions)) - own - {"defined", "LC_CHECKED"}):
            yield f"{file} has code that depends on {macro}, and only one side of that has a proof"
