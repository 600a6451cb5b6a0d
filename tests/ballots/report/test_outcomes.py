"""--outcomes and --find: what became of each row."""

import hashlib
import json
import os
import pathlib
import pickle

import numpy as np
import pyarrow.parquet as pq
import pytest
from support.elections import csv_text, forged, key, signed, table, vote, write

from lanecurve import ballots

ZOE = 'Zoë "Z" %s'
ROLL = table([[key(1), ZOE], [key(2), ZOE], [key(3), ""], [key(4), "idle"]], ["public_key", "voter"])
ROWS = [vote(1, "a"), forged(vote(2, "b")), vote(2, "c"), vote(3, "a"), vote(9, "a"), ["oops", "", ""]]
ROWS += [[key(3), "cut", "00"], vote(3, "a")]
EXPECTED = [
    {
        "format_version": 1,
        "file": file,
        "row": row,
        "line": line,
        "category": c,
        "public_key": k,
        "voter": voter,
    }
    for file, row, line, c, k, voter in [
        ("a.csv", 1, 2, "superseded", key(1), ZOE),
        ("a.csv", 2, 3, "invalid", key(2), ZOE),
        ("a.csv", 3, 4, "counted", key(2), ZOE),
        ("c.csv", 1, 2, "counted", key(3), None),
        ("c.csv", 2, 3, "ineligible", key(9), None),
        ("c.csv", 3, 4, "malformed", None, None),
        ("c.csv", 4, 5, "malformed", key(3), None),
        ("c.csv", 5, 6, "replayed", key(3), None),
    ]
]


def tally(**options):
    files = [
        write(f"{name}.csv", csv_text(rows))
        for name, rows in zip("abc", (ROWS[:3], [], ROWS[3:]), strict=True)
    ]
    return ballots.tally(files, roll=ROLL, duplicates="last", **options)


@pytest.mark.parametrize("step", [3, 1000])
def test_every_row_has_a_record_in_each_form(monkeypatch, step):
    monkeypatch.setattr("lanecurve._jobs.spool._STEP", step)
    assert tally(outcomes="o.JSONL").outcomes is None
    assert pathlib.Path("o.JSONL").read_text() == "".join(json.dumps(record) + "\n" for record in EXPECTED)
    tally(outcomes=pathlib.Path("o.parquet"))
    report = tally(outcomes=True)
    assert report.outcomes.to_pylist() == EXPECTED
    assert pq.read_table("o.parquet") == report.outcomes == pickle.loads(pickle.dumps(report)).outcomes


def test_verify_has_outcomes_too():
    report = ballots.verify(table(ROWS[:3]), outcomes=True, find=key(2))
    records = report.outcomes.to_pylist()
    assert [(r["category"], r["line"], r["voter"]) for r in records] == [
        ("valid", None, None),
        ("invalid", None, None),
        ("valid", None, None),
    ]
    assert report.found == {key(2): records[1:]}


@pytest.mark.posix
def test_a_file_name_that_is_not_unicode():
    name = write(os.fsdecode(b"\xff.csv"), csv_text([signed(1, "a")]))
    assert ballots.verify(name, outcomes=True).outcomes["file"].to_pylist() == ["\\udcff.csv"]


def test_an_unknown_suffix_is_refused_before_reading():
    with pytest.raises(
        ballots.BallotError, match=r"--outcomes o.csv: the name must end in .jsonl or .parquet"
    ):
        ballots.verify("never read", outcomes="o.csv")


@pytest.mark.parametrize("outcomes", [False, True])
def test_find_takes_keys_and_voters_as_they_were_typed(outcomes):
    zoe = ' Zoe\u0308  "Z" %s'
    typed = [zoe, ZOE, key(2).upper(), bytes.fromhex(key(3)), key(9), "idle", "nobody", "", "ff" * 32, ZOE]
    report = tally(find=typed, outcomes=outcomes)
    assert report.found == {
        zoe: EXPECTED[:3],
        ZOE: EXPECTED[:3],
        key(2).upper(): EXPECTED[1:3],
        key(3): [EXPECTED[3], *EXPECTED[6:]],
        key(9): EXPECTED[4:5],
        **{name: [] for name in ("idle", "nobody", "", "ff" * 32)},
    }
    stand_in = "sha256:" + hashlib.sha256(b"\xff" * 32).hexdigest()
    assert report.to_dict()["found"] == {
        stand_in if text == "ff" * 32 else text: records for text, records in report.found.items()
    }
    text = str(report)
    assert "'nobody' is not a public key, and no voter of exactly that name has a key" in text
    assert "'idle' is neither" not in text
    assert ["idle", "no", "row"] in [line.split() for line in text.splitlines()]


def test_find_refuses_other_types():
    with pytest.raises(TypeError, match="find must be keys or voters"):
        tally(find=[1.5])


def test_find_takes_keys_as_the_library_gives_them():
    keys = np.frombuffer(bytes.fromhex(key(1) + key(2)), np.uint8).reshape(2, 32)
    expected = tally(find=[key(1), key(2)]).found
    assert expected[key(1)]
    for find in keys, list(keys), [bytearray(keys[0]), memoryview(keys[1])], np.array([key(1), key(2)]):
        assert repr(tally(find=find).found) == repr(expected)
    assert tally(find=keys[0]).found == {key(1): expected[key(1)]}


@pytest.mark.parametrize("name", ["html", "report", "rejects", "outcomes"])
def test_an_output_that_is_no_path_is_named(name):
    with pytest.raises(TypeError, match=f"^{name} must be a string or a path"):
        tally(**{name: 1})
