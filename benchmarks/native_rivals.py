"""Build the native libraries of rivals/, check them, and offer them as trials.

What is built goes to rivals/target, or to $CARGO_TARGET_DIR. The first build takes minutes.
"""

import ctypes
import functools
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

import lanecurve
from lanecurve import ed25519
from lanecurve.bench._operations import MESSAGE_LENGTH, OPERATIONS
from lanecurve.bench._timing import Trial
from lanecurve.bench._workloads import Workload, workload

ROWS = 1024  # more would change the rate only of a batch equation

_SOURCES = Path(__file__).resolve().with_name("rivals")
_BUILT = Path(os.environ.get("CARGO_TARGET_DIR", _SOURCES / "target")).resolve()
_IFMA = "-C target-feature=+avx512f,+avx512bw,+avx512dq,+avx512ifma"
_ED25519 = ("verify", "sign", "keygen")
_ALL = (*_ED25519, "x25519-keygen", "x25519-exchange")


class Rival(NamedTuple):
    name: str
    manifest: str  # pins its version, ahead of any other
    build: Callable[["Rival"], Path]
    operations: tuple[str, ...] = _ALL
    has_equation: bool = False
    needs_ifma: bool = False

    @property
    def folder(self) -> Path:
        return (_SOURCES / self.manifest).parent

    @property
    def version(self) -> str:
        manifest = (_SOURCES / self.manifest).read_text(encoding="utf-8")
        return re.findall(r'(?:"=|==|-voi )([\w.-]+)', manifest)[0]


def _cargo(rival: Rival) -> Path:
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
    flags = f"-C target-cpu=native {_IFMA}" if rival.needs_ifma else "-C target-cpu=native"
    environment = {**os.environ, "RUSTFLAGS": flags, "CARGO_TARGET_DIR": str(_BUILT)}
    output = subprocess.check_output(command, cwd=rival.folder, env=environment, text=True)
    built = [message for message in map(json.loads, output.splitlines()) if "filenames" in message]
    return Path(built[-1]["filenames"][0])


def _go(rival: Rival) -> Path:
    library = _BUILT / f"{rival.folder.name}.so"
    command = ["go", "build", "-buildmode=c-shared", "-buildvcs=false", "-o", library]
    subprocess.check_call(command, cwd=rival.folder)
    return library


def _crypto_mb(rival: Rival) -> Path:
    prefix = _BUILT / f"crypto_mb-{rival.version}"
    archive, library = prefix / "lib" / "libcrypto_mb.a", prefix / "harness.so"
    if not archive.exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--ignore-installed"]
        subprocess.check_call([*install, "--prefix", prefix, "-r", _SOURCES / rival.manifest])
    flags = ["-O2", "-shared", "-fPIC", "-Wl,-z,defs", "-I", prefix / "include" / "aggregator"]
    subprocess.check_call(["cc", *flags, rival.folder / "harness.c", archive, "-lcrypto", "-o", library])
    return library


RIVALS = (
    Rival("Commonware", "commonware/Cargo.toml", _cargo, has_equation=True),
    Rival("ed25519-simd", "simd/Cargo.toml", _cargo, ("verify",), needs_ifma=True),
    Rival("crypto_mb", "crypto_mb/requirements.txt", _crypto_mb, needs_ifma=True),
    Rival("curve25519-voi", "voi/go.mod", _go, has_equation=True),
    Rival("ed25519-zebra", "zebra/Cargo.toml", _cargo, _ED25519, has_equation=True),
    Rival("aws-lc-sys", "aws/Cargo.toml", _cargo),
    Rival("crrl", "crrl/Cargo.toml", _cargo),
)


def _messages(rows: int, length: int) -> np.ndarray:
    messages = np.random.default_rng().integers(0, 256, (rows, length), np.uint8)
    messages[:, 0] = 0  # to Commonware, an empty namespace
    return messages


def signed(rows: int, *, length: int = MESSAGE_LENGTH, one_signer: bool = False, bad: int = 0) -> Workload:
    """Rows that every rival can verify, `bad` of them forged."""
    signer = np.zeros(rows, int) if one_signer else np.arange(rows)
    secret_keys, keys = (column[signer] for column in ed25519.generate(rows))
    messages = _messages(rows, length)
    signatures = ed25519.sign(secret_keys, messages)
    valid = np.random.default_rng().permutation(rows) >= bad
    messages[~valid, -1] ^= 1
    return Workload(OPERATIONS["verify"], rows, (keys, messages, signatures), valid)


