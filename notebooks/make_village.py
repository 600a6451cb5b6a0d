"""Write 6-village.bel, the sample Belenios election. Its secrets come from a fixed seed, so they are public.

python notebooks/make_village.py
"""

import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
sys.path.insert(1, str(FOLDER.parent / "tests"))

from support.belenios import Held, at  # noqa: E402

TREE = {
    "answers": ["Oak", "Elm"],
    "blank": True,
    "min": 1,
    "max": 1,
    "question": "Which tree for the square?",
}
SITES = {"answers": ["Hill", "Quay", "Mill"], "question": "Rank the sites for the library"}
BLANK, OAK, ELM = [1, 0, 0], [0, 1, 0], [0, 0, 1]
VOTES = [
    (0, [OAK, [3, 2, 1]]),
    (1, [ELM, [1, 2, 3]]),
    (2, [OAK, [2, 1, 3]]),
    (3, [BLANK, [3, 1, 2]]),
    (4, [ELM, [2, 1, 3]]),
    (0, [ELM, [1, 2, 3]]),
]


def village() -> bytes:
    """One voter stays at home, and one votes twice. Trustee 1 decrypts, with two of the other three."""
    questions = [TREE, {"type": "NonHomomorphic", "value": SITES}]
    held = Held(questions, [1] * 6, pedersen=(2, 3), election=at("name", to="Village poll"))
    for voter, vote in VOTES:
        held.cast(voter, vote)
    held.close().shuffle(1).shuffle(2).add("EndShuffles")
    return held.decrypt(1).decrypt(3).decrypt(4).publish().archive()


if __name__ == "__main__":
    (FOLDER / "6-village.bel").write_bytes(village())
