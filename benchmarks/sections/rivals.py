"""lanecurve beside the fastest native libraries, for each operation and each size of call."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import partial

import native_rivals

from lanecurve import ed25519
from lanecurve.bench import _contenders
from lanecurve.bench._tables import number
from lanecurve.bench._timing import Trial, interleave
from lanecurve.bench._workloads import Workload

from .common import Setup, table

_SIZES = (1, 8, 64, 2048)
_VERIFIED_SIZES = (*_SIZES, 32768)
_VERIFIED_BYTES = 200
_NOT_MEASURED = "not measured"
_FORGED = {"verify": 0, "verify, 0.1% forged": 0.001}
TITLES = {
    "sign": "sign, one key",
    "keygen": "Ed25519 public key",
    "x25519-keygen": "X25519 public key",
    "x25519-exchange": "X25519 shared secret",
}


def with_signer(load: Workload) -> Workload:
    """The same signing, with the key held as the other libraries hold theirs."""
    secret_key, messages = load.inputs
    operation = load.operation._replace(function=ed25519.Signer(secret_key).sign)
    return load._replace(operation=operation, inputs=(messages,))


def lead(ours: Trial, theirs: Sequence[Trial]) -> str:
    """Our speed over that of the fastest of `theirs`, and its name."""
    if not theirs:
        return _NOT_MEASURED
    fastest = min(theirs, key=ours.times)
    return f"{ours.times(fastest):.2f} {fastest.library}"


def _in_calls(name: str, load: Workload, per_call: int, **keywords: str) -> Trial:
    """One row a call is plain bytes, and more are arrays. They are cut before the timing starts."""
    function = partial(load.operation.function, **keywords) if keywords else load.operation.function
    if per_call == 1:
        trial = _contenders.row_by_row(load._replace(operation=load.operation._replace(function=function)))
        return dataclasses.replace(trial, library=name)
    cuts = [slice(first, first + per_call) for first in range(0, load.rows, per_call)]
    columns = [[each if isinstance(each, bytes) else each[cut] for cut in cuts] for each in load.inputs]
    return Trial(
        load.operation.name, name, None, load.rows, lambda: list(map(function, *columns)), load.is_right
    )


def _ours(load: Workload, per_call: int) -> list[Trial]:
    """The default call first. Verification also runs under the cofactored rules of the batch verifiers."""
    name = load.operation.name
    trials = [_in_calls("lanecurve", with_signer(load) if name == "sign" else load, per_call)]
    if name == "verify":
        trials.append(_in_calls("with `zip215`", load, per_call, rules="zip215"))
    return trials


def _table(setup: Setup, title: str, loads: dict[int, Workload]) -> str:
    name = loads[1].operation.name
    names = [rival.name for rival in native_rivals.RIVALS if name in rival.operations]
    lines = []
    for per_call, load in loads.items():
        ours, theirs = _ours(load, per_call), native_rivals.trials(load, per_call)
        interleave([*ours, *theirs], setup.rounds(7 if per_call in _SIZES else 5))
        cells = {trial.library: number(trial.microseconds) for trial in (*ours, *theirs)}
        fastest = min([ours[0], *theirs], key=lambda trial: trial.microseconds).library
        cells[fastest] = f"**{cells[fastest]}**"
        columns = [*(trial.library for trial in ours), *names]
        times = [cells.get(column, _NOT_MEASURED) for column in columns]
        lines.append([f"{per_call:,}", *times, lead(ours[0], theirs)])
    return f"**{title}**\n\n{table(['rows a call', *columns, 'times the fastest rival'], lines, words=0)}"


def _rows_timed(setup: Setup, sizes: Sequence[int]) -> dict[int, int]:
    """For each size of call, how many rows make a turn. A quick run leaves out the large calls."""
    least = setup.rows(native_rivals.ROWS)
    return {size: max(size, least) for size in sizes if size <= least or not setup.quick}


def _tables(setup: Setup) -> Iterator[str]:
    for title, share in _FORGED.items():
        loads = {
            size: native_rivals.signed(count, length=_VERIFIED_BYTES, bad=round(count * share))
            for size, count in _rows_timed(setup, _VERIFIED_SIZES).items()
        }
        yield _table(setup, title, loads)
    counts = _rows_timed(setup, _SIZES)
    for name, title in TITLES.items():
        loads = {size: native_rivals.shared_workload(name, count) for size, count in counts.items()}
        yield _table(setup, title, loads)


def rivals(setup: Setup) -> str:
    versions = ", ".join(f"{rival.name} {rival.version}" for rival in native_rivals.RIVALS)
    return "\n\n".join([*_tables(setup), f"{versions}. {native_rivals.absences()}".strip()])
