"""Random elections, and the rules of docs/tally.md and docs/questions.md as a plain loop to check them by."""

import itertools
import json
import random
import unicodedata
from collections import Counter

from .elections import forged, key, signed

_ANSWERED = [
    {"name": "chair", "type": "single", "options": ["Oak", "Elm", "7", "é\n"]},
    {
        "name": "works",
        "type": "approval",
        "options": ["x", "y", "z", "w"],
        "field": "more.works",
        "min": 2,
        "max": 3,
    },
    {"name": "site", "type": "ranked", "options": ["north", "south", "east", "west"]},
    {"name": "fees", "type": "score", "options": ["low", "high", "nil"], "min": -2, "max": 200},
]
_CHAIR, _WORKS, _SITE, _FEES = _ANSWERED = [question | {"mistakes": "spoil"} for question in _ANSWERED]
_SITE_AGAIN = _SITE | {"field": "site", "seats": 2, "method": "schulze"}
QUESTIONS = [
    *_ANSWERED,
    # The same answers under other rules.
    _CHAIR | {"name": "motion", "field": "chair", "mistakes": "skip", "motion": {"for": "Oak", "against": 7}},
    _WORKS | {"name": "works 2", "mistakes": "skip", "seats": 2},
    _FEES | {"name": "fees 2", "field": "fees", "mistakes": "skip", "max_sum": 250},
    _SITE_AGAIN | {"name": "site 2", "mistakes": "skip", "method": "stv", "max": 3},
    _SITE_AGAIN | {"name": "site 3", "mistakes": "truncate", "method": "stv", "min": 2},
    _SITE_AGAIN | {"name": "site 4", "equal_ranks": True},
    _SITE_AGAIN | {"name": "site 5", "equal_ranks": True, "mistakes": "skip", "min": 2, "max": 3},
    _SITE_AGAIN | {"name": "site 6", "equal_ranks": True, "mistakes": "truncate"},
]
ASKED = {"format_version": 1, "questions": QUESTIONS}
ROLL_COLUMNS = ["public_key", "voter", "weight", "ward"]
OPTIONS = {"election": "e", "duplicates": "last", "order_field": "n", "by": "ward"}

_ODD = [None, "", [], {}, " ", 7, 7.0, True, "oak", ["x"], ["x", "x"], ["x", ["y"]], ["north", None], [[]]]
_ODD += [
    {"low": 201},
    {"low": -3},
    {"low": 1.0},
    {"low": None},
    {"low": "1"},
    {"low": 1, "?": 1},
    {"low": 2**64},
]


def _answer(chance, question):
    options = question["options"]
    some = chance.sample(options, chance.randint(1, len(options)))
    some = [unicodedata.normalize(chance.choice(["NFC", "NFD"]), option) for option in some]
    if chance.random() < 0.2:
        return chance.choice([*_ODD, some, [*some, some[0]], [*options, "more"]])
    scores = {option: chance.choice([chance.randint(-2, 200)] * 7 + [None, 201, -3]) for option in some}
    while question["type"] != "single" and chance.random() < 0.4:
        at = chance.randrange(len(some) + 1)
        if chance.random() < 0.5:
            some.insert(at, chance.choice([None, None, "?", True, options[0]]))
        else:
            some[at : at + 2] = [some[at : at + 2]]
    return {"single": some[0], "score": scores}.get(question["type"], some)


