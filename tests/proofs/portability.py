"""Finds source that another compiler or system could read differently, since the proofs see only clang's
reading for Linux. These rules look at the text."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatch

from .coverage import FILES

# No back end includes these.
_OUTSIDE = ["csrc/text/*", "csrc/cpu.c", "csrc/dispatch.c"]
# All code that a proof runs is in these.
_PROVED = [*FILES, "csrc/common.h", "csrc/simd/*", "csrc/curve/kummer*"]

# The core's own macros that no header defines at present.
_SWITCHES = {"LC_CHECKED", "LC_EMULATED", "NATIVE_GATHER", "NATIVE_PICK"}
# A condition on the compiler or the system may only define these, or stop with #error.
_GLUE = {"ARCH_X86_64", "ARCH_AARCH64", "TARGET_BEGIN", "TARGET_END", "COMPILER"}
# The exception: the table in docs/security.md says that gcc's form of this is only tested.
_WRITTEN_TWICE = re.compile(r"^INLINE vec v_shuffle\([^#}]*#ifdef __clang__\n[^#]*#else\n[^#]*#endif", re.M)

# A compiler's macro, or the type long, which has 32 bits on Windows.
_VARIES = re.compile(r"\b(?:_+[A-Z]\w*|__\w+__|__has_\w+|long(?: long)?|\d[\da-fxA-FX]*[uU]?[lL][uU]?)\b")
_ALLOWED = {
    *("long long", "_Alignas", "_Pragma", "_Static_assert", "__VA_ARGS__", "__FILE__", "__LINE__"),
    *("__asm__", "__attribute__", "__extension__"),
    *("__BYTE_ORDER__", "__ORDER_LITTLE_ENDIAN__"),  # the proofs are for little-endian CPUs
}
# Others, such as const and pure, can let the optimiser change a result.
_ATTRIBUTES = {"always_inline", "noinline", "unused", "vector_size", "target", "no_sanitize"}


def unportable_code(sources: Mapping[str, str]) -> Iterator[str]:
    defined = {name for text in sources.values() for name in re.findall(r"#\s*define\s+([A-Za-z]\w*)", text)}
    own = (defined - _GLUE) | _SWITCHES | {"defined"}
    for file, text in sources.items():
        if any(fnmatch(file, pattern) for pattern in _OUTSIDE):
            continue
        # A back end may ask for its CPU. It is compiled for each.
        known = own | _GLUE if fnmatch(file, "csrc/backends/*.c") else own
        for macro in sorted(_foreign_conditions(_WRITTEN_TWICE.sub("", text), known)):
            yield f"{file} has code that depends on {macro}, and only one side of that has a proof"
        if any(fnmatch(file, pattern) for pattern in _PROVED):
            yield from (f"{file} uses {word}, whose effect no proof covers" for word in _foreign_words(text))


def _foreign_conditions(text: str, known: set[str]) -> set[str]:
    """The macros, other than the known ones, that decide whether some code is compiled."""
    found: set[str] = set()
    open_conditions: list[set[str]] = []
    for line in filter(str.strip, text.splitlines()):
        directive, rest = _directive(line)
        names = re.findall(r"\b[A-Za-z_]\w*", rest)
        if directive.startswith("if"):
            open_conditions.append(set(names) - known)
        elif directive.startswith("el"):
            open_conditions[-1] |= set(names) - known
        elif directive == "endif":
            open_conditions.pop()
        elif directive != "error" and not (directive == "define" and names[0] in _GLUE):
            found.update(*open_conditions)
    return found


def _directive(line: str) -> tuple[str, str]:
    """The name of a line's directive and the rest of the line, or two empty strings."""
    match = re.match(r"\s*#\s*(\w+)(.*)", line)
    return (match[1], match[2]) if match else ("", "")


def _foreign_words(text: str) -> list[str]:
    code = "\n".join(line for line in text.splitlines() if not _directive(line)[0].startswith(("if", "el")))
    words = set(_VARIES.findall(code)) - _ALLOWED
    for attributes in re.findall(r"__attribute__\s*\(\((.*?)\)\)", code, re.DOTALL):
        names = re.findall(r"\w+", re.sub(r"\([^)]*", "", attributes))
        words.update(f"the attribute {name}" for name in names if name not in _ATTRIBUTES)
    return sorted(words)
