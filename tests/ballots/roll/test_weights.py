"""Weights with decimals, and members who have a weight but no key."""

import decimal
import re

import pyarrow as pa
import pytest
from support.elections import csv_text, key, table, vote, write
from support.rolls import FORMS

from lanecurve import ballots

VOTES = table([vote(0, "a"), vote(1, "b")])
COLUMNS = ["public_key", "voter", "weight"]


def weighing(*weights, name="r.csv", first=0):
    return write(name, csv_text([[key(i), w] for i, w in enumerate(weights, first)], COLUMNS[::2]))


def stop(roll, **options):
    with pytest.raises(ballots.BallotError) as caught:
        ballots.tally(VOTES, roll=roll, **options)
    return str(caught.value)


@pytest.mark.parametrize("form", FORMS)
def test_decimals_in_every_form(form):
    roll = FORMS[form]({"public_key": [key(0), key(1), key(2)], "weight": [0.1, 4.35, 2.0]}, "r")
    for options in {}, {"weight_decimals": 1}:
        assert re.search("row 2.*--weight-decimals 2,", stop(roll, **options))
    report = ballots.tally(VOTES, roll=roll, weight_decimals=2)
    assert (report.totals, report.to_dict()["roll"]["total_weight"]) == ({"b": 435, "a": 10}, 645)


@pytest.mark.parametrize("kind", [pa.float32(), pa.decimal128(9, 3), pa.decimal256(50, 20)])
def test_typed_decimals(kind):
    values = [1.1, 2.25] if kind == pa.float32() else [decimal.Decimal("1.1"), decimal.Decimal("2.25")]
    roll = pa.table({"public_key": [key(0), key(1)], "weight": pa.array(values, kind)})
    assert ballots.tally(VOTES, roll=roll, weight_decimals=2).totals == {"a": 110, "b": 225}


@pytest.mark.parametrize(
    ("texts", "decimals", "units"),
    [
        (("3", "4"), 2, (300, 400)),
        (("3", "4"), 30, (3 * 10**30, 4 * 10**30)),
        (("9" * 17, "1"), 2, (10**19 - 100, 100)),
        ((".5", "+0,25"), 2, (50, 25)),
        (("-0.0", "1.500000"), 1, (0, 15)),
        (("1e-05", "1.25E-3"), 5, (1, 125)),
        (("1.250", "7"), 3, (1250, 7000)),
        (("1.250", "0.700"), 2, (125, 70)),
        (("1,250", "0,5"), 3, (1250, 500)),
        ((f"{2**64}.01", f"{2**64}.00"), 2, (2**64 * 100 + 1, 2**64 * 100)),
        (("0." + "0" * 17 + "1", "123456.789"), 18, (1, 123456789 * 10**15)),
    ],
)
def test_weights_are_exact(texts, decimals, units):
    totals = ballots.tally(VOTES, roll=weighing(*texts), weight_decimals=decimals).totals
    assert (totals["a"], totals["b"]) == units


@pytest.mark.parametrize(
    ("texts", "decimals"),
    [
        (("1.250", "7"), 0),
        (("1.250", "7"), 2),
        (("1,250", "7"), 3),
        (("1,250", "0.5"), 3),
        (("1.250", "0,5"), 3),
    ],
)
def test_a_mark_that_may_separate_thousands(texts, decimals):
    assert re.search(
        "row 1.*could be 1250.*--weight-decimals 3", stop(weighing(*texts), weight_decimals=decimals)
    )


def test_one_file_says_nothing_of_the_marks_of_another():
    files = [weighing("1,250", name="one.csv"), weighing("0,5", name="other.csv", first=1)]
    assert "could be 1250" in stop(files, weight_decimals=3)


def test_the_message_gives_the_most_decimals_of_the_whole_roll(small_blocks):
    assert re.search(r"row 41 .*--weight-decimals 4,", stop(weighing(*["1.5"] * 40, "0.0625", "2.25")))


def test_decimals_need_weights():
    assert "--weight-column" in stop(FORMS["csv"]({"public_key": [key(0)]}, "r"), weight_decimals=2)


@pytest.mark.parametrize("form", FORMS)
def test_members_without_keys_count_for_turnout(form):
    columns = {
        "public_key": [None, key(0), None, key(1), None],
        "voter": ["Cy", "Ann", "Bo", "Bo", "Di"],
        "weight": [8, 1, 2, 2, 16],
        "ward": ["N", "N", "N", "N", "S"],
    }
    report = ballots.tally(VOTES, roll=FORMS[form](columns, "r"), by="ward", find=["Bo", "Cy"])
    summary = report.to_dict()["roll"]
    assert report.totals == {"b": 2, "a": 1}
    assert (summary["keys"], summary["voters"], summary["total_weight"]) == (2, 4, 27)
    assert summary["groups"] == {
        "N": {"voters": 3, "total_weight": 11},
        "S": {"voters": 1, "total_weight": 16},
    }
    assert [len(records) for records in report.found.values()] == [1, 0]
    assert any("no key for 2 of its voters" in note for note in report.notes)


