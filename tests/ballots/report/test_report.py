"""The report and the rejects: as objects, as tables for people, and as files."""

import errno
import gzip
import hashlib
import json
import os
import pathlib
import pickle
import stat

import pytest
from support.elections import MIXED_COUNTS, csv_text, key, mixed, parquet_bytes, signed, table, vote, write

import lanecurve
from lanecurve import ballots

ROWS = mixed()


def read(name):
    return pathlib.Path(name).read_bytes()


def test_the_report_records_the_run():
    names = [
        write("a.csv.gz", gzip.compress(csv_text(ROWS).encode("utf-16"))),
        write("b.parquet", parquet_bytes(ROWS[:1])),
    ]
    roll = write("roll", key(0))
    report = ballots.tally(names, roll=roll, rules="openssl", duplicates="first", report="report.json")
    document = json.loads(read("report.json"))
    assert document == report.to_dict()

    def entry(name, rows):
        return {"file": name, "sha256": hashlib.sha256(read(name)).hexdigest(), "rows": rows}

    assert document == {
        "format_version": 1,
        "command": "tally",
        "version": lanecurve.__version__,
        "rules": "openssl",
        "options": {
            **dict.fromkeys(
                ["key_column", "message_column", "signature_column", "public_key", "key_encoding"]
            ),
            **dict.fromkeys(["signature_encoding", "format", "delimiter", "election", "order_field"]),
            **dict.fromkeys(["line_breaks", "message_template", "questions", "by", "roll_encoding"]),
            **dict.fromkeys(["roll_key_column", "voter_column", "weight_column"]),
            **dict.fromkeys(["no_weights", "outcomes", "html"], False),
            "find": [],
            "exact_names": False,
            "weight_decimals": 0,
            "smallest_group": 5,
            "ssh_namespace": None,
            **dict.fromkeys(["ties", "replays"], "error"),
            "no_header": False,
            "message_encoding": "utf8",
            "choice_field": "choice",
            "election_field": "election",
            "duplicates": "first",
        },
        "inputs": [entry(names[0], 6), entry(names[1], 1)],
        "skipped": [],
        "questions_file": None,
        "roll": {"inputs": [entry(roll, 1)], "keys": 1, "voters": 1, "total_weight": 1},
        "counts": report.counts,
        "blank": 0,
        "totals": {"é, no. 0; or\t'x'": 1},
    }


def test_the_report_lists_every_file_that_was_skipped():
    write("box/a.csv", csv_text(ROWS))
    skipped = [
        write(os.path.normpath(name), "") for name in ("box/.a.csv", "box/_SUCCESS", "box/more/.notes.txt")
    ]
    report = ballots.verify("box")
    assert report.to_dict()["skipped"] == skipped
    assert report.notes == []


def test_a_report_that_0_1_0_pickled_gets_the_new_fields():
    report = ballots.tally(write("a.csv", csv_text(ROWS)), roll=write("roll", key(0)))
    state = {name: getattr(report, name) for name in ("counts", "totals", "rejects")} | {"_notes": ["a note"]}
    old_options = dict(list(report._run["options"].items())[:10])
    state["_run"] = {name: report._run[name] for name in ("command", "version", "rules", "inputs", "roll")}
    state["_run"]["options"] = old_options
    old = object.__new__(ballots.Report)
    vars(old).update(state)
    stored = pickle.dumps(old)
    assert b"lanecurve.ballots._report\x94" in stored
    loaded = pickle.loads(stored)
    assert (loaded.questions, loaded.groups, loaded.found, loaded.outcomes) == ({}, {}, {}, None)
    assert (loaded.notes, loaded.blank, loaded.pooled, loaded.quorate) == (["a note"], 0, [], None)
    assert loaded.to_dict()["totals"] == report.totals
    assert "A weight of 1 was cast" in str(loaded)
    assert "<bdi>a.csv</bdi> <bdi>--roll</bdi> <bdi>roll</bdi>" in loaded._repr_html_()


