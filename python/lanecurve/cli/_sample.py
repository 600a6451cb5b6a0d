"""A sample election: four questions, four wards, and each fault that a tally reports."""

import csv
import json
import os
import random
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lanecurve import ed25519

from ._output import show

CHOICES = ("library", "park", "pool")

_ELECTION = "demo"
_WORKS = ("cycle lanes", "street lights", "playgrounds", "bus shelters")
_CANDIDATES = ("Amara", "Bruno", "Chen", "Dalia")
_SERVICES = ("waste", "roads", "schools")
_QUESTIONS = [
    {"name": "What to build", "field": "choice", "type": "single", "options": CHOICES, "seats": 1},
    {
        "name": "Small works",
        "field": "works",
        "type": "approval",
        "options": _WORKS,
        "max": 2,
        "seats": 2,
        "mistakes": "spoil",
    },
    {
        "name": "Mayor",
        "field": "mayor",
        "type": "ranked",
        "options": _CANDIDATES,
        "seats": 1,
        "method": "stv",
    },
    {"name": "Services", "field": "services", "type": "score", "options": _SERVICES, "max": 5},
]


class _Ward(NamedTuple):
    name: str
    size: int
    choices: tuple[int, ...]  # how much it likes each
    candidates: tuple[int, ...]


_WARDS = (
    _Ward("Harbour", 4, (3, 2, 5), (9, 2, 3, 1)),
    _Ward("Hillside", 2, (6, 3, 1), (1, 8, 4, 2)),
    _Ward("Old Town", 3, (7, 3, 1), (2, 3, 7, 2)),
    _Ward("Riverside", 3, (2, 7, 2), (3, 2, 5, 4)),
)


class _Sent(NamedTuple):
    time: float  # from 0 to 1, over the day
    signer: int
    message: str
    damage: str = ""


def ballot(choice: object, sequence: int, **more: object) -> str:
    """The message that a voter signs."""
    return json.dumps({"election": _ELECTION, "choice": choice, "sequence": sequence, **more})


def write_sample(folder: str, voters: int) -> None:
    """Write an election in which so many people vote, and print the command that counts it."""
    folder = os.path.join(".", folder) if folder.startswith("-") else folder
    names = "ballots.csv", "roll.csv", "questions.json", "result.html"
    ballots, roll, questions, page = paths = [os.path.join(folder or ".", name) for name in names]
    for path in paths:
        if os.path.lexists(path):
            raise ValueError(f"{path} exists, and the demo overwrites nothing: choose another folder")
    chance = random.Random(0)
    enrolled = voters + voters // 3  # the last of them stay at home
    wards = chance.choices(_WARDS, [ward.size for ward in _WARDS], k=enrolled)
    secrets, keys = ed25519.generate(enrolled + 1)  # one more for an outsider
    sent = sorted(_traffic(chance, wards[:voters], outsider=enrolled))
    signatures = ed25519.sign(secrets[[s.signer for s in sent]], [s.message.encode() for s in sent])

    os.makedirs(folder or ".", exist_ok=True)
    entries = (
        [bytes(keys[i]).hex(), f"voter-{i + 1}", chance.choice("1112"), ward.name]
        for i, ward in enumerate(wards)
    )
    _write(roll, ["public_key", "voter", "weight", "ward"], entries)
    rows = (
        _row(s, bytes(keys[s.signer]), bytes(signature))
        for s, signature in zip(sent, signatures, strict=True)
    )
    _write(ballots, ["public_key", "message", "signature"], rows)
    with open(questions, "x", newline="", encoding="utf-8") as file:
        lines = ",\n".join("  " + json.dumps(question) for question in _QUESTIONS)
        file.write(f'{{"format_version": 1, "questions": [\n{lines}\n]}}\n')
    show(f"Wrote a roll of {enrolled:,}, and {len(sent):,} ballots from {voters:,} of them. To count them:")
    options = ["--election", _ELECTION, "--duplicates", "last", "--order-field", "sequence", "--by", "ward"]
    files = [ballots, "--roll", roll, "--questions", questions]
    show(shlex.join(["lanecurve", "tally", *files, *options, "--html", page]))


def _traffic(chance: random.Random, wards: Sequence[_Ward], outsider: int) -> Iterator[_Sent]:
    """Everyone's ballot, and what else arrives over the day."""
    firsts = [_Sent(chance.random(), voter, _filled(chance, ward, 1)) for voter, ward in enumerate(wards)]
    yield from firsts

    def some(share: float) -> list[_Sent]:
        return chance.sample(firsts, 1 + int(share * len(firsts)))

    for first in some(0.03):  # second thoughts
        yield _Sent(chance.uniform(first.time, 1), first.signer, _filled(chance, wards[first.signer], 2))
    for first in some(0.012):  # a double click
        yield first._replace(time=first.time + 1e-6)
    for first in some(0.016):  # an hour of forgeries
        yield first._replace(time=chance.gauss(0.68, 0.03), damage="altered")
    for first in some(0.008):  # a server that cuts rows short, until it is restarted
        yield first._replace(time=chance.uniform(0.3, 0.35), damage="cut")
    for first in some(0.005):
        yield first._replace(time=chance.random(), signer=outsider)
    for first in some(0.003):  # an application that was not updated, early in the day
        yield _Sent(chance.expovariate(12), first.signer, ballot("pool", 1, election="last-year"))
    for first in some(0.001):
        yield _Sent(chance.random(), first.signer, "the park, please")


def _filled(chance: random.Random, ward: _Ward, sequence: int) -> str:
    """A ballot, now and then with a question left blank, or with more works than are allowed."""
    keenness = [chance.expovariate(liking) for liking in ward.candidates]
    ranking = [name for _, name in sorted(zip(keenness, _CANDIDATES, strict=True))]
    return ballot(
        chance.choices(CHOICES, ward.choices)[0],
        sequence,
        works=sorted(set(chance.choices(_WORKS, (5, 4, 3, 1), k=chance.choices(range(4), (2, 6, 11, 1))[0]))),
        mayor=ranking[: chance.choices(range(5), (1, 2, 4, 4, 9))[0]],
        services={
            name: chance.randint(low, low + 3) for low, name in enumerate(_SERVICES) if chance.random() < 0.8
        },
    )


def _row(sent: _Sent, key: bytes, signature: bytes) -> list[str]:
    message = (
        sent.message.replace('"sequence": 1', '"sequence": 9') if sent.damage == "altered" else sent.message
    )
    return [key.hex(), message, signature.hex()[: 100 if sent.damage == "cut" else None]]


def _write(path: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with open(path, "x", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
