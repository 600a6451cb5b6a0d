"""Build the Rust libraries of peers/ and offer them as trials. Nothing else needs them, or cargo."""

import ctypes
import functools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

from lanecurve.bench._timing import Trial
from lanecurve.bench._workloads import Workload

MANIFEST = Path(__file__).with_name("peers") / "Cargo.toml"
BATCH = "ed25519-zebra batch"
_PREFIXES = {"crrl": "crrl", "aws-lc-rs": "aws", "ed25519-zebra": "zebra", BATCH: "zebra_batch"}


class _Column(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("count", ctypes.c_size_t), ("width", ctypes.c_size_t))


def versions() -> dict[str, str]:
    """The crates that the manifest pins."""
    return dict(re.findall(r'^([\w-]+) = .*"=([\d.]+)"', MANIFEST.read_text(), re.M))


@functools.cache
def library() -> ctypes.CDLL | None:
    """The harness, compiled for this very CPU, or None without cargo. The first build takes minutes."""
    if not shutil.which("cargo"):
        return None
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
    environment = {**os.environ, "RUSTFLAGS": "-C target-cpu=native"}
    output = subprocess.check_output(command, cwd=MANIFEST.parent, env=environment, text=True)
    built = [message for message in map(json.loads, output.splitlines()) if "filenames" in message]
    return ctypes.CDLL(built[-1]["filenames"][0])


def _call(function: ctypes._CFuncPtr, load: Workload) -> np.ndarray:
    out = np.zeros_like(load.expected)
    inputs = [
        np.frombuffer(each, np.uint8)[None] if isinstance(each, bytes) else each for each in load.inputs
    ]
    arrays = [out, *map(np.ascontiguousarray, inputs)]
    function(*(ctypes.byref(_Column(a.ctypes.data, len(a), a.nbytes // len(a))) for a in arrays))
    return out


def trials(load: Workload, few: int) -> list[Trial]:
    """Most peers get `few` rows. The batch gets all, but sits out if one is bad, since it cannot name it."""
    found, name = [], load.operation.name
    for peer, prefix in _PREFIXES.items():
        function = getattr(library(), f"{prefix}_{name.replace('-', '_')}", None)
        if function is None or (peer == BATCH and not load.expected.all()):
            continue
        function.restype = None
        part = load if peer == BATCH else load.first(few)
        call = functools.partial(_call, function, part)
        found.append(Trial(name, peer, versions()[peer.split()[0]], part.rows, call, part.is_right))
    return found
