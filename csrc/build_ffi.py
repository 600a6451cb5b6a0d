"""Describes the extension `lanecurve._core` to cffi. Paths are relative to the project's root."""

from pathlib import Path

from cffi import FFI

CORE = Path("csrc")
API = [
    f"api/{name}.h" for name in ("rows", "bench", "hashes", "ed25519", "exchange", "groups", "field", "short")
]
HEADERS = [*API, "lanecurve.h", "text/text.h", "text/csv.h"]
INTERFACE = "\n".join((CORE / name).read_text(encoding="utf-8") for name in HEADERS)

# These come after CFLAGS, which replace Python's own flags when a user sets them.
FLAGS = ["-std=c11", "-O2", "-g0", "-fvisibility=hidden", "-fno-fast-math"]
FLAGS += ["-fno-tree-vectorize", "-fno-tree-slp-vectorize"]  # to clang, the first means loops alone


def files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in CORE.rglob(pattern))


ffi = FFI()
ffi.cdef("\n".join(line for line in INTERFACE.splitlines() if not line.startswith("#")))
lines = [f'#include "{name}"' for name in HEADERS]

# cffi calls a function pointer through libffi, which takes half a microsecond more than a function that it
# knows by name. So each kernel of the short path gets a name, whose first argument is the back end.
for kernel, field in ffi.typeof("lc_short").fields:
    parameters = ", ".join(map(ffi.getctype, field.type.args))
    ffi.cdef(f"unsigned lc_short_path__{kernel}(const lc_backend *, {parameters});")
    lines.append(f"#define lc_short_path__{kernel}(backend, ...) (backend)->short_path.{kernel}(__VA_ARGS__)")

ffi.set_source(
    "lanecurve._core",
    "\n".join(lines),
    sources=files("*.c"),
    depends=files("*.h") + files("*.py"),
    include_dirs=[CORE.as_posix()],
    extra_compile_args=FLAGS,
)
