"""`lanecurve demo`, `lanecurve info` and the command itself."""

import json
import pathlib
import re
import shlex

import numpy as np
import pytest
from support.elections import start

import lanecurve
from lanecurve import ed25519

EXTRAS = ["pyarrow", "tqdm", "cryptography", "distributed", "nacl"]
CORE_ONLY = f"import sys; sys.modules.update(dict.fromkeys({EXTRAS}))"


@pytest.mark.parametrize(("n", "spoiled"), [("1", 1), ("5", 3), ("1,00", 8)])
def test_demo_catches_what_it_spoiled_and_names_the_back_end(run, backend, n, spoiled):
    status, out, err = run("demo", "-n", n)
    assert (status, err) == (0, "")
    assert f"Back end {backend}," in out
    assert f"Spoiled {spoiled} and caught {spoiled}:" in out
    assert "a second" in out


@pytest.mark.parametrize("verdict", [0, 6])
def test_demo_fails_if_it_catches_too_few_or_too_many(run, monkeypatch, verdict):
    monkeypatch.setattr(ed25519, "diagnose", lambda keys, *_: np.full(len(keys), verdict, np.uint8))
    status, out, _ = run("demo", "-n", "30")
    assert status == 1
    assert "FAILED" in out


@pytest.mark.parametrize(
    ("n", "folder", "faults"), [(1, "my election", [1] * 7), (500, "-e", [5, 9, 3, 1, 2, 7, 16])]
)
def test_the_sample_election_has_each_fault_and_its_printed_command_publishes_it(run, n, folder, faults):
    status, out, _ = run("demo", "-n", str(n), f"--write={folder}")
    program, *arguments = shlex.split(out.splitlines()[-1])
    assert (status, program) == (0, "lanecurve")
    status, out, _ = run(*arguments, "--json")
    result = json.loads(out)
    assert (status, list(result.values())[:9]) == (1, [n + sum(faults), *faults, n])
    assert len(result["questions"]) == 4
    assert sum(group["counted"] for group in result["groups"].values()) == n
    (mayor,) = result["questions"]["Mayor"]["outcome"]["elected"]
    page = pathlib.Path(folder, "result.html").read_text(encoding="utf-8")
    assert f"Elected: {mayor}." in re.sub("</?bdi>", "", page)


def test_the_sample_can_be_counted_by_its_one_choice_too(run):
    run("demo", "-n", "50", "--write", ".")
    words = (
        "tally ballots.csv --roll roll.csv --election demo --duplicates last --order-field sequence --json"
    )
    result = json.loads(run(*words.split())[1])
    assert (result["counted"], set(result["totals"])) == (50, {"library", "park", "pool"})


def test_the_sample_overwrites_nothing(run):
    pathlib.Path("roll.csv").write_text("mine")
    status, _, err = run("demo", "--write", ".")
    assert (status, pathlib.Path("roll.csv").read_text()) == (2, "mine")
    assert "exists" in err


def test_info(run):
    with lanecurve.options(backend="portable", threads=3):
        status, out, _ = run("info")
    facts = {line[:10].strip(): line[11:] for line in out.splitlines()}
    assert status == 0
    assert facts["lanecurve"] == lanecurve.__version__
    assert facts["CPU"]
    assert facts["back ends"].split(", ") == lanecurve.backends()
    assert (facts["in use"], facts["threads"]) == ("portable", "3")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "count",
        "demo -n 0",
        "demo -n x",
        "verify",
        "tally a",
        "tally a --roll r --no-roll",
        "verify a --rules x",
    ],
)
def test_a_wrong_command_line_is_status_2(run, arguments):
    status, out, err = run(*arguments.split())
    assert (status, out) == (2, "")
    assert "usage: lanecurve" in err


@pytest.mark.parametrize("arguments", ["--version", "--help", "demo -h", "info -h", "verify -h", "tally -h"])
def test_help(run, arguments):
    status, out, _ = run(*arguments.split())
    assert status == 0
    assert "lanecurve" in out


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [("info", 0, b"back ends"), ("demo -n 9", 0, b"caught"), ("verify a.csv", 2, b"'tables' extra")],
)
def test_with_only_the_core_installed(run, arguments, status, text):
    process = start(*arguments.split(), before=CORE_ONLY)
    assert text in b"".join(process.communicate())
    assert process.returncode == status
