import pytest

from lanecurve import _native


@pytest.fixture(params=["sha256", "sha512"])
def name(request):
    return request.param


@pytest.fixture(params=["sha256", "sha256 without SHA instructions", "sha512"])
def on_every_path(request, backend, monkeypatch):
    """The name of a hash."""
    if "without" in request.param:
        monkeypatch.setattr(_native.hashes, "cpu_features", lambda: 0)
    return request.param.split()[0]
