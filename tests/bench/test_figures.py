import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def figures(page, *arguments):
    command = [sys.executable, ROOT / "benchmarks" / "figures.py", "--quick", "--page", page, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.slow
def test_only_the_named_regions_are_rewritten(tmp_path):
    page = tmp_path / "page.md"
    before, after = (
        "±\n<!-- figures: decode -->\n",
        "<!-- end -->\n<!-- figures: rows -->\nkept\n<!-- end -->\n",
    )
    page.write_text(f"{before}stale\n{after}", encoding="utf-8")
    done = figures(page, "forms", "decode")
    assert done.returncode == 1
    assert "left as they were: forms" in done.stderr  # this page has no place for it
    region = re.fullmatch(f"{before}(.*){after}", page.read_text(encoding="utf-8"), re.S)[1]
    assert "stale" not in region
    assert "| base64 |" in region
    assert "trial run" in region


@pytest.mark.slow
def test_the_page_marks_every_section():
    page = ROOT / "docs" / "performance.md"
    offered = figures(page, "no-such-section").stderr.strip().rpartition("choose from ")[2].split(", ")
    assert re.findall(r"<!-- figures: (\S+) -->", page.read_text(encoding="utf-8")) == offered
