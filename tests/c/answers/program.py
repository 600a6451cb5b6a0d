"""Writes calls of a back end's entry points, and what each must give, as C."""

from pathlib import Path
from typing import NamedTuple

from cffi import FFI

CORE = Path(__file__).parents[3] / "csrc"
INTERFACE = [
    CORE / f"api/{name}.h"
    for name in ("rows", "bench", "hashes", "ed25519", "exchange", "groups", "field", "short")
]
INTERFACE.append(CORE / "lanecurve.h")

# Every tail of eight lanes, two vectors and a tail, and one row more than a block of 512 and a vector.
TAILS = (*range(1, 10), 19)
PAST_A_BLOCK = 521


class Output(NamedTuple):
    """An argument that the call must fill with these bytes, writing nothing after them."""

    expected: bytes


def backend_type():
    """lc_backend, as cffi describes it."""
    lines = [line for path in INTERFACE for line in path.read_text(encoding="utf-8").splitlines()]
    ffi = FFI()
    ffi.cdef("\n".join(line for line in lines if not line.startswith("#")))
    return ffi.typeof("lc_backend")


def entry_points():
    """The path to every function pointer in lc_backend, and its number of arguments."""

    def walk(ctype, path):
        if ctype.kind == "function":
            yield path, len(ctype.args)
        elif ctype.kind == "pointer" and ctype.item.kind == "struct":
            yield from ((inner.replace(f"{path}.", f"{path}->", 1), n) for inner, n in walk(ctype.item, path))
        elif ctype.kind == "struct":
            for name, field in ctype.fields or ():
                yield from walk(field.type, f"{path}.{name}".lstrip("."))
        elif ctype.kind == "array" and ctype.item.kind in ("struct", "function"):
            for index in range(ctype.length):
                yield from walk(ctype.item, f"{path}[{index}]")

    return dict(walk(backend_type(), ""))


def cycled(rows, count, start=0):
    return [rows[(start + i) % len(rows)] for i in range(count)]


def mingled(good, bad):
    """Every third row is bad, which puts one in every lane of 2, 4 or 8 in turn."""
    return [
        bad[i // 3 % len(bad)] if i % 3 == 1 else good[i % len(good)] for i in range(3 * max(len(bad), 8))
    ]


class Program:
    """The body of known_answers. Strings are C, in which `b` is the back end."""

    def __init__(self):
        self._arrays = {}
        self._statements = []
        self._names = 0
        self._called = set()

    def _array(self, ctype, size, initialiser):
        return "(void *)" + self._arrays.setdefault((ctype, size, initialiser), f"a{len(self._arrays)}")

    def data(self, content):
        """A constant of exactly this size, so that ASan sees a read past its end. Strings compile fastest."""
        content = content or bytes(1)
        return self._array("uint8_t", len(content), '"\\x' + content.hex(" ").replace(" ", "\\x") + '"')

    def integers(self, values):
        return self._array("int64_t", len(values), "{" + ",".join(map(str, values)) + "}")

    def text(self, value):
        if isinstance(value, bytes):
            return self.data(value)
        return "NULL" if value is None else str(int(value) if isinstance(value, bool) else value)

    def struct(self, ctype, **fields):
        return f"&({ctype}){{{', '.join(f'.{name} = {self.text(value)}' for name, value in fields.items())}}}"

    def line(self, statement):
        self._statements.append(statement)

    def _variable(self, value):
        self._names += 1
        self.line(f"uint8_t *v{self._names} = {value};")
        return f"(void *)v{self._names}"

    def memory(self, size):
        """An opaque object, which starts as junk."""
        return self._variable(f"junk({size})")

    def expression(self, entry, *arguments):
        self._called.add(entry)
        return f"b->{entry}({', '.join(map(self.text, arguments))})"

    def call(self, entry, *arguments, returns=None):
        outputs = {
            i: self._variable(f"output({len(argument.expected)})")
            for i, argument in enumerate(arguments)
            if isinstance(argument, Output)
        }
        call = self.expression(entry, *(outputs.get(i, argument) for i, argument in enumerate(arguments)))
        what = f'"{entry}, statement {len(self._statements)}"'
        self.line(f"{call};" if returns is None else f"if ({call} != {self.text(returns)}) fail({what});")
        for i, name in outputs.items():
            expected = arguments[i].expected
            self.line(f"expect_output({what}, {name}, {self.data(expected)}, {len(expected)});")

    def counts(self, *counts):
        """Yield each. What is written for one of over 200 rows runs only if LONG_BATCHES."""
        for count in counts:
            self.line("if (LONG_BATCHES) {" if count > 200 else "{")
            yield count
            self.line("}")

    def batches(self, rows, longest=PAST_A_BLOCK):
        """A batch for each tail, each from where the one before ended, and then a long one."""
        start = 0
        for count in self.counts(*TAILS, longest):
            yield cycled(rows, count, start)
            start += count

    def source(self):
        if missed := entry_points().keys() - self._called:
            raise AssertionError(
                f"no known answer calls {', '.join(sorted(missed))}: add one in tests/c/answers"
            )
        arrays = [
            f"static const {ctype} {name}[{size}] = {initialiser};"
            for (ctype, size, initialiser), name in self._arrays.items()
        ]
        function = ["void known_answers(const lc_backend *b) {", *self._statements, "release_all();", "}"]
        return "\n".join(['#include "harness.h"', *arrays, *function, ""])
