"""Random elections, and the rules of docs/tally.md and docs/questions.md as a plain loop to check them by."""

import itertools
import json
import random
from collections import Counter

from .elections import forged, key, signed

QUESTIONS = [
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
    if chance.random() < 0.3:
        return chance.choice([*_ODD, some, [*some, some[0]], [*options, "more"]])
    scores = {option: chance.randint(-2, 200) for option in some}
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
            question["name"]: _answer(chance, question) for question in QUESTIONS if chance.random() < 0.9
        }
        vote |= {
            "more": {"works": vote.pop("works", None)},
            "choice": chance.choice(["a", "b", 1, "1", None]),
        }
        vote |= chance.choices([{"n": n, "election": "e"}, {"n": n}, {"election": "e"}], [20, 1, 1])[0]
        text = json.dumps(vote, indent=chance.choice([None, 0]), ensure_ascii=chance.random() < 0.5)
        row = signed(chance.randrange(len(roll) + 3), text[: None if chance.random() < 0.97 else -1])
        cast.append((forged(row), True) if chance.random() < 0.05 else (row, False))
    cast += chance.sample(cast, ballots // 10)
    chance.shuffle(cast)
    return roll, cast


def _marks(question, answer):
    """Whether it is blank or spoiled, or else what the answer gives to each option."""
    kind, options = question["type"], question["options"]
    if answer is None or answer in ("", [], {}):
        return "blank"
    if kind == "score":
        scale = range(question.get("min", 0), question["max"] + 1)
        good = type(answer) is dict and all(
            o in options and type(s) is int and s in scale for o, s in answer.items()
        )
        return answer if good else "spoiled"
    if (kind == "single") == (type(answer) is list):
        return "spoiled"
    names = [str(a) if type(a) is int else a for a in ([answer] if kind == "single" else answer)]
    good = all(name in options for name in names) and len(set(names)) == len(names)
    good = good and question.get("min", 1) <= len(names) <= question.get("max", len(options))
    return (
        {name: int(kind != "ranked" or not place) for place, name in enumerate(names)} if good else "spoiled"
    )


def _question_result(question, votes, whole):
    result = {"answered": 0, "blank": 0, "spoiled": 0, "totals": dict.fromkeys(question["options"], 0)}
    rankings, pairwise = (
        Counter(),
        {a: {b: 0 for b in question["options"] if b != a} for a in question["options"]},
    )
    for answer, weight in votes:
        for name in question.get("field", question["name"]).split("."):
            answer = answer.get(name) if type(answer) is dict else None
        marks = _marks(question, answer)
        result[marks if type(marks) is str else "answered"] += weight
        if type(marks) is dict:
            order = list(marks)
            rankings[tuple(order)] += weight
            for a, b in itertools.product(order, question["options"]):
                if b not in order[: order.index(a) + 1]:
                    pairwise[a][b] += weight
            for option, points in marks.items():
                result["totals"][option] += weight * points
    return result | (
        {"rankings": dict(rankings), "pairwise": pairwise} if whole and question["type"] == "ranked" else {}
    )


def _result(votes, questions, whole):
    if questions:
        return {"questions": {q["name"]: _question_result(q, votes, whole) for q in questions}}
    choices = {str(vote["choice"]) for vote, _ in votes}
    return {"totals": {c: sum(weight for vote, weight in votes if str(vote["choice"]) == c) for c in choices}}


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
            "unreadable_vote": "n" not in vote or not (questions or vote["choice"]),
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
    """A report's result in the form of `modelled`."""
    document = report.to_dict()
    for result in document.get("questions", {}).values():
        if "rankings" in result:
            assert len(result["rankings"]) == len({tuple(ranking) for ranking, _ in result["rankings"]})
            result["rankings"] = {tuple(ranking): weight for ranking, weight in result["rankings"]}
    return {name: document[name] for name in ("questions" if report.questions else "totals", "groups")}
