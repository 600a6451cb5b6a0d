"""Who may vote, and with what weight."""

import base64
import decimal
import gc
import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support.elections import csv_text, jsonl_text, key, parquet_bytes, rejected, table, vote, write

import lanecurve
from lanecurve import ballots
from lanecurve._native import index_rows
from lanecurve.ballots._roll.roll import NOT_ON_ROLL, KeyIndex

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
        lambda: write("r.csv", csv_text([*ENTRIES[:2], [b64(2), " bo ", " +7"], *ENTRIES[3:]], COLUMNS)),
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
    report = ballots.tally(VOTES, roll=roll(), duplicates="first")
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
        f'{{"public_key": "{key(0)}"}}\n{{"public_key": "{key(2)}", "note": "new"}}\n',
    ],
    ids=["bare", "spellings", "one column", "openssh", "jsonl"],
)
def test_a_list_of_keys_gives_one_vote_each(text):
    report = ballots.tally(VOTES, roll=write("roll.txt", text))
    assert (report.totals, report.counts["ineligible"]) == ({"a": 1, "b": 1}, 4)


@pytest.mark.parametrize(
    "other",
    [
        "Zoë\xa0Lee",
        " Zoë  Lee\t",
        "Zoe\u0308 Lee",
        "Zoe\u034f\u0308\ufe0f Lee\u3164",
        "Zoë\U000e0100 Lee",
        "\ufeffZoë \u200b Lee\0",
    ],
)
def test_names_that_look_the_same_are_one_voter(other):
    roll = table([[key(0), "Zoë Lee"], [key(1), other], [key(4), "Zoe Lee"]], COLUMNS[:2])
    assert ballots.tally(VOTES, roll=roll, duplicates="first").totals == {"a": 2}


@pytest.mark.parametrize("rules", ["strict", "zip215"])
@pytest.mark.parametrize("voter", ["ann", "cy", ""])
def test_a_long_roll_has_every_key_checked_too(monkeypatch, rules, voter):
    monkeypatch.setattr("lanecurve.ballots._run.start._KEYS_CHECKED_FIRST", 0)
    assert (
        ballots.tally(VOTES, roll=table(ENTRIES, COLUMNS), rules=rules, duplicates="first").counts["counted"]
        == 4
    )
    weak = "01" + "00" * 31
    votes = pa.concat_tables([VOTES, table([[weak, '{"choice": "a"}', weak + "00" * 32]])])
    with pytest.raises(ballots.BallotError, match="row 6: the public key has small order"):
        ballots.tally(
            votes, roll=table([*ENTRIES, [weak, voter, 5]], COLUMNS), rules=rules, duplicates="first"
        )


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
        (["", "", 1], "neither a public key nor a voter.*give it a name"),
        (["NULL", "x", 1], "does not decode.*leave the cell empty"),
        ([key(9), "x"], "fewer"),
        ([key(9), "x", -1], "'-1' is negative"),
        *(
            ([key(9), "x", text], "not a number in plain digits")
            for text in ("10.", "1e3", "1_0", "n/a", "\uff11", "-", ".", "1,000.5", "1 000")
        ),
        *(([key(9), "x", text], "could be 1000") for text in ("1.000", "1,000")),
        ([key(9), "x", " "], "the weight is missing"),
        ([key(9), "x", f"{2**53}.0"], "may have been rounded"),
        *(
            ([key(9), text, 1], "does not look like one voter's name")
            for text in ("NULL", " NaN", "\\N", "#N/A")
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
        ([key(4).upper(), "", 3], "listed twice"),
        ([b64(2), "bo", 7], "listed twice"),
    ],
)
def test_a_bad_or_conflicting_entry_stops_the_run(entry, message):
    roll = write("r.csv", csv_text([*ENTRIES, entry], COLUMNS))
    with pytest.raises(ballots.BallotError, match=rf"r.csv row 6 \(line 7\).*{message}"):
        ballots.tally(VOTES, roll=roll, rules="zip215")


