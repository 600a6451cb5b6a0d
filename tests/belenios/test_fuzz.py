"""Damage archives at random. The audit must end in a verdict or a BallotError, and never change a result.

$BELENIOS_FUZZ_ROUNDS and $BELENIOS_FUZZ_SEED make the slow tests longer and different, as .ci/belenios does.
"""

import copy
import functools
import json
import os
import random

import pytest
from support.belenios import BLANK, LISTS, RANKED, Held, L, P, compact, name_of, tracker

from lanecurve import belenios
from lanecurve.ballots import BallotError
from lanecurve.reference.belenios import verify_ballot

RUNS = pytest.mark.parametrize(
    ("seed", "rounds"),
    [
        (0, 40),
        pytest.param(
            int(os.environ.get("BELENIOS_FUZZ_SEED", 1)),
            int(os.environ.get("BELENIOS_FUZZ_ROUNDS", 400)),
            marks=pytest.mark.slow,
        ),
    ],
)
ODD_VALUES = [
    *(None, True, 0, 1, -1, 2, 1.0, 2**63, 10**400, [], {}, [[]], [0] * 70, {"": {}}),
    *(
        "",
        "0",
        "1",
        "-1",
        str(L),
        "\ud800",
        "\0",
        "<b>\x1b[2J",
        "0" * 64,
        f"{1:064x}",
        f"{P - 1:064x}",
        "f" * 64,
    ),
]


@functools.cache
def _finished():
    held = Held([BLANK, LISTS, RANKED], pedersen=(2, 2), certificate=lambda _: None)
    for voter, first in ((0, 0), (1, 1), (0, 1)):
        held.cast(voter, [[0, first, 1 - first], [[1, 1, first], [0, 0]], [voter, 2, first]])
    return held.finish()


def damaged_bytes(rng, data):
    start = rng.randrange(len(data) + 1)
    stop = start + rng.choice([0, 1, 1, 1, 2, 64, 512])
    other = rng.randrange(len(data) + 1)
    pieces = (
        b"",
        b'"',
        b"\\",
        b" ",
        b"0",
        b",",
        rng.randbytes(stop - start),
        data[other : other + stop - start],
    )
    return data[:start] + rng.choice(pieces) + data[stop:]


def places(value):
    """Every container in a document, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def damaged_document(rng, content):
    if rng.random() < 0.2:
        return damaged_bytes(rng, content)
    root = [json.loads(content)]
    everywhere = list(places(root))
    (container, key), (other, other_key) = rng.choice(everywhere), rng.choice(everywhere)
    action = rng.randrange(4)
    if action == 0 and container is not root:
        del container[key]
    elif action == 1 and isinstance(container, list):
        container.append(container[key])
    else:
        container[key] = copy.deepcopy(other[other_key] if action == 2 else rng.choice(ODD_VALUES))
    return compact(root[0])


def verdict(archive):
    try:
        audit = belenios.audit(archive)
    except BallotError as error:
        assert str(error).isprintable()  # noqa: PT017
        return None
    assert audit.valid == (not audit.problems)
    assert audit.ballots == audit.invalid + audit.superseded + audit.counted
    assert all(line.isprintable() for line in repr(audit).split("\n"))
    assert b"<b>" not in audit._repr_html_().encode()
    assert json.loads(json.dumps(audit.to_dict())) == audit.to_dict()
    return audit


@RUNS
def test_damaged_bytes(seed, rounds):
    rng, whole = random.Random(seed), _finished().archive()
    for _ in range(rounds):
        archive = damaged_bytes(rng, whole)
        if (audit := verdict(archive)) is not None and audit.valid:
            assert archive[1024:] == whole[1024:]  # no hash covers the header's timestamp


@RUNS
def test_damaged_documents_with_the_hashes_made_right(seed, rounds):
    rng, held = random.Random(seed), copy.copy(_finished())
    for _ in range(rounds):
        held.events = [(kind, list(map(compact, data))) for kind, data in _finished().events]
        data = rng.choice([data for _, data in held.events for _ in data])
        index = rng.randrange(len(data))
        old, data[index] = data[index], damaged_document(rng, data[index])
        data[-1] = data[-1].replace(name_of(old).encode(), name_of(data[index]).encode())
        if (audit := verdict(held.archive())) is not None and audit.valid:
            assert audit.result == held.result


@RUNS
def test_damaged_ballots_that_are_signed_again(seed, rounds):
    """Only a ballot that is the same, or that the reference accepts too, may be valid."""
    rng, held = random.Random(seed), copy.copy(_finished())
    ballot = json.loads(held.events[1][1][0])
    del ballot["signature"]
    ballots = []
    for _ in range(5 * rounds):
        unsigned = damaged_document(rng, compact(ballot))
        signature = {
            "hash": tracker(unsigned),
            "proof": held.schnorr(f"sig|{tracker(unsigned)}|", held.voters[0]),
        }
        ballots.append(unsigned[:-1] + b',"signature":' + compact(signature) + b"}")
    held.events = held.events[:1] + [("Ballot", [own]) for own in ballots]
    refused = {problem["height"] for problem in verdict(held.archive()).problems}
    for height, own in enumerate(ballots, 1):
        if own.startswith(compact(ballot)[:-1] + b',"signature":{"hash":"' + tracker(ballot).encode()):
            assert height not in refused
        elif height not in refused:
            assert verify_ballot(compact(held.election), own)
