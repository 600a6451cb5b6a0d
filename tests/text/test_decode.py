"""`decode` and `encode` against the standard library, one row at a time."""

import base64
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.forms import RAGGED, contents, objects
from support.texts import ENCODERS, MULTIBASE, decoded, to_bech32

from lanecurve import Messages, decode, encode, to_arrow
from lanecurve._columns import run_of
from lanecurve._text import ENCODINGS, decode_fixed, decode_run, is_utf8

encodings = pytest.mark.parametrize("encoding", ENCODINGS)  # so a new one fails until it has an oracle


def samples(encoding, count):
    rng = random.Random(encoding)
    extras = [
        b" ",
        b"\r\n",
        b"\t" * 40,
        b"=",
        b"0x",
        b"0X",
        b"\0",
        b"\xc3",
        b"\xa9",
        "é€".encode(),
        b"A",
        b"-",
        b"+",
    ]
    for _ in range(count):
        data = rng.choice([b"", b"\0", b"\0\0"]) + rng.randbytes(rng.choice([0, 1, 2, 30, 31, 32, 100]))
        text = ENCODERS[encoding](data)
        text = rng.choice([text, text, text.rstrip(b"="), text.upper(), text[:-1]])
        for _ in range(rng.choice([0, 0, 1, 2])):
            at = rng.choice([0, len(text), rng.randint(0, len(text))])
            text = text[:at] + rng.choice(extras) + text[at + rng.choice([0, 0, 1]) :]
        yield text


@encodings
def test_honest_and_spoiled_rows(encoding):
    texts = list(samples(encoding, 1500))
    wanted = [decoded(text, encoding) for text in texts]
    assert 100 < wanted.count(None) < 1400
    result = decode(texts, encoding)
    assert list(result.value) == contents(result) == wanted
    for width in (0, 1, 2, 31, 32, 33):
        result = decode(texts, encoding, width=width)
        assert contents(result) == [row if row is not None and len(row) == width else None for row in wanted]
        assert (result.value[~result.ok] == 0xFF).all()


@encodings
@pytest.mark.parametrize("size", [0, 1, 2, 3])
def test_every_byte_in_every_place(encoding, size):
    good = ENCODERS[encoding](b"a\x7fcd" * 4 + b"e" * size)
    texts = [good[:at] + bytes([byte]) + good[at + 1 :] for at in range(len(good)) for byte in range(256)]
    assert contents(decode(texts, encoding)) == [decoded(text, encoding) for text in texts]


@encodings
def test_rows_by_themselves(encoding):
    for text in [b"", b" ", b"=", b"==", b"0x", b"0", *samples(encoding, 25)]:
        assert decode(text, encoding).value == decoded(text, encoding)


TEXT_FORMS = {
    "list": list,
    "iterator": iter,
    "objects": objects,
    "NaN": lambda texts: [np.nan if text is None else text for text in texts],
    "str and bytes": lambda texts: [
        text.encode() if text and i % 2 else text for i, text in enumerate(texts)
    ],
    "U": lambda texts: np.ma.array([text or "" for text in texts], mask=[text is None for text in texts]),
    "pandas": pd.Series,
    "pandas python": lambda texts: pd.Series(texts, dtype="string[python]"),
    "pandas arrow": lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
    "pandas categorical": lambda texts: pd.Series(texts, dtype="category"),
    "polars": pl.Series,
    "polars categorical": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "arrow": pa.array,
    "arrow chunks": lambda texts: pa.chunked_array([texts[:5], texts[5:]], pa.large_string()),
    "arrow view": lambda texts: pa.array(texts, pa.string_view()),
    "arrow binary": lambda texts: RAGGED["arrow binary"]([text and text.encode() for text in texts]),
}
if hasattr(np, "strings"):  # NumPy 2
    TEXT_FORMS["StringDType"] = lambda texts: np.array(texts, np.dtypes.StringDType(na_object=None))


@pytest.mark.parametrize("form", TEXT_FORMS.values(), ids=TEXT_FORMS)
@pytest.mark.parametrize("encoding", ["hex", "utf8"])
def test_forms_of_text(form, encoding):
    ascii_only = ["00ff", None, "", " 0xAB\n", "zz", "ab" * 40, "a\0b", None, "12e4"]
    for texts in (ascii_only, ["é", *ascii_only, "\U0001f5f3€", "", "\u0660\u0661", "\xa000", "0012"]):
        wanted = [None if text is None else decoded(text.encode(), encoding) for text in texts]
        assert contents(decode(form(texts), encoding)) == wanted


