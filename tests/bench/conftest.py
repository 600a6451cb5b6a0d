import pytest

from lanecurve.bench import _clocks, _cycles, _peers, _timing


@pytest.fixture(autouse=True)
def brief_turns(monkeypatch):
    monkeypatch.setattr(_timing, "_SHORTEST_TURN", 1e-9)
    monkeypatch.setattr(_peers, "ROWS", 4)
    monkeypatch.setattr(_clocks, "_PROBE_SECONDS", 1e-4)
    monkeypatch.setattr(_cycles, "ROUNDS", 1)