def random_election(seed, voters=40, ballots=150):
    """The roll's entries, and the ballots as (row, whether it is forged). No voter's ballots are tied."""
    chance = random.Random(seed)
    scale = chance.choice([1, 2**53, 10**25])
    people = [
        (f"v{i}", chance.randrange(4) * scale + chance.randrange(2), f"w{i % 5}") for i in range(voters)
    ]
    roll = [[key(i), *people[i if i < voters else chance.randrange(voters)]] for i in range(voters + 9)]
    cast = []
    for n in chance.sample(range(-ballots, ballots), ballots):
        vote = {
            question["name"]: _answer(chance, question) for question in _ANSWERED if chance.random() < 0.9
        }
        vote |= {
            "more": {"works": vote.pop("works", None)},
            "choice": chance.choice(["a", "\xe9", "e\u0301", 1, "1", None, False]),
        }
        vote |= chance.choices([{"n": n, "election": "e"}, {"n": n}, {"election": "e"}], [20, 1, 1])[0]
        text = json.dumps(vote, indent=chance.choice([None, 0]), ensure_ascii=chance.random() < 0.5)
        row = signed(chance.randrange(len(roll) + 3), text[: None if chance.random() < 0.97 else -1])
        cast.append((forged(row), True) if chance.random() < 0.05 else (row, False))
    cast += chance.sample(cast, ballots // 10)
    chance.shuffle(cast)
    return roll, cast


def _name(value):
    return unicodedata.normalize("NFC", str(value)) if type(value) in (int, str) else None


def _ranks(question, answer):
    """The answer as a list of ranks, each a list of (what is named, points). An empty rank was skipped."""
    if question["type"] == "single":
        return [[(answer, 1)]]
    if question["type"] == "score":
        return [[pair] for pair in answer.items() if pair[1] is not None]
    nested = [rank if type(rank) is list and question.get("equal_ranks") else [rank] for rank in answer]
    ranks = [[(mark, 1) for mark in rank if mark is not None] for rank in nested]
    while ranks and not ranks[-1]:
        ranks.pop()
    return ranks if question["type"] == "ranked" else [rank for rank in ranks if rank]


def _mistake(question, mark, points, seen):
    if type(mark) is list and question["type"] == "ranked" and not question.get("equal_ranks"):
        return "equal_rank"
    if _name(mark) not in question["options"]:
        return "wrong_type" if _name(mark) is None else "unknown_option"
    if _name(mark) in seen:
        return "repeated_option"
    if question["type"] == "score":
        is_good = type(points) is int and question.get("min", 0) <= points <= question["max"]
        return None if is_good else "bad_score"
    return None


def _judged(question, answer):
    """The word "blank", or the cause that spoils it, or its ranks, each a dict from options to points."""
    kind = question["type"]
    if answer is None or answer in ("", [], {}):
        return "blank"
    if kind != "single" and type(answer) is not (dict if kind == "score" else list):
        return "wrong_type"
    kept, mistakes, seen = [], [], []
    for rank in _ranks(question, answer):
        good = {}
        mistakes += [] if rank else ["skipped_rank"]
        for mark, points in rank:
            if mistake := _mistake(question, mark, points, seen):
                mistakes.append(mistake)
            else:
                good[_name(mark)] = points
            seen.append(_name(mark))
        if good and (not mistakes or question["mistakes"] == "skip"):
            kept.append(good)
    if not kept or (mistakes and question["mistakes"] == "spoil"):
        return mistakes[0] if mistakes else "blank"
    points = [points for rank in kept for points in rank.values()]
    if kind == "score":
        return "too_many_points" if sum(points) > question.get("max_sum", sum(points)) else kept
    if len(points) < question.get("min", 1):
        return "too_few"
    return "too_many" if len(points) > question.get("max", len(points)) else kept


def _question_result(question, votes, whole):
    options, is_ranked = question["options"], question["type"] == "ranked"
    states, rankings, totals = Counter(), Counter(), dict.fromkeys(options, 0)
    pairwise = {a: {b: 0 for b in options if b != a} for a in options}
    for answer, weight in votes:
        for name in question.get("field", question["name"]).split("."):
            answer = answer.get(name) if type(answer) is dict else None
        ranks = _judged(question, answer)
        states[ranks if type(ranks) is str else "answered"] += weight
        if type(ranks) is str:
            continue
        in_order = [sorted(rank, key=options.index) for rank in ranks]
        rankings[repr([rank if len(rank) > 1 else rank[0] for rank in in_order])] += weight
        place = {option: index for index, rank in enumerate(ranks) for option in rank}
        for a, b in itertools.permutations(options, 2):
            pairwise[a][b] += weight * (place.get(a, len(ranks)) < place.get(b, len(ranks)))
        for rank in ranks[:1] if is_ranked else ranks:
            for option, points in rank.items():
                totals[option] += weight * points * (len(rank) == 1)
    result = {"answered": states.pop("answered", 0), "blank": states.pop("blank", 0), "totals": totals}
    result |= {"spoiled": sum(states.values()), "spoiled_by": dict(+states)}
    return result | ({"rankings": dict(rankings), "pairwise": pairwise} if whole and is_ranked else {})


def _result(votes, questions, whole):
    if questions:
        return {"questions": {q["name"]: _question_result(q, votes, whole) for q in questions}}
    totals = Counter()
    for vote, weight in votes:
        totals[_name(vote["choice"])] += weight
    return {"blank": totals.pop(None, 0), "totals": dict(totals)}


def modelled(roll, cast, questions):
    """Each row's category, and the result, under OPTIONS."""
    people = {entry[0]: tuple(entry[1:]) for entry in roll}
    categories, sent, best = [], set(), {}
    for row, ((public_key, message, _), is_forged) in enumerate(cast):
        person = people.get(public_key)
        try:
            vote = json.loads(message)
        except ValueError:
            vote = {}
        faults = {
            "invalid": is_forged,
            "ineligible": person is None,
            "unreadable_vote": "n" not in vote or (not questions and vote["choice"] is False),
            "wrong_election": "election" not in vote,
            "replayed": (person, message) in sent,
            "superseded": True,
        }
        categories.append(next(name for name, applies in faults.items() if applies))
        if categories[-1] == "superseded":
            sent.add((person, message))
            best[person] = max(best.get(person, ()), (vote["n"], row, vote))
    for _, row, _ in best.values():
        categories[row] = "counted"
    groups = {}
    for ward in {person[2] for person in people.values()}:
        votes = [(won[2], person[1]) for person, won in best.items() if person[2] == ward]
        groups[ward] = {
            "counted": len(votes),
            "weight": sum(w for _, w in votes),
            **_result(votes, questions, False),
        }
    return categories, {
        **_result([(won[2], person[1]) for person, won in best.items()], questions, True),
        "groups": groups,
    }


def comparable(report):
    """A report's result in the form of `modelled`, which leaves the outcomes to tests of their own."""
    document = report.to_dict()
    for result in document.get("questions", {}).values():
        del result["outcome"]
        if "rankings" in result:
            assert len(result["rankings"]) == len({repr(ranking) for ranking, _ in result["rankings"]})
            result["rankings"] = {repr(ranking): weight for ranking, weight in result["rankings"]}
    fields = ["questions"] if report.questions else ["totals", "blank"]
    return {name: document[name] for name in [*fields, "groups"]}
