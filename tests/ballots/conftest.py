import contextlib

import pytest


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a few rows cross every boundary between blocks and between batches."""
    monkeypatch.setattr("lanecurve.ballots._read.csv.BLOCK_BYTES", 700)
    monkeypatch.setattr("lanecurve.ballots._read.jsonl.BLOCK_BYTES", 700)
    monkeypatch.setattr("lanecurve.ballots._read.tables._SLICE_ROWS", 3)
    monkeypatch.setattr("lanecurve.ballots._verify.ballots.BATCH_ROWS", 4)
    with contextlib.suppress(ImportError, AttributeError):
        monkeypatch.setattr("lanecurve.ballots._check._ROWS_PER_THREAD", 4)
