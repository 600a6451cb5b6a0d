"""Every example in the manual and in the docstrings runs."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import lanecurve

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MODULES = [
    module.name
    for module in pkgutil.walk_packages(lanecurve.__path__, "lanecurve.")
    if not module.name.endswith(("._core", ".__main__"))
]


def examples(page):
    return list(re.finditer(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for block in examples(page):
        lines_above = "\n" * block.string.count("\n", 0, block.start(1))
        exec(compile(lines_above + block[1], str(page), "exec"), namespace)


def test_the_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_examples_in_docstrings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = {name: doctest.testmod(importlib.import_module(name)) for name in ["lanecurve", *MODULES]}
    assert [name for name, result in results.items() if result.failed] == []
    assert results["lanecurve.ed25519"].attempted > 0
