import os
import platform
import sysconfig

import pytest

import lanecurve
from lanecurve._ed25519 import auto
from lanecurve._groups import relations


@pytest.fixture(params=lanecurve.backends())
def backend(request):
    """Run the test on each back end that this CPU has."""
    with lanecurve.options(backend=request.param):
        yield request.param


@pytest.fixture(autouse=True)
def no_history(monkeypatch):
    """Each test starts as a new process does: no equation has seen a bad row yet."""
    for history in (auto.HISTORY, relations.HISTORY):
        monkeypatch.setattr(history, "bad_share", 0.0)


def pytest_collection_modifyitems(config, items):
    """A test of what this kind of system does not have is left out, which is not a skip."""
    foreign = {"posix" if os.name == "nt" else "windows"}
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        foreign.add("gil")
    if platform.machine() not in ("x86_64", "AMD64"):
        foreign.add("x86")
    left_out = {item for item in items if foreign & {mark.name for mark in item.iter_markers()}}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every oracle and vector file must be there, so a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a few rows cross every boundary between blocks and between batches."""
    monkeypatch.setattr("lanecurve._tables.blocks.BLOCK_BYTES", 700)
    monkeypatch.setattr("lanecurve._tables.typed.tables._SLICE_ROWS", 3)
    monkeypatch.setattr("lanecurve.ballots._verify.ballots.BATCH_ROWS", 4)
