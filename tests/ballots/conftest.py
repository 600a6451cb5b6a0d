import pytest


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a few rows cross every boundary between blocks and between batches."""
    monkeypatch.setattr("lanecurve.ballots._read.blocks.BLOCK_BYTES", 700)
    monkeypatch.setattr("lanecurve.ballots._read.typed.tables._SLICE_ROWS", 3)
    monkeypatch.setattr("lanecurve.ballots._verify.ballots.BATCH_ROWS", 4)
