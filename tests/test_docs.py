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
GUIDES = [ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", ROOT / "SECURITY.md"]
MODULES = [
    module.name
    for module in pkgutil.walk_packages(lanecurve.__path__, "lanecurve.")
    if not module.name.endswith(("._core", ".__main__", ".hook-lanecurve"))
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
    for page in PAGES + GUIDES:
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in readme] == []


def test_the_interface_page_has_every_public_name():
    page = (ROOT / "docs" / "interface.md").read_text(encoding="utf-8")
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    public = [name for name in ["lanecurve", *MODULES] if not re.search(r"\.(_|reference|cli)", name)]
    assert sorted(re.findall(r"^::: (.*)", reference, re.M)) == sorted(public)
    for name in public:
        assert set(importlib.import_module(name).__all__) - words == set(), name


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_tours_name_files_and_functions_that_exist(page):
    """They write `path` or `path:name`, with a path from the root or from the package."""
    places = re.findall(r"`([\w.-]+/[\w./-]*)(?::(\w+))?`", (ROOT / page).read_text(encoding="utf-8"))
    assert places
    for path, name in places:
        found = [base / path for base in (ROOT, ROOT / "python" / "lanecurve") if (base / path).exists()]
        assert found, path
        assert not name or re.search(rf"\b{name}\b", found[0].read_text(encoding="utf-8")), f"{path}:{name}"


def test_the_examples_in_docstrings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = {name: doctest.testmod(importlib.import_module(name)) for name in ["lanecurve", *MODULES]}
    assert [name for name, result in results.items() if result.failed] == []
    assert results["lanecurve.ed25519"].attempted > 0
