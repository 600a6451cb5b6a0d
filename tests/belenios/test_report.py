"""The command, the audit's fields and files, progress, memory and the cluster."""

import dataclasses
import functools
import hashlib
import json
import pickle
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from support.belenios import BLANK, LISTS, PLAIN, RANKED, Held, name_of, tracker
from support.belenios_large import large_election

import lanecurve
from lanecurve import belenios
from lanecurve.cli import main

HOSTILE = "<script>alert(1)</script>\x1b[2J\u202e\n\ud800"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command on these bytes, in an empty folder. Gives the status and both streams."""
    monkeypatch.chdir(tmp_path)

    def run(archive, *arguments):
        Path("e.bel").write_bytes(archive)
        return main(["belenios", "e.bel", *arguments]), *capsys.readouterr()

    return run


@functools.cache
def finished():
    held = Held([BLANK, LISTS, RANKED])
    for voter in (0, 1, 0):
        held.cast(voter, [[0, 0, 1], [[0, 0, 0], [1, 1]], [3, 1, 2]])
    return held.finish().archive()


@functools.cache
def one_of_each():
    """An archive, and its superseded, invalid and counted ballots."""
    held = Held([PLAIN], [2**70, 1]).cast(0, [[1, 0, 0]]).cast(1, [[1, 1, 1]]).cast(0, [[0, 1, 0]])
    return held.archive(), [data[0] for _, data in held.events[1:]]


def test_the_summary_gives_the_questions_and_the_result_in_words(run):
    status, out, err = run(finished())
    lines = [" ".join(line.replace("█", "").split()) for line in out.splitlines()]
    assert (status, err, lines[-1]) == (0, "", "Valid: every check held. The result is published.")
    expected = {"Question 1: Chair", "(blank vote) 0", "Elm 2", "South: S1 2", "3, 1, 2 2", "superseded 1"}
    assert expected | {"2 of 3 voters are counted."} <= set(lines)


def test_the_json_the_report_and_the_attributes_agree(run):
    status, out, _ = run(finished(), "--json", "--report", "report.json", "--previous", "e.bel")
    audit = belenios.audit("e.bel", previous=Path("e.bel"))
    assert (status, json.loads(out)) == (0, audit.to_dict())
    assert (
        json.loads(Path("report.json").read_text())
        == audit.to_dict()
        == pickle.loads(pickle.dumps(audit)).to_dict()
    )
    assert audit.result == [[0, 0, 2], [[0, 0, 0], [2, 2]], [[3, 1, 2]] * 2]
    assert audit.inputs[0] == {
        "file": "e.bel",
        "bytes": len(finished()),
        "sha256": hashlib.sha256(finished()).hexdigest(),
    }
    with pytest.raises(TypeError, match=r"test its \.valid"):
        bool(audit)
    with pytest.raises(dataclasses.FrozenInstanceError):
        audit.valid = False


def test_a_bad_ballot_gives_status_1_and_is_listed(run):
    archive, ballots = one_of_each()
    status, out, _ = run(archive, "--rejects", "rejects.jsonl", "--html", "page.html")
    reason = "question 1: the proof that from 1 to 2 answers are chosen does not hold"
    assert (status, out.splitlines()[-1]) == (1, "NOT VALID: 1 check failed.")
    assert reason in out
    assert f"with a weight of {2**70:,} out of {2**70 + 1:,}" in out
    assert reason in Path("page.html").read_text("utf-8")
    assert list(map(json.loads, Path("rejects.jsonl").read_text().splitlines())) == [
        {
            "format_version": 1,
            "height": height,
            "tracker": tracker(ballots[height - 1]),
            "category": category,
            "reason": why,
        }
        for height, category, why in [
            (1, "superseded", "the voter's ballot at height 3 counts instead"),
            (2, "invalid", reason),
        ]
    ]


def test_trackers_are_found_as_they_were_typed(run):
    archive, ballots = one_of_each()
    expected = dict(
        zip(map(tracker, [*ballots, b""]), ["superseded", "invalid", "counted", "absent"], strict=True)
    )
    counted = tracker(ballots[2])
    spellings = [f" {counted}=\n", name_of(ballots[2]).upper(), counted.replace("+", "-").replace("/", "_")]
    expected |= dict.fromkeys(spellings, "counted") | {"0" * 64: "absent"}
    fields = json.loads(run(archive, "--json", *(f"--find={text}" for text in expected))[1])
    assert (fields["found"], fields["notes"]) == (expected, [])
    assert belenios.audit(archive, find=counted).found == {counted: "counted"}
    assert [counted, "counted"] in map(str.split, run(archive, "--find", counted)[1].splitlines())


@pytest.mark.parametrize(
    ("secret", "is_like_a_tracker"),
    [
        ("WqKzT-8hYv3b-Xr4Nc-9fGpLm", False),
        (str(3**150), False),
        (name_of(b"seed"), True),
        (tracker(b"seed"), True),
    ],
)
def test_a_secret_typed_as_a_tracker_reaches_no_file_or_page(run, secret, is_like_a_tracker):
    archive, ballots = one_of_each()
    options = ["--find", tracker(ballots[2]), "--find", secret, "--report", "r.json", "--html", "p.html"]
    printed = run(archive, *options)[1] + run(archive, *options, "--json")[1]
    audit, hidden = belenios.audit(archive, find=secret), "sha256:" + name_of(secret.encode())
    for text in (Path("r.json").read_text(), Path("p.html").read_text("utf-8"), audit._repr_html_()):
        assert (secret[:12] in text, hidden in text) == (False, True)
    assert json.loads(Path("r.json").read_text())["found"] == {
        tracker(ballots[2]): "counted",
        hidden: "absent",
    }
    assert audit.found == {secret: "absent"}
    assert (secret[:12] in printed) == is_like_a_tracker
    assert ("Value 2 of --find is not a tracker" in printed) != is_like_a_tracker


def test_previous_copies_add_up(run):
    held = Held([PLAIN])
    Path("empty.bel").write_bytes(held.archive())
    Path("first.bel").write_bytes(held.cast(0, [[1, 0, 0]]).archive())
    options = ["--previous", "first.bel", "--previous", "empty.bel"]
    status, out, _ = run(held.cast(1, [[1, 0, 0]]).archive(), *options)
    assert (status, "continues all 2 previous ones" in out) == (0, True)
    del held.events[1]
    status, out, _ = run(held.archive(), *options)
    assert (status, "differs here from the previous archive first.bel" in out) == (1, True)


def test_a_previous_copy_is_named_on_the_page(run):
    Path("old.bel").write_bytes(finished())
    status, out, _ = run(finished(), "--previous", "old.bel", "--html", "page.html")
    assert (status, "the archive continues the previous one" in out) == (0, True)
    assert "<bdi>--previous</bdi> <bdi>old.bel</bdi>" in Path("page.html").read_text("utf-8")


def test_an_unfinished_audit_gives_status_2_and_writes_nothing(run, tmp_path):
    status, out, err = run(finished()[:-100], "--json", "--report", "report.json", "--html", "page.html")
    assert (status, out) == (2, "")
    assert "e.bel: the archive ends inside a member" in err
    assert [path.name for path in tmp_path.iterdir()] == ["e.bel"]


def test_no_output_overwrites_an_archive(run):
    Path("old.bel").write_bytes(finished())
    for target in ("e.bel", "old.bel"):
        status, _, err = run(finished(), "--previous", "old.bel", "--rejects", target)
        assert (status, Path(target).read_bytes()) == (2, finished())
        assert "would overwrite" in err


@pytest.mark.parametrize("finish", [False, True])
def test_the_elections_text_stays_text(run, finish):
    words = {"answers": [HOSTILE, "b"], "question": HOSTILE}
    questions = [
        PLAIN | words,
        RANKED | {"value": words},
        LISTS | {"value": words | {"answers": [[HOSTILE] * 2]}},
    ]
    held = Held(questions, election=lambda own: own | {"name": HOSTILE}).cast(0, [[1, 0], [1, 2], [[1, 1]]])
    status, out, _ = run(
        (held.finish() if finish else held).archive(), "--html", "page.html", "--find", HOSTILE
    )
    assert status == 0
    assert all(line.isprintable() for line in out.split("\n"))
    for page in (Path("page.html").read_text("utf-8"), belenios.audit("e.bel")._repr_html_()):
        assert "&lt;script&gt;" in page
        assert not any(text in page for text in ("<script", "\x1b", "\u202e", "http:", "https:"))


def test_an_audit_needs_only_the_core(tmp_path):
    (tmp_path / "e.bel").write_bytes(finished())
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['pyarrow', 'jinja2', 'tqdm', 'cryptography']))\n"
        "from lanecurve.cli import main; sys.exit(main(['belenios', sys.argv[1]]))"
    )
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "e.bel"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("lanecurve.belenios._ballots.check._MOST_ROWS", 8)


@pytest.mark.usefixtures("small_batches")
def test_progress_counts_ballots_and_can_stop_the_audit():
    archive, result = large_election(30, 20)
    reports = []
    with lanecurve.options(threads=2, progress=lambda done, total: reports.append((done, total))):
        assert belenios.audit(archive).result == result
    assert ([done for done, _ in reports[:4]], reports[-1]) == ([8, 16, 24, 30], (30, 30))
    with lanecurve.options(threads=2, progress=lambda *_: 1 / 0), pytest.raises(ZeroDivisionError):
        belenios.audit(archive)


@pytest.mark.slow
@pytest.mark.usefixtures("small_batches")
def test_a_cluster_gives_the_same_audit():
    distributed = pytest.importorskip("distributed")
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**settings) as cluster:
        for archive in (finished(), one_of_each()[0], large_election(50, 20)[0]):
            assert belenios.audit(archive, scheduler=cluster.scheduler_address) == belenios.audit(archive)


@pytest.mark.slow
def test_memory_does_not_follow_the_size_of_the_archive(tmp_path):
    peaks = []
    for ballots in (2000, 6000):
        archive, result = large_election(ballots, 100)
        (tmp_path / "e.bel").write_bytes(archive)
        tracemalloc.start()
        with lanecurve.options(threads=1):
            assert belenios.audit(tmp_path / "e.bel").result == result
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 4000 * 400  # a ballot takes 5,600 bytes of the archive
