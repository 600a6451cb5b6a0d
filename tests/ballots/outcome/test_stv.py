"""Scottish STV, against a count of single papers that follows the rules' text and tries every lot."""

import copy
import math
from fractions import Fraction

import pytest
from support.elections import key
from support.profiles import held, outcome, random_profile, ranked

from lanecurve import ballots


def stv(options, seats, *profile):
    return outcome(ranked("stv", options, seats, profile))


def by_hand(options, seats, profile):
    """For each way that the lots can fall, with the first option drawn first: the elected and the stages."""
    piles = {
        o: [(r, Fraction(1)) for r, weight in profile if r[0] == o for _ in range(weight)] for o in options
    }
    quota = sum(weight for _, weight in profile) // (seats + 1) + 1

    def by_earlier_stages(among, stages, pick):
        for votes in reversed(stages):
            among = [o for o in among if votes[o] == pick(votes[other] for other in among)]
        return among

    def count_on(piles, votes, continuing, elected, stages):
        stages = [*stages, votes]
        elected = elected + [o for o in continuing if votes[o] >= quota]
        continuing = [o for o in continuing if o not in elected]
        if len(elected) + len(continuing) == seats:
            elected += continuing
        if len(elected) == seats:
            yield set(elected), stages
            return
        above = [o for o in options if votes[o] > quota]
        for giver in by_earlier_stages(above or continuing, stages, max if above else min):
            left, new_piles, new_votes = (
                [o for o in continuing if o != giver],
                copy.deepcopy(piles),
                dict(votes),
            )
            if len(elected) + len(left) > seats:
                new_votes[giver] = quota if above else 0
                for ranking, value in new_piles.pop(giver):
                    share = (votes[giver] - quota) * value / votes[giver] if above else value
                    worth = Fraction(math.floor(share * 10**5), 10**5)
                    for taker in [o for o in ranking if o in left][:1]:
                        new_piles[taker].append((ranking, worth))
                        new_votes[taker] += worth
            yield from count_on(new_piles, new_votes, left, elected, stages)

    return quota, list(count_on(piles, {o: Fraction(len(piles[o])) for o in options}, options, [], []))


def check(seed):
    options, seats, profile = random_profile(seed)
    found = stv(options, seats, *profile)
    quota, counts = by_hand(options, seats, profile)
    stages = [{o: Fraction(stage["votes"].get(o, 0)) for o in options} for stage in found["rounds"]]
    assert (found["quota"], stages) == (quota, counts[0][1][: len(stages)])
    for votes, stage in zip(stages, found["rounds"], strict=True):
        assert sum(votes.values()) + Fraction(stage["non_transferable"]) == sum(w for _, w in profile)
    assert found["elected"] == [option for stage in found["rounds"] for option in stage["elected"]]
    winners = [elected for elected, _ in counts]
    assert all(set(found["elected"]) <= elected for elected in winners)
    is_certain = all(elected == winners[0] for elected in winners)
    assert (len(found["elected"]) == seats, not found["tied"]) == (is_certain, is_certain)
    passed_a_lot = any(stage["lot"] for stage in found["rounds"])
    assert (len(counts) > 1) == bool(found["tied"] or passed_a_lot)
    return "tied" if found["tied"] else "lot" if passed_a_lot else "plain"


def test_random_profiles():
    kinds = [check(seed) for seed in range(80)]
    assert min(map(kinds.count, ["tied", "lot", "plain"])) >= 8


@pytest.mark.slow
def test_many_more_profiles():
    for seed in range(80, 3000):
        check(seed)


def test_the_rounds_of_a_surplus_that_is_rounded_down():
    assert stv("ABCD", 2, ("AC", 6), ("AB", 1), ("B", 3), ("C", 3), ("DB", 1)) == {
        "elected": ["A", "C"],
        "tied": [],
        "quota": 5,
        "rounds": [
            {"surplus_of": surplus_of, "excluded": excluded, "lot": [], "elected": elected}
            | {"votes": dict(zip("ABCD", votes.split(), strict=False)), "non_transferable": lost}
            for surplus_of, excluded, votes, lost, elected in [
                (None, None, "7.00000 3.00000 3.00000 1.00000", "0.00000", ["A"]),
                ("A", None, "5.00000 3.28571 4.71426 1.00000", "0.00003", []),
                (None, "D", "5.00000 4.28571 4.71426", "0.00003", []),
                (None, "B", "5.00000 4.28571 4.71426", "0.00003", ["C"]),
            ]
        ],
    }


