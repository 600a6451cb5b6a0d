"""Agree with the official tool, on elections that it holds now and on the archives of the other tests.

.ci/belenios runs this file, with the tool in $BELENIOS_TOOL. The plain test command does not collect it.
"""

import base64
import json
import os
import random
import runpy
import subprocess
import tarfile
from pathlib import Path

import pytest
from support import vectors
from support.belenios import (
    BLANK,
    LISTS,
    ORDER_TWO,
    PLAIN,
    RANKED,
    UUID,
    Held,
    at,
    flat,
    member,
    shaped,
    without,
)
from support.belenios_ballots import (
    ALLOWED,
    FALSE_CLAIMS,
    GOOD,
    ONLY_THE_TOOL_ACCEPTS,
    POINT,
    WRONG_IN_CONTEXT,
    election,
)
from support.belenios_large import large_election

from lanecurve import belenios
from lanecurve.edwards25519 import BASE

TOOL = os.environ["BELENIOS_TOOL"]
ACCENTS = PLAIN | {"answers": ["é", '"quoted" \\ /', "票"], "min": 0, "max": 3, "question": "Où ?"}
STV = RANKED | {"extra": {"type": "PreferentialVoting", "blank": True, "method": "STV", "seats": 2}}

# The questions, the weights, the number of ballots, and how the key is shared.
ELECTIONS = {
    "plain": ([PLAIN, ACCENTS], [1] * 5, 8, {}),
    "blank and weighted": ([BLANK, PLAIN], [1, 0, 2**30, 7, 3], 8, {"singles": 3}),
    "lists and weighted": ([LISTS], [2, 1, 9], 5, {"pedersen": (2, 3)}),
    "ranked": ([RANKED], [1] * 9, 12, {"singles": 2, "shuffles": 2}),
    "everything": ([RANKED, BLANK, LISTS, RANKED], [1] * 4, 6, {"pedersen": (3, 4), "shuffles": 3}),
    "threshold alone": ([PLAIN], [1] * 2, 2, {"singles": 0, "pedersen": (1, 2)}),
    "one ballot": ([RANKED], [1], 1, {"shuffles": 1}),
    "no ballot": ([BLANK, RANKED, LISTS], [1] * 2, 0, {"singles": 2, "shuffles": 1}),
    "open": ([BLANK], [1] * 3, 5, {"finish": False}),
}


def official(archive, folder, uuid, *words):
    (folder / f"{uuid}.bel").write_bytes(archive)
    return subprocess.run([TOOL, "election", *words], cwd=folder, capture_output=True, text=True)


def random_vote(rng, question):
    if question is RANKED:
        return [rng.randrange(256) for _ in range(3)]
    if question is LISTS:
        return rng.choice([[[1, 1, 0], [0, 0]], [[1, 1, 1], [0, 0]], [[0, 0, 0], [1, 1]]])
    if question is BLANK:
        return rng.sample([1, 0, 0], 3)
    chosen = rng.randint(question["min"], question["max"])
    return rng.sample([1] * chosen + [0] * (3 - chosen), 3)


def in_base64(digest):
    return digest and base64.b64encode(bytes.fromhex(digest)).decode().rstrip("=")


