"""A table that lacks a column gives the cells of its unused ones, alike in every format."""

import datetime
import json
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute
import pyarrow.feather
import pytest
from support.elections import csv_text, parquet_bytes, write

from lanecurve._tables import Fault, Holds, Meter, Schema, TableError, Wanted, gather, read, values_of
from lanecurve.ballots._reasons import Reason

ID, SIZE = 0, 1


def cells(source, size=None):
    """The texts of the wanted columns by their keys, and of the unused ones by their labels."""
    columns = (
        Wanted(ID, "id", holds=Holds.ENCODED),
        Wanted(SIZE, "size", size, "--size", optional=size is None, holds=Holds.NUMBERS),
    )
    schema = Schema(columns, re.compile(b"#{9}"), trusted=True, unused_without=frozenset({SIZE}))
    found, count = {}, 0
    for item in gather("source", source)[0]:
        for block in read(item, schema, Meter(item)):
            for name, run in (block.cells | block.unused).items():
                texts = [cell and cell.decode() for cell in values_of(run)]
                found.setdefault(name, {}).update(enumerate(texts, count))
            count += len(block)
    return {name: [rows.get(row) or None for row in range(count)] for name, rows in found.items()}


def feather(table):
    pyarrow.feather.write_feather(table, "a.arrow", chunksize=2)
    return "a.arrow"


def xlsx(records):
    pd.DataFrame(records).to_excel("a.xlsx", index=False)
    return "a.xlsx"


NESTING = {
    "jsonl": lambda records: write("a.jsonl", "\n".join(map(json.dumps, records))),
    "json": lambda records: write("a.json", json.dumps(records)),
    "parquet": lambda records: write("a.parquet", parquet_bytes(pa.Table.from_pylist(records))),
    "arrow": lambda records: feather(pa.Table.from_pylist(records)),
    "pyarrow": pa.Table.from_pylist,
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
}
FLAT = {
    "csv": lambda records: write("a.csv", csv_text([r.values() for r in records], list(records[0]))),
    "xlsx": xlsx,
}
ROWS = range(40)
IDS = [f"k{row}" for row in ROWS]


@pytest.mark.parametrize("form", NESTING | FLAT)
def test_unused_columns_come_as_text_row_for_row(small_blocks, form):
    owners = [None if row % 3 else f"é{row}" for row in ROWS]
    records = [{"n": row, "id": IDS[row], "owner": owners[row], "part": row + 0.5} for row in ROWS]
    assert cells((NESTING | FLAT)[form](records)) == {
        ID: IDS,
        "n": [str(row) for row in ROWS],
        "owner": owners,
        "part": [f"{row}.5" for row in ROWS],
    }


@pytest.mark.parametrize("form", NESTING)
def test_nested_fields_come_under_the_name_that_would_choose_them(small_blocks, form):
    records = [{"id": IDS[row], "a": {"b": {"c": row}, "paid": row > 0, "all": [1]}} for row in ROWS]
    records[5]["a"] = None
    source, numbers = NESTING[form](records), [None if row == 5 else str(row) for row in ROWS]
    found = {name: texts for name, texts in cells(source).items() if any(texts)}
    assert found == {ID: IDS, "a.b.c": numbers, "a.paid": ["false", *["true"] * 4, None, *["true"] * 34]}
    assert cells(source, "a.b.c") == {ID: IDS, SIZE: numbers}


@pytest.mark.parametrize("form", NESTING | FLAT)
def test_a_column_without_any_value_counts_as_lacking(form):
    source = (NESTING | FLAT)[form]([{"id": "k", "size": None, "n": 5}])
    assert cells(source) == {ID: ["k"], SIZE: [None], "n": ["5"]}


def test_columns_without_a_heading_of_their_own_go_by_their_number():
    name = write("a.csv", ",id,n,n\n1,k,2,3\n")
    assert cells(name) == {ID: ["k"], "column 1": ["1"], "n (column 3)": ["2"], "n (column 4)": ["3"]}
    assert [cells(name, label)[SIZE] for label in ("column 1", "n (column 4)")] == [["1"], ["3"]]


def test_the_keys_of_a_map_are_nested_fields():
    maps = pa.array([[("n", 5)], None], pa.map_(pa.string(), pa.int64()))
    table = pa.table({"id": ["k", "l"], "a": maps})
    for source in (table, write("a.parquet", parquet_bytes(table))):
        assert (cells(source)["a.n"], cells(source, "a.n")[SIZE]) == (["5", None], ["5", None])


