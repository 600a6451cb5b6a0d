"""Belenios's counting methods in plain Python, one vote at a time, and random profiles with many ties."""

import itertools
import statistics

from lanecurve.belenios._setup import Method


def profile(text):
    """Votes written as words of digits, such as "123 021"."""
    return [list(map(int, word)) for word in text.split()]


# The seats, the votes and the official tool's winners. Exact arithmetic changes the winners of the first two,
# and adding the votes in another order changes those of the last.
ROUNDING_DECIDES = [
    (3, profile("0123 0132 0132 2301 2301"), [1, 3, 2]),
    (3, profile("0001 2314 2314 2314 2314 2314"), [2, 0, 3]),
    (3, profile("0001 0010 1020 3102 3102 3102"), [1, 3, 0]),
]


def random_profile(rng, name):
    """A method, the number of answers, and votes. Few distinct votes make ties common."""
    answers, grades = rng.randint(1, 7), rng.randint(1, 4)
    method = Method(name, rng.random() < 0.5, rng.randint(1, rng.choice([2, answers + 1])), ("",) * grades)

    def vote():
        kind = rng.random()
        if kind < 0.08:
            return [0] * answers
        if kind < 0.2:
            return [rng.choice([0, 1, 2, 3, answers + 1, 254, 255]) for _ in range(answers)]
        if name == "MajorityJudgment":
            return [rng.randint(1, grades) for _ in range(answers)]
        ranked = rng.choice([answers, rng.randint(1, answers)])
        return rng.sample([*range(1, ranked + 1), *[0] * (answers - ranked)], answers)

    kinds = [vote() for _ in range(rng.choice([2, 4, 8, 40]))]
    return method, answers, rng.choices(kinds, k=rng.choice([0, 1, 2, 4, 6, 9, 12, 20, 35, 90]))


def stv_winners(votes, seats, one=1.0):
    """`one` is the value of a vote. With Fraction(1) the count is exact, which Belenios's is not."""
    rankings = []
    for vote in votes:
        ranking = sorted((answer for answer, rank in enumerate(vote) if rank), key=vote.__getitem__)
        if [vote[answer] for answer in ranking] == list(range(1, len(ranking) + 1)):
            rankings.append(ranking)
    quota = len(rankings) // (seats + 1) + 1
    hopefuls, winners = sorted(set(itertools.chain(*rankings))), []
    papers = [{"ranking": ranking, "value": one} for ranking in sorted(rankings, reverse=True)]
    while len(winners) < seats:
        if len(winners) + len(hopefuls) <= seats:
            return winners + hopefuls
        piles, totals = {answer: [] for answer in hopefuls}, dict.fromkeys(hopefuls, 0)
        for paper in papers:
            if live := [answer for answer in paper["ranking"] if answer in hopefuls]:
                piles[live[0]].append(paper)
                totals[live[0]] += paper["value"]
        order = [answer for _, answer in sorted((-total, answer) for answer, total in totals.items())]
        papers = [paper for answer in order for paper in piles[answer]]
        if (most := totals[order[0]]) < quota:
            hopefuls.remove(order[-1])
            continue
        winners.append(order[0])
        hopefuls.remove(order[0])
        for paper in piles[order[0]]:
            paper["value"] *= (most - quota) / most
    return winners


def schulze_winners(votes, answers):
    """By the definition: a beats b if, with the wins from some strength up, only a can reach the other."""

    def preferring(a, b):
        return sum(1 for vote in votes if vote[a] and (not vote[b] or vote[a] < vote[b]))

    wins = {
        (a, b): (preferring(a, b), -preferring(b, a))
        for a, b in itertools.permutations(range(answers), 2)
        if preferring(a, b) > preferring(b, a)
    }

    def reached(start, least):
        found = {start}
        for _ in range(answers):
            found |= {b for (a, b), strength in wins.items() if a in found and strength >= least}
        return found

    beats = set()
    for least in set(wins.values()):
        reach = [reached(a, least) for a in range(answers)]
        beats |= {(a, b) for a in range(answers) for b in reach[a] if a not in reach[b]}
    left, places = list(range(answers)), []
    while left:
        places.append([b for b in left if not any((a, b) in beats for a in left)])
        left = [answer for answer in left if answer not in places[-1]]
    return places


def majority_judgment_winners(votes, answers, grades):
    valid = [vote for vote in votes if all(1 <= grade <= grades for grade in vote)]

    def medians(answer):
        left, taken = [vote[answer] for vote in valid], []
        while left:
            taken.append(statistics.median_low(left))
            left.remove(taken[-1])
        return taken

    return [list(tied) for _, tied in itertools.groupby(sorted(range(answers), key=medians), medians)]


def winners(method, answers, votes):
    if method.name == "STV":
        return stv_winners(votes, method.seats)
    if method.name == "Schulze":
        return schulze_winners(votes, answers)
    return majority_judgment_winners(votes, answers, len(method.grades))
