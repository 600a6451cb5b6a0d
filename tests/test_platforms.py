"""What differs between systems and builds of Python. `.ci/try-wheels` runs this on each."""

import json
import os
import signal
import stat
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support.elections import child_environment, csv_text, start, vote, write

from lanecurve import ballots
from lanecurve._engine import machine
from lanecurve.cli import main


@pytest.fixture(autouse=True)
def _in_a_folder_as_users_name_them(tmp_path, monkeypatch):
    (tmp_path / "Wahl für 選挙 [1]").mkdir()
    monkeypatch.chdir(tmp_path / "Wahl für 選挙 [1]")


def test_the_processor_has_a_name_and_cores():
    assert machine.cpu_name().strip()
    assert 1 <= machine.usable_cores() <= os.cpu_count()


def test_a_free_threaded_python_stays_so():
    code = (
        "import sys; from lanecurve import ballots, belenios, ed25519\n"
        "ed25519.generate(600); print(getattr(sys, '_is_gil_enabled', lambda: True)())"
    )
    said = subprocess.check_output([sys.executable, "-W", "error", "-c", code], env=child_environment())
    assert said.strip() == (b"False" if sysconfig.get_config_var("Py_GIL_DISABLED") else b"True")


def test_files_have_the_same_line_ends_everywhere():
    assert main(["demo", "--write", "sample", "-n", "40"]) == 0
    write("a.csv", csv_text([vote(1, "a"), ["x"]]))
    assert main(["verify", "a.csv", "--report=report", "--rejects=rejects", "--outcomes=rows.jsonl"]) == 1
    for path in ("report", "rejects", "rows.jsonl", *Path("sample").glob("*.json")):
        content = Path(path).read_bytes()
        assert (content.endswith(b"\n"), b"\r" in content) == (True, False), path


def test_standard_input_is_read_as_bytes():
    """As text, Windows would end it at Ctrl-Z and drop the CR of a signed CR LF."""
    rows = csv_text([vote(1, "a"), ["\x1a"], vote(2, "b")]).encode()
    out, _ = start("verify", "-", "--json").communicate(rows)
    assert (json.loads(out)["valid"], json.loads(out)["malformed"]) == (2, 1)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "cp932"])
def test_a_code_page_loses_no_name(encoding, monkeypatch):
    with open("out", "w", encoding=encoding) as out, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        assert main(["tally", write("a.csv", csv_text([vote(1, "Łódź")])), "--no-roll"]) == 0
    assert "Łódź".encode(encoding, "backslashreplace") in Path("out").read_bytes()


def test_the_null_device_takes_a_report():
    assert ballots.verify(write("a.csv", csv_text([vote(1, "a")])), report=os.devnull).counts["rows"] == 1
    assert os.listdir() == ["a.csv"]


@pytest.mark.windows
def test_wildcards_are_expanded(capsys):
    for number, name in enumerate(["b[1].csv", "a.csv", "other.txt"]):
        write(name, csv_text([vote(number, "a")]))
    for pattern, names in (("*.csv", ["a.csv", "b[1].csv"]), ("b[1].cs?", ["b[1].csv"])):
        assert main(["verify", pattern, "--report", "report"]) == 0
        assert [item["file"] for item in json.loads(Path("report").read_text())["inputs"]] == names
    assert main(["verify", "*.tsv"]) == 2
    assert "*.tsv" in capsys.readouterr().err


@pytest.mark.windows
def test_another_spelling_of_an_input_is_not_overwritten():
    write("a.csv", csv_text([vote(1, "a")]))
    for spelling in ("A.CSV", ".\\a.csv", "a.csv.", os.path.abspath("a.csv").replace("\\", "/")):
        with pytest.raises(ballots.BallotError, match="would overwrite the input"):
            ballots.verify("a.csv", report=spelling)


@pytest.mark.windows
def test_a_file_that_cannot_be_replaced_is_refused_before_the_work():
    write("unreadable.csv", "")
    with open(write("report", "old")), pytest.raises(ballots.BallotError, match="open in another program"):
        ballots.verify("unreadable.csv", report="report")
    os.chmod("report", stat.S_IREAD)
    with pytest.raises(ballots.BallotError, match="read-only"):
        ballots.verify("unreadable.csv", report="report")


@pytest.mark.windows
def test_a_file_that_is_opened_during_the_run_leaves_the_others_as_they_were(monkeypatch):
    write("a.csv", csv_text([vote(1, "a")]))
    for name in ("report", "rejects"):
        held = []
        monkeypatch.setattr(os, "fsync", lambda _, name=name, held=held: held.append(open(name)))  # noqa: SIM115
        with pytest.raises(ballots.BallotError, match="open in another program"):
            ballots.verify("a.csv", report=write("report", "old"), rejects=write("rejects", "old"))
        for file in held:
            file.close()
        assert sorted(os.listdir()) == ["a.csv", "rejects", "report"]
        assert Path("report").read_text() == Path("rejects").read_text() == "old"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", pytest.param("SIGBREAK", marks=pytest.mark.windows)])
def test_a_signal_in_the_middle_of_a_run_is_status_2_and_leaves_no_file(name):
    """Windows runs the handler on a thread of its own, as this does."""
    code = (
        "import _thread, os, signal, time\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "signal.signal(signal.SIGTERM, signal.SIG_DFL)\n"  # coverage has a handler of its own
        "def fsync(descriptor):\n"
        # Thread.start waits on a lock, which an interrupt at that moment can leave broken.
        f"    _thread.start_new_thread(signal.raise_signal, ({getattr(signal, name):d},))\n"
        "    for _ in range(6000): time.sleep(0.01)\n"
        "os.fsync = fsync"
    )
    process = start("verify", write("a.csv", csv_text([vote(1, "a")])), "--report", "report", before=code)
    out, err = process.communicate()
    assert (process.returncode, out, err.strip(), os.listdir()) == (
        2,
        b"",
        b"lanecurve: interrupted",
        ["a.csv"],
    )
