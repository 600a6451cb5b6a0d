import os

import pytest

import lanecurve
from lanecurve._ed25519 import auto


@pytest.fixture(params=lanecurve.backends())
def backend(request):
    """Run the test on each back end that this CPU has."""
    with lanecurve.options(backend=request.param):
        yield request.param


@pytest.fixture(autouse=True)
def same_paths(monkeypatch):
    """The eight-lane back ends want more rows for an equation. Here the same rows reach it on all."""
    monkeypatch.setattr(auto, "_ALLOWANCES", {})


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every oracle and vector file must be there, so a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report