def shared_workload(name: str, rows: int) -> Workload:
    """As `workload`, but with messages that every rival can sign."""
    load = workload(name, rows)
    if name != "sign":
        return load
    inputs = load.inputs[0], _messages(rows, MESSAGE_LENGTH)
    return load._replace(inputs=inputs, expected=ed25519.sign(*inputs))


def _spoiled_everywhere() -> Workload:
    """Rows with a flipped bit in the key, the message, R or S, each in every one of eight lanes."""
    load = signed(4 * 8 * 9 + 3)
    keys, messages, signatures = load.inputs
    parts = keys[:, 0], messages[:, -1], signatures[:, 0], signatures[:, 32]
    for turn in range(4 * 8):
        parts[turn // 8][9 * turn] ^= 1
        load.expected[9 * turn] = False
    return load


class _Column(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("count", ctypes.c_size_t), ("width", ctypes.c_size_t))


class _Job(ctypes.Structure):
    """As in rivals/job.h."""

    _fields_ = (("out", _Column), ("inputs", _Column * 3), ("rows_per_call", ctypes.c_size_t))


def _column(rows: np.ndarray) -> _Column:
    return _Column(rows.ctypes.data, len(rows), rows.nbytes // len(rows))


def _caller(library: ctypes.CDLL, load: Workload, per_call: int) -> Callable[[], np.ndarray]:
    function = getattr(library, load.operation.name.replace("-", "_"))
    inputs = [
        np.frombuffer(each, np.uint8)[None] if isinstance(each, bytes) else np.ascontiguousarray(each)
        for each in load.inputs
    ]

    def call() -> np.ndarray:
        out = np.zeros_like(load.expected)  # a new one, so that no earlier result can pass the check
        function(ctypes.byref(_Job(_column(out), tuple(map(_column, inputs)), per_call)))
        return out

    return call


def _wrong_operations(rival: Rival, library: ctypes.CDLL) -> list[str]:
    """Tries calls that fill no vector, one vector, and many with some rows left over."""
    loads = [
        _spoiled_everywhere() if name == "verify" else shared_workload(name, 67) for name in rival.operations
    ]
    return [
        load.operation.name
        for load in loads
        if not all(load.is_right(_caller(library, load, per_call)()) for per_call in (1, 3, 8, 64, ROWS))
    ]


@functools.cache
def _usable(rival: Rival) -> ctypes.CDLL | str:
    """The rival's library, or why there is none. It is built even where it cannot run, so a fault shows."""
    try:
        built = rival.build(rival)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{rival.name} is not measured: {error}", file=sys.stderr)
        return "it could not be built on this machine"
    if rival.needs_ifma and "avx512ifma" not in lanecurve.backends():
        return "it needs AVX-512 IFMA, which this CPU lacks"
    library = ctypes.CDLL(str(built))
    wrong = _wrong_operations(rival, library)
    return f"it gave a wrong result for {', '.join(wrong)}" if wrong else library


def trials(load: Workload, per_call: int, *, deterministic: bool = False) -> list[Trial]:
    """A trial for each rival that has this operation and runs here, in calls of `per_call` rows.

    If `deterministic`, those with a randomised equation verify row by row instead.
    """
    found, name = [], load.operation.name
    for rival in RIVALS:
        if name in rival.operations and not isinstance(library := _usable(rival), str):
            size = 1 if deterministic and rival.has_equation else per_call
            part = load if name == "verify" and rival.has_equation and size > 1 else load.first(ROWS)
            call = _caller(library, part, size)
            found.append(Trial(name, rival.name, rival.version, part.rows, call, part.is_right))
    return found


def absences() -> str:
    """A sentence for each rival that does not run here."""
    reasons = {rival.name: _usable(rival) for rival in RIVALS}
    return " ".join(
        f"{name} is not measured: {why}." for name, why in reasons.items() if isinstance(why, str)
    )
