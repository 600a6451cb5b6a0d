"""Who won, by each of Belenios's counting methods, and how the summary and the page say so."""

import json
import pickle
import random
import re
from fractions import Fraction

import pytest
from support import vectors
from support.belenios import PLAIN, RANKED, Held, at
from support.belenios_methods import ROUNDING_DECIDES, profile, random_profile, stv_winners, winners

from lanecurve import belenios
from lanecurve.ballots import BallotError
from lanecurve.belenios._outcome import outcome_of
from lanecurve.belenios._report.markup import plain_text
from lanecurve.belenios._setup import Method

STV = {"type": "PreferentialVoting", "method": "STV", "blank": True, "seats": 2}
SCHULZE = {"method": "Schulze", "blank": False}
JUDGMENT = {"method": "MajorityJudgment", "blank": True, "grades": ["good", "<markup><i>poor</i></markup>"]}


def counted(name, votes, *, blank=False, seats=0, grades=0):
    votes = profile(votes)
    return outcome_of(Method(name, blank, seats, ("",) * grades), len(votes[0]), votes)


def held(extra, votes=(), **hooks):
    election = Held([RANKED | {"extra": extra}], [1] * max(len(votes), 1), **hooks)
    for voter, vote in enumerate(votes):
        election.cast(voter, [vote])
    return election


def words(page):
    return " ".join(re.sub(r"(?s)<style>.*</style>|<[^>]*>", "", page).split())


@pytest.mark.parametrize("rounds", [150, pytest.param(5000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ["STV", "Schulze", "MajorityJudgment"])
def test_random_profiles_give_the_winners_of_the_plain_model(name, rounds):
    rng, ties = random.Random(rounds), 0
    for _ in range(rounds):
        method, answers, votes = random_profile(rng, name)
        outcome = outcome_of(method, answers, votes)
        assert outcome["winners"] == winners(method, answers, votes), (method, votes)
        assert outcome["valid"] + outcome["blank"] + outcome["invalid"] == len(votes)
        assert outcome == outcome_of(method, answers, rng.sample(votes, len(votes)))
        if name == "STV":
            ties += any(own["tied"] for own in outcome["rounds"])
        else:
            ties += len(outcome["winners"]) < answers
    assert ties > rounds / 5


@pytest.mark.parametrize(("seats", "votes", "expected"), ROUNDING_DECIDES)
def test_stv_rounds_as_belenios_does(seats, votes, expected):
    assert outcome_of(Method("STV", False, seats), len(votes[0]), votes)["winners"] == expected


def test_exact_arithmetic_would_elect_another():
    seats, votes, expected = ROUNDING_DECIDES[0]
    assert set(stv_winners(votes, seats, Fraction(1))) != set(expected)


def test_stv_sets_invalid_votes_aside_and_counts_blank_ones_for_the_quota():
    outcome = counted("STV", "100 100 010 000 000 110 200 130", seats=1)
    assert [outcome[name] for name in ("valid", "blank", "invalid", "quota")] == [3, 2, 3, 3]
    assert outcome["rounds"] == [
        {"answer": 1, "step": "eliminated", "votes": 1, "tied": []},
        {"answer": 0, "step": "unopposed", "votes": 2, "tied": []},
    ]


def test_stv_favours_the_earlier_answer_in_a_tie_and_says_so():
    assert counted("STV", "100 010 001", seats=1)["rounds"][0]["tied"] == [0, 1]
    assert counted("STV", "100 010 001", seats=1)["winners"] == [0]
    assert counted("STV", "021 021 012 012 100", seats=2)["winners"] == [1, 2]


def test_stv_elects_nobody_whom_no_vote_ranks():
    assert counted("STV", "010 010", seats=3)["winners"] == [1]
    assert [counted("STV", "123", seats=seats)["winners"] for seats in (0, -1, -5)] == [[]] * 3


def test_schulze_ranks_zero_last():
    assert outcome_of(Method("Schulze", False), 3, [[0, 255, 7]])["winners"] == [[2], [1], [0]]


def test_majority_judgment_takes_the_better_of_two_middle_grades():
    outcome = counted("MajorityJudgment", "122 322 000 120 124", blank=True, grades=3)
    assert (outcome["winners"], outcome["medians"]) == ([[0], [1, 2]], [1, 2, 2])
    assert [outcome[name] for name in ("valid", "blank", "invalid")] == [2, 1, 2]
    assert counted("MajorityJudgment", "00", grades=3)["invalid"] == 1
    assert counted("MajorityJudgment", "21", grades=300)["winners"] == [[1], [0]]


@pytest.mark.parametrize("name", ["STV", "Schulze", "MajorityJudgment"])
def test_a_question_without_answers(name):
    assert outcome_of(Method(name, True, 1, ("",)), 0, [[], []])["winners"] == []


def test_the_winners_that_the_official_tool_gave():
    audit = belenios.audit(vectors.path("belenios/3.3.0/methods.bel"))
    expected = json.loads(vectors.path("belenios/3.3.0/methods.json").read_text())
    assert [outcome and outcome["winners"] for outcome in audit.outcomes] == expected
    assert [outcome["method"] for outcome in audit.outcomes[1:4]] == ["STV", "Schulze", "MajorityJudgment"]


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        (STV, {"method": "STV", "blank": True, "seats": 2}),
        (STV | {"blank": "false", "seats": "3"}, {"method": "STV", "blank": False, "seats": 3}),
        (SCHULZE | {"seats": None}, SCHULZE),
        (JUDGMENT, JUDGMENT),
        *(
            (extra, {"method": None})
            for extra in [
                *(None, "STV", [], {}, {"method": "Schulze"}, {"method": "STV", "blank": True}),
                *(STV | {"method": name} for name in ("stv", "Borda", None, ["STV"])),
                *(STV | {"seats": seats} for seats in (2.0, "two", None, True)),
                *(SCHULZE | {"blank": blank} for blank in (0, "yes", None)),
                *(JUDGMENT | {"grades": grades} for grades in (3, [1, 2], None)),
            ]
        ),
    ],
)
def test_a_method_is_read_only_if_it_parses(extra, expected):
    audit = belenios.audit(held(extra).archive())
    (question,) = audit.election["questions"]
    assert (audit.valid, question) == (True, {"type": "NonHomomorphic", **RANKED["value"], **expected})