def test_the_same_input_gives_the_same_bytes():
    source = write("a.csv", csv_text(ROWS * 2))
    for run, backend in enumerate(("portable", None), 1):
        with lanecurve.options(threads=run, backend=backend):
            ballots.tally(source, roll=None, report=f"report{run}", rejects=pathlib.Path(f"rejects{run}"))
    assert (read("report1"), read("rejects1")) == (read("report2"), read("rejects2"))


def test_rejects_are_json_lines_and_a_list():
    report = ballots.verify(write("a.csv", csv_text(ROWS)), rejects="rejects.jsonl")
    lines = [json.loads(line) for line in read("rejects.jsonl").splitlines()]
    reason = "the signature does not match the key and the message (MISMATCH)"
    assert lines[0] == {
        "format_version": 1,
        "file": "a.csv",
        "row": 3,
        "line": 4,
        "category": "invalid",
        "reason": reason,
    }
    assert report.rejects == lines
    assert report.rejects != lines[::-1]
    assert (len(report.rejects), report.rejects[-1], report.rejects[1:]) == (2, lines[1], lines[1:])
    with pytest.raises(IndexError):
        report.rejects[2]
    copy = pickle.loads(pickle.dumps(report))
    assert (copy.rejects, copy.counts, copy.totals) == (lines, MIXED_COUNTS, {})


def test_many_rejects_move_to_disk_unchanged(monkeypatch):
    expected = list(ballots.verify(table(ROWS * 9)).rejects)
    monkeypatch.setattr("lanecurve._jobs.spool._IN_MEMORY_BYTES", 30)
    assert ballots.verify(table(ROWS * 9)).rejects == expected


@pytest.mark.posix
def test_no_rejects_replace_an_old_list_with_an_empty_one_keeping_its_mode_and_links():
    os.chmod(write("old", "stale"), 0o600)
    os.symlink("old", "link")
    ballots.verify(table(ROWS[:1]), rejects="link")
    assert (read("old"), stat.S_IMODE(os.stat("old").st_mode), os.path.islink("link")) == (b"", 0o600, True)


@pytest.mark.parametrize("option", ["rejects", "report", "html"])
@pytest.mark.parametrize(
    "target",
    ["box/a.csv", "./box/../box/a.csv", pytest.param("symbolic", marks=pytest.mark.posix), "hard", "roll"],
)
def test_an_input_is_never_overwritten(option, target):
    write("box/a.csv", csv_text(ROWS))
    if target == "symbolic":
        os.symlink("box/a.csv", "symbolic")
    os.link("box/a.csv", "hard")
    with pytest.raises(ballots.BallotError, match="would overwrite the input"):
        ballots.tally("box", roll=write("roll", key(0)), **{option: target})
    assert (read("box/a.csv"), read("roll")) == (csv_text(ROWS).encode(), key(0).encode())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"report": "x", "rejects": "./x"}, "same file"),
        ({"report": "."}, "folder"),
        ({"rejects": "no/x"}, "--rejects no/x: No such"),
    ],
)
def test_an_impossible_output_is_refused_before_reading(options, message):
    with pytest.raises(ballots.BallotError, match=message):
        ballots.verify(write("a.csv", "not even a table"), **options)
    assert os.listdir() == ["a.csv"]


@pytest.mark.parametrize("failing_call", [1, 2])
@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space"), ballots.BallotError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failure_while_writing_leaves_both_files_as_they_were(monkeypatch, failing_call, failure, raised):
    calls = []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == failing_call:
            raise failure

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(raised):
        ballots.verify(table(ROWS), rejects=write("rejects", "old"), report="report")
    assert (os.listdir(), read("rejects")) == (["rejects"], b"old")


def test_a_run_that_stops_writes_nothing():
    with pytest.raises(ballots.BallotError):
        ballots.tally(table([vote(1, "a"), vote(1, "b")]), roll=None, rejects="rejects", report="report")
    assert os.listdir() == []


@pytest.mark.posix
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        report = ballots.verify(table(ROWS), report="pipe")
        assert json.loads(reader.read()) == report.to_dict()
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_is_added_to(capfd, name):
    print("before", flush=True)
    report = ballots.verify(table(ROWS), report=name)
    print("after", flush=True)
    assert capfd.readouterr().out == f"before\n{json.dumps(report.to_dict(), indent=2)}\nafter\n"


