"""`lanecurve verify` and `lanecurve tally`: options, output, exit status, signals."""

import contextlib
import gzip
import hashlib
import inspect
import io
import json
import os
import pathlib
import random
import re
import signal
import struct
import sys
import tracemalloc

import pytest
from support.election_model import ASKED
from support.elections import (
    MIXED_COUNTS,
    csv_text,
    forged,
    jsonl_text,
    key,
    mixed,
    parquet_bytes,
    signed,
    start,
    table,
    vote,
    write,
)

from lanecurve import ballots
from lanecurve.cli import main

ROWS = mixed()


def test_verify_statuses_and_output(run):
    status, out, err = run("verify", write("a.csv", csv_text(ROWS)), "--json")
    assert (status, json.loads(out), err) == (1, MIXED_COUNTS, "")
    status, out, err = run("verify", write("b.csv", csv_text(ROWS[:2])))
    assert (status, out.split()[2:4], err) == (0, ["valid", "2"], "")
    assert run("verify", write("c.csv", csv_text([])), "--json") == (
        2,
        "",
        "lanecurve: there are no rows to check\n",
    )
    status, out, err = run("verify", "\x1b.csv")
    reason = "No such file or directory" if os.name == "posix" else ".+"  # on Windows the name is invalid
    assert (status, out) == (2, "")
    assert re.fullmatch(rf"lanecurve: \\x1b\.csv: {reason}\n", err)


@pytest.mark.parametrize(
    ("row", "category", "status"),
    [
        (["x"], "malformed", 1),
        (forged(vote(1, "b")), "invalid", 1),
        (vote(2, "b"), "ineligible", 1),
        (signed(1, "b"), "unreadable_vote", 1),
        (vote(1, "b"), "wrong_election", 1),
        (vote(1, "a", election="e"), "replayed", 0),
        (vote(1, "b", election="e"), "superseded", 0),
    ],
)
def test_only_replayed_and_superseded_rows_leave_the_status_0(run, row, category, status):
    write("a.csv", csv_text([vote(1, "a", election="e"), row]))
    options = ["--election", "e", "--duplicates", "first", "--json", "--rejects", "rejects"]
    result = run("tally", "a.csv", "--roll", write("roll", key(1)), *options)
    assert result[0] == status
    nonzero = {name: value for name, value in json.loads(result[1]).items() if value}
    assert nonzero == {"rows": 2, category: 1, "counted": 1, "totals": {"a": 1}}
    assert json.loads(pathlib.Path("rejects").read_text())["category"] == category


def test_different_ballots_are_status_2_naming_the_option(run):
    status, out, err = run("tally", write("a.csv", csv_text([vote(1, "a"), vote(1, "b")])), "--no-roll")
    assert (status, out) == (2, "")
    assert "a.csv row 1 (line 2) and a.csv row 2 (line 3)" in err
    assert "--duplicates" in err


def test_an_empty_roll_argument_is_not_no_roll(run):
    assert run("tally", write("a.csv", csv_text([vote(1, "a")])), "--roll", "")[:2] == (2, "")


def test_every_option_reaches_the_run(run):
    _, message, signature = signed(1, '{"c": "a", "e": "x", "n": 1}')
    options = {
        "message_column": 2,
        "signature_column": 1,
        "public_key": key(1),
        "key_encoding": "hex",
        "signature_encoding": "hex",
        "message_encoding": "hex",
        "format": "csv",
        "delimiter": ":",
        "election": "x",
        "choice_field": "c",
        "election_field": "e",
        "duplicates": "last",
        "order_field": "n",
    }
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    write("a", f"{signature}:{message.encode().hex()}")
    status, out, _ = run("tally", "a", "--no-roll", "--no-header", "--rules=zip215", "--report=r", *flags)
    report = json.loads(pathlib.Path("r").read_text())
    assert (status, report["rules"], report["totals"]) == (0, "zip215", {"a": 1})
    assert report["options"].items() >= {**options, "no_header": True, "key_column": None}.items()
    assert "█" in out


