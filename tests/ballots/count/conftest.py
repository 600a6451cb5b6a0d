import pytest


@pytest.fixture
def small_steps(small_blocks, monkeypatch):
    """Make a few rows cross every boundary, those of the count and of its lists too."""
    monkeypatch.setattr("lanecurve.ballots._count.votes._STEP_BYTES", 100)
    monkeypatch.setattr("lanecurve.ballots._report.spool._STEP", 2)
