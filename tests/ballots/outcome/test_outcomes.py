"""Most votes, the Schulze method, motions, the quorum and the pool."""

import itertools
import random

import pytest
from support.elections import forged, key, signed, table
from support.profiles import held, outcome, random_profile, ranked

from lanecurve import ballots
from lanecurve.ballots._outcome import pooled_groups

UNITS = [1, 2**53, 2**61, 2**64, 10**40]
MOTION = {"type": "single", "options": ["yes", "no", "abstain"]}


@pytest.mark.parametrize(
    ("seats", "elected", "tied"),
    [(1, "D", ""), (2, "D", "CA"), (3, "DCA", ""), (4, "DCA", "EB"), (5, "DCAEB", "")],
)
@pytest.mark.parametrize("unit", [1, 2**64])
def test_most_votes(seats, elected, tied, unit):
    votes = [("A", unit), ("C", unit), ("D", unit + 1)]
    expected = {"elected": list(elected), "tied": list(tied)}
    question = {"options": list("EDCBA"), "seats": seats}
    assert outcome(held(question | {"type": "single"}, votes)) == expected
    assert outcome(held(question | {"type": "approval"}, [([o], w) for o, w in votes])) == expected
    assert outcome(held(question | {"type": "score", "max": 9}, [({o: 9}, w) for o, w in votes])) == expected
    assert outcome(ranked("most", "EDCBA", seats, [(o + "B", w) for o, w in votes])) == expected


def schulze_by_every_path(options, seats, above):
    def strongest(a, b):
        others = [o for o in options if o not in (a, b)]
        vias = (via for length in range(len(options) - 1) for via in itertools.permutations(others, length))
        links = (itertools.pairwise([a, *via, b]) for via in vias)
        return max(min(above[x][y] * (above[x][y] > above[y][x]) for x, y in path) for path in links)

    paths = {pair: strongest(*pair) for pair in itertools.permutations(options, 2)}
    elected = []
    while len(elected) < seats:
        rest = [o for o in options if o not in elected]
        unbeaten = [a for a in rest if all(paths[a, b] >= paths[b, a] for b in rest if b != a)]
        if len(elected + unbeaten) > seats:
            return {"elected": elected, "tied": unbeaten}
        elected += unbeaten
    return {"elected": elected, "tied": []}


def test_schulze_on_random_profiles():
    tied = 0
    for seed in range(50):
        options, seats, profile = random_profile(seed, equal_ranks=True)
        profile = [(ranking, weight * UNITS[seed % 5]) for ranking, weight in profile]
        result = ranked("schulze", options, seats, profile, equal_ranks=True).questions["q"]
        assert result["outcome"] == schulze_by_every_path(options, seats, result["pairwise"])
        tied += bool(result["outcome"]["tied"])
    assert tied >= 5


@pytest.mark.parametrize("unit", UNITS)
def test_one_vote_breaks_a_cycle(unit):
    cycle = [("ABC", unit + 1), ("BCA", unit + 1), ("CAB", unit + 1)]
    assert outcome(ranked("schulze", "ABC", 1, cycle)) == {"elected": [], "tied": list("ABC")}
    assert outcome(ranked("schulze", "ABC", 2, [*cycle, ("BCA", 1)])) == {"elected": ["B", "C"], "tied": []}


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize(
    ("needs", "yes", "no", "passes_exactly"),
    [({}, 1, 1, False), ({"at_least": "2/3"}, 2, 1, True), ({"more_than": "3/4"}, 3, 1, False)],
)
def test_a_motion_at_exactly_its_threshold(unit, needs, yes, no, passes_exactly):
    question = MOTION | {"motion": {"for": "yes", "against": "no", **needs}}
    for more, passed in (-1, False), (0, passes_exactly), (1, True):
        votes = [("yes", yes * unit + more), ("no", no * unit), ("abstain", 9 * unit), (None, 9), ("?", 9)]
        assert outcome(held(question, votes)) == {"passed": passed}


