"""The JSON scanner of csrc/text/text.h. It needs no back end, and a row may be missing."""

from typing import Any, TypeAlias

import numpy as np

from .._messages import Run
from .._types import Bytes, Flags, Integers
from .extension import constant, core, invoke, pointer_to, size_of
from .rows import run_from
from .structs import c_integers, c_texts, longest_row, new_flags, new_lengths, require, total_size

JsonValues: TypeAlias = tuple[Integers, Integers, Bytes]  # starts, lengths and kinds


def _new_json_values(shape: int | tuple[int, int]) -> JsonValues:
    return np.zeros(shape, np.int64), new_lengths(shape), np.zeros(shape, np.uint8)


def _json_values(values: JsonValues | None) -> Any:
    """An lc_json_values."""
    return core().ffi.NULL if values is None else [tuple(map(pointer_to, values))]


def json_scan(
    documents: Run,
    names: Run,
    children: Integers,
    *,
    objects_only: bool,
    allow_nan: bool,
    allow_repeats: bool,
) -> tuple[Bytes, Integers, JsonValues]:
    """The faults, the sizes, and the values as (nodes, documents). See lc_json_paths for the tree."""
    count, nodes = len(documents.starts), len(names.starts)
    paths = [(c_texts(names)[0], c_integers(children, nodes + 1), nodes)]
    require(nodes and names.lengths.min() >= 0 and 0 < children.min() <= children.max() <= nodes, "a tree")
    options = (
        objects_only * constant("LC_JSON_OBJECTS_ONLY")
        + allow_nan * constant("LC_JSON_ALLOW_NAN")
        + allow_repeats * constant("LC_JSON_ALLOW_REPEATS")
    )
    faults, sizes = np.full(count, constant("LC_JSON_NOT_JSON"), np.uint8), np.zeros(count, np.int64)
    found = _new_json_values((nodes, count))
    longest = 0 if allow_repeats else min(longest_row(documents), constant("LC_JSON_MAX_BYTES"))
    scratch = np.empty(2 * (longest // 4 + 1), np.uint64)  # pages that are not written cost no memory
    inputs = c_texts(documents), count, paths, options, scratch, len(scratch)
    invoke(core().lib.lc_json_scan, faults, sizes, _json_values(found), *inputs)
    return faults, sizes, found


def json_items(containers: Run, most: int, *, named: bool) -> tuple[Integers, JsonValues, JsonValues | None]:
    """The counts, the values and, if `named`, the names."""
    require(most >= 0, "a limit of 0 or more")
    inputs, counts = c_texts(containers), new_lengths(len(containers.starts))

    def listed(capacity: int) -> tuple[int, list[JsonValues]]:
        lists = [_new_json_values(capacity) for _ in range(1 + named)]
        outputs = _json_values(lists[0]), _json_values(lists[1] if named else None), capacity
        return invoke(core().lib.lc_json_items, counts, *outputs, inputs, len(counts), most), lists

    # Guess the number of items, to spare a second pass. The guess takes about as much memory as the text.
    guess = min(most * len(counts), total_size(containers) // 16 + 4 * len(counts))
    total, lists = listed(guess)
    if total > guess:
        lists = listed(total)[1]
    cut = [(starts[:total], lengths[:total], kinds[:total]) for starts, lengths, kinds in lists]
    return counts, cut[0], cut[1] if named else None


def json_any_escape(texts: Run) -> bool:
    return bool(invoke(core().lib.lc_json_any_escape, c_texts(texts), len(texts.starts)))


def json_unescape(texts: Run) -> Run:
    inputs = c_texts(texts)
    out, lengths = np.zeros(total_size(texts), np.uint8), new_lengths(len(texts.starts))
    invoke(core().lib.lc_json_unescape, out, lengths, inputs, len(lengths))
    return run_from(out, lengths)


def json_integers(texts: Run) -> tuple[Integers, Flags]:
    numbers, ok = np.zeros(len(texts.starts), np.int64), new_flags(len(texts.starts))
    invoke(core().lib.lc_json_integers, numbers, ok, c_texts(texts), len(ok))
    return numbers, ok


def json_splitter() -> "np.ndarray[Any, Any]":
    """A new lc_json_splitter, as an array of one record."""
    return np.zeros(1, [(name, np.int64) for name, _ in core().ffi.typeof("lc_json_splitter").fields])


def json_split(state: "np.ndarray[Any, Any]", block: Bytes) -> Integers:
    require(state.nbytes == size_of("lc_json_splitter") and state.flags.writeable, "a splitter")
    places = np.empty(block.nbytes, np.int64)
    return places[: invoke(core().lib.lc_json_split, places, state, block, block.nbytes)].copy()
