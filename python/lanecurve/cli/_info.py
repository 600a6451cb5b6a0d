"""Show the version, the CPU, the back ends and the threads."""

import argparse
import platform

import numpy as np

import lanecurve
from lanecurve import _engine

from ._output import show


def configure(parser: argparse.ArgumentParser) -> None:
    """There are no options."""


def run(arguments: argparse.Namespace) -> int:
    current = _engine.current()
    facts = {
        "lanecurve": lanecurve.__version__,
        "Python": f"{platform.python_version()}, NumPy {np.__version__}",
        "CPU": f"{_engine.cpu_name()} ({platform.machine()})",
        "back ends": ", ".join(lanecurve.backends()),
        "in use": current.backend,
        "threads": current.threads,
    }
    for name, value in facts.items():
        show(f"{name:<10} {value}")
    return 0
