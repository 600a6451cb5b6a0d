import pytest


@pytest.fixture(autouse=True)
def _always(in_empty_folder):
    """Tests here name their files by relative paths."""


@pytest.fixture
def small_steps(small_blocks, monkeypatch):
    """Make a few rows cross every boundary, those of the count and of its lists too."""
    monkeypatch.setattr("lanecurve.ballots._count.votes._STEP_BYTES", 100)
    monkeypatch.setattr("lanecurve._jobs.spool._STEP", 2)