@pytest.mark.parametrize("dtype", ["S9", "U9", ">U9"])
def test_padded_arrays(dtype):
    texts = np.array(["00", "x", "ff00", "x", "", "x", "0g"], dtype)[::2]
    assert (
        contents(decode(texts, "hex"))
        == contents(decode(list(texts), "hex"))
        == [b"\0", b"\xff\0", b"", None]
    )


def test_a_lone_surrogate_fails_only_its_row():
    assert contents(decode(["a", "\ud83d", "\ude00", "é"], "utf8")) == [b"a", None, None, "é".encode()]
    assert contents(decode([b"a", "\ud83d"], "utf8")) == [b"a", None]


def test_a_character_split_between_rows_fails_both():
    assert contents(decode([b"\xc3", b"", b"\xa9", b"a"], "utf8")) == [None, b"", None, b"a"]


@pytest.mark.parametrize("form", [list, pl.Series])
def test_many_rows_and_long_rows(form):
    rows = [None if i % 97 == 0 else i.to_bytes(8, "big") for i in range(40_000)]
    rows[20_000] = bytes(range(256)) * 9000
    texts = form([row and row.hex() for row in rows])
    assert contents(decode(texts, "hex")) == rows
    rows[20_000] = None
    assert contents(decode(texts, "hex", width=8)) == rows


def test_the_row_axis_is_dropped_for_a_single_value():
    value, ok = decode("0x00ff", "hex", width=2)
    assert (value.tolist(), ok.shape, bool(ok)) == ([0, 255], (), True)
    assert tuple(decode("é", "utf8")) == ("é".encode(), True)
    assert decode([], "hex", width=2).value.shape == (0, 2)


def test_wrong_calls():
    with pytest.raises(ValueError, match=r"encoding must be one of 'hex'.*got 'utf-16'"):
        decode([], "utf-16")
    with pytest.raises(ValueError, match=r"got str$"):
        decode("hex", "5e" * 32)
    with pytest.raises(ValueError, match="width"):
        decode([], "hex", width=-1)
    with pytest.raises(TypeError, match="width"):
        decode([], "hex", width=2.0)
    with pytest.raises(TypeError, match=r"texts\[1\] must be str, bytes or None, got int"):
        decode(["12", 12], "hex")
    with pytest.raises(TypeError, match="int64"):
        decode(pd.Series([12]), "hex")


@pytest.mark.parametrize("encoding", ["hex", "base64", "base64url", "base58", "bech32"])
def test_a_foreign_character_in_each_place_at_each_length(encoding):
    rng = random.Random(1)
    goods = [ENCODERS[encoding](rng.randbytes(size)) for size in range(50)]
    texts = [good[:at] + b"!" + good[at + 1 :] for good in goods for at in range(len(good))]
    assert not decode(texts, encoding).ok.any()
    assert decode(goods, encoding).ok.all()


def test_utf8_at_the_edges_of_each_range():
    edges = [0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0]
    tails = [b"", b"\x80", b"\xc0", b"\xbf\xbf", b"\x80\x7f", b"\x80\x80\x80"]
    characters = [
        bytes([lead, second]) + tail for lead in range(0x80, 256) for second in edges for tail in tails
    ]
    texts = [b"x" * (at % 20) + character + b"y" * (at % 19) for at, character in enumerate(characters)]
    wanted = [decoded(text, "utf8") for text in texts]
    assert contents(decode(texts, "utf8")) == wanted
    assert is_utf8(run_of([*texts, None])).tolist() == [row is not None for row in [*wanted, None]]


