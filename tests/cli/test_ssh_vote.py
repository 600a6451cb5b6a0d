"""The commands of docs/ssh-vote.md, as a reader would type them."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "ssh-vote.md"


def follow_page(folder, after_step_1=""):
    first, *rest = re.findall(r"^```sh\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M)
    command = f'lanecurve() {{ {shlex.quote(sys.executable)} -m lanecurve "$@"; }}\n'
    script = "".join([command, first, after_step_1, *rest])
    return subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)


@pytest.mark.posix
def test_a_key_file_cannot_add_a_voter(tmp_path):
    done = follow_page(
        tmp_path, 'ssh-keygen -q -t ed25519 -N "" -f x; echo "x,$(cat x.pub)" >> keys/chi.pub\n'
    )
    assert done.returncode == 2
    assert "roll.csv row 3" in done.stderr


@pytest.mark.posix
def test_the_vote_from_start_to_end(tmp_path):
    done = follow_page(tmp_path)
    assert done.returncode == 0, done.stderr
    result = json.loads((tmp_path / "report.json").read_text())
    question = result["questions"]["roof"]
    assert question["totals"] == {"yes": 2, "no": 1, "abstain": 0}
    assert (question["outcome"]["passed"], result["quorate"]) == (True, True)
    assert "Shall we mend the roof?" in done.stdout
    assert "Shall we mend the roof?" in (tmp_path / "result.html").read_text(encoding="utf-8")
    assert 'Good "roof-2027@example.org" signature for ana' in done.stdout
