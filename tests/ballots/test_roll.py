"""Who may vote, and with what weight."""

import base64
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.elections import csv_text, jsonl_text, key, parquet_bytes, rejected, table, vote, write

from lanecurve import ballots
from lanecurve.ballots._count.roll import Roll, as_strings

COLUMNS = ["public_key", "voter", "weight"]
ENTRIES = [[key(0), "ann", 5], [key(1), "ann", 5], [key(2), "bo", 7], [key(3), "", 0], [key(4), "", 2]]
VOTES = table([vote(0, "a"), vote(1, "a"), vote(2, "b"), vote(3, "c"), vote(4, "a"), vote(5, "b")])
P = 2**255 - 19


def b64(voter, prefix=b""):
    return base64.b64encode(prefix + bytes.fromhex(key(voter))).decode()


@pytest.mark.parametrize(
    "roll",
    [
        lambda: write("r.csv", csv_text(ENTRIES, COLUMNS)),
        lambda: write(
            "r.csv",
            ("Members\n\n" + csv_text(ENTRIES, ["Public Key", "Voter", "WEIGHT"], delimiter=";")).encode(
                "utf-16"
            ),
        ),
        lambda: write(
            "r.csv", csv_text([*ENTRIES, [b64(2), " bo ", " +7"], [key(4).upper(), "", 2]], COLUMNS)
        ),
        lambda: write("r.jsonl", jsonl_text(ENTRIES, COLUMNS)),
        lambda: write("r.parquet", parquet_bytes(table(ENTRIES, COLUMNS))),
        lambda: [
            write("r.csv", csv_text(ENTRIES[:1], COLUMNS)),
            write("r.jsonl", jsonl_text(ENTRIES[1:], COLUMNS)),
        ],
        lambda: table(
            [[bytes.fromhex(k), len(v) or None, decimal.Decimal(w)] for k, v, w in ENTRIES], COLUMNS
        ),
        lambda: pd.DataFrame(ENTRIES, columns=COLUMNS),
        lambda: pl.DataFrame(ENTRIES, schema=COLUMNS, orient="row"),
    ],
)
def test_a_voter_has_one_weight_however_many_keys(roll):
    report = ballots.tally(VOTES, roll=roll())
    assert report.totals == {"a": 7, "b": 7, "c": 0}
    assert rejected(report) == [(2, "replayed"), (6, "ineligible")]
    assert report.to_dict()["roll"] | {"inputs": 0} == {
        "inputs": 0,
        "keys": 5,
        "voters": 4,
        "total_weight": 14,
    }


@pytest.mark.parametrize(
    "text",
    [
        f"{key(0)}\n{key(2)}\n",
        f"\ufeff0x{key(0).upper()}\r\n\r\n {b64(2)} \r\n{key(0)}",
        f"public_key\n{key(0)}\n{key(2)}\n",
        "".join(
            f"ssh-ed25519 {b64(i, bytes.fromhex('0000000b7373682d6564323535313900000020'))} a, b\n"
            for i in (0, 2)
        ),
        f'{{"public_key": "{key(0)}"}}\n{{"public_key": "{key(2)}", "weight": 1}}\n',
    ],
    ids=["bare", "spellings", "one column", "openssh", "jsonl"],
)
def test_a_list_of_keys_gives_one_vote_each(text):
    report = ballots.tally(VOTES, roll=write("roll.txt", text))
    assert (report.totals, report.counts["ineligible"]) == ({"a": 1, "b": 1}, 4)


@pytest.mark.parametrize("other", ["Zoë\xa0Lee", " Zoë  Lee\t", "Zoe\u0308 Lee", "\ufeffZoë \u200b Lee\0"])
def test_names_that_look_the_same_are_one_voter(other):
    roll = table([[key(0), "Zoë Lee"], [key(1), other], [key(4), "Zoe Lee"]], COLUMNS[:2])
    assert ballots.tally(VOTES, roll=roll).totals == {"a": 2}


@pytest.mark.parametrize("rules", ["strict", "zip215"])
@pytest.mark.parametrize("voter", ["ann", "cy", ""])
def test_a_long_roll_has_every_key_checked_too(monkeypatch, rules, voter):
    monkeypatch.setattr("lanecurve.ballots._run._KEYS_CHECKED_FIRST", 0)
    assert ballots.tally(VOTES, roll=table(ENTRIES, COLUMNS), rules=rules).counts["counted"] == 4
    weak = "01" + "00" * 31
    votes = pa.concat_tables([VOTES, table([[weak, '{"choice": "a"}', weak + "00" * 32]])])
    with pytest.raises(ballots.BallotError, match="row 6: the public key has small order"):
        ballots.tally(votes, roll=table([*ENTRIES, [weak, voter, 5]], COLUMNS), rules=rules)


