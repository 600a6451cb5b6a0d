"""What the engine relies on and no result shows: bounded memory, no copies, and private copies."""

import gc
import random
import tracemalloc

import numpy as np
import pyarrow as pa
import pytest
from support.forms import FIXED, RAGGED, matrix

from lanecurve import Messages, _columns


def unpack(spans):
    present = [True] * len(spans.starts) if spans.present is None else spans.present
    rows = zip(spans.starts, spans.lengths, present, strict=True)
    return [spans.data[start : start + length].tobytes() if here else None for start, length, here in rows]


@pytest.mark.parametrize("form", RAGGED.values(), ids=RAGGED)
def test_any_range_of_rows(form):
    rng = random.Random(0)
    rows = [rng.choice([None, rng.randbytes(16), rng.randbytes(rng.randrange(70))]) for _ in range(60)]
    texts, keys = _columns.messages("m", form(rows)), _columns.untrusted("k", form(rows), 16)
    for start, stop in [(0, 60), (60, 60), *(sorted(rng.sample(range(61), 2)) for _ in range(8))]:
        for private in (False, True):
            pieces = texts.spans(start, stop, private=private)
            assert [row for *_, spans in pieces for row in unpack(spans)] == rows[start:stop]
        data, stride, present = keys.rows(start, stop)
        assert (data.shape, data.flags.c_contiguous, stride) == ((stop - start, 16), True, 16)
        found = [bytes(row) if present is None or present[i] else None for i, row in enumerate(data)]
        assert found == [row if len(row or b"") == 16 else None for row in rows[start:stop]]


def test_contiguous_data_is_not_copied():
    array = matrix([bytes([i]) * 32 for i in range(9)])
    arrow = pa.Array.from_buffers(pa.binary(32), 9, [None, pa.py_buffer(array)])
    for value in (array, array.view("V32")[:, 0], arrow, Messages(array.ravel(), range(0, 289, 32))):
        assert np.shares_memory(_columns.untrusted("k", value, 32).rows(2, 7).data, array)
        assert np.shares_memory(next(_columns.messages("m", value).spans(2, 7))[2].data, array)


@pytest.mark.parametrize(
    "form",
    [
        lambda data: data,
        lambda data: [data],
        lambda data: memoryview(data).toreadonly(),
        lambda data: np.frombuffer(data, np.uint8)[None],
        lambda data: Messages(memoryview(data).toreadonly(), [0, 4]),
        lambda data: pa.Array.from_buffers(pa.binary(4), 1, [None, pa.py_buffer(data)]),
    ],
)
def test_private_bytes_cannot_change(form):
    data = bytearray(b"vote")
    [(_, _, spans)] = _columns.messages("m", form(data)).spans(0, 1, private=True)
    data[0] = 0
    assert unpack(spans) == [b"vote"]


@pytest.mark.parametrize(
    "make",
    [
        lambda row, n: [row] * n,
        lambda row, n: [bytearray(row)] * n,
        lambda row, n: np.broadcast_to(FIXED["array"]([row]), (n, len(row))),
        lambda row, n: pa.DictionaryArray.from_arrays(np.zeros(n, np.int8), [row]),
    ],
)
def test_memory_does_not_grow_with_the_messages(make):
    value = make(bytes(100_000), 1000)
    tracemalloc.start()
    try:
        edges = [
            (first, last) for first, last, _ in _columns.messages("m", value).spans(0, 1000, private=True)
        ]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [row for first, last in edges for row in range(first, last)] == list(range(1000))
    assert peak < 20e6


def test_a_list_that_changes_length_is_an_error():
    rows = [bytes(32)] * 4
    keys, texts = _columns.untrusted("k", rows, 32), _columns.messages("m", rows)
    rows.pop()
    with pytest.raises(ValueError, match="k changed its length"):
        keys.rows(0, 2)
    with pytest.raises(ValueError, match="m changed its length"):
        list(texts.spans(0, 4))


@pytest.mark.parametrize("wrap", [lambda array: array, lambda array: pa.chunked_array([array])])
def test_arrow_memory_is_held_while_in_use_and_then_released(wrap):
    gc.collect()
    before = pa.total_allocated_bytes()
    data = _columns.untrusted("k", wrap(pa.array([b"k" * 32] * 1000)), 32).rows(0, 1000).data
    assert pa.total_allocated_bytes() >= before + 32_000
    assert data.tobytes() == b"k" * 32_000
    del data
    assert pa.total_allocated_bytes() == before


def test_long_arrow_chunks_are_read_in_place():
    rows = [None if i % 97 == 0 else b"%032d" % i for i in range(4000)]
    chunks = [
        pa.array(rows[a:b], pa.binary()) for a, b in ((0, 1500), (1500, 1500), (1500, 1501), (1501, 4000))
    ]
    column = pa.chunked_array(chunks)
    pieces = list(_columns.messages("m", column).spans(3, 3990))
    assert [(first, last) for first, last, _ in pieces] == [(3, 1500), (1500, 1501), (1501, 3990)]
    assert [row for *_, spans in pieces for row in unpack(spans)] == rows[3:3990]
    assert np.shares_memory(pieces[2][2].data, np.frombuffer(chunks[3].buffers()[2], np.uint8))
    data, _, present = _columns.untrusted("k", column, 32).rows(3, 3990)
    assert [bytes(row) if here else None for row, here in zip(data, present, strict=True)] == rows[3:3990]


def test_private_rows_are_picked_from_a_large_buffer():
    data = bytearray(b"vote" + bytes(1 << 20) + b"yes")
    column = Messages(data, [0, 4, len(data) - 3, len(data)])[[2, 0]]
    [(_, _, spans)] = _columns.messages("m", column).spans(0, 2, private=True)
    data[0] = data[-1] = 0
    assert (unpack(spans), len(spans.data)) == ([b"yes", b"vote"], 7)


def test_rows_outside_the_column_are_an_error():
    with pytest.raises(IndexError, match="rows 1 to 3 are outside k"):
        _columns.untrusted("k", [b"a", b"b"], 1).rows(1, 3)


def test_rows_of_every_length_are_copied_to_places_in_any_order():
    rng = np.random.default_rng(0)
    lengths = rng.permutation(np.arange(-1, 300))
    data, starts = rng.integers(1, 256, 1000, np.uint8), rng.integers(0, 700, len(lengths))
    places = 301 * rng.permutation(len(lengths))
    target, expected = np.zeros((2, 301 * len(lengths)), np.uint8)
    for place, start, length in zip(places, starts, np.maximum(lengths, 0), strict=True):
        expected[place : place + length] = data[start : start + length]
    _columns.copy_rows(target, places, _columns.Run(data, starts, lengths))
    assert np.array_equal(target, expected)
