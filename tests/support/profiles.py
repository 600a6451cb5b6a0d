"""Small weighted profiles with many ties, and their outcomes through the public interface."""

import functools
import random

import pyarrow as pa

from lanecurve import ballots

from .elections import key


@functools.cache
def _keys(count):
    return [key(voter) for voter in range(count)]


def held(question, weighted_answers, *, absent=0, quorum=None, **options):
    """The report of one question, with a voter for each (answer, weight) and one who stays at home."""
    weights = [str(weight) for _, weight in weighted_answers] + [str(absent)]
    keys = _keys(len(weights))
    questions = {"format_version": 1, "questions": [{"name": "q", **question}]}
    return ballots.count(
        keys[:-1],
        [{"q": answer} for answer, _ in weighted_answers],
        valid=[True] * len(weighted_answers),
        roll=pa.table({"public_key": keys, "weight": weights}),
        questions=questions | ({"quorum": quorum} if quorum else {}),
        **options,
    )


def ranked(method, options, seats, profile, **more):
    question = {"type": "ranked", "options": list(options), "seats": seats, "method": method, **more}
    return held(question, [(list(ranking), weight) for ranking, weight in profile])


def outcome(report):
    return report.questions["q"]["outcome"]


def random_profile(seed, equal_ranks=False):
    """The options, the number of seats, and pairs of a ranking and its weight."""
    chance = random.Random(seed)
    options = list("ABCDEF"[: chance.randint(2, 6)])
    heaviest, profile = chance.choice([1, 2, 3, 12]), []
    for _ in range(chance.randint(1, 12)):
        ranking = chance.sample(options, chance.randint(1, len(options)))
        if equal_ranks and len(ranking) > 1 and chance.random() < 0.4:
            at = chance.randrange(len(ranking) - 1)
            ranking[at : at + 2] = [ranking[at : at + 2]]
        profile.append((ranking, chance.randint(1, heaviest)))
    return options, chance.randint(1, len(options) - 1), profile