@pytest.mark.parametrize("name", ELECTIONS)
def test_an_election_that_the_tool_holds(name, tmp_path):
    hold = runpy.run_path(vectors.path("../tools/belenios_election.py"))["hold"]
    (questions, weights, ballots, settings), rng = ELECTIONS[name], random.Random()
    votes = [(rng.randrange(len(weights)), [random_vote(rng, q) for q in questions]) for _ in range(ballots)]
    archive, last = hold(TOOL, questions, weights, votes, **settings), dict(votes)
    audit = belenios.audit(archive)
    assert (audit.valid, audit.notes, audit.ballots, audit.counted) == (True, [], ballots, len(last))
    assert audit.weight == sum(weights[voter] for voter in last)

    def printed(command):
        return json.loads(official(archive, tmp_path, audit.election["uuid"], command).stdout)

    sums, ours = printed("compute-checksums"), audit.fingerprints
    shared = [trustee for quorum in sums["trustees_threshold"] for trustee in quorum["trustees"]]
    keys = [own["checksum"] for own in sums["trustees"]] + [own["verification_key"] for own in shared]
    assert (audit.fingerprint, ours["credentials"]) == (
        in_base64(sums["election"]),
        in_base64(sums["public_credentials"]),
    )
    assert ours["trustees"] == list(map(in_base64, keys))
    assert ours["certificates"] == [in_base64(own["pki_key"]) for own in shared]
    assert ours["shuffles"] == [in_base64(own["checksum"]) for own in sums.get("shuffles", [])]
    assert ours["encrypted_tally"] == in_base64(sums.get("encrypted_tally"))
    trackers = [in_base64(own["hash"]) for own in printed("compute-ballot-summary")]
    assert list(belenios.audit(archive, find=trackers).found.values()) == ["counted"] * len(last)
    if not settings.get("finish", True):
        assert (audit.stage, audit.result) == ("voting", None)
        return

    with tarfile.open(tmp_path / f"{audit.election['uuid']}.bel") as tar:
        assert audit.result == shaped(int, json.load(tar.extractfile(tar.getmembers()[-2]))["result"])
    for index, (question, result) in enumerate(zip(questions, audit.result, strict=True)):
        if question is RANKED:
            assert sorted(result) == sorted(vote[index] for vote in last.values())
        else:
            cells = range(len(flat(result)))
            assert flat(result) == [
                sum(weights[v] * flat(vote[index])[i] for v, vote in last.items()) for i in cells
            ]


def test_the_winners_of_an_election_that_the_tool_holds():
    hold = runpy.run_path(vectors.path("../tools/belenios_election.py"))["hold"]
    votes = [[2, 1, 3], [0, 1, 2], [0, 1, 2], [1, 0, 0], [1, 1, 1]]
    archive = hold(TOOL, [STV], [1] * 5, [(voter, [vote]) for voter, vote in enumerate(votes)], shuffles=1)
    theirs = subprocess.check_output([TOOL, "method", "stv", "--nseats=2"], input=json.dumps(votes).encode())
    assert belenios.audit(archive).outcomes[0]["winners"] == json.loads(theirs)["winners"]


def test_the_tool_accepts_the_elections_of_the_other_tests(tmp_path):
    held = Held([PLAIN, BLANK, LISTS, RANKED], pedersen=(2, 3))
    for voter in range(3):
        held.cast(voter, list(GOOD.values()))
    village = (Path(__file__).parents[2] / "notebooks" / "6-village.bel").read_bytes()
    for archive in (held.finish((1, 2, 4)).archive(), large_election(12, 7)[0], village):
        assert "all checks passed" in official(archive, tmp_path, UUID, "verify").stderr


def voted(**hooks):
    return Held([PLAIN], **hooks).cast(0, [[1, 0, 0]])


def ranked(**hooks):
    return Held([RANKED], **hooks).cast(0, [[1, 2, 3]]).cast(1, [[3, 2, 1]])


def shared(owners=(2, 1, 3, 4), **hooks):
    """A single trustee, and any two of three. A hook spoils the first partial decryption."""
    return voted(pedersen=(2, 3), **hooks).finish(owners).archive()


def signed_key(trustees):
    trustees[0][1]["signature"] = trustees[0][1]["pok"]


def off_by_one(factor):
    return factor + BASE


