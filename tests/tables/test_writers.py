"""Any table gives one report, whichever library wrote it in whichever format."""

import csv
import json
import random

import pandas as pd
import polars as pl
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet as pq
import pytest
from support.elections import HEADER, csv_text, forged, jsonl_text, key, rejected, signed, table, write

from lanecurve import ballots


def pandas(rows):
    return pd.DataFrame(rows, columns=HEADER)


def polars(rows):
    return pl.DataFrame(rows, schema=HEADER, orient="row")


WRITERS = {
    "csv.csv": lambda rows, name: write(name, csv_text(rows, lineterminator="\r\n")),
    "csv-lf.csv": lambda rows, name: write(name, csv_text(rows)),
    "csv-all.tsv": lambda rows, name: write(name, csv_text(rows, delimiter="\t", quoting=csv.QUOTE_ALL)),
    "json.jsonl": lambda rows, name: write(name, jsonl_text(rows)),
    "json.json": lambda rows, name: write(name, json.dumps(table(rows).to_pylist(), indent=1)),
    "pandas.csv": lambda rows, name: pandas(rows).to_csv(name),
    "pandas.csv.zip": lambda rows, name: pandas(rows).to_csv(name, sep=";", index=False),
    "pandas.jsonl": lambda rows, name: pandas(rows).to_json(name, orient="records", lines=True),
    "pandas.json.xz": lambda rows, name: pandas(rows).to_json(name, orient="records", force_ascii=False),
    "pandas.parquet": lambda rows, name: pandas(rows).to_parquet(name),
    "polars.csv": lambda rows, name: polars(rows).write_csv(name),
    "polars.jsonl": lambda rows, name: polars(rows).write_ndjson(name),
    "polars.json": lambda rows, name: polars(rows).write_json(name),
    "polars.parquet": lambda rows, name: polars(rows).write_parquet(name),
    "polars.arrow": lambda rows, name: polars(rows).write_ipc(name, compression="zstd"),
    "polars.arrows": lambda rows, name: polars(rows).write_ipc_stream(name),
    "pyarrow.csv": lambda rows, name: pyarrow.csv.write_csv(table(rows), name),
    "pyarrow.parquet": lambda rows, name: pq.write_table(table(rows), name, row_group_size=9),
    "pyarrow.feather": lambda rows, name: pyarrow.feather.write_feather(table(rows), name, chunksize=9),
}


def random_table(chance):
    """Senders fill all three of their cells with whatever has misled a reader."""
    inner = ",".join(signed(1, '{"choice":7}'))
    pieces = [
        *'",;\t|\n\r\\ #é\u2028\x85\x1a\ufeff',
        "\r\n",
        "NA",
        "null",
        "1e3",
        "}\r{",
        inner,
        ",".join(HEADER),
    ]

    def text():
        return "".join(chance.choices(pieces, k=chance.choice([0, 1, 2, 6, 30])))

    rows = []
    for voter in range(40):
        vote = json.dumps({"choice": text()}, indent=chance.choice([None, 1]), ensure_ascii=False)
        kinds = [signed(voter, vote)] * 3 + [forged(signed(voter, vote)), signed(voter, text())]
        rows.append(chance.choice([*kinds, ["k" + text(), text(), text() + "s"]]))
    return rows


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_every_writer_and_format_gives_the_report_of_the_table(seed):
    rows = random_table(random.Random(seed))
    roll = write("roll.txt", "\n".join(map(key, range(35))))

    def result(source, **options):
        report = ballots.tally(source, roll=roll, **options)
        return report.counts, report.totals, rejected(report, "row", "category", "reason")

    expected = result(table(rows))
    assert expected[0]["counted"] > 5
    for name, writer in WRITERS.items():
        writer(rows, name)
        assert result(name, line_breaks="quoted") == expected, name
        try:
            assert result(name) == expected, name
        except ballots.BallotError as error:
            if "--line-breaks quoted" not in str(error):
                raise
