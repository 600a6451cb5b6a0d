"""The commands of docs/ssh-vote.md, as a reader would type them."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "ssh-vote.md"


@pytest.mark.posix
def test_the_vote_from_start_to_end(tmp_path):
    blocks = re.findall(r"^```sh\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M)
    command = f'lanecurve() {{ {shlex.quote(sys.executable)} -m lanecurve "$@"; }}\n'
    done = subprocess.run(
        ["sh", "-ec", command + "".join(blocks)], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    result = json.loads((tmp_path / "report.json").read_text())
    question = result["questions"]["roof"]
    assert question["totals"] == {"yes": 2, "no": 1, "abstain": 0}
    assert (question["outcome"]["passed"], result["quorate"]) == (True, True)
    assert "Shall we mend the roof?" in done.stdout
    assert "Shall we mend the roof?" in (tmp_path / "result.html").read_text(encoding="utf-8")
    assert 'Good "roof-2027@example.org" signature for ana' in done.stdout
