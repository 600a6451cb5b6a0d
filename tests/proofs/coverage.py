"""Finds arithmetic that has no proof."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatch

from .backend import Backend
from .prover import Function

# Every function in these files is arithmetic. So is any other that reaches into an element for its limbs or
# its magnitude. Code that gets at limbs in another way, such as a cast or memcpy, is not found.
FILES = ["csrc/field/*", "csrc/scalar/*", "csrc/hash/poly1305_*"]
_OPENS_ELEMENT = re.compile(r"getelementptr [a-z ]*%struct\.(fe|f127|f127_wide), [^,]*, i32 0, i32 \d")
_SETS_MAGNITUDE = {"fe_set_mag", "f127_set_bits"}

# Functions, and whole files, that are only tested. The table in docs/security.md must agree.
ONLY_TESTED = {
    # Powers, inverses and roots: chains of operations that are each proved.
    *("fe_sqr_then_mul", "fe_pow_p58", "fe_invert", "fe_invert_many", "fe_sqrt_ratio", "fe_times_constant"),
    *("f127_sqr_then_mul", "f127_invert", "f127_invert_many"),
    # Division steps.
    *("divstep_third", "divstep_batch", "divstep_apply", "fe_invert_one", "fe_invert_nonzero"),
    # Lookups in the table of the base point. The one for AVX2 negates with fe_bias.
    *("base_half", "base_pick", "base_addend", "base_set_mags", "fe_bias"),
    # Reading, inverting and recoding scalars.
    *(f"csrc/scalar/{name}.h" for name in ("decimal", "digits", "halve", "invert", "sparse")),
}

# Each is a function in some back ends and a macro in others. The first two have claims; the rest are tested.
_KNOWN_MACROS = {"fe_mul_loose", "fe_sqr_loose", "fe_invert_nonzero", "base_addend"}


def _in_files(file: str) -> bool:
    return any(fnmatch(file, pattern) for pattern in FILES)


def _is_arithmetic(function: Function) -> bool:
    opens = bool(_OPENS_ELEMENT.search(function.body) or _SETS_MAGNITUDE.intersection(function.callees))
    return _in_files(function.file) or (function.file.startswith("csrc/") and opens)


def arithmetic_of(backend: Backend) -> dict[str, Function]:
    """The functions of either build that are arithmetic, except the checked build's own tools."""
    shipped, checked = backend.shipped.module.functions, backend.checked.module.functions
    return {
        name: function
        for name, function in [*checked.items(), *shipped.items()]
        if _is_arithmetic(function) and (name in shipped or not _in_files(function.file))
    }


def functions_without_proof(backend: Backend, claimed: Iterable[str]) -> Iterator[str]:
    """A function needs a claim of its own, unless all that call it are proved, and so prove it too."""
    functions, arithmetic = backend.shipped.module.functions, arithmetic_of(backend)
    proved = set(claimed)
    proved |= {callee for name in proved if name.startswith("proof_") for callee in functions[name].callees}
    callers = {name: set[str]() for name in arithmetic}
    for caller in functions.values():
        for callee in callers.keys() & caller.callees:
            callers[callee].add(caller.name)
    while helpers := {name for name in callers.keys() - proved if callers[name] and callers[name] <= proved}:
        proved |= helpers
    for name in sorted(callers.keys() - proved):
        if not {name, arithmetic[name].file} & ONLY_TESTED:
            yield f"{name} in {arithmetic[name].file} has no proof: give it a claim in tests/proofs/claims"


def formulas_that_differ(backend: Backend) -> Iterator[str]:
    """The checked build vouches for a formula's magnitudes only if it runs the operations that ship."""
    operations = arithmetic_of(backend).keys() & backend.shipped.module.functions
    operations.discard("fe_bias")  # it changes nothing, and fe_sub works out a magnitude from it
    for name, shipped in backend.shipped.module.functions.items():
        checked = backend.checked.module.functions.get(name)
        if checked and shipped.file.startswith("csrc/"):
            ships, checks = ([x for x in side.callees if x in operations] for side in (shipped, checked))
            if ships != checks:
                yield f"{name} in {shipped.file} calls other operations in the checked build"


def files_without_proof(
    sources: Mapping[str, str], compiled: set[str], arithmetic: set[str]
) -> Iterator[str]:
    """Files of arithmetic that no back end includes, and macros that could stand in for a proved function."""
    for file, text in sources.items():
        needs_proof = _in_files(file) and file not in ONLY_TESTED
        if needs_proof and file not in compiled:
            yield f"{file} has no proof: no back end that ships includes it"
        for macro in sorted(set(re.findall(r"#\s*define\s+([a-z]\w*)", text)) - _KNOWN_MACROS):
            if needs_proof or macro in arithmetic:
                yield f"the macro {macro} in {file} has no proof: make it a function, and give it a claim"