def test_keys_that_end_in_zero_bytes_are_found():
    voter = next(i for i in range(10_000) if key(i).endswith("00"))
    assert ballots.tally(table([vote(voter, "a")]), roll=write("r", key(voter))).totals == {"a": 1}


@pytest.mark.parametrize("weight", [2**53 + 1, 2**62, 10**18 - 1, 10**40 + 1])
def test_totals_are_exact(weight):
    entries = [[key(i), weight] for i in range(11)]
    for roll in (
        write("r.csv", csv_text(entries, COLUMNS[::2])),
        pd.DataFrame(entries, columns=COLUMNS[::2]),
    ):
        totals = ballots.tally(table([vote(i, "a") for i in range(11)]), roll=roll).totals
        assert totals == {"a": 11 * weight}
        assert type(totals["a"]) is int


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (["oops", "x", 1], "does not decode"),
        ([key(9)[:32], "x", 1], "does not decode"),
        (["", "x", 1], "does not decode"),
        ([key(9), "x"], "fewer"),
        ([key(9), "x", -1], "'-1' is negative"),
        *(
            ([key(9), "x", text], "not an integer")
            for text in ("1.5", "1.000", "1e3", "1_0", "", "n/a", "\uff11")
        ),
        (["02" + "00" * 31, "x", 1], "off the curve"),
        ([(P + 3).to_bytes(32, "little").hex(), "x", 1], "not canonical"),
        (["00" * 32, "x", 1], "small order"),
        (["01" + "00" * 31, "x", 1], "small order"),
        ([(P - 1).to_bytes(32, "little").hex(), "x", 1], "small order"),
        (["26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc85", "x", 1], "small order"),
        (["c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a", "x", 1], "small order"),
        ([b64(2), "cy", 7], "one key belongs to two voters"),
        ([key(2), "", 7], "one key belongs to two voters"),
        ([key(9), "bo", 8], "two weights"),
        ([key(4).upper(), "", 3], "two weights"),
    ],
)
def test_a_bad_or_conflicting_entry_stops_the_run(entry, message):
    roll = write("r.csv", csv_text([*ENTRIES, entry], COLUMNS))
    with pytest.raises(ballots.BallotError, match=rf"r.csv row 6 \(line 7\).*{message}"):
        ballots.tally(VOTES, roll=roll, rules="zip215")


@pytest.mark.parametrize(
    ("roll", "message"),
    [
        (lambda: write("r", ""), "no entries"),
        (lambda: write("r", "public_key\n"), "no entries"),
        (lambda: write("r", f"{key(0)[1:]}\n{key(1)}\n"), "row 1.*bare list of keys"),
        (lambda: write("r", f"{key(0)}\npublic_key\n{key(1)}\n"), "above the header"),
        (lambda: write("r", csv_text(ENTRIES, None)), "needs a header"),
        (lambda: write("r", f'public_key,voter\n{key(0)},"a\n{key(1)},b\n{key(2)},c"\n'), "line 2.*quote"),
        (lambda: write("r", jsonl_text([[key(0), "a", 1.0]], COLUMNS)), "weight .* wrong type"),
        (lambda: write("r", jsonl_text([[key(0), "a", True]], COLUMNS)), "weight .* wrong type"),
        (lambda: pa.table({"public_key": [key(0)], "weight": [1.0]}), "has type double"),
        (
            lambda: pa.table({"public_key": [key(0), key(1)], "weight": [1, None]}),
            "row 2: the weight is missing",
        ),
    ],
)
def test_a_roll_that_cannot_be_trusted_stops_the_run(roll, message):
    with pytest.raises(ballots.BallotError, match=message):
        ballots.tally(VOTES, roll=roll())


def test_the_roll_may_lie_in_the_folder_of_ballots():
    write("box/ballots.parquet", parquet_bytes(VOTES))
    assert ballots.tally("box", roll=write("box/roll.csv", csv_text(ENTRIES, COLUMNS))).counts["rows"] == 6


def test_keys_that_start_alike_are_told_apart():
    keys = np.zeros((12, 32), np.uint8)
    keys[:, 0], keys[:, 31] = np.repeat([0, 1, 200], 4), np.tile([0, 1, 2, 255], 3)
    listed = np.array([1, 2, 4, 7, 8, 9, 10])
    roll = Roll(as_strings(keys[listed]), listed, np.ones(12, np.int64), None)
    voters, found = roll.find(keys[::-1])
    assert voters[found].tolist() == listed[::-1].tolist()
    assert np.flatnonzero(found[::-1]).tolist() == listed.tolist()
