"""Each check of a ballot, against a ballot that is signed and passes every other."""

import copy
import functools
import json

import pytest

from lanecurve import belenios
from lanecurve.edwards25519 import BASE
from lanecurve.reference.belenios import verify_ballot
from support.belenios import (
    BLANK,
    LISTS,
    ORDER_TWO,
    PLAIN,
    RANKED,
    Held,
    L,
    P,
    at,
    compact,
    moved,
    plus,
    problems,
    tracker,
    without,
)

GOOD = {"plain": [1, 0, 0], "blank": [0, 1, 0], "lists": [[1, 0, 1], [0, 0]], "ranked": [2, 1, 3]}
QUESTIONS = {"plain": PLAIN, "blank": BLANK, "lists": LISTS, "ranked": RANKED}
FORM = "not compact JSON with exactly the fields"
SCALAR, POINT = "a scalar is not a decimal number below", "a point is not in the group"


@functools.cache
def _with_one_vote(kind):
    return Held([QUESTIONS[kind]]).cast(0, [GOOD[kind]])


def election(kind):
    held = copy.copy(_with_one_vote(kind))
    held.events, held.last, held.hooks, held.random = list(held.events), {}, {}, copy.copy(held.random)
    return held


def answer(*path, to):
    return {"unsigned": at("answers", 0, *path, to=to)}


def text(old, new):
    return {"ballot": lambda ballot: compact(ballot).replace(old, new, 1)}


def with_torsion(half):
    return {"ciphertext": lambda one: setattr(one, half, getattr(one, half) + ORDER_TWO)}


def last_again(items):
    return [*items, items[-1]]


