"""Measure lanecurve on this machine, beside whichever of PyNaCl and `cryptography` are installed.

A *workload* is an operation's rows with the right result (`_operations`, `_workloads`). A *trial* is one
library doing one workload (`_contenders` for lanecurve, `_peers` for the others). `_plan` lists the trials,
`_timing` runs them in turns and gives a *record* for each, and `_display` and `_curves` show the records.
"""

from collections.abc import Iterable as _Iterable
from typing import Any as _Any

from . import _plan, _timing

__all__ = ["run"]


def run(
    operations: str | _Iterable[str] | None = None,
    *,
    sizes: int | _Iterable[int] | None = None,
    backends: str | _Iterable[str] | None = None,
    threads: int | _Iterable[int] | None = None,
    methods: str | _Iterable[str] | None = None,
    peers: bool = True,
) -> list[dict[str, _Any]]:
    """Time every combination of the arguments, and return one record for each, ready for pandas.

    Each argument is one value or several:

    - `operations`: "verify", "sign", "keygen", "x25519-exchange", "x25519-keygen", "kummer-exchange",
      "kummer-keygen", and on edwards25519 "mul-base", "mul", "double-mul" and "msm". Default: all.
    - `sizes`: rows a call. Default: 1, 64 and 4,096, and for "verify" also 32,768.
    - `backends`: from `lanecurve.backends()`. Default: the one in use.
    - `threads`: the most that a call may use. Default: 1, like the peers.
    - `methods`: "auto" and "each" for "verify" (default: both), and the strategies for "double-mul" (default:
      "auto"). An operation that has none of those named keeps its default.

    A record has `operation`, `library`, `version`, `backend`, `threads`, `method`, `rows`, `rounds` and
    `cpu`. `microseconds` is a row's time in the median round, `fastest` and `slowest` are the same in the
    extreme rounds, and `rows_per_second` is its inverse. `times_pynacl` is the median of the rounds' ratios
    to PyNaCl. What does not apply is None. A peer takes one row a call, so it has one record an operation.

    All take turns in the same rounds. Each result is checked before it is timed, and a wrong one is
    a RuntimeError. An unknown name or a number below 1 is a ValueError, raised before anything is timed.

    >>> records = run("verify", sizes=[8, 64], methods="each", peers=False)
    >>> [(record["library"], record["rows"]) for record in records]
    [('lanecurve', 8), ('lanecurve', 64)]
    """
    plan = _plan.Plan.of(operations, sizes, backends, threads, methods, peers)
    trials = [trial for operation in plan.operations for trial in plan.trials(operation)]
    _timing.interleave(trials)
    return _timing.records(trials)
