"""Each check of a ballot, against a ballot that is signed and passes every other."""

import copy
import functools
import json

import pytest
from support.belenios import (
    BLANK,
    ORDER_TWO,
    PLAIN,
    Held,
    at,
    compact,
    moved,
    plus,
    problems,
    tracker,
)
from support.belenios_ballots import (
    ALLOWED,
    FALSE_CLAIMS,
    FORM,
    GOOD,
    ONLY_THE_TOOL_ACCEPTS,
    POINT,
    QUESTIONS,
    SCALAR,
    WRONG_IN_CONTEXT,
    answer,
    election,
)

from lanecurve import belenios
from lanecurve.edwards25519 import BASE
from lanecurve.reference.belenios import verify_ballot


def refused(kind, vote, hooks, words):
    held = election(kind)
    held.even = words == POINT
    held.cast(0, [vote or GOOD[kind]], **hooks)
    audit = belenios.audit(held.archive())
    ((height, reason),) = problems(audit)
    assert (height, words in reason) == (2, True), reason
    assert (audit.invalid, audit.superseded, audit.counted) == (1, 0, 1)  # it supersedes nothing
    return compact(held.election), held.events[-1][1][0]


@pytest.mark.parametrize(
    ("kind", "vote", "hooks", "words"), FALSE_CLAIMS + WRONG_IN_CONTEXT + ONLY_THE_TOOL_ACCEPTS
)
def test_one_check_refuses_the_ballot(kind, vote, hooks, words):
    refused(kind, vote, hooks, words)


# A ballot that is out of form is refused before most of the slow arithmetic.
@pytest.mark.parametrize(
    ("kind", "vote", "hooks", "words"),
    [
        pytest.param(*case, marks=[] if case[3] in (POINT, SCALAR, FORM) else pytest.mark.slow)
        for case in FALSE_CLAIMS
    ],
)
def test_the_reference_refuses_it_too(kind, vote, hooks, words):
    assert not verify_ballot(*refused(kind, vote, hooks, words))


@pytest.mark.parametrize(("kind", "vote", "hooks"), ALLOWED)
def test_an_allowed_vote_or_spelling_is_accepted(kind, vote, hooks):
    held = election(kind).cast(0, [vote or GOOD[kind]], **hooks)
    audit = belenios.audit(held.archive())
    assert (audit.valid, audit.superseded, audit.counted) == (True, 1, 1)
    assert verify_ballot(compact(held.election), held.events[-1][1][0])


@pytest.mark.parametrize("deep", [b"[" * 200_000, b'{"a":' * 200_000, b"[" * 990 + b"]" * 990])
def test_the_reference_refuses_deep_nesting(deep):
    held = election("plain")
    text, ballot = compact(held.election), held.events[1][1][0]
    assert not verify_ballot(text, deep)
    assert not verify_ballot(deep, ballot)
    assert not verify_ballot(text, ballot.replace(b'"answers":', b'"deep":' + deep + b',"answers":'))


@pytest.mark.parametrize("kind", ["plain", "blank"])
@pytest.mark.parametrize("change", [{"type": None}, {"blank": None}, {"max": 10**30}, {"max": 2.5}])
def test_the_reference_refuses_a_ballot_for_an_unsound_question(kind, change):
    held = Held([QUESTIONS[kind]], election=at("questions", 0, to=lambda own: own | change))
    assert not verify_ballot(compact(held.election), held.ballot(0, [GOOD[kind]])[0])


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
