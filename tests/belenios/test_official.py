"""Archives that the official tool made, with the results that it published."""

import doctest
import runpy
import tarfile
from pathlib import Path

import pytest
from support import vectors

from lanecurve import belenios
from lanecurve.reference.belenios import verify_ballot

RANKINGS = [[1, 3, 2], [2, 1, 3], [1, 3, 2], [2, 3, 1], [3, 1, 2], [1, 2, 3], [2, 1, 3], [3, 1, 2], [3, 1, 2]]
# The stage, the superseded and counted ballots, their weight, and the result.
EXPECTED = {
    "open": ("voting", 1, 2, 2, None),
    "lists": ("result", 0, 4, 4, [[[2, 2, 1], [1, 1], [1, 0, 1]]]),
    "ranked": ("result", 2, 9, 9, [[4, 5], RANKINGS]),
    "weighted": ("result", 2, 5, 1073741875, [[2, 43, 1073741830], [43, 0, 1073741833]]),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_an_official_archive_is_valid(name, backend):
    audit = belenios.audit(vectors.path(f"belenios/{name}.bel"))
    assert (audit.valid, audit.problems, audit.notes, audit.invalid) == (True, [], [], 0)
    assert (audit.stage, audit.superseded, audit.counted, audit.weight, audit.result) == EXPECTED[name]
    assert audit.ballots == audit.superseded + audit.counted


def test_an_official_archive_with_a_bad_share_is_valid():
    audit = belenios.audit(vectors.path("belenios/3.3.0/bad-share.bel"))
    assert (audit.valid, audit.result) == (True, [[3, 0]])
    assert ["trustee 4 is passed over" in note for note in audit.notes] == [True]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_reference_accepts_an_official_ballot(name):
    with tarfile.open(vectors.path(f"belenios/{name}.bel")) as archive:
        contents = [archive.extractfile(member).read() for member in archive]
    ballot = next(content for content in contents if content.startswith(b'{"election_uuid"'))
    assert verify_ballot(contents[1], ballot)
    assert not verify_ballot(contents[1] + b" ", ballot)


def test_the_sample_election_is_what_its_script_makes():
    folder = Path(__file__).parents[2] / "notebooks"
    assert runpy.run_path(folder / "make_village.py")["village"]() == (folder / "6-village.bel").read_bytes()


def test_the_manuals_example(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    results = doctest.testfile("docs/belenios.md", module_relative=False, encoding="utf-8")
    assert (results.failed, results.attempted) == (0, 4)
