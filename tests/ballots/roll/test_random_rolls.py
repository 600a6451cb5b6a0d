"""On a random roll, a run gives the plain model's totals, or stops and names the flag that gives them."""

import random
import re
import string
from collections import Counter
from dataclasses import dataclass
from urllib.parse import quote

import pytest
from support.elections import key, table, vote
from support.rolls import FILES, FORMS

import lanecurve
from lanecurve import ballots

HEADINGS = ["shares", "Gewicht", "Wright", "weights", "voter_id", "email", "name", "#", "持分", "Nr", "a b"]
NAMES = [
    lambda n: f"member{n}@example.org",
    lambda n: f"Zoë {string.ascii_uppercase[n]}",
    lambda n: 1000 + n,
    lambda n: "ab"[n % 2].upper() * (n // 4 + 1) if n & 2 else "ab"[n % 2] * (n // 4 + 1),  # nearly one
]
# Columns that mean nothing. The first three cannot be taken for anything either.
OTHERS = [
    lambda chance, row: "paid",
    lambda chance, row: f"note {string.ascii_lowercase[row]}",
    lambda chance, row: "moved" if row == 1 else None,
    lambda chance, row: chance.randint(1950, 2010),
    lambda chance, row: chance.choice(["North", "South", "Isle"]),
]
HARMLESS = 3


@dataclass
class Election:
    columns: dict
    votes: list
    totals: dict
    total_weight: int
    voter_heading: str | None
    weight_heading: str | None
    decimals: int
    is_plain: bool  # whether nothing could be read in another way


def random_election(chance):
    headings = chance.sample([*HEADINGS, "".join(chance.choices(string.ascii_letters, k=9))], 6)
    voter_heading = chance.choice([None, "voter", "Voter", headings.pop(), headings.pop()])
    weight_heading = chance.choice([None, "weight", "WEIGHT", *[headings.pop()] * 2])
    count = chance.randint(3, 8)
    decimals = chance.choice([0, 0, 2]) if weight_heading else 0
    # The first voter outweighs all others together, so the weights differ and no other entry is their sum.
    units = [10_001, *(chance.randint(0, 999) for _ in range(count - 1))] if weight_heading else [1] * count
    # Each entry's voter and key. With names, voters after the first may have two keys or none.
    owners = [
        0,
        *(v for v in range(1, count) for _ in range(chance.choice([1, 1, 2]) if voter_heading else 1)),
    ]
    may_lack_key = [voter_heading and voter and owners.count(voter) == 1 for voter in owners]
    entries = [(v, None if may_lack_key[i] and chance.random() < 0.2 else i) for i, v in enumerate(owners)]
    chance.shuffle(entries)

    columns = {"public_key": [None if signer is None else key(signer) for _, signer in entries]}
    name = chance.choice(NAMES)
    if voter_heading:
        columns[voter_heading] = [name(voter) for voter, _ in entries]
    if weight_heading:
        columns[weight_heading] = [units[voter] / 100 if decimals else units[voter] for voter, _ in entries]
    others = chance.sample(range(len(OTHERS)), chance.randint(0, 3))
    for other in others:
        columns[headings.pop()] = [OTHERS[other](chance, row) for row in range(len(entries))]
    columns = dict(chance.sample(list(columns.items()), len(columns)))

    cast = [(v, s, chance.choice("abc")) for v, s in entries if s == 0 or (s and chance.random() < 0.8)]
    totals = Counter()
    for voter, choice in {voter: choice for voter, _, choice in reversed(cast)}.items():
        totals[choice] += units[voter]
    is_plain = (
        voter_heading in (None, "voter", "Voter")
        and weight_heading in (None, "weight", "WEIGHT")
        and not decimals
        and name is not NAMES[-1]
        and len({voter for voter, _, _ in cast}) == len(cast)
        and max(others, default=0) < HARMLESS
    )
    votes = [vote(signer, choice) for _, signer, choice in cast]
    return Election(
        columns, votes, dict(totals), sum(units), voter_heading, weight_heading, decimals, is_plain
    )


def saved(chance, columns):
    """As one table or file, as a folder of files, or with one column in the names of folders."""
    layout = chance.choice(["whole", "whole", "files", "folders"])
    root = chance.choice(["roll", "weight=0/roll", "voter=x/shares=3/roll"])  # the path is not data
    if layout == "whole":
        return FORMS[chance.choice(list(FORMS))](columns, root)
    save, keys = FILES[chance.choice(list(FILES))], columns["public_key"]
    moved = chance.choice(list(columns)) if layout == "folders" else "public_key"
    if moved == "public_key" or None in keys:  # a file of JSON Lines needs a key to show the column
        cut = chance.randint(1, len(keys) - 1)
        parts = [slice(cut), slice(cut, None)] if any(keys[:cut]) and any(keys[cut:]) else [slice(None)]
        for number, part in enumerate(parts):
            save({heading: cells[part] for heading, cells in columns.items()}, f"{root}/{number}")
        return root
    for value in set(columns[moved]):
        rows = [row for row, cell in enumerate(columns[moved]) if cell == value]
        # Upper case is escaped too, since some file systems ignore case.
        spelt = (
            "__HIVE_DEFAULT_PARTITION__"
            if value is None
            else "".join(f"%{b:02X}" for b in str(value).encode())
        )
        kept = {
            heading: [cells[row] for row in rows] for heading, cells in columns.items() if heading != moved
        }
        save(kept, f"{root}/{quote(moved)}={spelt}/part")
    return root


def answer(said, election):
    """The options of an operator who knows the roll, and gives only flags that the message names."""
    options = {}
    if "--no-weights if" in said:
        assert election.weight_heading is None or election.weight_heading in said
        options |= {"weight_column": election.weight_heading, "no_weights": election.weight_heading is None}
    if "--voter-column" in said:
        options["voter_column"] = election.voter_heading or "public_key"
    if decimals := re.search(r"--weight-decimals (\d+)", said):
        options["weight_decimals"] = int(decimals[1])
    if "--exact-names" in said:
        options["exact_names"] = True
    if "--duplicates" in said:
        options["duplicates"] = "first"
    return options


def check(seed):
    chance = random.Random(seed)
    election = random_election(chance)
    roll, options = saved(chance, election.columns), {}
    while True:
        try:
            with lanecurve.options(threads=chance.choice([1, 3])):
                report = ballots.tally(table(election.votes), roll=roll, **options)
            break
        except ballots.BallotError as error:
            said = str(error)
        settled = options | answer(said, election)
        assert not election.is_plain, said
        assert settled != options, said
        options = settled
    assert options.get("weight_decimals", 0) == election.decimals
    assert report.totals == election.totals
    assert report.to_dict()["roll"]["total_weight"] == election.total_weight


@pytest.mark.parametrize("seed", range(40))
def test_random_rolls(seed):
    check(seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40, 400))
def test_more_random_rolls_in_small_blocks(small_blocks, seed):
    check(seed)