# The question, the vote if it is not a good one, the hooks, and words of the one reason.
FALSE_CLAIMS = [
    ("plain", [2, 0, 0], {}, "that choice 1 is 0 or 1"),
    ("plain", [1, 1, -1], {}, "that choice 3 is 0 or 1"),
    ("plain", [1, 1, 1], {}, "that from 1 to 2 answers are chosen"),
    ("plain", [0, 0, 0], {}, "that from 1 to 2 answers are chosen"),
    ("blank", [0, 2, -1], {}, "that choice 2 is 0 or 1"),
    ("blank", [1, 1, 0], {}, "that a blank vote chooses nothing"),
    ("blank", [0, 0, 0], {}, "or the vote is blank"),
    ("blank", [0, 1, 1], {}, "or the vote is blank"),
    ("lists", [[1, 2, 0], [0, 0]], {}, "that choice 2 of list 1 is 0 or 1"),
    ("lists", [[1, 1, 0], [1, 1]], {}, "that one list is chosen"),
    ("lists", [[1, 1, 0], [0, 1]], {}, "that list 2 is chosen or none of its candidates is"),
    ("lists", [[1, 0, 0], [0, 0]], {}, "that some candidate is chosen"),
    ("lists", None, answer("nonzero_proof", "response", 0, to=plus(1)), "that some candidate is chosen"),
    ("lists", None, answer("nonzero_proof", "response", 1, to=plus(1)), "that some candidate is chosen"),
    ("lists", [[1, 0, 0], [0, 0]], {"nonzero_torsion": None}, POINT),
    ("ranked", None, answer("proof", "response", to=plus(1)), "that the voter encrypted the answer"),
    ("ranked", None, answer("choices", "beta", to=moved()), "that the voter encrypted the answer"),
    ("ranked", None, with_torsion("beta"), POINT),
    ("ranked", None, with_torsion("alpha"), POINT),
    ("plain", None, with_torsion("alpha"), POINT),
    ("plain", None, with_torsion("beta"), POINT),
    ("plain", None, answer("overall_proof", 0, "response", to=plus(L)), SCALAR),
    ("plain", None, answer("individual_proofs", 2, 1, "challenge", to=plus(L)), SCALAR),
    ("plain", None, answer("overall_proof", 1, "response", to=plus(2**256)), SCALAR),
    ("plain", None, {"ballot": at("signature", "proof", "response", to=plus(L))}, SCALAR),
    (
        "plain",
        None,
        {"ballot": at("signature", "proof", "response", to=plus(1))},
        "the signature does not hold",
    ),
    ("plain", None, {"digest": lambda _: tracker(b"another")}, "over the hash of another ballot"),
    ("plain", None, {"digest": lambda digest: digest + "="}, "over the hash of another ballot"),
    ("plain", None, {"unsigned": at("election_uuid", to="Hc3XkQw7ZpTn4f")}, "another election's uuid"),
    ("plain", None, {"unsigned": at("election_hash", to=tracker(b""))}, "another election's fingerprint"),
    ("plain", None, {"context": lambda own: own[:44] + "0" * 63 + "1"}, "that choice 1 is 0 or 1"),
    ("ranked", None, {"context": lambda own: tracker(b"") + own[43:]}, "that the voter encrypted"),
    ("plain", None, answer("individual_proofs", to=lambda proofs: proofs[:-1]), FORM),
    ("plain", None, answer("individual_proofs", to=last_again), FORM),
    ("plain", None, answer("overall_proof", to=last_again), FORM),
    ("plain", [1, 0], {}, FORM),
    ("plain", [1, 0, 0, 0], {}, FORM),
    ("blank", None, {"unsigned": without("answers", 0, "blank_proof")}, FORM),
    ("plain", None, answer("blank_proof", to=[]), FORM),
    ("lists", None, answer("list_proofs", to=lambda proofs: proofs[:-1]), FORM),
    ("lists", [[1, 1], [0, 0, 0]], {}, FORM),
    ("plain", None, {"unsigned": at("answers", to=last_again)}, FORM),
    ("plain", None, {"unsigned": at("answers", to=[])}, FORM),
    ("plain", None, {"ballot": without("signature")}, FORM),
]
# The reference knows no list of credentials, and reads any spelling that Python's json does.
WRONG_IN_CONTEXT = [
    ("plain", None, {"secret": lambda secret: secret + 1}, "the credential is not on the list"),
    ("plain", None, {"unsigned": at("credential", to=str.upper)}, "the credential is not on the list"),
    ("plain", None, {"ballot": at("signature", "proof", "response", to="0{}".format)}, "leading zero"),
    ("plain", None, {"ballot": at("signature", "proof", "challenge", to="0{}".format)}, "leading zero"),
    ("plain", None, {"unsigned": at("extra", to="")}, FORM),
    ("plain", None, {"ballot": at("signature", "extra", to=1)}, FORM),
    ("plain", None, answer("extra", to=1), FORM),
    ("plain", None, answer("choices", 0, to=lambda one: dict(reversed(one.items()))), FORM),
    ("plain", None, answer("overall_proof", 0, "response", to=int), FORM),
    ("plain", None, text(b'"proof":', b'"proof": '), FORM),
    ("plain", None, text(b'"proof":', b'"proog":'), FORM),
    ("plain", None, text(b'"}}}', b'"}}}\n'), FORM),
    ("plain", None, text(b'"}}}', b'"}}]'), "not a JSON object"),
    ("plain", None, {"ballot": lambda _: b""}, "not a JSON object"),
    ("plain", None, {"ballot": lambda _: b"[" * 100_000}, "not"),
    *(
        ("plain", None, answer("overall_proof", 0, "response", to=to), SCALAR)
        for to in ("", "+1", "-0", "0x1", "1 ")
    ),
    *(
        ("ranked", None, answer("choices", "beta", to=to), POINT)
        for to in ("", "0x{}".format, lambda own: own[1:], f"{2:064x}", f"{P + 1:064x}", f"{2**255 + 1:064x}")
    ),
]


def refused(kind, vote, hooks, words):
    held = election(kind)
    held.even = words == POINT
    held.cast(0, [vote or GOOD[kind]], **hooks)
    audit = belenios.audit(held.archive())
    ((height, reason),) = problems(audit)
    assert (height, words in reason) == (2, True), reason
    assert (audit.invalid, audit.superseded, audit.counted) == (1, 0, 1)  # it supersedes nothing
    return compact(held.election), held.events[-1][1][0]


