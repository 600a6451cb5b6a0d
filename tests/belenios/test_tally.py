"""Each check of the tally, against an archive in which everything later was made to fit."""

import copy
import functools

import pytest
from support.belenios import (
    BLANK,
    LISTS,
    ORDER_TWO,
    RANKED,
    Ciphertext,
    Held,
    L,
    at,
    moved,
    plus,
    problems,
    without,
)

from lanecurve import belenios, options
from lanecurve.edwards25519 import BASE

KINDS = {
    # The last vote replaces the first. Trustees 1, 2 and 4 decrypt.
    "weighted": (
        {"questions": [BLANK], "weights": [5, 2**40, 0], "pedersen": (2, 3)},
        [(0, [[0, 0, 1]]), (1, [[0, 0, 1]]), (2, [[1, 0, 0]]), (0, [[0, 1, 0]])],
        (1, 2, 4),
    ),
    "lists": ({"questions": [LISTS]}, [(0, [[[1, 0, 1], [0, 0]]]), (1, [[[0, 0, 0], [1, 1]]])], (1,)),
    "ranked": (
        {"questions": [RANKED]},
        [(0, [[9, 9, 9]]), (1, [[1, 2, 3]]), (2, [[255, 0, 7]]), (0, [[3, 2, 1]])],
        (1,),
    ),
}


@functools.cache
def _voted(kind):
    settings, votes, _ = KINDS[kind]
    held = Held(**settings)
    for vote in votes:
        held.cast(*vote)
    return held


def voted(kind, even=False, **hooks):
    held = copy.copy(_voted(kind))
    held.events, held.random, held.hooks, held.even = list(held.events), copy.copy(held.random), hooks, even
    return held


def finished(kind, owners=None, **hooks):
    return belenios.audit(voted(kind, **hooks).finish(owners or KINDS[kind][2]).archive())


def test_the_results(backend):
    assert finished("weighted").result == [[0, 5, 2**40]]
    assert finished("lists").result == [[[1, 0, 1], [1, 1]]]
    assert sorted(*finished("ranked").result) == [[1, 2, 3], [3, 2, 1], [255, 0, 7]]


@pytest.mark.parametrize("owners", [(1, 2, 3), (4, 3, 1), (2, 1, 4, 3)])
def test_any_quorum_in_any_order_decrypts(owners):
    assert finished("weighted", owners).result == [[0, 5, 2**40]]


def test_an_election_without_ballots():
    held = Held([BLANK, RANKED, LISTS]).finish()
    assert belenios.audit(held.archive()).result == [[0, 0, 0], [], [[0, 0, 0], [0, 0]]]


def test_many_batches_and_shuffles_give_the_same(monkeypatch):
    two = [RANKED, BLANK, RANKED | {"value": {"answers": [""] * 30, "question": ""}}]
    held = Held(two, singles=2)
    for turn in range(5):
        held.cast(turn % 3, [[turn, 0, 1], [0, turn % 2, 1 - turn % 2], [turn + 200] * 30])
    archive = held.close().shuffle(2).shuffle(1).add("EndShuffles").decrypt(2).decrypt(1).publish().archive()
    whole = belenios.audit(archive)
    assert whole.result == held.result
    monkeypatch.setattr("lanecurve.belenios._ballots.check._MOST_ROWS", 1)
    with options(threads=2):
        assert belenios.audit(archive) == whole


def stuffed(sums):
    sums[0][1] += Ciphertext(beta=BASE, m=1)


def another_vote(after):
    after[0] = Ciphertext(after[1].alpha, after[1].beta, m=after[1].m)


def one_more(items):
    return [*items, items[-1]]


def proof_at(*path, to):
    return {"shuffle": at("proofs", 0, *path, to=to)}


