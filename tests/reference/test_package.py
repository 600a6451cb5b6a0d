import doctest
import importlib
import os
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

import lanecurve.reference

MODULES = [
    f"lanecurve.reference.{module.name}" for module in pkgutil.iter_modules(lanecurve.reference.__path__)
]


def test_importing_does_not_load_the_extension():
    script = f"import sys, {', '.join(MODULES)}; print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": str(Path(lanecurve.__file__).parents[1])}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).split()
    assert "lanecurve.reference.ed25519" in loaded
    assert not {"lanecurve._core", "_cffi_backend", "cffi"} & set(loaded)


@pytest.mark.parametrize("name", [name for name in MODULES if "._" not in name])
def test_each_module_warns_about_timing(name):
    assert "not constant time" in importlib.import_module(name).__doc__.lower()


def test_examples():
    results = [doctest.testmod(importlib.import_module(name)) for name in MODULES]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
