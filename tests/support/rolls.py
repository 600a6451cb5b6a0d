"""One roll in every form that a roll can take."""

import json

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa

from .elections import csv_text, parquet_bytes, write


def _records(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _delimited(columns, name, **dialect):
    return write(name, csv_text(zip(*columns.values(), strict=True), list(columns), **dialect))


def _json_lines(columns, name):
    """Nulls are left out, as many writers do."""
    records = [{k: v for k, v in record.items() if v is not None} for record in _records(columns)]
    return write(f"{name}.jsonl", "".join(json.dumps(record) + "\n" for record in records))


def _workbook(columns, name):
    book = openpyxl.Workbook()
    for row in ["Members"], list(columns), *zip(*columns.values(), strict=True):
        book.active.append(row)
    book.save(write(f"{name}.xlsx", b""))
    return f"{name}.xlsx"


def _arrow_file(columns, name):
    table, sink = pa.table(columns), pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema) as writer:
        writer.write_table(table)
    return write(f"{name}.arrow", sink.getvalue().to_pybytes())


def _indexed(columns):
    """All but the first column are levels of the index."""
    frame = pd.DataFrame(columns)
    return frame.set_index(list(columns)[1:]) if len(columns) > 1 else frame


# Each takes a dict of columns and a path without a suffix, and gives what `roll=` takes.
FILES = {
    "csv": lambda columns, name: _delimited(columns, f"{name}.csv"),
    "semicolons": lambda columns, name: _delimited(columns, f"{name}.csv", delimiter=";"),
    "tsv": lambda columns, name: _delimited(columns, f"{name}.tsv", delimiter="\t"),
    "jsonl": _json_lines,
    "json": lambda columns, name: write(f"{name}.json", json.dumps(_records(columns), indent=1)),
    "parquet": lambda columns, name: write(f"{name}.parquet", parquet_bytes(pa.table(columns))),
    "indexed parquet": lambda columns, name: write(f"{name}.parquet", _indexed(columns).to_parquet()),
    "arrow": _arrow_file,
    "xlsx": _workbook,
}
FORMS = FILES | {
    "pyarrow": lambda columns, name: pa.table(columns),
    "pandas": lambda columns, name: pd.DataFrame(columns),
    "pandas index": lambda columns, name: _indexed(columns),
    "polars": lambda columns, name: pl.DataFrame(columns),
}
