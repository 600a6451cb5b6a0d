"""`to_bytes`, `to_arrow`, `join` and `Checked.take` give, for every form, what Python's lists would."""

import base64
import pickle
import random
import sys
import tracemalloc

import nanoarrow
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.forms import FIXED, RAGGED, matrix, messages

from lanecurve import Checked, Messages, decode, ed25519, edwards25519, join, scalars, to_arrow, to_bytes
from lanecurve._columns import output
from lanecurve._text import joining


def random_rows(count, *, width=None, seed=0):
    """Without a width, some are missing. Trailing zero bytes are what an S array would lose."""
    rng = random.Random(seed)
    if width:
        return [rng.randbytes(width - 1) + rng.choice([b"\0", b"x"]) for _ in range(count)]
    lengths = [rng.choice([None, 0, 1, 12, 13, rng.randrange(300)]) for _ in range(count)]
    return [None if length is None else rng.randbytes(length) for length in lengths]


every_form = pytest.mark.parametrize(
    ("form", "width"),
    [(form, None) for form in RAGGED.values()] + [(form, 7) for form in FIXED.values()],
    ids=[*RAGGED, *FIXED],
)


def joined(*columns, separator=b""):
    return [None if None in parts else separator.join(parts) for parts in zip(*columns, strict=True)]


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(output, "_PIECE_ROWS", 17)
    monkeypatch.setattr(output, "_PIECE_BYTES", 250)
    monkeypatch.setattr(joining, "_STEP_ROWS", 17)


@every_form
@pytest.mark.usefixtures("small_pieces")
def test_every_form_comes_back_out(form, width):
    rows = random_rows(45, width=width)
    found = to_bytes(form(rows))
    assert found == rows
    assert {type(row) for row in found} <= {bytes, type(None)}
    for encoding, kind, encode in [
        (None, pa.binary(), bytes),
        ("hex", pa.string(), bytes.hex),
        ("base64", pa.string(), lambda row: base64.b64encode(row).decode()),
    ]:
        array = to_arrow(form(rows), encoding)
        array.validate(full=True)
        assert array.type == kind
        assert array.to_pylist() == [None if row is None else encode(row) for row in rows]


@every_form
@pytest.mark.usefixtures("small_pieces")
def test_every_form_is_joined(form, width):
    first, last, other = (
        random_rows(45, width=width),
        random_rows(45, width=width, seed=1),
        random_rows(45, seed=2),
    )
    for separator in (b"", b"\0:"):
        result = join(form(first), b"same", other, form(last), separator=separator)
        assert to_bytes(result) == joined(first, [b"same"] * 45, other, last, separator=separator)


@every_form
def test_every_form_is_taken_from(form, width):
    rows = random_rows(20, width=width)
    ok = np.arange(20) % 3 != 1
    expected = np.array([row if good else None for row, good in zip(rows, ok, strict=True)], object)
    for index in (slice(3, 11), slice(None, None, -3), ok, [7, -1, 7, 0], []):
        taken = Checked(form(rows), ok).take(index)
        assert (to_bytes(taken), taken.ok.tolist()) == (expected[index].tolist(), ok[index].tolist())