@pytest.mark.parametrize(
    ("roll", "message"),
    [
        (lambda: write("r", "\n"), "no entries"),
        (lambda: write("r", "public_key\n"), "no entries"),
        (lambda: write("r", f"public_key,email\n{key(0)},a@x\n,b@x\n"), "row 2.*give --voter-column"),
        (lambda: write("r", f"{key(0)[1:]}\n{key(1)}\n"), "row 1.*bare list of keys"),
        (lambda: write("r", f"{key(0)}\npublic_key\n{key(1)}\n"), "above the header"),
        (lambda: write("r", csv_text(ENTRIES, None)), "needs a header"),
        (lambda: write("r", f'public_key,voter\n{key(0)},"a\n{key(1)},b\n{key(2)},c"\n'), "line 2.*quote"),
        (lambda: write("r", jsonl_text([[key(0), "a", 1.5]], COLUMNS)), "'1.5' has 1 decimal"),
        (lambda: write("r", jsonl_text([[key(0), "a", True]], COLUMNS)), "weight"),
        (lambda: pa.table({"public_key": [key(0)], "weight": [2.0**60]}), "weight"),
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
    roll = write("box/roll.csv", csv_text(ENTRIES, COLUMNS))
    assert ballots.tally("box", roll=roll, duplicates="first").counts["rows"] == 6


def test_keys_that_start_alike_are_told_apart():
    keys = np.zeros((12, 32), np.uint8)
    keys[:, 0], keys[:, 31] = np.repeat([0, 1, 200], 4), np.tile([0, 1, 2, 255], 3)
    listed = np.array([1, 2, 4, 7, 8, 9, 10])
    voters = KeyIndex(index_rows(keys[listed])[0], listed).voters_of(keys[::-1])[::-1]
    assert voters.tolist() == [row if row in listed else NOT_ON_ROLL for row in range(12)]


TWO = table([vote(0, "y"), vote(1, "n")])


def roll_of(header, *values, encoding="utf-8"):
    rows = [[key(i), *(value if isinstance(value, tuple) else [value])] for i, value in enumerate(values)]
    return write("r.csv", csv_text(rows, ["public_key", *header.split(",")]).encode(encoding))


def test_whole_floats_are_weights():
    for roll in (
        roll_of("weight", "50.0", "900,00"),
        write("r.jsonl", jsonl_text([[key(0), 50.0], [key(1), 900]], COLUMNS[::2])),
        pd.DataFrame({"public_key": [key(0), key(1)], "weight": [50.0, 900.0]}),
    ):
        assert ballots.tally(TWO, roll=roll).totals == {"y": 50, "n": 900}


def test_a_weight_column_of_nulls_stops_the_run():
    roll = table([[key(0), None], [key(1), None]], COLUMNS[::2])
    with pytest.raises(ballots.BallotError, match="row 1: the weight is missing"):
        ballots.tally(TWO, roll=roll)


def test_without_weights_the_summary_says_so():
    assert "weighs 1" in str(ballots.tally(TWO, roll=roll_of("ward", "N", "S")))
    assert "weighs 1" not in str(ballots.tally(TWO, roll=roll_of("weight", 0, 2)))


def test_the_columns_can_be_chosen():
    entries = [[key(5), key(0), "ann", 7], [key(6), key(1), "ann", 7]]
    roll = write("r.csv", csv_text(entries, ["public_key", "New key", "member", "shares"]))
    chosen = {"roll_key_column": "new_key", "voter_column": "member", "weight_column": "shares"}
    report = ballots.tally(TWO, roll=roll, duplicates="last", **chosen)
    assert report.totals == {"n": 7}
    assert report.to_dict()["options"].items() >= chosen.items()


@pytest.mark.parametrize("option", ["roll_key_column", "voter_column", "weight_column", "by"])
def test_a_chosen_column_must_be_there(option):
    flag = "--" + option.replace("_", "-")
    with pytest.raises(ballots.BallotError, match=f"no column 'absent'.*{flag}"):
        ballots.tally(TWO, roll=roll_of("note", 1, 2), **{option: "absent"})
    with pytest.raises(ballots.BallotError, match="'absent'"):
        ballots.tally(TWO, roll=write("r.txt", key(0)), **{option: "absent"})
    with pytest.raises(ballots.BallotError, match=f"{flag} needs a --roll"):
        ballots.tally(TWO, roll=None, **{option: "absent"})


@pytest.mark.parametrize("name", ["Null", "nan", "NA", "-", "\u2014", "unknown", "1.23457E+15"])
def test_a_name_that_may_mean_none_stops_the_run_only_if_keys_share_it(name):
    assert ballots.tally(TWO, roll=roll_of("voter", name, "bo")).counts["counted"] == 2
    roll = roll_of("voter", name, name)
    with pytest.raises(
        ballots.BallotError, match=r"row 2 .* does not look like one voter's name.*--voter-column"
    ):
        ballots.tally(TWO, roll=roll, duplicates="last")
    assert ballots.tally(TWO, roll=roll, voter_column="public_key").counts["counted"] == 2


def test_a_roll_that_is_not_utf8_needs_its_encoding():
    roll = roll_of("voter", "Aé", "Aé\xa0", encoding="cp1252")
    with pytest.raises(ballots.BallotError, match=r"r.csv.*line 2.*--roll-encoding"):
        ballots.tally(TWO, roll=roll, duplicates="last")
    assert ballots.tally(TWO, roll=roll, duplicates="last", roll_encoding="cp1252").totals == {"n": 1}
    for name in "klingon", "hex":
        with pytest.raises(ballots.BallotError, match="must name a text encoding"):
            ballots.tally(TWO, roll=roll, roll_encoding=name)


def test_binary_names_are_compared_as_bytes():
    roll = table([[key(0), b"\xff a"], [key(1), b"\xff  a"]], COLUMNS[:2])
    assert ballots.tally(TWO, roll=roll, outcomes=True).outcomes["voter"].to_pylist() == [
        "0xff2061",
        "0xff202061",
    ]


def test_groups():
    entries = [
        ("a", 1, "ward 10"),
        ("b", 2, " ward\xa02"),
        ("c", 4, "ward 2"),
        ("d", 8, ""),
        ("a", 1, "ward 10"),
    ]
    report = ballots.tally(TWO, roll=roll_of("voter,weight,Ward", *entries), by="ward")
    assert list(report.groups.items()) == [
        ("", {"counted": 0, "weight": 0, "blank": 0, "totals": {}}),
        ("ward 2", {"counted": 1, "weight": 2, "blank": 0, "totals": {"n": 2}}),
        ("ward 10", {"counted": 1, "weight": 1, "blank": 0, "totals": {"y": 1}}),
    ]
    assert report.to_dict()["roll"]["groups"]["ward 2"] == {"voters": 2, "total_weight": 6}


def test_a_voter_has_one_group():
    with pytest.raises(ballots.BallotError, match="one voter has two values of 'ward'"):
        ballots.tally(TWO, roll=roll_of("voter,ward", ("a", "N"), ("a", "S")), by="ward")


def test_too_many_totals_are_refused(monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._count.box._MOST_GROUP_TOTALS", 3)
    questions = {"format_version": 1, "questions": [{"name": "q", "type": "single", "options": ["a", "b"]}]}
    with pytest.raises(ballots.BallotError, match="4 totals, past the limit of 3"):
        ballots.tally(TWO, roll=roll_of("ward", "N", "S"), by="ward", questions=questions)


def test_entries_without_a_group_get_a_note():
    entries = [{"public_key": key(0), "ward": "N"}, {"public_key": key(1)}]
    roll = write("roll.jsonl", "\n".join(map(json.dumps, entries)))
    report = ballots.tally(table([vote(1, "a")]), roll=roll, by="ward")
    assert report.groups[""]["counted"] == 1
    assert "'ward' is empty in 1 of the roll's entries, the first at roll.jsonl row 2" in str(report)


def test_progress_counts_the_ballots_and_not_the_roll():
    roll, calls = table([[key(i), f"v{i}"] for i in range(9)], ["public_key", "voter"]), []
    with lanecurve.options(progress=lambda *call: calls.append(call)):
        ballots.tally(table([vote(1, "a"), vote(2, "a")]), roll=roll, find="v1")
    assert set(calls) == {(2, 2)}


@pytest.mark.parametrize("threads", [1, 3])
def test_a_roll_of_many_blocks_on_threads(small_blocks, threads):
    entries = [[key(i), f"v{i % 50}", i % 50, f"w{i % 50 // 20}"] for i in range(100)]
    header, source = ["public_key", "voter", "weight", "ward"], table([vote(i, "a") for i in (7, 71, 99)])
    with lanecurve.options(threads=threads):
        report = ballots.tally(source, roll=write("r.csv", csv_text(entries, header)), by="ward")
        assert {ward: group["weight"] for ward, group in report.groups.items()} == {
            "w0": 7,
            "w1": 21,
            "w2": 49,
        }
        entries[60][2] = entries[70][2] = "x"
        with pytest.raises(ballots.BallotError, match=r"r.csv row 61 \(line 62\): the weight 'x'"):
            ballots.tally(source, roll=write("r.csv", csv_text(entries, header)))


def test_a_run_that_failed_on_its_reading_thread_can_be_collected():
    """Its error and its generators form a cycle, which could crash Python 3.10's collector."""
    source, roll = write("b.csv", "no,such\ncolumns,here\n"), write("r.csv", f"public_key\n{key(1)}\n")
    for threads in 1, 2:
        with lanecurve.options(threads=threads), pytest.raises(ballots.BallotError, match=r"b\.csv"):
            ballots.tally(source, roll=roll)
        gc.collect()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(("entry", "blamed"), [("oops", "r.csv"), (key(1), "b.csv")])
def test_a_bad_roll_is_named_before_bad_ballots(threads, entry, blamed):
    source, roll = write("b.csv", "no,such\ncolumns,here\n"), write("r.csv", f"public_key\n{entry}\n")
    with lanecurve.options(threads=threads), pytest.raises(ballots.BallotError, match=blamed):
        ballots.tally(source, roll=roll)
