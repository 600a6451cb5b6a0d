"""lanecurve beside the fastest verifiers of Ed25519, for calls of each size, with and without forgeries."""

import ctypes
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import lanecurve
from lanecurve import ed25519
from lanecurve.bench._tables import number
from lanecurve.bench._timing import Trial, interleave

from .common import BENCHMARKS, Setup, table

_FOLDER = BENCHMARKS / "rivals"
_MESSAGE_BYTES = 200
_ROWS_TIMED = {1: 1024, 8: 1024, 64: 2048, 1024: 8192, 32768: 32768}  # for each number of rows a call
_NOT_MEASURED = "not measured"

_Array = NDArray[np.uint8]


class _Signed(NamedTuple):
    keys: _Array
    messages: _Array
    signatures: _Array
    valid: NDArray[np.bool_]


class _Rows(ctypes.Structure):
    """As in rivals/rows.rs."""

    _fields_ = (("columns", ctypes.c_void_p * 4), ("sizes", ctypes.c_size_t * 3))


def _cargo(crate: str) -> Path:
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics", "-p", crate]
    environment = {**os.environ, "RUSTFLAGS": "-C target-cpu=native"}
    output = subprocess.check_output(command, cwd=_FOLDER, env=environment, text=True)
    built = [message for message in map(json.loads, output.splitlines()) if "filenames" in message]
    return Path(built[-1]["filenames"][0])


def _go(module: str) -> Path:
    library = _FOLDER / "target" / f"{module}.so"
    command = ["go", "build", "-buildmode=c-shared", "-buildvcs=false", "-o", str(library)]
    subprocess.check_call(command, cwd=_FOLDER / module)
    return library


# Each rival's build, and the file that pins its version.
_RIVALS: dict[str, tuple[Callable[[], Path], str]] = {
    "ed25519-simd": (partial(_cargo, "rival-simd"), "simd/Cargo.toml"),
    "Commonware": (partial(_cargo, "rival-commonware"), "commonware/Cargo.toml"),
    "curve25519-voi": (partial(_go, "voi"), "voi/go.mod"),
}


def _version(manifest: str) -> str:
    found = re.search(r'(?:= "=|-voi )([\w.-]+)', (_FOLDER / manifest).read_text(encoding="utf-8"))
    assert found is not None, manifest
    return found[1]


def _signed(count: int) -> _Signed:
    messages = np.random.default_rng().integers(0, 256, (count, _MESSAGE_BYTES), np.uint8)
    messages[:, 0] = 0  # to Commonware, an empty namespace
    secret_keys, keys = ed25519.generate(count)
    return _Signed(keys, messages, ed25519.sign(secret_keys, messages), np.ones(count, np.bool_))


def _forged(rows: _Signed, count: int) -> _Signed:
    valid = np.random.default_rng().permutation(len(rows.valid)) >= count
    messages = rows.messages.copy()
    messages[~valid, -1] ^= 1
    return rows._replace(messages=messages, valid=valid)


def _spoiled_everywhere() -> _Signed:
    """Rows with a flipped bit in the key, the message, R or S, each in every one of eight lanes."""
    rows = _signed(4 * 8 * 9 + 3)
    parts = rows.keys[:, 0], rows.messages[:, -1], rows.signatures[:, 0], rows.signatures[:, 32]
    for turn in range(4 * 8):
        parts[turn // 8][9 * turn] ^= 1
        rows.valid[9 * turn] = False
    return rows


def _theirs(library: ctypes.CDLL, rows: _Signed, per_call: int) -> NDArray[np.bool_]:
    verdicts = np.zeros(len(rows.valid), np.bool_)
    columns = tuple(column.ctypes.data for column in (verdicts, *rows[:3]))
    library.verify(ctypes.byref(_Rows(columns, (len(verdicts), _MESSAGE_BYTES, per_call))))
    return verdicts


def _usable(name: str) -> ctypes.CDLL | str:
    """Return a rival that has been built and gives the right verdicts, or why there is none."""
    try:
        library = ctypes.CDLL(str(_RIVALS[name][0]()))
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"{name} is not measured: {error}", file=sys.stderr)
        return "it could not be built on this machine"
    rows = _spoiled_everywhere()
    right = all(np.array_equal(_theirs(library, rows, per_call), rows.valid) for per_call in _ROWS_TIMED)
    return library if right else "it gave a wrong verdict"


def _trial(name: str, rows: _Signed, call: Callable[[], object], backend: str | None = None) -> Trial:
    def is_right(verdicts: NDArray[np.bool_]) -> bool:
        return np.array_equal(np.ravel(verdicts), rows.valid)

    return Trial("verify", name, "", len(rows.valid), call, is_right, backend)


def _ours(rows: _Signed, per_call: int) -> list[Trial]:
    """Calls from Python, on arrays: by default, under the rivals' rules, and without AVX-512."""
    calls = [
        [column[at : at + per_call] for column in rows[:3]] for at in range(0, len(rows.valid), per_call)
    ]
    trials = [
        _trial("lanecurve", rows, lambda: [ed25519.verify(*call) for call in calls]),
        _trial("with `zip215`", rows, lambda: [ed25519.verify(*call, rules="zip215") for call in calls]),
    ]
    if "avx2" in lanecurve.backends()[1:]:
        trials.append(_trial("on `avx2`", rows, trials[0].call, "avx2"))
    return trials


def rivals(setup: Setup) -> str:
    found = {name: _usable(name) for name in _RIVALS}
    libraries = {name: each for name, each in found.items() if not isinstance(each, str)}
    lines = []
    for share in (0, 0.001):
        for per_call, full in _ROWS_TIMED.items():
            count = max(setup.rows(full), per_call)
            if setup.quick and per_call > 1024:
                continue
            rows = _forged(_signed(count), round(count * share))
            ours = _ours(rows, per_call)
            theirs = {
                name: _trial(name, rows, partial(_theirs, library, rows, per_call))
                for name, library in libraries.items()
            }
            interleave([*ours, *theirs.values()], setup.rounds(5))
            best = min(trial.microseconds for trial in (ours[0], *theirs.values()))
            cells = [_cell(trial, best) for trial in (*ours, *map(theirs.get, _RIVALS))]
            ratio = f"{min(map(ours[0].times, theirs.values())):.2f}" if theirs else ""
            lines.append([f"{per_call:,}", f"{share:.1%}" if share else "none", *cells, ratio])
    header = [
        "rows a call",
        "forged",
        *(trial.library for trial in ours),
        *_RIVALS,
        "times the fastest rival",
    ]
    notes = [
        f"{name} {_version(_RIVALS[name][1])}"
        + (f" is {_NOT_MEASURED}: {each}" if isinstance(each, str) else "")
        for name, each in found.items()
    ]
    return f"{table(header, lines, words=0)}\n\nMicroseconds a row. {'; '.join(notes)}."


def _cell(trial: Trial | None, best: float) -> str:
    if trial is None:
        return _NOT_MEASURED
    return f"**{number(best)}**" if trial.microseconds == best else number(trial.microseconds)
