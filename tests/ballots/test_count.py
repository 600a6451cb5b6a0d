"""`ballots.count` gives what `tally` gives, for rows that came from no file."""

import collections
import datetime
import json
import pathlib
import pickle
import random
import types

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.elections import csv_text, forged, key, rejected, signed, table, vote, write

import lanecurve
from lanecurve import ballots, ed25519, ristretto255, scalars

KEYS = [bytes.fromhex(key(voter)) for voter in range(3)]
VOTES = [{"choice": "é"}, {"choice": "b"}, {"choice": "é"}]
TEXTS = [json.dumps(each, ensure_ascii=False) for each in VOTES]
VALID = [True, False, True]


def count(keys=KEYS, votes=VOTES, valid=VALID, roll=None, **options):
    return ballots.count(keys, votes, valid=valid, roll=roll, **options)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("as_dicts", [False, True])
@pytest.mark.parametrize("asks", [False, True])
def test_a_random_election_gives_the_result_of_tally(monkeypatch, threads, as_dicts, asks):
    monkeypatch.setattr("lanecurve.ballots._run.given._BATCH_ROWS", 7)
    chance = random.Random(f"{threads} {as_dicts} {asks}")
    rows = [vote(chance.randrange(24), chance.choice("abc"), election="e", n=n) for n in range(60)]
    rows += [*rows[::7], *map(forged, rows[:4]), vote(1, "a", election="x", n=1), signed(2, "[]")]
    rows += [vote(23, "a"), ["oops", *rows[0][1:]]]
    chance.shuffle(rows)
    entries = [[key(i), f"m{i // 2}", 10**20 + i // 2, "NS"[i // 12]] for i in range(20)]
    options = {"election": "e", "duplicates": "last", "order_field": "n", "by": "ward", "outcomes": True}
    options["roll"] = write("roll.csv", csv_text(entries, ["public_key", "voter", "weight", "ward"]))
    if asks:
        question = {"name": "choice", "type": "single", "options": list("abc")}
        options["questions"] = {"format_version": 1, "questions": [question]}
    keys, texts, signatures = zip(*rows, strict=True)
    decoded = lanecurve.decode(keys, "hex"), list(map(str.encode, texts)), lanecurve.decode(signatures, "hex")
    votes = list(map(json.loads, texts)) if as_dicts else texts

    expected = ballots.tally(table(rows), **options)
    with lanecurve.options(threads=threads):
        report = count(keys, votes, ed25519.verify(*decoded), **options)
    assert all(expected.counts.values())
    assert (report.counts, rejected(report)) == (expected.counts, rejected(expected))
    assert (report.totals, report.questions) == (expected.totals, expected.questions)
    assert (report.groups, report.pooled) == (expected.groups, expected.pooled)
    assert report.outcomes.drop(["file"]) == expected.outcomes.drop(["file"])


MATRIX = np.frombuffer(b"".join(KEYS), np.uint8).reshape(3, 32)
FORMS = {
    "keys": [
        MATRIX,
        np.asfortranarray(MATRIX),
        np.array(KEYS, "S32"),
        np.array([each.hex() for each in KEYS], "S64"),
        np.array([each.hex() for each in KEYS]),
        pa.array(KEYS, pa.binary(32)),
        pa.chunked_array([[KEYS[0].hex()], [KEYS[1].hex(), KEYS[2].hex()]]),
        pd.Series(lanecurve.encode(KEYS, "base64"), index=[9, 5, 7]),
        pl.Series(KEYS),
        ed25519.load_public_keys(KEYS),
    ],
    "votes": [
        TEXTS,
        [TEXTS[0].encode(), VOTES[1], bytearray(TEXTS[2].encode())],
        np.array(TEXTS),
        np.array(VOTES),
        [types.MappingProxyType(VOTES[0]), None, collections.OrderedDict(choice=np.str_("é"))],
        pa.array(VOTES),
        pa.chunked_array([TEXTS[:2], TEXTS[2:]]),
        pd.Series(VOTES, index=[2, 1, 0]),
        pd.Series(pa.array(VOTES), dtype=pd.ArrowDtype(pa.array(VOTES).type)),
        pl.Series(VOTES),
        pl.Series(VOTES, dtype=pl.Object),
        lanecurve.decode(TEXTS, "utf8"),
        VOTES[0],
        TEXTS[0],
    ],
    "valid": [
        np.array(VALID),
        pa.array(VALID),
        pa.chunked_array([VALID]),
        pl.Series(VALID),
        *(pd.Series(VALID, dtype=dtype) for dtype in (bool, object, "boolean")),
    ],
}


@pytest.mark.parametrize(("name", "index"), [(name, i) for name in FORMS for i in range(len(FORMS[name]))])
def test_any_form_of_column(name, index):
    report = count(**{name: FORMS[name][index]})
    assert (report.totals, rejected(report)) == ({"é": 2}, [(2, "invalid")])


def test_iterators_and_single_values():
    assert count(iter(KEYS), iter(VOTES), iter(VALID)).totals == {"é": 2}
    assert count(valid=True).totals == {"é": 2, "b": 1}
    assert count(KEYS[0], duplicates="first", valid=True).totals == {"é": 1}


def test_a_bad_row_costs_only_itself():
    cycle = {"choice": "a"}
    cycle["self"] = cycle
    unreadable = [[], 7, "", "a", b"\xff", {}, {"choice": b"a"}, {"choice": float("nan")}, cycle]
    unreadable += [{"choice": "a", "at": datetime.date.min}, {"choice": "a", 1: 2}, {"choice": 10**5000}]
    cases = [(KEYS[1], each, True, "unreadable_vote") for each in unreadable]
    cases += [(each, VOTES[1], True, "malformed") for each in (None, b"", KEYS[1][:31], "oops")]
    cases += [(KEYS[1], None, True, "malformed"), (KEYS[1], b" " * (16 << 20) + b"{}", True, "malformed")]
    cases += [(KEYS[0], None, False, "invalid"), (KEYS[0], VOTES[1], False, "invalid")]
    keys, votes, valid, categories = zip((KEYS[0], VOTES[0], True, ""), *cases, strict=True)
    report = count(keys, votes, valid)
    assert (report.totals, rejected(report)) == ({"é": 1}, list(enumerate(categories[1:], 2)))


def test_a_value_that_json_lacks_is_named():
    assert "JSON has no date" in count(votes={"choice": "a", "at": datetime.date.min}).notes[0]


def test_equal_dicts_are_one_message():
    votes = [{"choice": 1, "n": [2]}, {"n": np.array([2]), "choice": np.int8(1)}]
    report = count(KEYS[0], votes, True)
    assert (report.totals, rejected(report)) == ({"1": 1}, [(2, "replayed")])


@pytest.mark.parametrize(
    "valid",
    [
        np.array([0, 6, 0], np.uint8),
        [1, 0, 1],
        [True, None, True],
        ["yes", "no", "yes"],
        "no",
        None,
        np.ones((3, 1), bool),
        np.ma.array(VALID, mask=[0, 0, 1]),
        pd.Series([True, None, True], dtype="boolean"),
        pa.array([True, None, True]),
        ed25519.load_public_keys(KEYS),
    ],
)
def test_valid_takes_only_bools(valid):
    with pytest.raises(TypeError, match=r"^valid must have True or False"):
        count(valid=valid)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"valid": [True]}, ValueError, "votes has 3, valid has 1"),
        ({"keys": KEYS[:2]}, ValueError, "public_keys has 2, votes has 3"),
        ({"keys": np.zeros((3, 64), np.uint8)}, ValueError, "public_keys must have 32 bytes"),
        ({"votes": pd.DataFrame(VOTES)}, TypeError, "votes must be one column"),
        ({"keys": [], "votes": [], "valid": []}, ballots.BallotError, "no rows"),
        ({"rules": "strict"}, TypeError, r"count\(\) got an unexpected keyword argument 'rules'"),
        ({"by": "ward"}, ballots.BallotError, "--by needs a --roll"),
        ({"keys": KEYS[0], "valid": True}, ballots.BallotError, "<votes> row 1 and <votes> row 2"),
    ],
)
def test_a_wrong_call_is_named(arguments, error, message):
    with pytest.raises(error, match=message):
        count(**arguments)


def test_the_roll_may_have_keys_of_another_scheme_but_no_weak_one():
    keys = ristretto255.mul_base(scalars.from_ints(range(1, 21))).encode()
    roll = write("roll", "\n".join(lanecurve.encode(keys, "base58")))
    assert count(keys, VOTES[1], True, roll, key_encoding="base58").totals == {"b": 20}
    with pytest.raises(ballots.BallotError, match="small order"):
        count(roll=write("roll", f"{key(0)}\n{'00' * 32}\n"))


def test_the_report_says_that_the_caller_checked():
    report = count(report="r.json", html="p.html", find=KEYS[0])
    document = json.loads(pathlib.Path("r.json").read_text())
    assert document == report.to_dict() == pickle.loads(pickle.dumps(report)).to_dict()
    assert document.items() >= {"command": "count", "rules": None, "signatures_checked_by": "caller"}.items()
    assert document["inputs"] == [{"file": "<votes>", "sha256": None, "rows": 3}]
    assert "key_column" not in document["options"]
    assert [record["category"] for record in report.found[key(0)]] == ["counted"]
    for text in pathlib.Path("p.html").read_text("utf-8"), str(report):
        assert "script checked the signatures" in text
        assert "To repeat" not in text
