"""Run the recipe of docs/questions.md on an election whose winners differ by method.

    python tests/ballots/count/ranked_recipe.py PYTHON

PYTHON has VoteKit, which is too large for the test extra. `.ci/ranked-methods` makes one.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow as pa

from lanecurve import ballots, ed25519, to_arrow

PAGE = Path(__file__).parents[3] / "docs" / "questions.md"
CAST = [
    (["north", "east", "west", "south"], 42),
    (["east", "west", "south", "north"], 26),
    (["west", "south", "east", "north"], 15),
    (["south", "west", "east", "north"], 17),
    (["east"], 1),
    (["south", "south"], 50),  # spoiled
]
# Runoff: west's 15 go to south, east's 26 follow, and south beats north by 58 to 42.
# STV: the quota is 34. North has it, and its surplus of 8 lifts east from 27 to 35.
# East beats north by 59 to 42, and each of the others by 69 to 32.
EXPECTED = """\
instant runoff: ['south']
STV, two seats: ['north', 'east']
Schulze: ['east']
beats every other: ['east']
"""


def main(python):
    secrets, keys = ed25519.generate(len(CAST))
    messages = [json.dumps({"site": ranking}).encode() for ranking, _ in CAST]
    signatures = to_arrow(ed25519.sign(secrets, messages))
    question = {"name": "site", "type": "ranked", "options": CAST[0][0]}
    recipe = PAGE.read_text(encoding="utf-8").split("```py\n")[1].split("```")[0]
    with tempfile.TemporaryDirectory() as folder:
        ballots.tally(
            pa.table({"public_key": to_arrow(keys), "message": messages, "signature": signatures}),
            roll=pa.table({"public_key": to_arrow(keys), "weight": [weight for _, weight in CAST]}),
            questions={"format_version": 1, "questions": [question]},
            report=Path(folder, "report.json"),
        )
        printed = subprocess.check_output([python, "-c", recipe], cwd=folder, text=True)
    print(printed, end="")
    assert printed == EXPECTED


if __name__ == "__main__":
    main(sys.argv[1])