NOT_MADE = "the encrypted tally, question 1, is not made of the counted ballots"
NOT_THE_RESULT = "the result, question 1, is not what the tally decrypts to"
# The election, the hooks, and the type of the event with words of its one problem.
FAILED = [
    ("weighted", {"counted": lambda own: own[1:]}, "EncryptedTally", NOT_MADE),
    ("weighted", {"counted": lambda own: [(6, own[0][1]), *own[1:]]}, "EncryptedTally", NOT_MADE),
    ("weighted", {"counted": lambda own: [*own[:2], (1, own[2][1])]}, "EncryptedTally", NOT_MADE),
    ("weighted", {"sums": stuffed}, "EncryptedTally", NOT_MADE),
    ("lists", {"counted": lambda own: [own[0], own[0]]}, "EncryptedTally", NOT_MADE),
    ("ranked", {"counted": lambda own: own[1:]}, "EncryptedTally", NOT_MADE),
    ("ranked", {"counted": lambda own: [*own, own[0]]}, "EncryptedTally", NOT_MADE),
    ("ranked", {"counted": lambda own: [own[1], *own[1:]]}, "EncryptedTally", NOT_MADE),
    (
        "lists",
        {"sized": at("num_tallied", to=3)},
        "EncryptedTally",
        "number of counted ballots as 3, but it is 2",
    ),
    ("lists", {"sized": at("total_weight", to="3")}, "EncryptedTally", "weight of counted ballots as 3"),
    *(
        ("ranked", {"t": at(i, to=lambda t: t + BASE)}, "Shuffle", f"in the equations for {name}$")
        for i, name in {
            0: "t1",
            1: "t2",
            2: "t3",
            3: "t4,1",
            4: "t4,2",
            5: "the chain",
            7: "the chain",
        }.items()
    ),
    ("ranked", {"shuffled": another_vote}, "Shuffle", "in the equations for t4,1; t4,2$"),
    ("ranked", proof_at(1, 0, to=plus(L)), "Shuffle", "is not a decimal number below"),
    ("ranked", proof_at(1, 5, 2, to=plus(L)), "Shuffle", "is not a decimal number below"),
    ("ranked", proof_at(3, 0, to=moved(ORDER_TWO)), "Shuffle", "is not a point of the group"),
    ("ranked", proof_at(2, to=lambda own: own[1:]), "Shuffle", "has 2 elements, not 3"),
    ("ranked", proof_at(0, 4, to=lambda own: own * 2), "Shuffle", "has 6 elements, not 3"),
    ("ranked", proof_at(0, 3, 1, to=moved(ORDER_TWO)), "Shuffle", "is not a point of the group"),
    ("ranked", proof_at(to=one_more), "Shuffle", "has 5 elements, not 4"),
    ("ranked", proof_at(0, to=one_more), "Shuffle", "has 6 elements, not 5"),
    ("ranked", proof_at(0, 3, to=one_more), "Shuffle", "has 3 elements, not 2"),
    ("ranked", proof_at(1, to=one_more), "Shuffle", "has 7 elements, not 6"),
    ("ranked", {"result": at("result", 0, 0, to=lambda own: [0, *own])}, "Result", "has 4 elements, not 3"),
    ("ranked", {"result": at("result", 0, 0, 0, to=str)}, "Result", "is not an integer"),
    ("lists", {"result": at("result", 0, 1, 1, to=2)}, "Result", NOT_THE_RESULT),
    ("weighted", {"result": at("result", 0, 2, to=plus(1))}, "Result", NOT_THE_RESULT),
    ("weighted", {"result": at("result", 0, 1, to=plus(L))}, "Result", "is not a decimal number below"),
    ("weighted", {"result": at("result", 0, 1, to=5 - L)}, "Result", "is not a decimal number below"),
    ("weighted", {"result": at("result", 0, 1, to=5.0)}, "Result", "is not a whole number"),
    ("weighted", {"result": without("result", 0, 2)}, "Result", "has 2 elements, not 3"),
    ("lists", {"result": at("result", to=lambda own: own * 2)}, "Result", "has 2 elements, not 1"),
    ("lists", {"result": at("result", 0, to=[[1, 0], [1, 1, 1]])}, "Result", "has 2 elements, not 3"),
    ("lists", {"result": at("winner", to="South")}, "Result", "has a field that"),
    ("ranked", {"result": at("result", 0, 0, 1, to=lambda own: own + 1)}, "Result", NOT_THE_RESULT),
    ("ranked", {"result": at("result", 0, 2, 0, to=lambda own: own + 256)}, "Result", NOT_THE_RESULT),
    ("ranked", {"result": at("result", 0, to=lambda own: own[::-1])}, "Result", NOT_THE_RESULT),
    ("ranked", {"result": without("result", 0, 0)}, "Result", "has 2 elements, not 3"),
    ("weighted", {"owners": (1, 3)}, "Result", "needs a valid partial decryption from 2 of trustees 2 to 4"),
    ("weighted", {"owners": (2, 3, 4)}, "Result", "needs a valid partial decryption from trustee 1"),
    ("weighted", {"owners": (1, 2, 2, 3)}, "PartialDecryption", "trustee 2 has already sent"),
    *(
        ("weighted", {"owners": (2, 1, 3, 4), **hooks}, "PartialDecryption", words)
        for hooks, words in [
            ({"PartialDecryption_owner": at("owner", to=0)}, "owner, 0, is no trustee"),
            ({"PartialDecryption_owner": at("owner", to=5)}, "owner, 5, is no trustee"),
            ({"PartialDecryption": without("payload")}, "has no payload"),
        ]
    ),
]
# Each hook spoils the first partial decryption.
BAD_SHARES = [
    ({"factor": lambda f: f + BASE}, "partial decryption does not hold for 1 of 3"),
    ({"decryption_secret": lambda x: x + 1}, "does not hold for 3 of 3"),
    ({"factor": lambda f: f + ORDER_TWO, "even": True}, "is not a point of the group"),
    ({"decryption": at("decryption_proofs", 0, 2, "response", to=plus(L))}, "is not a decimal number"),
    ({"decryption": without("decryption_proofs", 0, 2)}, "has 2 elements, not 3"),
    ({"decryption": at("decryption_factors", 0, to=lambda own: own * 2)}, "has 6 elements, not 3"),
    ({"decryption": lambda _: b"junk"}, "is not JSON"),
]