def entries(*rows, name="r.csv"):
    return write(name, csv_text(rows, COLUMNS))


@pytest.mark.parametrize(("absent", "quorate"), [(2**64 * 2, True), (2**64 * 2 + 1, False)])
def test_members_without_keys_count_for_the_quorum(absent, quorate):
    roll = entries([key(0), "Ann", 2**64 - 1], [key(1), "Bo", 1], [" ", "Cy", absent])
    question = {"name": "choice", "type": "single", "options": ["a", "b"]}
    questions = {"format_version": 1, "questions": [question], "quorum": "1/3"}
    assert ballots.tally(VOTES, roll=roll, questions=questions).to_dict()["quorate"] is quorate


def test_whole_blocks_without_keys(small_blocks):
    absent = [["", f"member number {i}", 1] for i in range(100)]
    report = ballots.tally(VOTES, roll=entries(*absent[:50], [key(1), "Bo", 5], *absent[50:]))
    assert (report.totals, report.to_dict()["roll"]["total_weight"]) == ({"b": 5}, 105)


@pytest.mark.parametrize("scale", [1, 2**61, 2**70])
@pytest.mark.parametrize("place", [0, 3])
def test_a_total_is_not_a_member(scale, place):
    rows = [[key(0), "Ann", 2 * scale], [key(1), "Bo", scale], ["", "Cy", 4 * scale]]
    assert re.search(
        f"row {place + 1} .*'Summe'.*total",
        stop(entries(*rows[:place], ["", "Summe", 7 * scale], *rows[place:])),
    )
    for other in ["", "Di", 7 * scale + 1], [key(2), "Di", 7 * scale]:
        assert ballots.tally(VOTES, roll=entries(*rows, other)).counts["counted"] == 2


def test_a_total_of_one_file():
    north = entries([key(0), "Ann", 2], [key(1), "Bo", 1], ["", "North", 3], name="n.csv")
    assert re.search("n.csv row 3.*total", stop([entries([key(2), "Cy", 9]), north]))


@pytest.mark.parametrize("below", [[], [["", "All", 14]]])
def test_subtotals_are_not_members(below):
    north = [[key(0), "Ann", 2], [key(1), "Bo", 1], ["", "North", 3]]
    south = [[key(2), "Cy", 5], ["", "Di", 6], ["", "South", 11]]
    assert re.search("row 3 .*'North'.*total", stop(entries(*north, *south, *below)))
    by_chance = entries(*north, *south[:2])
    assert ballots.tally(VOTES, roll=by_chance).to_dict()["roll"]["total_weight"] == 17


def test_a_member_may_weigh_as_much_as_the_only_other():
    assert ballots.tally(VOTES, roll=entries([key(0), "Ann", 2], ["", "Bo", 2])).totals == {"a": 2}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["", "Cy", 5], ["", "Cy", 5]], "row 2.*row 3.*listed twice"),
        ([["", "Ann", 5]], "two weights"),
        ([["", "ANN", 5]], "--exact-names"),
        ([["", "Cy", ""]], "the weight is missing"),
        ([["", "", 5]], "row 2.*neither a public key nor a voter"),
    ],
)
def test_a_member_without_a_key_is_checked_like_any_other(rows, message):
    assert re.search(message, stop(entries([key(0), "Ann", 1], *rows)))


def test_a_member_without_a_key_needs_the_column_of_voters():
    roll = write("r.csv", csv_text([[key(0), "Ann"], ["", "Bo"]], ["public_key", "name"]))
    assert "--voter-column" in stop(roll)
    assert ballots.tally(VOTES, roll=roll, voter_column="name").to_dict()["roll"]["voters"] == 2


def test_a_roll_needs_a_key():
    assert "no entry of the roll has a key" in stop(entries(["", "Ann", 1]))


@pytest.mark.parametrize("form", ["jsonl", "parquet", "pandas", "polars"])
def test_a_damaged_key_is_not_an_absent_one(form):
    keys = [list(bytes.fromhex(key(0))), [256] * 32]
    assert "row 2" in stop(FORMS[form]({"public_key": keys, "voter": ["Ann", "Bo"]}, "r"))
