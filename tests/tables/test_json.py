"""JSON Lines and JSON arrays: where rows end, and which field is which."""

import json
import tracemalloc

import numpy as np
import pytest
from support.elections import HEADER, MIXED_COUNTS, MIXED_REJECTS, jsonl_text, mixed, rejected, signed, write

from lanecurve import ballots
from lanecurve._tables import Input, Meter, gather, read
from lanecurve.ballots._settings import TableSettings
from lanecurve.ballots._verify import ballot_schema

K, M, S = signed(1, "yes")
GOOD = jsonl_text([[K, M, S]])[:-1]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in mixed()]


@pytest.mark.parametrize("name", ["a.json", "a"])
@pytest.mark.parametrize(("indent", "lines"), [(None, [1, 1]), (2, [12, 22])])
def test_an_array_is_read_an_element_at_a_time(small_blocks, name, indent, lines):
    report = ballots.verify(write(name, json.dumps(RECORDS, indent=indent) + "\r\n"))
    assert (report.counts, rejected(report)) == (MIXED_COUNTS, MIXED_REJECTS)
    assert [reject["line"] for reject in report.rejects] == lines


@pytest.mark.parametrize(
    "element",
    [
        "null",
        "[1, 2]",
        '"],["',
        '{"a": 1, "a": 2}',
        '{"n": ' + "1" * 5000 + "}",
        "[" * 99 + "]" * 99,
        '"\udcff"',
    ],
    ids=range(7),
)
def test_an_odd_element_costs_only_itself(small_blocks, element):
    report = ballots.verify(write("a.json", f"[{element},{GOOD},{element},{GOOD},{element}]"))
    assert (report.counts["valid"], rejected(report, "row")) == (2, [(1,), (3,), (5,)])


def test_a_huge_element_costs_only_itself(small_blocks, monkeypatch):
    monkeypatch.setattr("lanecurve._tables.json.splitting.MAX_ROW_BYTES", 400)
    huge = json.dumps({"message": ["],{"] * 900}, indent=0)
    report = ballots.verify(write("a.json", f"[{huge},\n{GOOD},\n1,{huge}]"))
    assert rejected(report, "row", "line") == [(1, 1), (3, 906), (4, 906)]
    assert "larger than" in report.rejects[2]["reason"]


@pytest.mark.parametrize("lowest", [0, -128])
def test_keys_and_signatures_may_be_arrays_of_bytes(lowest):
    k, s = ([(byte - lowest) % 256 + lowest for byte in bytes.fromhex(text)] for text in (K, S))
    odd = [[k[0] + 512, *k[1:]], [float(k[0]), *k[1:]], [k], [], k[1:]]
    rows = [[k, M, s], [K, M, s], *([key, M, s] for key in odd), [k, list(M.encode()), s]]
    report = ballots.verify(write("a.jsonl", jsonl_text(rows)))
    assert rejected(report) == [(row, "malformed") for row in range(3, 9)]


def test_an_empty_array_has_no_rows():
    assert ballots.verify([write("a.json", " [ ]\n"), write("b.json", GOOD)]).counts["rows"] == 1


@pytest.mark.parametrize(
    "ending", ["", ",", ",]", "}", "]]", "] x", f"]\n[{GOOD}]", f" {GOOD}]", f"]\n{GOOD}"]
)
def test_an_array_that_breaks_the_grammar_stops_the_run(small_blocks, ending):
    with pytest.raises(ballots.BallotError, match=r"a\.json: .*JSON array"):
        ballots.verify(write("a.json", f"[{GOOD},{GOOD},{GOOD}{ending}"))


@pytest.mark.parametrize(("name", "form"), [("a.json", "[{},\n{},\n{}]"), ("a.jsonl", "{}\n{}\n{}\n")])
def test_after_one_damage_every_other_row_is_counted_or_the_run_stops(name, form):
    places = [at for at, letter in enumerate(GOOD) if letter in '{}":,'][::2]
    damaged = {GOOD[:at] + text + GOOD[at + 1 :] for at in places for text in ["", *'"[}\\\r\n']}
    for number, row in enumerate(sorted(damaged | {GOOD[:at] for at in places})):
        rows = [GOOD, GOOD]
        rows.insert(number % 3, row)
        try:
            assert ballots.verify(write(name, form.format(*rows))).counts["valid"] >= 2, row
        except ballots.BallotError:
            assert name == "a.json" or number % 3 == 0