@pytest.mark.parametrize(("share", "yes", "passed"), [("0/1", 0, False), ("1/1", 0, False), ("1/1", 1, True)])
def test_a_motion_needs_a_vote_for_it(share, yes, passed):
    question = MOTION | {"motion": {"for": "yes", "against": "no", "at_least": share}}
    assert outcome(held(question, [("yes", yes), ("abstain", 5)])) == {"passed": passed}


@pytest.mark.parametrize("unit", UNITS)
def test_a_quorum_at_exactly_its_share_counts_blank_and_spoiled_ballots(unit):
    question = {"type": "ranked", "options": ["A", "B"], "seats": 1, "method": "stv"}
    votes = [(["A"], unit), (None, unit), (["?"], unit)]
    met = held(question, votes, absent=6 * unit, quorum="1/3")
    assert (met.quorate, outcome(met)["elected"]) == (True, ["A"])
    missed = held(question, votes, absent=6 * unit + 1, quorum="1/3")
    assert (missed.quorate, outcome(missed), missed.questions["q"]["totals"]["A"]) == (False, None, unit)
    assert "quorate" not in held(question, votes).to_dict()


def test_the_pool_is_the_fewest_smallest_groups_that_hide_every_small_one():
    chance = random.Random(0)
    for _ in range(300):
        smallest = chance.randint(1, 6)
        sizes = {name: chance.randrange(9) for name in chance.sample("abcdef", chance.randint(1, 6))}
        pooled = pooled_groups({name: {"counted": size} for name, size in sizes.items()}, smallest)
        small = {name for name, size in sizes.items() if 0 < size < smallest}
        larger = sorted((size, name) for name, size in sizes.items() if size >= smallest)
        needs_more = 0 < sum(sizes[name] for name in small) < smallest
        assert pooled == sorted(small | {name for _, name in larger[:needs_more]})


@pytest.mark.parametrize("rule", [{"seats": 3}, {"motion": {"for": "yes", "against": "no"}}])
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"order_field": "serail"}, "2 unreadable_vote.*Check --order-field"),
        ({"election": "2072"}, "2 wrong_election.*Check --election"),
        ({"roll": table([[key(9)]], ["public_key"])}, "2 ineligible.*Check --roll"),
        ({"message_encoding": "hex"}, "2 malformed.*with --message-encoding utf8"),
    ],
)
def test_an_option_that_refuses_every_ballot_decides_nothing(rule, options, cause):
    rows = table([signed(voter, '{"q": "yes", "election": "2027", "serial": 1}') for voter in range(2)])

    def tally(question):
        questions = {"format_version": 1, "questions": [{"name": "q", **question}]}
        return ballots.tally(rows, questions=questions, **{"roll": None, **options})

    with pytest.raises(ballots.BallotError, match=f"no ballot is counted.*{cause}"):
        tally(MOTION | rule)
    assert tally(MOTION).counts["counted"] == 0  # totals alone decide nothing, so the rejects are given


def test_with_nothing_counted_and_no_common_cause_the_first_row_is_named():
    rows = table([forged(signed(0, '{"q": "yes"}')), signed(1, "yes"), signed(2, '{"q": "yes"}')])
    questions = {"format_version": 1, "questions": [{"name": "q", "seats": 1, **MOTION}]}
    with pytest.raises(ballots.BallotError, match=r"1 invalid.*In <source table> row 1, the signature"):
        ballots.tally(rows, roll=None, questions=questions, election="2027")


@pytest.mark.parametrize("rule", [{"seats": 1}, {"motion": {"for": "yes", "against": "no"}}])
def test_the_outcome_in_words_says_how_much_was_spoiled(rule):
    def lead(*answers):
        report = held(MOTION | rule, answers, absent=1)
        return str(report).split("\n\n")[0], report._repr_html_().split("Ballots counted")[0]

    assert all("They come to 2." in text for text in lead(("Yes", 1), ("Yes", 1), ("no", 1)))
    assert all("They come to 7 by weight." in text for text in lead(("Yes", 7), ("no", 1)))
    assert not any("Spoiled" in text for text in lead(("yes", 1), ("no", 1)))
