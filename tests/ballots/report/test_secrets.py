"""A key that an option names may be a secret. Only one that is known to be public is ever shown."""

import base64
import hashlib
import json
import pathlib

import pyarrow.parquet as pq
import pytest
from support.elections import HEADER, csv_text, forged, key, signer, table, vote, write

from lanecurve import ballots
from lanecurve.cli import main

SEED = hashlib.sha256(b"a secret").digest()
STAND_IN = "sha256:" + hashlib.sha256(SEED).hexdigest()
OUTPUTS = ["--report", "r.json", "--html", "p.html", "--rejects", "x.jsonl", "--outcomes", "o.jsonl"]


def everything_shown(capsys, *words):
    """What a command prints, with and without --json, and the files that it writes."""
    for more in [], ["--json"]:
        assert main([*words, *OUTPUTS, *more]) in (0, 1)
    files = {name: pathlib.Path(name).read_text("utf-8") for name in OUTPUTS[1::2]}
    return files | {"printed": "".join(capsys.readouterr())}


@pytest.mark.parametrize("command", ["verify", "tally --no-roll", "tally --roll roll"])
@pytest.mark.parametrize("typed", [SEED.hex().upper(), base64.b64encode(SEED).decode(), "file"])
def test_a_secret_given_as_the_public_key(capsys, command, typed):
    write("file", SEED), write("roll", key(1))
    write("a.csv", csv_text([vote(1, "a")[1:]], HEADER[1:]))
    shown = everything_shown(capsys, *command.split(), "a.csv", f"--public-key={typed}")
    for text in shown.values():
        assert SEED.hex()[:16] not in text.lower()
        assert base64.b64encode(SEED).decode()[:16] not in text
    assert json.loads(shown["r.json"])["options"]["public_key"] == STAND_IN
    assert json.loads(shown["o.jsonl"])["public_key"] == STAND_IN
    assert STAND_IN in shown["p.html"]


@pytest.mark.parametrize(
    "typed",
    [
        SEED.hex(),
        base64.b64encode(SEED).decode(),
        (SEED + bytes(signer(1).verify_key)).hex(),
        json.dumps([*SEED, *bytes(signer(1).verify_key)]),
    ],
)
def test_a_secret_given_to_find(capsys, typed):
    write("a.csv", csv_text([vote(1, "a")]))
    shown = everything_shown(capsys, "tally", "a.csv", "--roll", write("roll", key(1)), f"--find={typed}")
    assert not any(typed[:16] in text for text in shown.values())
    document = json.loads(shown["r.json"])
    expected = STAND_IN if len(typed) <= 64 else "sha256:" + hashlib.sha256(typed.encode()).hexdigest()
    assert (document["options"]["find"], document["found"]) == ([expected], {expected: []})


def test_found_stays_as_typed_in_memory_and_only_there():
    rows = [vote(1, "a"), [SEED.hex(), *vote(1, "a")[1:]]]  # the sender made the same mistake
    report = ballots.verify(table(rows), find=SEED, outcomes="o.parquet")
    assert [record["public_key"] for record in report.found[SEED.hex()]] == [SEED.hex()]
    assert [record["public_key"] for record in report.to_dict()["found"][STAND_IN]] == [STAND_IN]
    assert pq.read_table("o.parquet")["public_key"].to_pylist() == [key(1), STAND_IN]
    assert SEED.hex()[:16] not in repr(report) + report._repr_html_() + str(report.to_dict())


def test_a_key_on_the_roll_or_with_a_valid_row_is_shown():
    roll = table([[key(1), "a name of more than forty characters, and then some"]], ["public_key", "voter"])
    typed = [key(1), key(2), roll["voter"][0].as_py()]
    report = ballots.tally(table([forged(vote(1, "a")), vote(2, "a")]), roll=roll, find=typed)
    assert list(report.to_dict()["found"]) == report.to_dict()["options"]["find"] == typed
    for voter, row in (1, forged(vote(1, "a"))), (2, vote(2, "a")):
        report = ballots.tally(table([row[1:]], HEADER[1:]), roll=roll, public_key=key(voter))
        assert report.to_dict()["options"]["public_key"] == key(voter)