@pytest.mark.parametrize("endings", [("\r", "\r"), ("\n", "\r"), ("\r", "\n"), ("\r\n", "\r\r")])
def test_lines_may_end_in_carriage_returns(small_blocks, endings):
    text = GOOD + endings[0] + (GOOD + endings[1]) * 9
    assert ballots.verify(write("a.jsonl", text)).counts == {
        "rows": 10,
        "valid": 10,
        "invalid": 0,
        "malformed": 0,
    }


@pytest.mark.parametrize(
    ("first", "valid"), [(GOOD.replace(": ", ":\r"), 3), ('[{"a": 1}]', 2), ("{", 2), ("x,y", 2)]
)
def test_the_first_line_does_not_choose_how_the_others_are_read(first, valid):
    counts = ballots.verify(write("a.jsonl", f"{first}\n{GOOD}\n{GOOD}\n")).counts
    assert (counts["rows"], counts["valid"]) == (3, valid)


def test_names_are_matched_row_by_row_however_many_there_are(small_blocks):
    rows = [{f"extra {i}": float("nan"), "Public Key" if i % 3 else "public_key": K} for i in range(60)]
    rows = [row | {"message" if i < 50 else "MESSAGE": M, "signature": S} for i, row in enumerate(rows)]
    rows[55]["Message"] = M
    write("a.jsonl", "\n".join(map(json.dumps, rows)))
    assert rejected(ballots.verify("a.jsonl"), "row", "reason") == [(56, "the line repeats a field name")]
    assert ballots.verify("a.jsonl", message_column="Message").counts["valid"] == 60


@pytest.mark.parametrize(
    "start", ["", "x", "{", "// ballots\n[", "// exported on the day of the vote\n[", "```json\n["]
)
@pytest.mark.parametrize("between", [",", ",\n"])
def test_an_array_with_a_damaged_start_is_not_taken_for_lines(small_blocks, start, between):
    with pytest.raises(ballots.BallotError, match=r"line 1: .*--format jsonl"):
        ballots.verify(write("a.json", f"{start}{between.join([GOOD] * 9)}\n]\n"))


def test_a_roll_may_be_an_array_under_any_name():
    roll = write("r.jsonl", json.dumps([{"public_key": K, "weight": 4}]))
    votes = write("a.jsonl", jsonl_text([signed(1, '{"choice": "a"}')]))
    assert ballots.tally(votes, roll=roll).totals == {"a": 4}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "rows", "valid"),
    [
        (lambda row: map(hex, range(100_000)), 1, 3),
        (lambda row: [f"{row}{'x' * 1_000_000}"], 40, 42),
        (lambda row: ("message" + f"{i:b}".replace("0", "-").replace("1", "_") for i in range(50_000)), 1, 2),
    ],
    ids=["many", "long", "all one column"],
)
def test_a_senders_field_names_take_little_memory(names, rows, valid):
    lines = [GOOD[:-1] + "".join(f', "{name}": 0' for name in names(row)) + "}" for row in range(rows)]
    write("a.jsonl", "\n".join([GOOD, *lines, GOOD]))
    tracemalloc.start()
    try:
        blocks = read(gather("source", "a.jsonl")[0][0], ballot_schema(TableSettings()), Meter(Input("")))
        assert sum(np.count_nonzero(block.reasons == 0) for block in blocks) == valid
        assert tracemalloc.get_traced_memory()[1] < 24 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("name", "form"), [("a.json", "[{},{}]"), ("a.jsonl", "{}\r\n{}\r\n")])
def test_the_row_limit_is_exact(monkeypatch, name, form):
    monkeypatch.setattr("lanecurve._tables.json.splitting.MAX_ROW_BYTES", len(GOOD))
    report = ballots.verify(write(name, form.format(GOOD, GOOD[:-1] + " }")))
    assert rejected(report) == [(2, "malformed")]


def test_an_array_that_is_cut_off_after_a_comma_in_a_string_stops_the_run():
    with pytest.raises(ballots.BallotError, match="line 2: the JSON array is cut off"):
        ballots.verify(write("a.json", f'[{GOOD},\n{{"message": "a,'))