def test_advice_goes_to_standard_error(run):
    k, m, s = signed(1, b"yes")
    status, out, err = run("verify", write("a.csv", csv_text([[k, m.hex(), s]])), "--json")
    assert (status, json.loads(out)["invalid"]) == (1, 1)
    assert "--message-encoding hex" in err


@pytest.mark.parametrize(
    "data",
    [csv_text(ROWS).encode(), gzip.compress(jsonl_text(ROWS).encode()), parquet_bytes(ROWS)],
    ids=["csv", "jsonl.gz", "parquet"],
)
def test_standard_input(run, monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    status, out, _ = run("verify", "-", "--json", "--report", "r")
    assert (status, json.loads(out)) == (1, MIXED_COUNTS)
    inputs = json.loads(pathlib.Path("r").read_text())["inputs"]
    assert inputs == [{"file": "-", "sha256": hashlib.sha256(data).hexdigest(), "rows": 6}]


@pytest.mark.parametrize("error", [RuntimeError("\x1b[2J"), MemoryError()])
def test_a_crash_is_status_2(run, monkeypatch, error):
    def crash(*arguments, **options):
        raise error

    monkeypatch.setattr("lanecurve.ed25519.diagnose", crash)
    status, out, err = run("verify", write("a.csv", csv_text(ROWS)))
    assert (status, out) == (2, "")
    assert "crashed" in err
    assert "\x1b" not in err


@pytest.mark.posix
def test_a_terminal_gets_a_progress_bar_and_an_ascii_one_gets_ascii(run):
    import fcntl
    import pty
    import termios

    terminal, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    write("a.csv", csv_text([vote(1, "é")]))
    process = start("tally", "a.csv", "--no-roll", stderr=device, env={"PYTHONIOENCODING": "ascii"})
    os.close(device)
    shown = b""
    with contextlib.suppress(OSError), open(terminal, "rb", buffering=0) as screen:
        while more := screen.read(4096):
            shown += more
    out, _ = process.communicate()
    assert b" rows/s" in shown
    assert (process.returncode, out.splitlines()[1].split()) == (0, [b"\\xe9", b"1", b"100.0%", b"#" * 30])


@pytest.mark.posix
def test_an_interrupted_run_is_status_2_and_leaves_no_file(run):
    hear = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start("verify", "-", "--report", "report", "--rejects", "rejects", before=hear)
    process.stdin.write(csv_text(ROWS * 1000).encode())  # more than a pipe holds, so it has begun to read
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert process.communicate() == (b"", b"lanecurve: interrupted\n")
    assert (process.returncode, os.listdir()) == (2, [])


@pytest.mark.parametrize(
    "number", [n for n in signal.Signals if n.name[3:] in ("TERM", "HUP", "QUIT", "BREAK")]
)
def test_a_signal_while_writing_leaves_no_draft(run, monkeypatch, number):
    def signal_if_caught(descriptor):
        assert signal.getsignal(number) != signal.SIG_DFL
        signal.raise_signal(number)

    monkeypatch.setattr(os, "fsync", signal_if_caught)
    before = signal.signal(number, signal.SIG_DFL)
    try:
        words = "verify", write("a.csv", csv_text(ROWS)), "--report", "report"
        assert (*run(*words), os.listdir()) == (2, "", "lanecurve: interrupted\n", ["a.csv"])
        assert signal.signal(number, signal.SIG_IGN) == signal.SIG_DFL
        assert run(*words)[0] == 1  # as under nohup
    finally:
        signal.signal(number, before)


def test_closed_streams(run, monkeypatch):
    words = "verify", write("a.csv", csv_text(ROWS[:1])), "--json", "--find=gets a note"
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", None)
        status, out, _ = run(*words)
        assert (status, json.loads(out)["valid"], run("verify", "absent")) == (0, 1, (2, "", ""))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        status, _, err = run(*words)
        assert (status, "standard output is closed" in err) == (2, True)


def test_rolls_and_finds_add_up(run):
    write("a.csv", csv_text([vote(1, "a"), vote(2, "b")]))
    rolls = "--roll", write("one", key(1)), "--roll", write("two", key(2))
    status, out, err = run("tally", "a.csv", *rolls, "--json", "--find", key(1), "--find", key(2), "--html=p")
    result = json.loads(out)
    assert (status, result["totals"], len(result["found"]), err) == (0, {"a": 1, "b": 1}, 2, "")
    assert "--roll one --roll two" in re.sub("</?bdi>", "", pathlib.Path("p").read_text("utf-8"))


@pytest.mark.parametrize(
    ("command", "flag", "one", "other"),
    [
        ("tally a.csv --no-roll", "--duplicates", "error", "last"),
        ("tally a.csv --no-roll", "--smallest-group", "5", "6"),
        ("tally a.csv --no-roll", "--election-field", "election", "poll"),
        ("verify a.csv", "--public-key", key(1), key(2)),
        ("verify a.csv", "--rejects", "one", "two"),
        ("belenios a.bel", "--report", "one", "two"),
        ("demo", "-n", "3", "4"),
        ("bench", "--plot", "one.png", "two.png"),
    ],
)
def test_an_option_with_two_values_stops_any_command(run, command, flag, one, other):
    write("a.csv", csv_text([vote(1, "a")]))
    assert run(*command.split(), flag, one, flag, other) == (
        2,
        "",
        f"lanecurve: {flag} is given with different values: give it once\n",
    )
    assert os.listdir() == ["a.csv"]


def test_an_option_may_be_repeated_with_one_value(run):
    words = "tally", write("a.csv", csv_text([vote(1, "a")])), "--no-roll", "--json", "--duplicates", "last"
    assert run(*words, *words[2:]) == run(*words)
    assert run(*words)[0] == 0


def test_a_roll_without_weights_is_no_cause_for_a_warning(run):
    words = "tally", write("a.csv", csv_text([vote(1, "a")])), "--roll", write("roll", key(1))
    assert run(*words, "--json")[2] == ""
    status, out, err = run(*words)
    assert (status, "Each voter weighs 1" in out, err) == (0, True, "")


def test_blank_and_spoiled_answers_leave_the_status_0(run):
    questions = {"format_version": 1, "questions": [{"name": "choice", "type": "single", "options": ["a"]}]}
    write("a.csv", csv_text([vote(1, None), vote(2, "?")]))
    status, out, _ = run(
        "tally", "a.csv", "--no-roll", "--questions", write("q", json.dumps(questions)), "--json"
    )
    result = {"answered": 0, "blank": 1, "spoiled": 1, "totals": {"a": 0}}
    result |= {"spoiled_by": {"unknown_option": 1}, "outcome": None}
    assert (status, json.loads(out)["questions"]) == (0, {"choice": result})


@pytest.mark.parametrize("function", [ballots.verify, ballots.tally])
def test_the_options_and_the_keywords_are_the_same(run, function):
    flags = set(re.findall(r"^  --([a-z-]+)", run(function.__name__, "--help")[1], re.MULTILINE))
    keywords = {name.replace("_", "-") for name in inspect.signature(function).parameters}
    assert flags - {"json", "no-roll", "no-election-field"} == keywords - {"source"}


@pytest.mark.posix
def test_a_full_disk_is_status_2_and_leaves_no_file(run, monkeypatch, tmp_path_factory):
    # The files of coverage would meet the limit too.
    monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)
    monkeypatch.setenv("GCOV_PREFIX", str(tmp_path_factory.mktemp("gcov")))
    monkeypatch.setenv("GCOV_ERROR_FILE", os.devnull)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    write("a.csv", csv_text(ROWS * 50))
    process = start("verify", "a.csv", "--report", "report", "--rejects", "rejects", before=limit)
    assert process.communicate() == (b"", b"lanecurve: --rejects rejects: File too large\n")
    assert (process.returncode, os.listdir()) == (2, ["a.csv"])


