"""Paths, folders and tables in memory; rule sets; progress."""

import os
import pathlib
import tracemalloc

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.elections import (
    HEADER,
    MIXED_COUNTS,
    MIXED_REJECTS,
    csv_text,
    forged,
    jsonl_text,
    mixed,
    parquet_bytes,
    rejected,
    signed,
    table,
    write,
    zstd,
)

import lanecurve
from lanecurve import ballots

ROWS = mixed()
RAW = [[bytes.fromhex(k), m.encode(), bytes.fromhex(s)] for k, m, s in ROWS]
TABLES = {
    "pyarrow": lambda: table(ROWS),
    "record batch": lambda: table(ROWS).to_batches()[0],
    "chunks and slices": lambda: pa.concat_tables([table(ROWS * 2).slice(6, 2), table(ROWS).slice(2)]),
    "binary": lambda: table(RAW),
    "fixed size": lambda: table(RAW).set_column(
        0, "public_key", pa.array([r[0] for r in RAW], pa.binary(32))
    ),
    "hex in binary": lambda: table([[cell.encode() for cell in row] for row in ROWS]),
    "dictionary": lambda: pa.table([column.dictionary_encode() for column in table(ROWS).columns], HEADER),
    "views": lambda: pa.table(
        [pa.array(column, pa.string_view()) for column in zip(*ROWS, strict=True)], HEADER
    ),
    "pandas": lambda: pd.DataFrame(
        ROWS, columns=["Public Key", "message", "signature"], index=range(6, 0, -1)
    ),
    "pandas objects": lambda: pd.DataFrame(RAW, columns=HEADER).assign(other=object()),
    "pandas categories": lambda: pd.DataFrame(ROWS, columns=HEADER, dtype="category"),
    "pandas mixed": lambda: pd.DataFrame([*ROWS[:4], [ROWS[4][0], 7, ROWS[4][2]], ROWS[5]], columns=HEADER),
    "polars": lambda: pl.DataFrame(ROWS, schema=HEADER, orient="row"),
    "polars binary": lambda: pl.DataFrame(RAW, schema=HEADER, orient="row"),
    "polars categories": lambda: pl.DataFrame(
        ROWS, schema=dict.fromkeys(HEADER, pl.Categorical), orient="row"
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_in_memory(small_blocks, name):
    report = ballots.verify(TABLES[name]())
    assert (report.counts, rejected(report)) == (MIXED_COUNTS, MIXED_REJECTS)
    assert report.to_dict()["inputs"] == [{"file": "<source table>", "sha256": None, "rows": 6}]


def test_binary_messages_are_taken_as_they_are():
    rows = [signed(1, b"\xff\x00"), signed(1, b"00")]
    assert (
        ballots.verify(write("a.parquet", parquet_bytes(rows)), message_encoding="hex").counts["valid"] == 2
    )


@pytest.mark.parametrize("make", [table, lambda rows: pd.DataFrame(rows, columns=HEADER)])
def test_a_row_of_nulls_is_malformed(make):
    assert rejected(ballots.verify(make([[None] * 3, ROWS[0]]))) == [(1, "malformed")]
    assert rejected(ballots.verify(make([[None] * 3]))) == [(1, "malformed")]


@pytest.mark.parametrize("message", [12, 1.5, {"choice": "a"}])
def test_a_column_of_another_type_is_never_serialised(message):
    with pytest.raises(ballots.BallotError, match="'message' has type"):
        ballots.verify(table([[ROWS[0][0], message, ROWS[0][2]]]))


def test_several_files_of_different_formats_number_their_own_rows():
    names = [
        write("b.jsonl", jsonl_text(ROWS)),
        write("empty.csv", csv_text([])),
        write("a.csv", csv_text(ROWS[2:])),
    ]
    report = ballots.verify(map(pathlib.Path, names))
    assert rejected(report, "file", "row") == [("b.jsonl", 3), ("b.jsonl", 5), ("a.csv", 1), ("a.csv", 3)]
    assert [item["rows"] for item in report.to_dict()["inputs"]] == [6, 0, 4]


def test_a_folder_is_read_in_natural_order():
    read = ["box/_late.csv", "box/part-2.csv", "box/part-10.CSV", "box/sub/a.csv"]
    for name in [*read, "box/.hidden.csv", "box/_SUCCESS"]:
        write(name, csv_text(ROWS))
    if os.name == "posix":  # Windows lets few users make one
        os.symlink("..", "box/sub/loop")
    report = ballots.verify("box")
    assert [item["file"] for item in report.to_dict()["inputs"]] == list(map(os.path.normpath, read))
    write("box/notes.txt", csv_text(ROWS))
    assert ballots.verify("box", format="csv").counts["rows"] == 30


def test_missing_inputs_are_errors():
    os.mkdir("empty")
    for source, message in (
        ("nowhere.csv", "nowhere.csv: .*[Ff]ile"),
        ("empty", "folder has no"),
        ([], "no rows"),
        (["-", "-"], "only once"),
    ):
        with pytest.raises(ballots.BallotError, match=message):
            ballots.verify(source)


def test_wrong_calls_are_type_errors():
    for source in (None, 3, b"a.csv", [ROWS[0]], pl.LazyFrame({"a": [1]})):
        with pytest.raises(TypeError, match="source must be a path"):
            ballots.verify(source)
    with pytest.raises(TypeError, match="'election'"):
        ballots.verify(table(ROWS), election="x")
    assert issubclass(ballots.BallotError, ValueError)


def test_a_file_that_changes_while_it_is_read_stops_the_run(small_blocks):
    def append(done, total):
        with open("a.csv", "a") as file:
            file.write("\n")

    with lanecurve.options(progress=append), pytest.raises(ballots.BallotError, match="changed while"):
        ballots.verify(write("a.csv", csv_text(ROWS * 9)))


def test_rules_decide_and_each_verdict_is_named():
    identity, (k, m, s) = "01" + "00" * 31, signed(1, "a")
    rows = [
        [identity, m, identity + "00" * 32],
        [k, m, s[:64] + "ff" * 32],
        ["02" + "00" * 31, m, s],
        [k, m, "00" * 64],
        forged([k, m, s]),
    ]
    report = ballots.verify(table(rows))
    names = [reject["reason"].rpartition(" ")[2] for reject in report.rejects]
    assert names == [
        "(WEAK_PUBLIC_KEY)",
        "(BAD_SCALAR)",
        "(BAD_PUBLIC_KEY)",
        "(BAD_COMMITMENT)",
        "(MISMATCH)",
    ]
    assert report.counts["invalid"] == 5
    assert ballots.verify(table(rows), rules="zip215").counts["valid"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv.zst", "jsonl.zst", "parquet"])
def test_a_file_is_never_held_whole(monkeypatch, suffix):
    row = signed(1, "a" * (1 << 20))
    top, line = (csv_text([]), csv_text([row], None)) if suffix == "csv.zst" else ("", jsonl_text([row]))
    content = zstd((top + line).encode()) + zstd(line.encode()) * 199
    write(
        f"a.{suffix}",
        parquet_bytes(pa.concat_tables([table([row])] * 200)) if suffix == "parquet" else content,
    )
    held, diagnose = [], lanecurve.ed25519.diagnose

    def watch(*arguments, **options):
        held.append(tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes() - before)
        return diagnose(*arguments, **options)

    monkeypatch.setattr(lanecurve.ed25519, "diagnose", watch)
    before = pa.total_allocated_bytes()
    tracemalloc.start()
    try:
        with lanecurve.options(threads=1):
            assert ballots.verify(f"a.{suffix}").counts["valid"] == 200
    finally:
        tracemalloc.stop()
    assert max(held) < 120 << 20


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_is_for_the_whole_run(small_blocks, threads):
    seen = []
    with lanecurve.options(threads=threads, progress=lambda *call: seen.append(call)):
        ballots.verify([write("a.csv", csv_text(ROWS * 5)), write("b.parquet", parquet_bytes(ROWS))])
    assert len(seen) > 3
    assert [done for done, _ in seen] == sorted(done for done, _ in seen)
    assert all(done <= total for done, total in seen)
    assert seen[-1] == (36, 36)
