"""A sample election with some of each fault that a tally reports."""

import csv
import json
import os
import random
import shlex
from collections.abc import Iterable, Sequence

from lanecurve import ed25519

from ._output import show

CHOICES = ("library", "park", "pool")
_ELECTION = "demo"
_EACH_FAULT = 3


def ballot(choice: object, sequence: int, election: str = _ELECTION) -> bytes:
    """The message that a voter signs."""
    return json.dumps({"election": election, "choice": choice, "sequence": sequence}).encode()


def write_sample(folder: str, voters: int) -> None:
    """Write the roll and the ballots, and print the command that tallies them."""
    ballots, roll = (os.path.join(folder or ".", name) for name in ("ballots.csv", "roll.csv"))
    for path in (ballots, roll):
        if os.path.lexists(path):
            raise ValueError(f"{path} exists, and the demo overwrites nothing: choose another folder")
    secrets, keys = ed25519.generate(voters + 1)  # the last is an outsider's
    chance = random.Random()
    choices = chance.choices(CHOICES, (5, 4, 2), k=voters)
    cast = [(voter, ballot(choice, 1)) for voter, choice in enumerate(choices)]
    for turn in range(_EACH_FAULT):
        voter = turn % voters
        cast += [
            (voters, ballot("pool", turn)),  # ineligible
            (voter, ballot(None, 9)),  # unreadable
            (voter, ballot("pool", 9, "last-year")),
            (voter, ballot("park", 2 + turn)),  # supersedes the voter's earlier ballot
            cast[voter],  # replayed
        ]
    signers, messages = zip(*cast, strict=True)
    signatures = ed25519.sign(secrets[list(signers)], messages)
    rows = [
        [bytes(keys[signer]).hex(), message.decode(), bytes(signature).hex()]
        for signer, message, signature in zip(signers, messages, signatures, strict=True)
    ]
    for key, message, signature in chance.sample(rows, _EACH_FAULT):
        rows += [[key, message.replace("choice", "choice "), signature], [key, message, signature[:100]]]
    chance.shuffle(rows)

    os.makedirs(folder or ".", exist_ok=True)
    entries = ([bytes(keys[i]).hex(), f"voter-{i + 1}", chance.choice("1112")] for i in range(voters))
    _write(roll, ["public_key", "voter", "weight"], entries)
    _write(ballots, ["public_key", "message", "signature"], rows)
    print(f"Wrote {voters:,} voters and {len(rows):,} ballots, {_EACH_FAULT} with each fault. To count them:")
    ballots, roll = (os.path.join(".", path) if path.startswith("-") else path for path in (ballots, roll))
    options = ["--election", _ELECTION, "--duplicates", "last", "--order-field", "sequence"]
    show(shlex.join(["lanecurve", "tally", ballots, "--roll", roll, *options]))


def _write(path: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with open(path, "x", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
