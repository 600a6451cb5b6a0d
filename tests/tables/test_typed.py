"""Typed columns: nested fields, lists of bytes, numbers, and values that are stored once."""

import decimal
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pytest
from support.elections import (
    HEADER,
    child_environment,
    csv_text,
    key,
    parquet_bytes,
    rejected,
    signed,
    table,
    vote,
    write,
)

from lanecurve import ballots
from lanecurve._tables import Holds, Meter, Wanted, gather, read, values_of
from lanecurve._tables.objects import cells_of_objects
from lanecurve.ballots._settings import TableSettings
from lanecurve.ballots._verify import ballot_schema

ROWS = [signed(i, f"m{i}") for i in range(7)]
NESTED = [
    {"auth": {"key": k, "proof": {"sig": s}, "other": 1}, "body.text": m, "body": {"text": "no"}}
    for k, m, s in ROWS
]
NESTED[2]["auth"] = None
DOTTED = {"key_column": "auth.key", "signature_column": "auth.proof.sig", "message_column": "body.text"}


def feather(rows):
    pyarrow.feather.write_feather(rows, "a.arrow")
    return "a.arrow"


SOURCES = {
    "jsonl": lambda records: write("a.jsonl", "\n".join(map(json.dumps, records))),
    "json": lambda records: write("a.json", json.dumps(records)),
    "parquet": lambda records: write("a.parquet", parquet_bytes(pa.Table.from_pylist(records))),
    "arrow": lambda records: feather(pa.Table.from_pylist(records)),
    "pyarrow": lambda records: pa.concat_tables([pa.Table.from_pylist(records)] * 2).slice(len(records)),
    "pandas": pd.DataFrame,
    "polars": lambda records: pl.DataFrame(records[:1] + records)[1:],
}


@pytest.mark.parametrize("form", SOURCES)
def test_a_dotted_name_is_a_path_unless_a_column_has_it(small_blocks, form):
    source = SOURCES[form](NESTED)
    report = ballots.verify(source, **DOTTED)
    assert (report.counts["valid"], rejected(report, "row", "reason")) == (
        6,
        [(3, "the public key is missing")],
    )
    with pytest.raises(ballots.BallotError, match=r"no column 'auth\.pk'"):
        ballots.verify(source, **DOTTED | {"key_column": "auth.pk"})


@pytest.mark.parametrize("kind", [pa.list_(pa.uint8(), 32), pa.list_(pa.uint8()), pa.large_list(pa.int64())])
def test_lists_of_bytes_are_bytes(small_blocks, kind):
    keys = [list(bytes.fromhex(row[0])) for row in ROWS]
    keys[1], keys[4][9] = None, None
    if kind.value_type == pa.int64():
        keys[4][9] = bytes.fromhex(ROWS[4][0])[9] + 256
    rows = table(ROWS).set_column(0, "public_key", pa.array(keys, kind))
    for source in (rows, pl.from_arrow(pa.concat_tables([rows] * 2).combine_chunks())[7:], feather(rows)):
        assert rejected(ballots.verify(source)) == [(2, "malformed"), (5, "malformed")]
    whole = rows.take([0, 2, 3])
    for source in (write("a.parquet", parquet_bytes(whole)), whole.to_pandas()):
        assert ballots.verify(source).counts["valid"] == 3


@pytest.mark.parametrize("kind", [pa.int8(), pa.int32()])
@pytest.mark.parametrize("odd", [[], [[None]]])
def test_signed_bytes_and_an_empty_list_are_read_alike_beside_a_bad_row(kind, odd):
    rows = [signed(1, message) for message in (b"\x80\xff\x01", b"", *(b"\0" for _ in odd))]
    messages = pa.array([[-128, -1, 1], [], *odd], pa.list_(kind))
    report = ballots.verify(table(rows).set_column(1, "message", messages))
    assert (report.counts["valid"], report.counts["malformed"]) == (2, len(odd))


def test_chunks_with_narrow_dictionaries_and_polars_objects():
    rows = [signed(1, f"m{i}") for i in range(200)]
    keys, messages, signatures = map(list, zip(*rows, strict=True))
    narrow = pa.dictionary(pa.int8(), pa.string())
    coded = pa.chunked_array(
        pa.array(part).dictionary_encode().cast(narrow) for part in (messages[:100], messages[100:])
    )
    objects = pl.Series([7, *(message.encode() for message in messages[1:])], dtype=pl.Object)
    assert ballots.verify(pa.table([keys, coded, signatures], HEADER)).counts["valid"] == 200
    assert (
        ballots.verify(pl.DataFrame(dict(zip(HEADER, (keys, objects, signatures), strict=True)))).counts[
            "valid"
        ]
        == 199
    )


VOTES = table([vote(0, "a"), vote(1, "b")])