# What makes each archive, and whether the tool and the audit accept it. The manual lists the differences.
VERDICTS = {
    "no shuffle": (lambda: ranked().close().decrypt(1).publish().archive(), True, False),
    "negative min": (lambda: Held([PLAIN | {"min": -1}]).archive(), True, False),
    "signed single key": (lambda: Held([PLAIN], trustees=signed_key).archive(), True, False),
    "two shares of one trustee": (lambda: voted().finish((1, 1)).archive(), True, False),
    "wrong number tallied": (lambda: voted(sized=at("num_tallied", to=2)).finish().archive(), True, False),
    "wrong total weight": (lambda: voted(sized=at("total_weight", to=2)).finish().archive(), True, False),
    "bad share, no result": (lambda: voted(factor=off_by_one).close().decrypt(1).archive(), True, False),
    "stray data": (
        lambda: voted(members=lambda own: own.insert(6, member(b"stray"))).archive(),
        False,
        False,
    ),
    "upper-case tally": (
        lambda: voted(tally=at(0, 0, "alpha", to=str.upper)).finish().archive(),
        False,
        True,
    ),
    "unsorted tally": (lambda: ranked(sums=at(0, to=lambda own: own[::-1])).finish().archive(), False, True),
    "reordered setup": (lambda: voted(members=lambda own: own.insert(1, own.pop(2))).archive(), False, True),
    "end blocks": (lambda: voted().archive() + bytes(1024), False, True),
    "malformed share": (lambda: shared(decryption=lambda _: b"junk"), False, True),
    "short share": (lambda: shared(decryption=without("decryption_proofs", 0, 2)), True, True),
    "false share": (lambda: shared(factor=off_by_one), True, True),
    "share outside the group": (lambda: shared(factor=lambda own: own + ORDER_TWO, even=True), True, True),
    "false share, too few left": (lambda: shared((2, 1, 3), factor=off_by_one), False, False),
    "false share of a single trustee": (lambda: shared((1, 2, 3), factor=off_by_one), False, False),
}


@pytest.mark.parametrize("name", VERDICTS)
def test_where_the_audit_and_the_tool_differ(name, tmp_path):
    make, *expected = VERDICTS[name]
    archive = make()
    tool_accepts = official(archive, tmp_path, UUID, "verify").returncode == 0
    assert [tool_accepts, belenios.audit(archive).valid] == expected


def test_ballots_that_only_the_tool_accepts(tmp_path):
    for kind, _, hooks, _ in ONLY_THE_TOOL_ACCEPTS:
        held = election(kind)
        (tmp_path / "ballot").write_bytes(ballot := held.ballot(1, [GOOD[kind]], **hooks)[0])
        done = official(held.archive(), tmp_path, UUID, "verify-ballot", "--ballot", "ballot")
        assert "ballot is valid" in done.stderr
        assert belenios.audit(held.add("Ballot", ballot).archive()).invalid == 1


def test_the_tool_refuses_a_threshold_set_without_its_signatures(tmp_path):
    for options in ({"old": True}, {"threshold_set": without("verification_keys", 0, "signature")}):
        archive = Held([PLAIN], pedersen=(2, 3), **options).archive()
        assert official(archive, tmp_path, UUID, "verify").returncode != 0
    assert official(Held([PLAIN], pedersen=(2, 3)).archive(), tmp_path, UUID, "verify").returncode == 0


@pytest.mark.parametrize(
    ("kind", "vote", "hooks", "words"), FALSE_CLAIMS + WRONG_IN_CONTEXT + [(*case, None) for case in ALLOWED]
)
def test_the_tool_judges_a_ballot_as_the_other_tests_expect(kind, vote, hooks, words, tmp_path):
    held = election(kind)
    held.even = words == POINT
    if "nonzero_torsion" in hooks:
        words = None  # the tool does not test this one point for membership, so it accepts the false proof
    (tmp_path / "ballot").write_bytes(held.ballot(1, [vote or GOOD[kind]], **hooks)[0] + b"\n")
    done = official(held.archive(), tmp_path, UUID, "verify-ballot", "--ballot", "ballot")
    assert ("ballot is valid" in done.stderr) == (words is None), done.stderr