def test_people_get_totals_with_bars_and_every_row_reconciled():
    rows = [vote(0, "tea"), vote(1, "tea"), vote(2, "茶"), vote(2, "茶")]
    assert str(ballots.tally(table(rows), roll=None)).splitlines()[:15] == [
        "Choice  Total  Share",
        "tea         2  66.7%  " + "█" * 30,
        "茶          1  33.3%  " + "█" * 15,
        "There is no roll, so every key has one vote.",
        "",
        "Category         Rows",
        "malformed           0",
        "invalid             0",
        "ineligible          0",
        "unreadable_vote     0",
        "wrong_election      0",
        "replayed            1",
        "superseded          0",
        "counted             3",
        "all rows            4",
    ]


def test_people_get_each_question_and_who_leads_in_each_group():
    asked = [
        {"name": "chair", "type": "single", "options": ["Oak", "Elm"]},
        {"name": "fees", "type": "score", "options": ["low", "high"], "min": -1, "max": 5},
    ]
    answers = [
        {"chair": "Elm", "fees": {"low": 2, "high": -1}},
        {"chair": "Oak"},
        {"chair": "Elm", "fees": 1},
    ]
    report = ballots.tally(
        table([signed(i, json.dumps(answer)) for i, answer in enumerate(answers)]),
        roll=table([[key(i), ward] for i, ward in enumerate("NNSS")], ["public_key", "ward"]),
        questions={"format_version": 1, "questions": asked},
        by="ward",
    )
    assert str(report).splitlines()[:15] == [
        "chair  Total  Share",
        "Elm        2  66.7%  " + "█" * 30,
        "Oak        1  33.3%  " + "█" * 15,
        "One option a ballot. Answered 3, blank 0, spoiled 0.",
        "",
        "fees  Total",
        "low       2    " + "█" * 30,
        "high     -1",
        "The sum of the scores, each times its voter's weight. Answered 1, blank 1, spoiled 1."
        " Spoiled by: a value of the wrong type, 1.",
        "",
        "3 of 4 voters are counted. Each voter weighs 1.",
        "",
        "ward  Counted  Weight  chair      fees",
        "N           2       2  (a tie) 1  low 2",
        "S           1       1  Elm 1      -",
    ]


def test_a_long_list_of_choices_is_summed_up():
    assert "(10 other choices; see --json)     10" in str(
        ballots.tally(table([vote(i, i) for i in range(60)]), roll=None)
    )


def test_text_from_a_file_is_escaped_for_terminals_and_notebooks():
    choice = "<b>\x1b[2J\x9b\u202e\n\ud800"
    name = "\x1b.csv" if os.name == "posix" else "\x9b.csv"  # Windows allows no ESC in a name
    report = ballots.tally(write(name, csv_text([vote(1, choice), ["x"]])), roll=None)
    assert report.totals == {choice: 1}
    assert r"<b>\x1b[2J\x9b\u202e\n\ud800" in str(report)
    page = report._repr_html_()
    assert "&lt;b&gt;" in page
    assert all(line.isprintable() for line in (str(report) + page).split("\n"))
    with pytest.raises(ballots.BallotError, match=r"among '\\x1b\[2J'"):
        ballots.verify(write("b.csv", "\x1b[2J,b\n"))


def test_rejects_show_briefly_and_equal_only_lists():
    few, many = (ballots.verify(table(ROWS * times)).rejects for times in (1, 3))
    assert (repr(few), repr(many)) == (repr(list(few)), "<6 rejects>")
    assert few != tuple(few)


def test_a_row_that_is_not_accounted_for_gives_no_result(monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._report.rejects.Rejects._append", lambda *_: None)
    with pytest.raises(RuntimeError, match="6 rows were read"):
        ballots.verify(table(ROWS))


@pytest.mark.parametrize(
    "options",
    [{"message_template": "{a}", "message_column": "a"}, {"weight_column": "w", "no_weights": True}],
)
def test_options_that_contradict_each_other_are_refused(options):
    with pytest.raises(ballots.BallotError, match="not both"):
        ballots.tally(table(ROWS), roll=write("roll", key(0)), **options)