def test_columns_longer_than_a_piece():
    rows, keys = random_rows(17_000), random_rows(17_000, width=32)
    rows[16_383] = bytes(range(256)) * 5000
    assert to_bytes(pa.array(rows)) == to_arrow(rows).to_pylist() == rows
    assert to_bytes(join(np.asfortranarray(matrix(keys)), rows, separator=b".")) == joined(
        keys, rows, separator=b"."
    )


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("order", [1, -1])
def test_rows_that_grow_or_shrink_along_the_column(order):
    rows = [bytes([i % 256]) * (i**3 // 5000) for i in range(300)][::order]
    assert to_bytes(join(rows, b"", rows)) == joined(rows, rows)
    array = to_arrow(rows)
    assert (array.to_pylist(), array.buffers()[2].size) == (rows, sum(map(len, rows)))


@pytest.mark.parametrize(
    "none", [[], np.empty((0, 32), np.uint8), Messages(b"", [0]), pa.array([], pa.binary())], ids=range(4)
)
def test_no_rows_give_no_rows(none):
    assert to_bytes(none) == to_arrow(none).to_pylist() == to_arrow(none, "hex").to_pylist() == []
    assert list(join(b"a", none, none, separator=b":")) == []


def test_rows_that_are_all_empty_or_all_missing():
    for rows in ([b""] * 9, [None] * 9):
        assert to_bytes(rows) == to_arrow(rows).to_pylist() == list(join(rows, b"", rows)) == rows
    assert to_bytes(np.empty((2, 0), np.uint8)) == [b"", b""]


def test_single_values():
    failed = decode("?", "hex")
    assert to_bytes(np.array([1, 0], np.uint8)) == to_bytes(bytearray(b"\1\0")) == b"\1\0"
    assert to_bytes(failed) is None
    assert (to_arrow(b"a").to_pylist(), to_arrow(failed).to_pylist()) == ([b"a"], [None])
    assert join(b"a", bytearray(b"b"), separator=memoryview(b"-")) == b"a-b"
    assert tuple(join(b"a", decode("62", "hex", width=1))) == (b"ab", True)
    assert tuple(join(b"a", failed)) == (None, False)
    assert join([b"a", b"b"], failed).ok.tolist() == [False, False]


def test_an_s_array_gives_its_whole_width():
    assert to_bytes(np.array([b"a\0", b"bc"], "S2")) == [b"a\0", b"bc"]


def test_join_gives_a_checked_only_for_a_checked():
    keys = decode(["00", "?", "02", "03"], "hex", width=1)
    value, ok = join(keys, [b"a", b"b", None, b""])
    assert (list(value), ok.tolist()) == ([b"\0a", None, None, b"\3"], [True, False, False, True])
    plain = join([b"a", None])
    assert (type(plain), list(plain)) == (Messages, [b"a", None])
    assert list(pickle.loads(pickle.dumps(value))) == list(value)


def test_joined_fields_verify(signed):
    heads, tails = [text[:5] for text in signed.messages], [text[5:] for text in signed.messages]
    tails[0] = None  # the message is empty, which missing is not
    verdicts = ed25519.diagnose(signed.keys, join(heads, pa.array(tails)), signed.signatures)
    assert verdicts.tolist() == [1] + [0] * 12


def test_results_do_not_share_memory_with_their_inputs():
    array = np.ones((3, 4), np.uint8)
    results = to_arrow(array), join(array), Checked(array, np.ones(3, bool)).take(slice(None))
    array[:] = 0
    assert [to_bytes(result) for result in results] == [[b"\1" * 4] * 3] * 3


@pytest.mark.parametrize(
    ("parts", "separator", "error", "words"),
    [
        ((), b"", TypeError, "at least one part"),
        (([b"a"], ["b"]), b"", TypeError, r"parts\[1\]\[0\].*lanecurve\.decode"),
        (("a", [b"b"]), b"", TypeError, r"parts\[0\].*lanecurve\.decode"),
        (([b"a"], None), b"", TypeError, r"parts\[1\].*None"),
        (([b"a"], [1]), b"", TypeError, r"parts\[1\]\[0\].*int"),
        (([[b"a"], [b"b"]],), b"", TypeError, r"parts\[0\]\[0\].*list"),
        (([b"a"], [b"b"] * 2), b"", ValueError, r"parts\[0\] has 1, parts\[1\] has 2"),
        (([b"a"] * 2, np.zeros(2, np.uint8)), b"", TypeError, "one message or a byte for each row"),
        ((np.array([b"a", b"bc"]),), b"", TypeError, "S array"),
        (([b"a"],), ":", TypeError, "separator must be bytes, got str"),
        (([b"a"],), [b":"], TypeError, "separator must be bytes, got list"),
    ],
)
def test_join_refuses(parts, separator, error, words):
    with pytest.raises(error, match=words):
        join(*parts, separator=separator)


@pytest.mark.parametrize("convert", [to_bytes, to_arrow])
def test_what_is_not_bytes_is_refused(convert):
    points = edwards25519.mul_base(scalars.from_ints([1, 2]))
    for values, words in [(["a"], "decode"), (np.zeros((2, 2), int), "nothing is cast"), (points, "encode")]:
        with pytest.raises(TypeError, match=f"values.*{words}"):
            convert(values)


def test_arrow_arrays_turn_large_where_offsets_would_overflow(monkeypatch):
    monkeypatch.setattr(output, "_LARGEST_32_BIT_OFFSET", 4)
    assert to_arrow([b"ab", None, b"cd"]).type == pa.binary()
    assert to_arrow([b"ab", None, b"cde"]) == pa.array([b"ab", None, b"cde"], pa.large_binary())
    assert to_arrow([b"ab", None, b"c"], "hex") == pa.array(["6162", None, "63"], pa.large_string())


def test_to_arrow_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match="'tables' extra"):
        to_arrow([b"a"])


def test_tables_take_the_results_as_columns():
    keys = decode(["00ff", "?", "0100"], "hex", width=2)
    rows, texts = [b"\0\xff", None, b"\1\0"], ["00ff", None, "0100"]
    columns = {"list": to_bytes(keys), "binary": to_arrow(keys), "hex": to_arrow(keys, "hex")}
    expected = {"list": rows, "binary": rows, "hex": texts}
    assert pa.table(columns).to_pydict() == expected
    assert pl.DataFrame(columns).to_dict(as_series=False) == expected
    frame = pd.DataFrame(index=[5, 5, 1])
    for name, column in columns.items():
        frame[name] = column
    assert {name: [None if pd.isna(cell) else cell for cell in frame[name]] for name in frame} == expected


@pytest.mark.parametrize("form", [matrix, messages, pa.array, FIXED["fortran"]])
@pytest.mark.parametrize("call", [to_arrow, lambda column: join(column, b"-", column)])
def test_memory_is_a_few_times_the_result(form, call):
    column = form([bytes(1000)] * 5000)
    call(column)  # imports pyarrow's parts
    tracemalloc.start()
    try:
        result = call(column)
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(result) == 5000
    assert peak < 2.5 * held


def test_take_accepts_the_indices_of_any_library():
    checked = decode(["00", "?", "02"], "hex", width=1)
    for wrap in (
        list,
        tuple,
        np.array,
        pa.array,
        pl.Series,
        lambda rows: pd.Series(rows, index=[2, 1, 0][: len(rows)]),
    ):
        assert to_bytes(checked.take(wrap([False, True, True]))) == [None, b"\2"]
        assert to_bytes(checked.take(wrap([2, 0]))) == [b"\2", b"\0"]
    assert (
        to_bytes(checked.take(range(2)))
        == to_bytes(checked.take(np.array([0, 1], np.uint64)))
        == [b"\0", None]
    )


def test_take_keeps_the_kind_of_value():
    points = edwards25519.decode([bytes(edwards25519.BASE.encode()), b"\xff" * 31])
    taken = points.take([1, 0, 0])
    assert (taken.ok.tolist(), (taken.value == edwards25519.BASE).tolist()) == ([False, True, True],) * 2
    assert type(decode(["00"], "hex").take([0]).value) is Messages
    assert decode(["00"], "hex", width=1).take([0, 0]).value.shape == (2, 1)
    chunks = nanoarrow.Array(pa.chunked_array([[b"a"], [b"b"]]))
    assert to_bytes(Checked(chunks, np.ones(2, bool)).take([1, 0])) == [b"b", b"a"]


@pytest.mark.parametrize(
    ("index", "error", "words"),
    [
        ([3], IndexError, "row 3 is outside"),
        ([0, -4], IndexError, "row -4 is outside"),
        (np.array([2**64 - 1], np.uint64), IndexError, "outside"),
        ([True, False], IndexError, "mask has 2 rows"),
        (1, TypeError, "a slice, or a column"),
        (True, TypeError, "a slice, or a column"),
        ([1.0], TypeError, "float64"),
        ([[0]], TypeError, r"\(1, 1\)"),
        (pa.array([True, None, False]), TypeError, "missing"),
        (np.ma.array([0, 1], mask=[0, 1]), TypeError, "missing"),
    ],
)
def test_take_refuses(index, error, words):
    with pytest.raises(error, match=words):
        decode(["00", "?", "02"], "hex").take(index)


def test_take_needs_a_flag_for_each_row():
    with pytest.raises(TypeError, match="single value"):
        decode("00", "hex").take([0])
    with pytest.raises(ValueError, match="3 values but 2 flags"):
        Checked([b""] * 3, np.ones(2, bool)).take([0])


def test_data_frames_take_joined_rows_as_they_are():
    joined, expected = join([b"a\0", None, b""], b"\0"), [b"a\0\0", None, b"\0"]
    assert pl.DataFrame({"signed": joined})["signed"].to_list() == expected
    assert pd.DataFrame({"row": range(3)}).assign(signed=joined)["signed"].tolist() == expected
    assert pa.table({"signed": joined})["signed"].to_pylist() == expected
