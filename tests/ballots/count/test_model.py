"""Random elections give what a plain model gives, however they are stored and whoever does the work."""

import pathlib
import random

import pytest
from support.election_model import (
    ASKED,
    OPTIONS,
    QUESTIONS,
    ROLL_COLUMNS,
    comparable,
    modelled,
    random_election,
)
from support.elections import csv_text, jsonl_text, local_cluster, parquet_bytes, table, write

import lanecurve
from lanecurve import ballots

STORES = [
    table,
    lambda rows: write("b.csv", csv_text(rows)),
    lambda rows: write("b.jsonl", jsonl_text(rows)),
    lambda rows: write("b.parquet", parquet_bytes(rows, row_group_size=17)),
    lambda rows: [write("b.csv", csv_text(rows[:70])), write("b.jsonl", jsonl_text(rows[70:]))],
]


def check(seed, questions, **more):
    roll, cast = random_election(seed)
    categories, expected = modelled(roll, cast, questions)
    source = STORES[seed % len(STORES)]([row for row, _ in cast])
    roll_file = write("roll.csv", csv_text(roll, ROLL_COLUMNS))
    options = {
        **OPTIONS,
        "questions": ASKED if questions else None,
        "outcomes": True,
        "find": ["v3", roll[5][0]],
    }
    report = ballots.tally(source, roll=roll_file, **options, **more)
    assert comparable(report) == expected
    assert report.outcomes["category"].to_pylist() == categories
    voters = {entry[0]: entry[1] for entry in roll}
    outcomes = report.outcomes.to_pylist()
    assert [(o["public_key"], o["voter"]) for o in outcomes] == [
        (row[0], voters.get(row[0])) for row, _ in cast
    ]
    assert report.found == {
        "v3": [o for o in outcomes if o["voter"] == "v3"],
        roll[5][0]: [o for o in outcomes if o["public_key"] == roll[5][0]],
    }
    weight = sum(group["weight"] for group in report.groups.values())
    for result in report.questions.values():
        assert result["answered"] + result["blank"] + result["spoiled"] == weight
    return report


@pytest.mark.parametrize("questions", [QUESTIONS, None], ids=["questions", "one choice"])
@pytest.mark.parametrize("seed", range(10))
def test_random_elections(seed, questions):
    check(seed, questions)


@pytest.mark.parametrize("questions", [QUESTIONS, None], ids=["questions", "one choice"])
@pytest.mark.parametrize(("seed", "threads"), [(11, 1), (12, 2), (13, 3)])
def test_in_small_steps_on_threads(small_steps, seed, threads, questions):
    with lanecurve.options(threads=threads):
        check(seed, questions)


def test_the_order_of_the_rows_changes_no_result():
    roll, cast = random_election(20)
    roll_file, rows, results = write("roll.csv", csv_text(roll, ROLL_COLUMNS)), [row for row, _ in cast], []
    for seed in range(3):
        random.Random(seed).shuffle(rows)
        report = ballots.tally(table(rows), roll=roll_file, questions=ASKED, **OPTIONS)
        results.append(repr([report.counts, report.questions, report.groups]))
    assert len(set(results)) == 1


@pytest.mark.slow
def test_many_more_elections():
    for seed in range(100, 250):
        check(seed, QUESTIONS if seed % 3 else None)


@pytest.mark.slow
def test_a_cluster_gives_the_same_report_and_files():
    names = {"outcomes": "o.jsonl", "html": "page.html", "report": "report.json", "rejects": "rejects.jsonl"}
    with local_cluster() as client:
        for seed in range(5):
            questions = QUESTIONS if seed != 2 else None
            assert check(seed, questions, scheduler=client).to_dict() == check(seed, questions).to_dict()
        written = []
        for scheduler in None, client:
            options = {**OPTIONS, **names, "questions": ASKED, "find": "v1", "scheduler": scheduler}
            ballots.tally(["b.csv", "b.parquet"], roll="roll.csv", ties="last", **options)
            written.append([pathlib.Path(name).read_bytes() for name in names.values()])
    assert written[0] == written[1]