@pytest.mark.parametrize(
    "numbers",
    [
        pyarrow.compute.run_end_encode(pa.array([5, 5, 7])),
        pa.UnionArray.from_sparse(pa.array([0, 1, 0], pa.int8()), [pa.array([5, 0, 7]), pa.array(["5"] * 3)]),
    ],
    ids=["runs", "union"],
)
def test_a_type_that_arrow_cannot_cast_to_text_hides_no_numbers(small_blocks, numbers):
    table, texts = pa.table({"id": IDS[:3], "n": numbers}), ["5", "5", "7"]
    for source in (table, feather(table)):
        assert (cells(source)["n"], cells(source, "n")[SIZE]) == (texts, texts)


def test_folders_are_unused_columns_too():
    write("r/n=5/a.csv", "id\nk\n")
    write("r/n=7/a.csv", "id\nl\n")
    assert cells("r") == {ID: ["k", "l"], "n": ["5", "7"]}


INDEXED = {
    "pandas": lambda frame: frame,
    "pyarrow": pa.Table.from_pandas,
    "parquet": lambda frame: write("a.parquet", parquet_bytes(pa.Table.from_pandas(frame), row_group_size=2)),
    "arrow": lambda frame: feather(pa.Table.from_pandas(frame)),
}


@pytest.mark.parametrize("form", INDEXED)
@pytest.mark.parametrize(
    "index", [pd.Index([9, 1, 5, 2, 2]), pd.RangeIndex(10, 60, 10)], ids=["any", "range"]
)
def test_an_index_is_a_column_if_it_has_a_name(small_blocks, form, index):
    frame, texts = pd.DataFrame({"id": IDS[:5]}, index), list(map(str, index))
    assert cells(INDEXED[form](frame)) == {ID: IDS[:5]}
    assert cells(INDEXED[form](frame.rename_axis("Size"))) == {ID: IDS[:5], SIZE: texts}
    assert cells(INDEXED[form](frame.rename_axis("n"))) == {ID: IDS[:5], "n": texts}


@pytest.mark.parametrize("form", INDEXED)
def test_every_level_of_an_index_is_a_column_once(form):
    frame = pd.DataFrame({"id": ["k", "l"], "size": [3, 1], "n": [4, 4]})
    for indexed in (frame.set_index(["id", "size"]), frame.set_index("size", drop=False)):
        assert cells(INDEXED[form](indexed)) == {ID: ["k", "l"], SIZE: ["3", "1"]}


def test_no_type_of_an_unused_column_is_an_error():
    odd = {
        "day": [datetime.date(2026, 1, 2), None],
        "huge": [1e300, np.nan],
        "sparse": pd.arrays.SparseArray([0, 7]),
        "category": pd.Categorical([5, 6]),
        "complex": [1j, 2j],
        "span": pd.interval_range(0, 2),
        "month": pd.period_range("2026-01", periods=2, freq="M"),
        "time": pd.to_datetime(["2026-01-02", None], utc=True),
        "things": [object(), {1}],
    }
    found = cells(pd.DataFrame({"id": ["k", "l"], **odd}))
    assert [found[name] for name in list(odd)[:4]] == [
        ["2026-01-02", None],
        ["1e+300", None],
        ["0", "7"],
        ["5", "6"],
    ]


if hasattr(pl, "Int128"):  # the oldest Polars has no such type

    def test_polars_int128_is_read_from_a_frame_and_named_in_a_file():
        frame = pl.DataFrame({"id": ["k"], "n": pl.Series([2**100], dtype=pl.Int128)})
        assert (cells(frame)["n"], cells(frame, "n")[SIZE]) == ([str(2**100)], [str(2**100)])
        frame.write_parquet("a.parquet")
        frame.write_ipc("a.arrow")
        for name in ("a.parquet", "a.arrow"):
            with pytest.raises(TableError, match="Int128, cast it to Int64 or String"):
                cells(name)


def test_a_float32_gives_its_shortest_digits():
    assert cells(pa.table({"id": ["k"], "size": pa.array([1.1], pa.float32())}))[SIZE] == ["1.1"]


@pytest.mark.parametrize("form", ["jsonl", "pandas"])
def test_too_many_different_fields_stop_the_run_with_the_way_out(form):
    source = NESTING[form]([{"id": "k", "n": 1, "seen": {str(row): 1}} for row in range(1000)])
    with pytest.raises(TableError, match=r"limit of 1,000 different unused fields.*--size"):
        cells(source)
    assert cells(source, "n")[SIZE] == ["1"] * 1000


def test_a_readers_fault_has_the_number_of_the_reason_with_its_name():
    assert [Reason[fault.name] for fault in Fault] == list(Fault)