@pytest.mark.parametrize(("encoding", "prefix"), [("base58", b""), ("multibase", b"z")])
def test_long_base58_is_decoded_unless_it_comes_from_a_file(encoding, prefix):
    longest, longer = b"z" * 65536, b"112" + b"1" * 140_000
    numbers = [58**65536 - 1, 58**140_000]
    rows = [number.to_bytes((number.bit_length() + 7) // 8, "big") for number in numbers]
    rows[1] = b"\0\0" + rows[1]
    damaged = [longer + b"0", b"2 " + longest[1:]]
    texts = [prefix + text for text in (longest, longer, *damaged, b"2")]
    assert contents(decode([*texts, None], encoding)) == [*rows, None, None, b"\1", None]
    assert contents(decode(texts[1:2], encoding, width=len(rows[1]))) == rows[1:]
    assert list(Messages._of(decode_run(run_of(texts), encoding))) == [rows[0], None, None, None, b"\1"]


def test_the_spellings_that_only_files_may_have():
    data = bytes(range(190, 254))
    wrapped = base64.encodebytes(data)
    cases = {
        "hex": [b"\\x" + data.hex().encode(), b" \\X" + data.hex().upper().encode()],
        "base64": [
            wrapped,
            wrapped.replace(b"\n", b" \r\n\t"),
            wrapped.replace(b"==", b"=\n="),
            wrapped[:-3],
        ],
        "base64url": [wrapped.replace(b"+", b"-").replace(b"/", b"_")],
    }
    for encoding, texts in cases.items():
        assert not decode(texts, encoding).ok.any()
        assert contents(decode_fixed(run_of(texts), encoding, 64, lenient=True)) == [data] * len(texts)
        assert list(Messages._of(decode_run(run_of(texts), encoding, lenient=True))) == [data] * len(texts)
    # A space may once have been a "+", and two padded texts are not one.
    for encoding, text in ("base64", b"QUJD REVG"), ("base64", b"QQ==\nQQ=="), ("hex", b"00\n11"):
        assert decode_run(run_of([text]), encoding, lenient=True).lengths.tolist() == [-1]


WRITERS = ENCODERS | {
    "base64url": lambda data: base64.urlsafe_b64encode(data).rstrip(b"="),
    "multibase": MULTIBASE[0],
    "utf8": lambda data: decoded(data, "utf8"),
}


@encodings
def test_encoding_at_every_length(encoding):
    rng = random.Random(encoding)
    rows = [make(size) for size in range(130) for make in (rng.randbytes, bytes, lambda n: b"\xff" * n)]
    rows += [b"\0\0" + row for row in rows[:40]] + ["é€\U0001f5f3".encode(), rng.randbytes(1500)]
    texts = [None if (text := WRITERS[encoding](row)) is None else text.decode() for row in rows]
    prefix = "a1b" if encoding == "bech32" else None
    assert encode([*rows, None], encoding, prefix=prefix) == [*texts, None]
    assert to_arrow([*rows, None], encoding, prefix=prefix).to_pylist() == [*texts, None]
    assert contents(decode(texts, encoding)) == [
        t if t is None else r for r, t in zip(rows, texts, strict=True)
    ]


@pytest.mark.parametrize("form", RAGGED.values(), ids=RAGGED)
def test_encoding_each_form_of_column(form):
    rows = [b"", b"\0", b"yes", b"no\0", bytes(range(70)), b"\xff", b"a", b"b", b"", b"c", b"d"]
    assert encode(form(rows), "hex") == [row.hex() for row in rows]


def test_encoding_arrays_failed_rows_and_single_values():
    matrix = np.arange(40_000 * 6).astype(np.uint8).reshape(-1, 6)
    for array in matrix, np.asfortranarray(matrix), matrix[::-3, ::2]:
        assert encode(array, "hex") == [bytes(row).hex() for row in array]
    checked = decode(["ab", "?", "cd"], "hex", width=1)
    assert encode(checked, "hex") == to_arrow(checked, "hex").to_pylist() == ["ab", None, "cd"]
    assert to_arrow(checked).to_pylist() == [b"\xab", None, b"\xcd"]
    assert (encode(b"\xfb", "base64url"), encode(matrix[0], "hex"), encode([], "hex")) == (
        "-w",
        "000102030405",
        [],
    )
    assert encode(decode("?", "hex"), "hex") is None


def test_wrong_calls_of_encode():
    for function in encode, to_arrow:
        with pytest.raises(ValueError, match=r"encoding must be one of.*got 'strkey'"):
            function([], "strkey")
        with pytest.raises(TypeError, match="values"):
            function(["text"], "hex")
        with pytest.raises(ValueError, match="up to 256 KiB"):
            function([bytes(2**18 + 1)], "base58")
        with pytest.raises(TypeError, match="needs a prefix="):
            function([], "bech32")
        with pytest.raises(ValueError, match="only for"):
            function([], "hex", prefix="a")
        for prefix in "", "A", "a b", "é", "a" * 84, "a\n":
            with pytest.raises(ValueError, match="prefix must be"):
                function([], "bech32", prefix=prefix)


def test_the_examples_of_bip_173():
    alphabet = bytes.fromhex("00443214c74254b635cf84653a56d7c675be77df")
    valid = {"A12UEL5L": b"", "?1ezyfcl": b"", "abcdef1qpzry9x8gf2tvdw0s3jn54khce6mua7lmqqqxw": alphabet}
    assert contents(decode(list(valid), "bech32")) == list(valid.values())
    invalid = ["\x7f1axkwrx", "pzry9x0s0muk", "1pzry9x0s0muk", "x1b4n0q5v", "li1dgmt3", "A1G7SGD8", "10a06t8"]
    assert not decode([*invalid, "A12uEL5L", "a1lqfn3a"], "bech32").ok.any()  # the last is bech32m
    longest, too_long = (to_bech32(bytes(500), b"a" * size) for size in (83, 84))
    assert contents(decode([longest, too_long], "bech32")) == [bytes(500), None]