@pytest.mark.slow
def test_a_result_that_nobody_receives_is_status_2(run):
    process = start("verify", write("a.csv", csv_text(ROWS)))
    process.stdout.close()
    assert process.wait() == 2
    assert process.stderr.read() == b"lanecurve: [Errno 32] Broken pipe\n"


@pytest.mark.slow
def test_a_file_on_standard_input_is_never_overwritten(run):
    with open(write("a.csv", csv_text(ROWS))) as file:
        process = start("verify", "-", "--rejects", "a.csv", stdin=file)
        assert b"would overwrite the input" in process.communicate()[1]
    assert pathlib.Path("a.csv").read_bytes() == csv_text(ROWS).encode()


def test_json_holds_one_copy_of_the_choices(monkeypatch, tmp_path):
    """Escaped, these choices take six times their size."""
    count, size = 40, 1 << 16
    rows = [signed(voter, f'{{"choice": "{voter}{chr(127) * size}"}}') for voter in range(count)]
    report = ballots.tally(table(rows), roll=None)
    monkeypatch.setattr(ballots, "tally", lambda *_, **__: report)
    with open(tmp_path / "out.json", "w", encoding="utf-8") as file, contextlib.redirect_stdout(file):
        tracemalloc.start()
        status = main(["tally", "b.csv", "--no-roll", "--json"])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert (status, json.loads((tmp_path / "out.json").read_bytes())["totals"]) == (0, report.totals)
    assert peak < count * size


