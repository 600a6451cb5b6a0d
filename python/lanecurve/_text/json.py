"""JSON that every parser would read alike: UTF-8, no repeated name, no NaN, and bounded in depth.

`scan` validates a column of documents and finds the wanted fields. The other functions go on from the
`Values` that it gives. All but `loads` work on whole columns in C, with no Python object per row.
"""

import functools
import json
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .. import _native
from .._columns import MISSING, Run, end_to_end
from .._types import Bytes, Flags, Integers

# A tuple of nested names, or those names joined by dots. A member named "a.b" wins over a "b" inside "a".
Path: TypeAlias = str | tuple[str, ...]

_SAFE_DIGITS = 640  # no setting of the interpreter stops int() from reading so many


# These numbers are those of csrc/text/text.h, and a test compares them. They are repeated here so that
# importing the package does not load the extension.
MAX_DEPTH = 64
MAX_DIGITS = 4300


class Kind(IntEnum):
    ABSENT = 0
    NULL = 1
    FALSE = 2
    TRUE = 3
    INTEGER = 4
    FLOAT = 5  # any number with a fraction or an exponent
    STRING = 6
    ARRAY = 7
    OBJECT = 8


class Fault(IntEnum):
    NONE = 0
    NOT_JSON = 1
    NOT_UTF8 = 2
    REPEATS_FIELD = 3
    TOO_DEEP = 4
    TOO_LARGE = 5


class Error(ValueError):
    """A document has a `fault`, which was noticed at the byte offset `position`."""

    def __init__(self, fault: Fault, position: int, line: int) -> None:
        super().__init__(fault, position, line)
        self.fault, self.position, self.line = fault, position, line

    def __str__(self) -> str:
        return {
            Fault.NOT_JSON: f"not JSON at line {self.line}",
            Fault.NOT_UTF8: "not UTF-8",
            Fault.REPEATS_FIELD: f"the object that ends at line {self.line} repeats a field",
            Fault.TOO_DEEP: f"nested more than {MAX_DEPTH} deep at line {self.line}",
            Fault.TOO_LARGE: "2 GiB or larger",
        }[self.fault]


class Values(NamedTuple):
    """A column of valid values, each as it is written in `data`. An absent one has the length MISSING."""

    data: Bytes
    starts: Integers
    lengths: Integers
    kinds: Bytes

    @property
    def count(self) -> int:  # type: ignore[override]
        return len(self.kinds)

    @property
    def run(self) -> Run:
        return Run(self.data, self.starts, self.lengths)

    def part(self, which: Any) -> "Values":
        return Values(self.data, self.starts[which], self.lengths[which], self.kinds[which])

    def only(self, kind: Kind) -> Run:
        """The text of the values of this kind, with the other rows missing."""
        return Run(self.data, self.starts, np.where(self.kinds == int(kind), self.lengths, MISSING))

    def text(self, row: int) -> bytes:
        return self.data[self.starts[row] :][: max(self.lengths[row], 0)].tobytes()

    def python(self, row: int) -> Any:
        """One value as Python objects, or None if it is absent."""
        return _build(self.text(row).decode()) if self.kinds[row] else None


class Scanned(NamedTuple):
    """A document with a fault has an absent root, no fields, and a size of 0."""

    faults: Bytes
    roots: Values
    fields: list[Values]  # one for each path
    sizes: Integers  # the number of members or elements in each root


class Items(NamedTuple):
    """The elements of arrays or the members of objects. Row i has `values[offsets[i] : offsets[i + 1]]`."""

    # -1 for a row of another kind. A row with too many items is counted, but has none listed.
    counts: Integers
    offsets: Integers
    values: Values
    names: Values | None

    @property
    def rows(self) -> Integers:
        """The row that each item belongs to."""
        return np.repeat(np.arange(len(self.counts), dtype=np.int64), np.diff(self.offsets))


class _Tree(NamedTuple):
    """Some paths, in the form of lc_json_paths."""

    names: Run
    children: Integers
    nodes: list[list[int]]  # for each path, the nodes that it can mean; the first that a row has wins


@functools.lru_cache(256)
def _tree(paths: tuple[Path, ...]) -> _Tree:
    meanings = [
        [p] if isinstance(p, tuple) else list(dict.fromkeys([(p,), tuple(p.split("."))])) for p in paths
    ]
    prefixes = {path[:depth] for each in meanings for path in each for depth in range(1, len(path) + 1)}
    # In this order the children of each node are neighbours, and come after those of the nodes before it.
    order = [(), *sorted(prefixes, key=lambda path: (len(path), path))]
    node_of = {path: node for node, path in enumerate(order)}
    parents = np.array([node_of[path[:-1]] for path in order[1:]], np.int64)
    children = 1 + parents.searchsorted(np.arange(len(order) + 1)).astype(np.int64)
    names = [b"", *(path[-1].encode(errors="surrogatepass") for path in order[1:])]
    lengths = np.array([len(name) for name in names], np.int64)
    run = Run(np.frombuffer(b"".join(names), np.uint8), end_to_end(lengths)[0], lengths)
    return _Tree(run, children, [[node_of[path] for path in each] for each in meanings])


def _first_present(first: Values, second: Values | None = None) -> Values:
    if second is None:
        return first
    if not first.kinds.any():
        return second
    columns: Iterable[tuple[Any, Any]] = zip(first[1:], second[1:], strict=True)
    return Values(first.data, *(np.where(first.kinds, preferred, other) for preferred, other in columns))