@pytest.mark.parametrize(("hooks", "words"), BAD_SHARES)
def test_a_bad_share_is_passed_over_if_enough_good_ones_remain(hooks, words):
    audit = finished("weighted", (2, 1, 3, 4), **hooks)
    (note,) = audit.notes
    assert (audit.valid, audit.result) == (True, [[0, 5, 2**40]])
    assert ("trustee 2 is passed over" in note, words in note) == (True, True), note


@pytest.mark.parametrize(("hooks", "words"), BAD_SHARES)
def test_a_single_trustees_bad_share_is_a_problem(hooks, words):
    audit = finished("weighted", (1, 2, 3, 4), **hooks)
    (_, share), (_, result) = problems(audit)
    assert (words in share, result.endswith("from trustee 1"), audit.notes) == (True, True, []), share


def test_a_bad_share_never_counts_towards_the_threshold():
    ((_, reason),) = problems(finished("weighted", (3, 1, 4), decryption_secret=lambda x: x + 1))
    assert reason == "the result needs a valid partial decryption from 2 of trustees 2 to 4"


def test_bad_shares_are_a_problem_once_the_threshold_is_out_of_reach():
    held = voted("weighted", factor=lambda f: f + BASE).close().decrypt(4)
    assert belenios.audit(held.archive()).valid
    held.hooks = {"factor": lambda f: f + BASE}
    ((_, reason),) = problems(belenios.audit(held.decrypt(2).archive()))
    assert reason.startswith("trustee 2's partial decryption does not hold")


def test_a_note_gives_the_trustees_name_as_text():
    named = at("verification_keys", 1, "name", to="Elm\x1b[2J")
    held = Held([BLANK], singles=0, pedersen=(1, 2), threshold_set=named, factor=lambda f: f + BASE)
    (note,) = belenios.audit(held.finish((2, 1)).archive()).notes
    assert "trustee 2 ('Elm\\x1b[2J')" in note


@pytest.mark.parametrize(("kind", "hooks", "event", "words"), FAILED)
def test_one_check_fails(kind, hooks, event, words):
    hooks = dict(hooks)
    owners = hooks.pop("owners", KINDS[kind][2])
    held = voted(kind, **hooks).finish(owners)
    ((height, reason),) = problems(belenios.audit(held.archive()))
    assert (held.events[height][0], words in f"{reason}$") == (event, True), reason


@pytest.mark.parametrize(
    ("kind", "hooks", "words"),
    [
        ("lists", {"tally": at(0, 0, 0, "alpha", to=moved())}, NOT_MADE),
        ("lists", {"tally": at(0, 1, 1, "beta", to=moved(ORDER_TWO))}, "beta is not a point of the group"),
        ("lists", {"tally": lambda own: own * 2}, "the encrypted tally has 2 elements, not 1"),
        ("lists", {"sized": at("extra", to=1)}, "has a field that"),
        ("lists", {"sized": at("num_tallied", to="2")}, "num_tallied is not an integer"),
        ("ranked", {"Shuffle_owner": at("owner", to=2)}, "the shuffle's owner, 2, is no trustee"),
        ("ranked", {"shuffle": without("proofs", 0)}, "proofs has 0 elements, not 1"),
        ("ranked", {"shuffle": without("ciphertexts", 0, 0)}, "has 2 elements, not 3"),
        ("ranked", {"shuffle": at("ciphertexts", 0, 0, "beta", to=moved(ORDER_TWO))}, "beta is not a point"),
    ],
)
def test_a_tally_under_way_is_checked(kind, hooks, words):
    held = voted(kind, **hooks).close()
    audit = belenios.audit((held.shuffle(1) if kind == "ranked" else held).archive())
    ((_, reason),) = problems(audit)
    assert (audit.stage, words in reason) == ("tallying", True), reason


def test_a_ballot_dropped_from_the_archive_no_longer_fits_the_tally():
    audit = finished("weighted", events=without(4))  # the earlier ballot of its voter counts again
    assert problems(audit) == [(5, NOT_MADE)]


def test_ciphertexts_to_shuffle_may_come_in_any_order():
    assert finished("ranked", sums=at(0, to=lambda own: own[::-1])).valid


def test_answers_must_be_shuffled_before_they_are_decrypted():
    held = voted("ranked").close().add("EndShuffles").decrypt(1).publish()
    assert problems(belenios.audit(held.archive())) == [
        (8, "non-homomorphic answers are decrypted without a shuffle")
    ]


def test_a_shuffled_ballot_has_weight_one():
    held = Held([RANKED], [1, 2]).cast(0, [[1, 2, 3]])
    assert belenios.audit(copy.deepcopy(held).finish().archive()).valid
    ((_, reason),) = problems(belenios.audit(held.cast(1, [[1, 2, 3]]).finish().archive()))
    assert "a weight other than 1" in reason