ODD_VALUES = [
    *[
        "null",
        "true",
        "-0",
        "1e999",
        "9" * 4300,
        "-" + "9" * 4300,
        "9" * 4301,
        '""',
        '" "',
        '"e"',
        "[]",
        "{}",
    ],
    *['"\\u0000"', '"\\ud800"', '"\\u001b[2J"', '"{0}%s"', '"\u202e"', "[" * 63 + "]" * 63, "[" * 70, "1"],
]


@pytest.mark.parametrize("more", ["", "--questions q.json", "--election e", "--order-field n --ties last"])
def test_with_the_options_that_settle_doubts_no_message_stops_a_count(run, more):
    chance = random.Random(more)
    fields = ["choice", "election", "n", "chair", "site", "fees", "more"]
    odd = ["{" + ",".join(f'"{f}":{chance.choice(ODD_VALUES)}' for f in fields) + "}" for _ in range(400)]
    honest = vote(99, "x", election="e", n=1, chair="Oak", site=None, fees=None, more={"works": None})
    write("b.csv", csv_text([signed(chance.randrange(40), text) for text in odd * 2] + [honest]))
    questions = [{**question, "mistakes": "spoil"} for question in ASKED["questions"]]
    write("q.json", json.dumps({**ASKED, "questions": questions}))
    words = f"tally b.csv --no-roll --duplicates last --replays ignore {more} --find {honest[0]}".split()
    words += ["--no-election-field"] * ("--election" not in words)
    status, out, err = run(*words, "--html", "p.html", "--rejects", "r.jsonl", "--outcomes", "o.parquet")
    assert (status, (out + err).replace("\n", "").isprintable()) == (1, True)
    found = json.loads(run(*words, "--json")[1])["found"]
    assert [record["category"] for record in found[honest[0]]] == ["counted"]


def test_json_is_written_in_large_pieces(monkeypatch):
    """Unbuffered, each write is a system call."""
    choices = [f"{i}{'x' * 400}" for i in range(200)]
    name = write("b.csv", csv_text([vote(i, choice) for i, choice in enumerate(choices)]))
    pieces = []

    class Recorder(io.StringIO):
        write = pieces.append

    monkeypatch.setattr(sys, "stdout", Recorder())
    assert main(["tally", name, "--no-roll", "--json"]) == 0
    assert json.loads("".join(pieces))["totals"] == dict.fromkeys(choices, 1)
    assert len(pieces) == 3  # 64 KiB, the rest, and the line end
