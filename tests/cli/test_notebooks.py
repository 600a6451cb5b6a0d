import re
from pathlib import Path

from lanecurve.cli import main

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def contents(paths):
    return {path.name: path.read_bytes() for path in paths}


def test_the_notebooks_are_written_with_what_they_read(tmp_path):
    folder = tmp_path / "new" / "folder"
    for _ in range(2):
        assert main(["notebooks", str(folder)]) == 0
        assert contents(folder.iterdir()) == contents(
            [*NOTEBOOKS.glob("*.ipynb"), NOTEBOOKS / "6-village.bel"]
        )


def test_their_links_lead_somewhere_outside_the_repository_too():
    for notebook in NOTEBOOKS.glob("*.ipynb"):
        links = re.findall(r"\]\(([\w./-]+\.(?:md|ipynb))", notebook.read_text(encoding="utf-8"))
        assert set(links) <= {path.name for path in NOTEBOOKS.iterdir()}, notebook.name


def test_a_changed_notebook_is_never_replaced(tmp_path, capsys):
    (tmp_path / "4-papers.ipynb").write_bytes(b"mine")
    assert main(["notebooks", str(tmp_path)]) == 2
    assert "4-papers.ipynb" in capsys.readouterr().err
    assert contents(tmp_path.iterdir()) == {"4-papers.ipynb": b"mine"}
