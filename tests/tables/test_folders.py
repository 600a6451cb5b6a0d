"""Which files a folder gives, and its names as columns."""

import os
import zipfile
from urllib.parse import quote

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.elections import csv_text, jsonl_text, key, mixed, table, vote, write

from lanecurve import ballots
from lanecurve._tables import TableError, gather

VOTES = table([vote(0, "y"), vote(1, "n"), vote(2, "n")])
ROLL = {"public_key": [key(0), key(1), key(2)], "weight": [1, 100, 100], "voter": ["a/é", "b c", "b c"]}


def test_only_the_folders_below_a_named_one_are_columns():
    pq.write_to_dataset(pa.table(ROLL), "weight=9/r", partition_cols=["weight", "voter"])
    result = ballots.tally(VOTES, roll="weight=9/r", by="voter", duplicates="first").to_dict()
    assert (result["totals"], sorted(result["groups"])) == ({"n": 100, "y": 1}, ["a/é", "b c"])
    name = write("weight=0/r.csv", f"public_key\n{key(0)}\n")
    for roll in (name, "weight=0", os.path.abspath(name)):
        assert ballots.tally(VOTES, roll=roll).totals == {"y": 1}


def test_a_folder_gives_its_weight_to_a_list_of_keys():
    write("r/Weight=5/a.csv", key(0))
    write("r/Weight=7/a.csv", f"public_key\n{key(1)}\n")
    assert ballots.tally(VOTES, roll="r").totals == {"n": 7, "y": 5}


def test_a_column_in_both_places_must_agree():
    pl.DataFrame(ROLL).head(1).write_parquet(write("r/weight=1/a.parquet", ""))
    assert ballots.tally(VOTES, roll="r").totals == {"y": 1}
    pl.DataFrame(ROLL).tail(1).write_parquet(write("r/weight=2/a.parquet", ""))
    with pytest.raises(ballots.BallotError, match="'weight' as '2', but the file has '100'"):
        ballots.tally(VOTES, roll="r")


def test_a_folder_whose_weight_is_null_stops_the_run():
    write("r/weight=__HIVE_DEFAULT_PARTITION__/a.csv", f"public_key\n{key(0)}\n")
    with pytest.raises(ballots.BallotError, match="weight"):
        ballots.tally(VOTES, roll="r")


@pytest.mark.parametrize("column", ["public_key", "message"])
def test_ballots_may_be_partitioned_too(column):
    pq.write_to_dataset(VOTES, "b", partition_cols=[column])
    assert ballots.tally("b", roll=None).totals == {"n": 2, "y": 1}


def test_a_senders_field_does_not_take_the_folders_column_from_other_rows():
    (k, message, s), own = vote(0, "y"), vote(1, "n")
    text = jsonl_text([[k, s]], ["public_key", "signature"]) + jsonl_text([own])
    write(f"b/message={quote(message)}/a.jsonl", text)
    assert ballots.tally("b", roll=None).totals == {"n": 1, "y": 1}


def test_every_table_of_a_folder_is_read_and_hidden_files_are_listed():
    read = ["box/a.arrow", "box/a.csv", "box/a.zip", "box/b.JSON", "box/b.jsonl.xz", "box/r.xlsx"]
    hidden = ["box/.git/x.csv", "box/.x.csv", "box/_SUCCESS", "box/_metadata", "box/~$r.xlsx"]
    read, hidden = (list(map(os.path.normpath, names)) for names in (read, hidden))
    for name in [*read, *hidden, "box/own.txt"]:
        write(name, csv_text(mixed()))
    inputs, skipped = gather("source", "box", without=["box/own.txt", "box/not yet written"])
    assert ([source.name for source in inputs], skipped) == (read, hidden)


@pytest.mark.parametrize("name", ["late.dat", "late", "late.gz", "deep/late.csv.bak", "_late.txt"])
def test_a_file_that_would_not_be_read_stops_the_run(name):
    names = [write("box/a.csv", csv_text(mixed())), write(f"box/{name}", csv_text(mixed()))]
    with pytest.raises(ballots.BallotError, match=f"{os.path.basename(name)} has no table's suffix"):
        ballots.verify("box")
    assert ballots.verify(names).counts["rows"] == 12


@pytest.mark.parametrize(
    "mark", ["_delta_log/0.json", ".hoodie/x", "metadata/v1.metadata.json", "_temporary/0/a.csv"]
)
@pytest.mark.parametrize("named", ["lake", "lake/t", "lake/t/data", "lake/t/data/ward=N"])
def test_a_table_that_another_program_manages_stops_the_run(mark, named):
    name = write("lake/t/data/ward=N/a.csv", csv_text(mixed()))
    write(f"lake/t/{mark}", "{}")
    with pytest.raises(ballots.BallotError, match=f"{mark.split('/')[0]}.* another program manages"):
        ballots.verify(named, format="csv")
    assert ballots.verify(name).counts["rows"] == 6


@pytest.mark.parametrize("backup", ["backup.zip", "members.csv.zip", "members.jsonl"])
def test_a_folder_that_must_have_one_format_may_not_mix_them(backup):
    write("r/members.csv", key(0))
    with zipfile.ZipFile(f"r/{backup}", "w") as archive:
        archive.writestr("members.csv", key(1))
    with pytest.raises(TableError, match=f"{backup} .*different formats"):
        gather("roll", "r", one_format=True)
    assert len(gather("roll", [f"r/{backup}", "r/members.csv"], one_format=True)[0]) == 2


def test_an_input_that_is_given_twice_stops_the_run():
    name = write("box/a.csv", csv_text(mixed()))
    os.link(name, "linked.csv")
    for twice in ([name, name], [name, f"./{name}"], ["box", name], [name, "linked.csv"], [VOTES, VOTES]):
        with pytest.raises(ballots.BallotError, match="is given twice"):
            ballots.verify(twice)
