"""Seeded profiles with many ties, counted by lanecurve and by other people's libraries: .ci/ranked-methods.

stvpoll departs from the Scottish rules in two ways. It rounds a transfer value to the nearest, where rule
48(3) rounds down: that is changed here. And when one stage elects several, it transfers papers from the first
of them to the others, where rule 48(2) passes over all who are elected: such counts are left out.
"""

import sys
from collections import Counter
from decimal import ROUND_DOWN, Decimal

import schulze
from schulze_condorcet import pairwise_preference, schulze_evaluate
from stvpoll.abcs import PreferenceBallot
from stvpoll.scottish_stv import calculate_scottish_stv
from support.profiles import outcome, random_profile, ranked

PROFILES = 2000


def rounded_down(value):
    """stvpoll divides before it multiplies, which can leave a value just short of a round one."""
    return (value + Decimal("1e-20")).quantize(Decimal("0.00001"), ROUND_DOWN)


def compare_stv(seed):
    options, seats, profile = random_profile(seed)
    ours = outcome(ranked("stv", options, seats, profile))
    on_quota = [
        sum(Decimal(stage["votes"][option]) >= ours["quota"] for option in stage["elected"])
        for stage in ours["rounds"]
    ]
    if max(on_quota) > 1:
        return "left out"

    def theirs(order, **settings):
        return calculate_scottish_stv(tuple(order), profile, seats, random_shuffle=False, **settings)

    if ours["tied"]:
        assert len(theirs(options, allow_random=False)) < seats, seed
        assert set(ours["elected"]) <= set(theirs(options)), seed
        return "tied"
    assert set(theirs(options)) == set(theirs(options[::-1])) == set(ours["elected"]), seed
    return "decided"


def compare_schulze(seed):
    options, _, profile = random_profile(seed, equal_ranks=True)
    weighted = []
    for ranking, weight in profile:
        ranks = [list(rank) for rank in ranking]  # an option is one letter
        unranked = [option for option in options if not any(option in rank for rank in ranks)]
        weighted.append((ranks + [unranked] * bool(unranked), weight))
    votes = [">".join(map("=".join, ranks)) for ranks, weight in weighted for _ in range(weight)]

    ours = ranked("schulze", options, 1, profile, equal_ranks=True).questions["q"]
    pairs = pairwise_preference(votes, options)
    assert ours["pairwise"] == {a: {b: pairs[a, b] for b in options if b != a} for a in options}, seed
    order = schulze_evaluate(
        votes, options, lambda support, opposition, **_: support * (support > opposition)
    )
    winners = ours["outcome"]["elected"] + ours["outcome"]["tied"]
    assert winners == order.split(">")[0].split("="), seed

    # That library finds the paths anew for each later place. This one keeps them, as lanecurve does.
    tiers = schulze.compute_ranks(options, weighted)
    if len(tiers) == len(options):
        in_order = outcome(ranked("schulze", options, len(options), profile, equal_ranks=True))["elected"]
        assert in_order == [option for (option,) in tiers], seed
        return "whole order"
    return "tied" if len(winners) > 1 else "winner"


if __name__ == "__main__":
    PreferenceBallot.__init__.__defaults__ = (rounded_down,)
    for compare in compare_stv, compare_schulze:
        kinds = Counter(map(compare, range(PROFILES)))
        print(compare.__name__, dict(kinds))
        if len(kinds) < 3 or min(kinds.values()) < PROFILES // 20:
            sys.exit("too few profiles of some kind were compared")
