"""Which files a folder gives, and its names as columns."""

import glob
import json
import os
from urllib.parse import quote

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.elections import csv_text, jsonl_text, key, mixed, table, vote, write

from lanecurve import ballots
from lanecurve._tables import gather

VOTES = table([vote(0, "y"), vote(1, "n"), vote(2, "n")])
ROLL = {"public_key": [key(0), key(1), key(2)], "weight": [1, 100, 100], "voter": ["a/é", "b c", "b c"]}


def test_folder_names_are_columns_however_the_files_are_named():
    pq.write_to_dataset(pa.table(ROLL), "r", partition_cols=["weight", "voter"])
    for roll in ("r", sorted(glob.glob("r/*")), glob.glob("r/*/*/*")):
        result = ballots.tally(VOTES, roll=roll, by="voter").to_dict()
        assert (result["totals"], sorted(result["groups"])) == ({"n": 100, "y": 1}, ["a/é", "b c"])


def test_a_folder_gives_its_weight_to_a_list_of_keys():
    write("r/Weight=5/a.csv", key(0))
    write("r/Weight=7/a.jsonl", json.dumps({"public_key": key(1)}))
    assert ballots.tally(VOTES, roll="r").totals == {"n": 7, "y": 5}


def test_a_column_in_both_places_must_agree():
    pl.DataFrame(ROLL).head(1).write_parquet(write("r/weight=1/a.parquet", ""))
    assert ballots.tally(VOTES, roll="r").totals == {"y": 1}
    pl.DataFrame(ROLL).tail(1).write_parquet(write("r/weight=2/a.parquet", ""))
    with pytest.raises(ballots.BallotError, match="'weight' as '2', but the file has '100'"):
        ballots.tally(VOTES, roll="r")


@pytest.mark.parametrize("folder", ["weight=__HIVE_DEFAULT_PARTITION__", "vote_weight=5"])
def test_a_folder_that_leaves_the_weight_in_doubt_stops_the_run(folder):
    with pytest.raises(ballots.BallotError, match="weight"):
        ballots.tally(VOTES, roll=write(f"r/{folder}/a.csv", f"public_key\n{key(0)}\n"))


@pytest.mark.parametrize("column", ["public_key", "message"])
def test_ballots_may_be_partitioned_too(column):
    pq.write_to_dataset(VOTES, "b", partition_cols=[column])
    assert ballots.tally("b", roll=None).totals == {"n": 2, "y": 1}


def test_a_senders_field_does_not_take_the_folders_column_from_other_rows():
    (k, message, s), own = vote(0, "y"), vote(1, "n")
    text = jsonl_text([[k, s]], ["public_key", "signature"]) + jsonl_text([own])
    assert ballots.tally(write(f"message={quote(message)}/a.jsonl", text), roll=None).totals == {
        "n": 1,
        "y": 1,
    }


def test_every_file_of_a_folder_is_read_or_listed():
    read = ["box/a.arrow", "box/a.csv", "box/b.jsonl.xz"]
    others = [
        "box/.git/x.csv",
        "box/.x.csv",
        "box/_SUCCESS",
        "box/a.zip",
        "box/r.xlsx",
        "box/report.json",
        "box/x.txt",
    ]
    read, others = (list(map(os.path.normpath, names)) for names in (read, others))
    for name in read + others:
        write(name, csv_text(mixed()))
    inputs, skipped = gather("source", "box")
    assert ([source.name for source in inputs], skipped) == (read, others)


def test_a_folder_without_other_tables_gives_its_json_and_zip_files():
    names = [write(os.path.normpath(name), "") for name in ("box/a.json", "box/b.zip", "box/c.txt")]
    assert [source.name for source in gather("source", "box")[0]] == names[:2]