@pytest.mark.parametrize(("kind", "vote", "hooks", "words"), FALSE_CLAIMS + WRONG_IN_CONTEXT)
def test_one_check_refuses_the_ballot(kind, vote, hooks, words):
    refused(kind, vote, hooks, words)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "vote", "hooks", "words"), FALSE_CLAIMS)
def test_the_reference_refuses_it_too(kind, vote, hooks, words):
    assert not verify_ballot(*refused(kind, vote, hooks, words))


@pytest.mark.parametrize(
    ("kind", "vote", "hooks"),
    [
        ("plain", [0, 1, 1], {}),
        ("blank", [1, 0, 0], {}),
        ("lists", [[0, 0, 0], [1, 1]], {}),
        ("plain", None, answer("overall_proof", 0, "response", to=("0" * 200 + "{}").format)),
        ("plain", None, answer("choices", 1, "alpha", to=str.upper)),
        ("ranked", None, answer("choices", "beta", to=str.upper)),
    ],
)
def test_an_allowed_vote_or_spelling_is_accepted(kind, vote, hooks):
    held = election(kind).cast(0, [vote or GOOD[kind]], **hooks)
    audit = belenios.audit(held.archive())
    assert (audit.valid, audit.superseded, audit.counted) == (True, 1, 1)
    assert verify_ballot(compact(held.election), held.events[-1][1][0])


def test_a_copy_is_invalid_and_does_not_bring_back_an_earlier_vote():
    held = election("plain").cast(0, [[0, 1, 0]])
    first, second = (data[0] for _, data in held.events[1:])
    audit = belenios.audit(
        held.add("Ballot", first).add("Ballot", second).archive(), find=map(tracker, (first, second))
    )
    assert problems(audit) == [(h, f"the ballot is a copy of the one at height {h - 2}") for h in (3, 4)]
    assert list(audit.found.values()) == ["superseded", "counted"]


def test_a_vote_copied_by_another_voter_is_refused():
    held = election("plain")
    stolen = json.loads(held.events[1][1][0])["answers"]
    held.cast(1, [GOOD["plain"]], unsigned=at("answers", to=stolen))
    assert problems(belenios.audit(held.archive())) == [
        (2, "question 1: the proof that choice 1 is 0 or 1 does not hold")
    ]


def test_odd_questions():
    """No answers, one answer, more allowed than there are, a list with no candidate, and no question."""
    lone = {"type": "Lists", "value": {"answers": [["A"], ["B", "B1"]], "question": ""}}
    questions = [PLAIN | {"answers": [], "min": 0}, BLANK | {"answers": ["Yes"], "max": 3}, lone]
    held = Held(questions).cast(0, [[], [0, 1], [[0], [1, 1]]]).finish()
    assert belenios.audit(held.archive()).result == [[], [0, 1], [[0], [1, 1]]]
    assert belenios.audit(Held([]).cast(0, []).finish().archive()).result == []


@functools.cache
def _seventeen():
    held = Held([PLAIN | {"answers": ["Yes"], "min": 0, "max": 1}], [1] * 17)
    spoil = [
        {"ballot": at("signature", "proof", "response", to=plus(1))},
        answer("individual_proofs", 0, 1, "response", to=plus(1)),
        answer("overall_proof", 0, "challenge", to=plus(1)),
        answer("choices", 0, "beta", to=moved(BASE + ORDER_TWO)),
        {"ballot": lambda _: b"{}"},
    ]
    good = [held.ballot(voter, [[voter % 2]])[0] for voter in range(17)]
    return held, good, [held.ballot(0, [[1]], **hooks)[0] for hooks in spoil]


def test_a_bad_ballot_in_every_lane_and_tail_touches_no_other(backend):
    held, good, bad = _seventeen()
    for place in range(9):
        count = 9 + place
        ballots = [*good[:place], bad[place % 3], *good[place + 1 : count - 1], bad[(place + 1) % 5]]
        own = copy.copy(held)
        own.events = held.events + [("Ballot", [ballot]) for ballot in ballots]
        audit = belenios.audit(own.archive())
        assert [height for height, _ in problems(audit)] == [place + 1, count]
        assert audit.counted == count - 2
