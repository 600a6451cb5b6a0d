"""A server's archive.zip, of which only the public archive may be touched."""

import functools
import hashlib
import json
import random
import zipfile
from pathlib import Path

import pytest
from support.belenios import UUID
from support.belenios_large import large_election
from support.elections import zipped

from lanecurve import belenios
from lanecurve.ballots import BallotError
from lanecurve.cli import main

PUBLIC = f"public/{UUID}.bel"
VOTERS = b"voter@example.org\n"


@functools.cache
def archive():
    """Half of its ballots are replaced, and so are read twice."""
    return large_election(8, 4)[0]


def from_a_server(method=zipfile.ZIP_DEFLATED):
    return zipped({"public/": b"", PUBLIC: archive(), "restricted/voters.txt": VOTERS}, method)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("read_bytes", [700, 1 << 20])
def test_a_zip_gives_the_audit_of_its_public_archive(monkeypatch, method, read_bytes):
    monkeypatch.setattr("lanecurve.belenios._archive.members._READ_BYTES", read_bytes)
    expected = belenios.audit(archive()).to_dict()
    expected["inputs"][0]["member"] = PUBLIC
    assert (expected["valid"], expected["superseded"]) == (True, 4)
    assert belenios.audit(from_a_server(method)).to_dict() == expected
    assert belenios.audit(archive(), previous=from_a_server(method)).valid


@pytest.mark.slow
def test_a_zip_of_many_chunks():
    large, result = large_election(4000, 1500)
    assert belenios.audit(zipped({PUBLIC: large})).result == result


def test_a_zip_that_was_packed_again_in_a_folder():
    files = {f"archive/{PUBLIC}": archive(), f"__MACOSX/archive/public/._{UUID}.bel": b"x"}
    assert belenios.audit(zipped(files | {"archive/restricted/other.bel": b"x"})).valid


def test_the_confidential_files_are_neither_read_nor_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    damaged = from_a_server(zipfile.ZIP_STORED).replace(VOTERS, VOTERS.upper())  # reading it would fail
    Path("archive.zip").write_bytes(damaged)
    assert main(["belenios", "archive.zip", "--report", "r.json", "--html", "p.html"]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["archive.zip", "p.html", "r.json"]
    report, page = Path("r.json").read_text(), Path("p.html").read_text("utf-8")
    assert not any("restricted" in text for text in (report, page, capsys.readouterr().out))
    digest = hashlib.sha256(archive()).hexdigest()
    assert json.loads(report)["inputs"] == [
        {"file": "archive.zip", "member": PUBLIC, "bytes": len(archive()), "sha256": digest}
    ]
    assert PUBLIC in page
    assert main(["belenios", "archive.zip", "--report", "archive.zip"]) == 2
    assert Path("archive.zip").read_bytes() == damaged


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: zipped({"restricted/voters.txt": VOTERS}), "this zip has 0"),
        (lambda: zipped({PUBLIC: archive(), "public/other.bel": archive()}), "this zip has 2"),
        (lambda: zipped({PUBLIC: from_a_server()}), "not a Belenios archive"),
        (lambda: zipped({PUBLIC: archive()[:-100]}), "ends inside a member"),
        (lambda: from_a_server()[:-100], "cut off or damaged"),
        (
            lambda: from_a_server(zipfile.ZIP_STORED).replace(b"1798219017", b"1798219018"),
            "cut off or damaged",
        ),
        (lambda: from_a_server(zipfile.ZIP_BZIP2), "unpack it first"),
    ],
)
def test_a_zip_without_one_whole_archive_stops_the_audit(make, words):
    with pytest.raises(BallotError, match=f"^<archive>: .*{words}"):
        belenios.audit(make())


def test_the_limit_on_unpacking_holds_for_the_public_archive_alone(monkeypatch):
    monkeypatch.setattr("lanecurve._tables.packing._FREE_BYTES", 0)
    zeros = bytes(12 << 20)
    assert belenios.audit(zipped({PUBLIC: archive(), "restricted/records": zeros})).valid
    with pytest.raises(BallotError, match="unpacks to more than the limit"):
        belenios.audit(zipped({PUBLIC: archive() + zeros}))


def test_damage_to_a_zip_stops_the_audit_or_changes_nothing():
    rng, whole = random.Random(0), from_a_server()
    expected, stops = belenios.audit(whole), 0
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[rng.choice([rng.randrange(200), -rng.randrange(1, 300)])] ^= 1 << rng.randrange(8)
        try:
            audit = belenios.audit(damaged)
        except BallotError:
            stops += 1
        else:
            assert (audit.valid, audit.result) == (True, expected.result)
    assert stops > 10