def test_a_method_has_a_limit_on_its_answers():
    def with_answers(count):
        return held(SCHULZE, election=at("questions", 0, "value", "answers", to=[""] * count)).archive()

    assert belenios.audit(with_answers(255)).valid
    with pytest.raises(BallotError, match="a counting method and more than 255 answers"):
        belenios.audit(with_answers(256))


def test_only_a_valid_result_has_an_outcome():
    assert belenios.audit(held(STV, [[1, 2, 3]]).archive()).outcomes == [None]
    forged = belenios.audit(
        held(STV, [[1, 2, 3]], result=at("result", 0, 0, to=[3, 2, 1])).finish().archive()
    )
    assert (forged.valid, forged.outcomes, "Elected" in repr(forged)) == (False, [None], False)
    assert belenios.audit(Held([PLAIN | {"extra": STV}]).finish().archive()).outcomes == [None]


@pytest.mark.parametrize(
    ("extra", "votes", "sentences"),
    [
        (STV, "001 010 100 110", ["Elected by the single", "Hill", "Quay", "met a tie", "1 invalid"]),
        (STV, "010", ["Quay", "leaves 1 seat empty"]),
        (STV, "", ["Nobody is elected", "leaves 2 seats empty"]),
        (SCHULZE, "211", ["Schulze", "Quay (tied)", "Mill (tied)", "Hill", "First place is tied"]),
        (JUDGMENT, "212", ["Quay, with the median grade good", "Hill (tied), with the median grade poor"]),
        (JUDGMENT, "", ["Hill (tied)", "First place is tied", "0 valid"]),
    ],
)
def test_the_outcome_leads_the_summary_and_the_page(extra, votes, sentences):
    audit = belenios.audit(held(extra, profile(votes)).finish().archive())
    for lead in (repr(audit).partition("Question 1")[0], words(audit._repr_html_()).partition("Ballots")[0]):
        assert re.search(".*".join(map(re.escape, sentences)), lead, re.DOTALL), lead


def test_an_audit_that_was_stored_without_outcomes_still_shows():
    old = belenios.audit(held(STV, [[1, 2, 3]]).finish().archive())
    del vars(old)["outcomes"]
    old.election["questions"][0] = {"type": "NonHomomorphic", **RANKED["value"]}
    audit = pickle.loads(pickle.dumps(old))
    assert (audit.to_dict()["outcomes"], audit.result) == ([None], [[[1, 2, 3]]])
    for shown in (repr(audit), audit._repr_html_()):
        assert "1, 2, 3" in shown
        assert "names no counting method" not in shown


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<markup>Adopt <b>the <i>new</i> rules</b> &amp; &#233;?</markup>", "Adopt the new rules & é?"),
        ('<markup><a href="https://example.org">Elm</a><br/>Oak</markup>', "Elm | Oak"),
        ("<markup>&lt;script&gt;票</markup>", "<script>票"),
        ("<markup>" + "<b>" * 50_000 + "deep" + "</b>" * 50_000 + "</markup>", "deep"),
        ("<markup>a & b</markup>", None),
        ("<markup>\ud800</markup>", None),
        ("<markup>a</markup> b", None),
        ("<markup><s>a</s></markup>", None),
        ('<!DOCTYPE markup [<!ENTITY a "b">]><markup>&a;</markup>', None),
        ("a <b>c</b> &amp; d", None),
    ],
    ids=range(10),
)
def test_markup_becomes_plain_text_and_other_text_stays(text, expected):
    assert plain_text(text) == (expected or text)


def test_markup_is_plain_text_wherever_it_is_shown():
    marked = "<markup><b>&lt;script&gt;</b>&#x202e;</markup>"
    texts = {"answers": [marked] * 2, "question": marked}
    questions = [
        PLAIN | texts,
        {"type": "Lists", "value": texts | {"answers": [[marked] * 2]}},
        RANKED | {"value": texts, "extra": STV | {"seats": 1}},
        RANKED | {"value": texts, "extra": JUDGMENT | {"grades": [marked] * 2}},
    ]
    election = Held(questions, election=at("name", to=marked))
    for voter, ranks in enumerate(([1, 2], [2, 1])):
        election.cast(voter, [[1, 0], [[1, 1]], ranks, ranks])
    audit = belenios.audit(election.finish().archive())
    assert (audit.valid, audit.election["name"]) == (True, marked)
    assert "<script>\\u202e" in repr(audit)
    assert not any(text in repr(audit) for text in ("markup", "\u202e"))
    assert not any(text in audit._repr_html_() for text in ("markup", "<script", "\u202e"))
