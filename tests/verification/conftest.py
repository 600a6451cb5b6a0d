import collections

import pytest

from lanecurve._ed25519 import auto, each
from lanecurve._ed25519.equation import Equation


@pytest.fixture
def paths(monkeypatch):
    """Counts the rows that reach each method, and the equations that passed and failed."""
    seen = collections.Counter()

    def spy(owner, name, count):
        original = getattr(owner, name)

        def wrapper(*arguments):
            result = original(*arguments)
            seen.update(count(result, *arguments))
            return result

        monkeypatch.setattr(owner, name, wrapper)

    spy(each, "verify_halved", lambda _, job, batch: {"halved": batch.size})
    spy(each, "verify_tabled", lambda _, job, batch, width: {"tabled": batch.size, f"width {width}": 1})
    spy(Equation, "__init__", lambda _, self, job, batch: {"equation": batch.size, "keys": len(batch.keys)})
    spy(Equation, "sums", lambda _, self, start, stop: {"summed": stop - start})
    spy(Equation, "holds", lambda held, *_: {"passed" if held else "failed": 1})
    return seen


@pytest.fixture
def no_pilot(monkeypatch):
    """The pilot would sometimes find a bad row first, and so spare the equation its test."""
    monkeypatch.setattr(auto, "_pilot_fails", lambda job, batch: False)
