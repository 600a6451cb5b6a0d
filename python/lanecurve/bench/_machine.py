"""The facts about this machine and this build that a timing depends on."""

import contextlib
import datetime
import importlib.metadata
import platform
import re
from pathlib import Path
from typing import Any

from .. import _engine, _native
from .._version import __version__

_PACKAGES = ("NumPy", "cffi", "PyNaCl", "cryptography", "pyarrow")


def _model() -> str | None:
    """In a virtual machine, the CPU's name may fit several generations. These numbers do not."""
    with contextlib.suppress(OSError):
        info = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace")
        if found := re.search(r"cpu family\s*: (\d+)\nmodel\s*: (\d+)", info):
            return f"family {found[1]}, model {found[2]}"
    return None


def facts() -> dict[str, Any]:
    versions = {"lanecurve": __version__, "Python": platform.python_version()}
    for package in _PACKAGES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions[package] = importlib.metadata.version(package)
    backends = _engine.backends()
    return {
        "cpu": _engine.cpu_name(),
        "model": _model(),
        "flags": [name for name in ("sse2", "neon") if name in backends] + _native.bench.feature_names(),
        "cores": _engine.usable_cores(),
        "system": f"{platform.system()} on {platform.machine()}",
        "backends": backends,
        "compiler": _native.bench.compiler(_engine.current_backend()),
        "versions": versions,
        "date": datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
    }