@pytest.mark.parametrize(
    "weights",
    [
        pa.array([10.0, 2000.0]),
        pa.array([10.0, 2000.0], pa.float32()),
        pa.array([decimal.Decimal("10.000"), decimal.Decimal("2000.000")]),
        pa.array([10, 2000], pa.uint16()).dictionary_encode(),
    ],
    ids=str,
)
def test_whole_numbers_of_any_type_are_weights(weights):
    roll = pa.table({"public_key": [key(0), key(1)], "weight": weights})
    assert ballots.tally(VOTES, roll=roll).totals == {"a": 10, "b": 2000}


@pytest.mark.parametrize(
    "weights", [np.array([1, 2.0**53]), np.array([1, 2.0**24], np.float32), np.array([1, np.inf])]
)
def test_a_float_that_may_have_been_rounded_stops_the_run(weights):
    with pytest.raises(ballots.BallotError, match="may have lost digits"):
        ballots.tally(VOTES, roll=pa.table({"public_key": [key(0), key(1)], "weight": weights}))


def test_a_decimal_has_no_trailing_zeros():
    column = Wanted(0, "n", holds=Holds.NUMBERS)
    numbers = [decimal.Decimal(text) for text in ("1.100", "100.000", "1E+2", "0.000")]
    assert values_of(cells_of_objects(numbers, column).run) == [b"1.1", b"100", b"100", b"0"]


def test_a_number_among_names_is_a_name():
    roll = pd.DataFrame({"public_key": [key(0), key(1), key(2)], "voter": [7, "7", "x"]})
    assert ballots.tally(VOTES, roll=roll, duplicates="last").totals == {"b": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"use_dictionary": False, "column_encoding": {"message": "DELTA_BYTE_ARRAY"}},
        {"write_batch_size": 500},
    ],
)
def test_a_value_that_parquet_stores_once_is_not_spelt_out_for_every_row(settings):
    k, m, s = signed(1, "x" * 900_000)
    others = pa.array([f"{i:x}" * 99 + str(hash(str(i))) for i in range(9000)])  # the dictionary overflows
    messages = pa.chunked_array([pa.array([m] * 20)] * 40 + [others])
    rows = pa.table([[k] * 9800, messages, [s] * 9800], HEADER)
    write("a.parquet", parquet_bytes(rows, compression="none", **settings))
    script = "print(ballots.verify('a.parquet').counts['valid'], pyarrow.default_memory_pool().max_memory())"
    valid, peak = map(int, run_python(f"import pyarrow; {script}").split())
    assert valid == 800
    assert peak < 600 << 20


def run_python(code):
    command = [sys.executable, "-c", f"import sys; from lanecurve import ballots; {code}"]
    return subprocess.run(command, env=child_environment(), capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_files_are_read_without_pandas():
    names = [write("a.csv", csv_text(ROWS)), write("a.parquet", parquet_bytes(ROWS)), feather(table(ROWS))]
    assert run_python(f"ballots.verify({names}); print('pandas' in sys.modules)") == "False\n"


@pytest.mark.parametrize("options", [{}, {"message_template": "{message}"}])
def test_one_senders_bytes_do_not_make_the_others_text_binary(options):
    k, _, s = signed(1, "yes")
    frame = pd.DataFrame([[k, message, s] for message in ("796573", b"yes", "yes", "796573")], columns=HEADER)
    assert rejected(ballots.verify(frame, message_encoding="hex", **options)) == [(3, "malformed")]


def test_a_long_dictionary_entry_makes_the_batches_small(monkeypatch):
    monkeypatch.setattr("lanecurve._tables.typed.parquet._MOST_BATCH_BYTES", 100_000)
    messages = [{"text": text} for text in ["x" * 5000] * 200 + [f"{i:099}" for i in range(800)]]
    rows = pa.table([["k"] * 1000, messages, ["s"] * 1000], HEADER)
    settings = {"compression": "none", "dictionary_pagesize_limit": 6000, "write_batch_size": 10}
    source = gather("source", write("a.parquet", parquet_bytes(rows, **settings)))[0][0]
    blocks = read(source, ballot_schema(TableSettings(message_column="message.text")), Meter(source))
    assert [len(block) for block in blocks] == [20] * 50


def test_odd_columns_cost_only_their_rows():
    k, m, s = signed(1, "yes")
    frame = pd.DataFrame([[k, "\ud800", s], [k, m, s]], columns=HEADER, dtype=object)
    assert rejected(ballots.verify(frame)) == [(1, "malformed")]
    nothing = pa.table([[k], pa.nulls(1), [s]], HEADER)
    assert rejected(ballots.verify(nothing, message_column="message.text")) == [(1, "malformed")]


def test_an_extension_type_is_read_as_its_storage():
    k, m, s = signed(1, "yes")
    kind = pa.fixed_shape_tensor(pa.uint8(), [32])
    keys = pa.ExtensionArray.from_storage(kind, pa.array([list(bytes.fromhex(k))], kind.storage_type))
    assert ballots.verify(pa.table([keys, [m], [s]], HEADER)).counts["valid"] == 1