@pytest.mark.parametrize("unit", [10, 2**46, 2**47, 2**61, 2**64, 10**40])
def test_exactly_the_quota_elects_and_one_less_does_not(unit):
    enough = stv("ABC", 1, ("A", 2 * unit + 1), ("BC", unit - 1), ("C", unit + 1))
    assert (enough["quota"], enough["elected"], len(enough["rounds"])) == (2 * unit + 1, ["A"], 1)
    short = stv("ABC", 1, ("A", 2 * unit), ("BC", unit - 1), ("C", unit + 2))
    assert (short["quota"], short["elected"]) == (2 * unit + 1, ["C"])


def test_a_surplus_is_exact_past_64_bits():
    unit = 2**70
    found = stv("ABC", 2, ("AB", 4 * unit - 1), ("B", unit), ("C", unit))
    value = (2 * unit - 1) * 10**5 // (4 * unit - 1)
    assert (found["quota"], value) == (2 * unit, 49999)
    assert Fraction(found["rounds"][1]["votes"]["B"]) == unit + Fraction(value * (4 * unit - 1), 10**5)


def test_the_most_recent_unequal_stage_settles_a_tie():
    """B is behind at first, then ahead, and then level with A."""
    found = stv("ABCD", 1, ("A", 9), ("B", 8), ("CB", 3), ("DA", 2), ("D", 2))
    assert (found["elected"], [stage["excluded"] for stage in found["rounds"]]) == (["B"], [None, *"CDA"])


def test_a_lot_that_matters_stops_the_count_and_one_that_does_not_is_recorded():
    found = stv("ZYCBA", 1, ("A", 4), ("BC", 3), ("CA", 3))
    assert (found["elected"], found["tied"]) == ([], ["C", "B"])
    assert [stage["lot"] for stage in found["rounds"]] == [[], ["Z", "Y"], []]


@pytest.mark.parametrize(("options", "votes"), [(10, 1), (150, 0)])
def test_many_hopeless_options_leave_the_winner_certain(options, votes):
    profile = [([0], 20), ([1], 20), ([2, 1], 5), *(([option], votes) for option in range(3, options))]
    assert stv(range(options), 1, *profile)["elected"] == ["1"]


def test_a_lot_that_takes_too_long_to_settle_is_left_standing(monkeypatch):
    profile = [("A", 5), ("B", 4), ("C", 1), ("D", 1), ("E", 1)]
    assert stv("ABCDE", 1, *profile)["elected"] == ["A"]
    monkeypatch.setattr("lanecurve.ballots._outcome.lots._MOST_WORK", 15_000)
    found = stv("ABCDE", 1, *profile)
    assert (found["elected"], found["tied"]) == ([], ["C", "D", "E"])


def test_many_questions_share_the_work_of_settling_lots(monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._outcome.lots._MOST_WORK", 200_000)
    votes = [{"q": [option]} for option in "AAAAABBBBCDE"]
    question = {"type": "ranked", "options": list("ABCDE"), "field": "q", "seats": 1, "method": "stv"}
    for count, elected in (5, ["A"]), (70, []):
        questions = {"format_version": 1, "questions": [{"name": f"q{i}", **question} for i in range(count)]}
        report = ballots.count(list(map(key, range(12))), votes, valid=True, roll=None, questions=questions)
        assert [result["outcome"]["elected"] for result in report.questions.values()] == [elected] * count


def test_with_no_answer_all_are_tied_unless_all_have_seats():
    question = {"type": "ranked", "options": list("AB"), "method": "stv"}
    assert outcome(held(question | {"seats": 1}, [(None, 1)]))["tied"] == ["A", "B"]
    assert outcome(held(question | {"seats": 2}, [(None, 1)]))["elected"] == ["A", "B"]
