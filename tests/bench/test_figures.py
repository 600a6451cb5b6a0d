import re
import subprocess
import sys
from pathlib import Path

import pytest

import lanecurve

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
def test_figures_from_other_back_ends_are_kept(tmp_path):
    page, here = tmp_path / "page.md", lanecurve.backends()[0]
    start, end = "<!-- figures: message-length -->\n", "\n<!-- end -->\n"

    def stamped(text, backend):
        return f"{text}\n\n<sub>Section `message-length`: a CPU, default back end `{backend}`.</sub>"

    above, below = stamped("| 1 |\n\nA note.", f"{here}ifma"), stamped("| 2 |", "another")
    page.write_text(f"{start}{above}\n\n{stamped('stale', here)}\n\n{below}{end}", encoding="utf-8")
    assert figures(page, "message-length").returncode == 0
    before, after = re.escape(f"{start}{above}\n\n"), re.escape(f"\n\n{below}{end}")
    fresh = re.fullmatch(f"{before}(.*){after}", page.read_text(encoding="utf-8"), re.S)[1]
    assert "stale" not in fresh
    assert re.findall(r"default back end `(\w+)`", fresh) == [here]
    assert [chart.name for chart in tmp_path.glob("*.svg")] == [f"verify-length-{here}.svg"]

    page.write_text(f"{start}{above}{end}", encoding="utf-8")
    assert figures(page, "message-length").returncode == 0
    assert page.read_text(encoding="utf-8").endswith(f"</sub>\n\n{above}{end}")


@pytest.mark.slow
def test_the_page_marks_every_section():
    page = ROOT / "docs" / "performance.md"
    offered = figures(page, "no-such-section").stderr.strip().rpartition("choose from ")[2].split(", ")
    assert re.findall(r"<!-- figures: (\S+) -->", page.read_text(encoding="utf-8")) == offered
