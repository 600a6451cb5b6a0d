"""Agree with `belenios-tool method` on random profiles with many ties.

.ci/belenios runs this file, with the tool in $BELENIOS_TOOL. The plain test command does not collect it.
"""

import json
import os
import random
import subprocess

import pytest
from support.belenios_methods import ROUNDING_DECIDES, random_profile

from lanecurve.belenios._outcome import outcome_of
from lanecurve.belenios._setup import Method

TOOL = os.environ["BELENIOS_TOOL"]
SEED = int(os.environ.get("BELENIOS_FUZZ_SEED", 0))
PROFILES = int(os.environ.get("BELENIOS_FUZZ_ROUNDS", 300))


def official(method, answers, votes):
    common = [f"--nchoices={answers}", f"--blank-allowed={json.dumps(method.blank)}"]
    words = {
        "STV": ["stv", f"--nseats={method.seats}"],
        "Schulze": ["schulze", *common],
        "MajorityJudgment": ["majority-judgment", *common, f"--ngrades={len(method.grades)}"],
    }[method.name]
    return json.loads(subprocess.check_output([TOOL, "method", *words], input=json.dumps(votes), text=True))


def compare_stv(method, answers, votes):
    ours, theirs = outcome_of(method, answers, votes), official(method, answers, votes)
    assert ours["winners"] == theirs["winners"], (method, votes)
    assert (ours["valid"] + ours["blank"], ours["invalid"]) == (
        len(theirs["ballots"]),
        len(theirs["invalid"]),
    )
    steps, is_tie = [], False
    for kind, value in theirs["events"]:
        if kind == "Win":
            steps += [(answer, True, is_tie) for answer in value]
        elif kind == "Lose":
            steps.append((value, False, is_tie))
        is_tie = kind in ("TieWin", "TieLose")
    rounds = [(own["answer"], own["step"] != "eliminated", bool(own["tied"])) for own in ours["rounds"]]
    assert rounds == steps, (method, votes)


def test_stv_round_by_round():
    rng = random.Random(SEED)
    for _ in range(PROFILES):
        compare_stv(*random_profile(rng, "STV"))


@pytest.mark.parametrize(("seats", "votes", "_"), ROUNDING_DECIDES)
def test_stv_where_rounding_decides(seats, votes, _):
    compare_stv(Method("STV", False, seats), len(votes[0]), votes)


@pytest.mark.parametrize("name", ["Schulze", "MajorityJudgment"])
def test_a_ranking(name):
    rng = random.Random(SEED)
    for _ in range(PROFILES):
        profile = random_profile(rng, name)
        ours, theirs = outcome_of(*profile), official(*profile)
        # In majority judgment, the tool lists the answers of one place in no particular order.
        assert ours["winners"] == list(map(sorted, theirs["winners"])), profile
        counts = theirs["valid"], theirs.get("blank", 0), len(theirs.get("invalid", []))
        assert (ours["valid"], ours["blank"], ours["invalid"]) == counts, profile