def _scan(run: Run, paths: Sequence[Path], **options: bool) -> Scanned:
    """For a faulty row, `sizes` holds the offset of its fault."""
    tree = _tree(tuple(paths))
    faults, sizes, found = _native.json.json_scan(run, tree.names, tree.children, **options)
    at_node = [Values(run.data, *columns) for columns in zip(*found, strict=True)]
    wanted = [_first_present(*(at_node[node] for node in nodes)) for nodes in tree.nodes]
    return Scanned(faults, at_node[0], wanted, sizes)


def scan(
    run: Run, paths: Sequence[Path] = (), *, objects_only: bool = True, allow_nan: bool = False
) -> Scanned:
    """Validate each row as one document, and find its value at each path.

    A missing row is NOT_JSON. So is an integer of more than MAX_DIGITS digits and, with `objects_only`, any
    root but an object. `allow_nan` takes NaN, Infinity and -Infinity as floats.
    """
    scanned = _scan(run, paths, objects_only=objects_only, allow_nan=allow_nan, allow_repeats=False)
    scanned.sizes[scanned.faults != 0] = 0
    return scanned


def fields(values: Values, paths: Sequence[Path]) -> list[Values]:
    """Each row's value at each path. A row that is no object has none."""
    # These values are valid already, so the search for repeated names is spared.
    return _scan(
        values.only(Kind.OBJECT), paths, objects_only=True, allow_nan=True, allow_repeats=True
    ).fields


def elements(values: Values, *, most: int | None = None) -> Items:
    """The elements of each array that has no more than `most`."""
    return _items(values.only(Kind.ARRAY), most, named=False)


def members(values: Values, *, most: int | None = None) -> Items:
    """The members of each object that has no more than `most`, in the order written."""
    return _items(values.only(Kind.OBJECT), most, named=True)


def _items(run: Run, most: int | None, named: bool) -> Items:
    most = len(run.data) if most is None else min(most, len(run.data))
    counts, values, names = _native.json.json_items(run, most, named=named)
    starts, total = end_to_end(np.where(counts <= most, counts, 0))
    return Items(
        counts, np.append(starts, total), Values(run.data, *values), names and Values(run.data, *names)
    )


def strings(values: Values, *, integers: bool = False, packed: bool = False) -> Run:
    """What each string stands for, in UTF-8 with Python's "surrogatepass". Other rows are missing.

    With `integers`, an integer gives its decimal text. The result may share `values.data`, unless it is to
    be `packed`: then it has a buffer of its own, with the rows end to end.
    """
    quoted = values.kinds == int(Kind.STRING)
    starts, lengths = values.starts + quoted, np.where(quoted, values.lengths - 2, MISSING)
    if integers:
        rows = np.flatnonzero(values.kinds == int(Kind.INTEGER))
        lengths[rows] = values.lengths[rows]
        rows = rows[lengths[rows] == 2]
        minus_zeros = rows[values.data[starts[rows] + 1] == ord("0")]
        minus_zeros = minus_zeros[values.data[starts[minus_zeros]] == ord("-")]
        starts[minus_zeros] += 1
        lengths[minus_zeros] = 1
    insides = Run(values.data, starts, lengths)
    return _native.json.json_unescape(insides) if packed or _native.json.json_any_escape(insides) else insides


def integers(values: Values) -> tuple[Integers, Flags]:
    """The integers that fit int64, and which rows those are. The others give 0."""
    return _native.json.json_integers(values.only(Kind.INTEGER))


def exact_integer(text: bytes | str) -> int:
    """Read a JSON integer, whatever limit the interpreter sets on the digits of one."""
    if len(text) <= _SAFE_DIGITS:
        return int(text)
    if text[0] in ("-", ord("-")):
        return -exact_integer(text[1:])
    scale: int = 10**_SAFE_DIGITS
    return exact_integer(text[:-_SAFE_DIGITS]) * scale + int(text[-_SAFE_DIGITS:])


_build = json.JSONDecoder(parse_int=exact_integer).decode  # only ever given text that the scanner passed


def loads(data: bytes) -> Any:
    """One document of any kind as Python objects, which can take 40 times its size. Raises `Error`."""
    run = Run(np.frombuffer(data, np.uint8), np.zeros(1, np.int64), np.array([len(data)], np.int64))
    scanned = _scan(run, (), objects_only=False, allow_nan=False, allow_repeats=False)
    if scanned.faults[0]:
        position = int(scanned.sizes[0])
        raise Error(Fault(scanned.faults[0]), position, data.count(b"\n", 0, position) + 1)
    return scanned.roots.python(0)


class ArraySplitter:
    """Finds where the elements of one huge array end, a block at a time. `scan` then validates each."""

    def __init__(self) -> None:
        self._state = _native.json.json_splitter()

    def feed(self, block: bytes | bytearray | memoryview | Bytes) -> Integers:
        """The offsets in this block of the outermost brackets, and of the commas directly inside them.

        Only quotes and brackets are followed, and any kind of bracket closes any other.
        """
        return _native.json.json_split(self._state, np.frombuffer(block, np.uint8))

    @property
    def depth(self) -> int:
        return int(self._state["depth"][0])

    @property
    def in_string(self) -> bool:
        return bool(self._state["in_string"][0])
