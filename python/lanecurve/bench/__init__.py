"""Measure lanecurve on this machine: whole calls, their phases, and the cycles of single operations.

A *workload* is an operation's rows with the right result (`_operations`, `_workloads`). A *trial* is one
library doing one workload (`_contenders` for lanecurve, `_peers` for the others). `_plan` lists the trials,
and `_timing` runs them in turns and gives a *record* for each. `_profile` and `_cycles` look inside a call.
`_results` holds the records, and shows them by `_tables` and `_charts`.

Every function but `machine` returns a list of dicts, ready for pandas or JSON. In Jupyter it shows as a
table, and its method `chart()` gives a Matplotlib figure, which needs the extra "notebooks".
"""

from collections.abc import Callable as _Callable
from collections.abc import Iterable as _Iterable
from collections.abc import Mapping as _Mapping

from . import _contenders, _cycles, _machine, _plan, _profile, _results, _timing

__all__ = ["cycles", "machine", "profile", "race", "run"]


def run(
    operations: str | _Iterable[str] | None = None,
    *,
    sizes: int | _Iterable[int] | None = None,
    backends: str | _Iterable[str] | None = None,
    threads: int | _Iterable[int] | None = None,
    methods: str | _Iterable[str] | None = None,
    peers: bool = True,
) -> _results.Records:
    """Time every combination of the arguments, and return one record for each.

    Each argument is one value or several:

    - `operations`: such as "verify", "sign" or "sha256". `lanecurve bench --help` lists them. Default: all.
    - `sizes`: rows a call. Default: 1, 64 and 4,096, and for "verify" also 32,768.
    - `backends`: from `lanecurve.backends()`. Default: the one in use.
    - `threads`: the most that a call may use. Default: 1, like the peers.
    - `methods`: "auto" and "each" for "verify" (default: both), and the strategies for "double-mul" (default:
      "auto"). An operation that has none of those named keeps its default.

    A record has `operation`, `library`, `version`, `backend`, `threads`, `method`, `rows`, `rounds` and
    `cpu`. `microseconds` is a row's time in the median round, `fastest` and `slowest` are the same in the
    extreme rounds, and `rows_per_second` is its inverse. `times_pynacl` is the median of the rounds' ratios
    to PyNaCl. What does not apply is None. A peer takes one row a call, so it has one record an operation.

    `clock` is "cpu" on one thread, where waiting for other programs does not count. With more threads it is
    "wall", and `disturbed` counts the rounds in which other programs took a share of the cores.

    All take turns in the same rounds. Each result is checked before it is timed, and a wrong one is
    a RuntimeError. An unknown name or a number below 1 is a ValueError, raised before anything is timed.

    >>> records = run("verify", sizes=[8, 64], methods="each", peers=False)
    >>> [(record["library"], record["rows"]) for record in records]
    [('lanecurve', 8), ('lanecurve', 64)]
    """
    plan = _plan.Plan.of(operations, sizes, backends, threads, methods, peers)
    trials = [trial for operation in plan.operations for trial in plan.trials(operation)]
    _timing.interleave(trials)
    return _results.timings(_timing.records(trials))


def race(functions: _Mapping[str, _Callable[[], object]], *, rows: int) -> _results.Records:
    """Time your own functions in interleaved rounds, and return a record for each, in the same order.

    Each function takes no argument, handles `rows` rows, and is called many times. Its result is not checked.
    The records are as from `run`, with the function's name as both `operation` and `library`. The time is the
    CPU time of the whole process, and lanecurve is set to one thread.

    >>> from lanecurve import hashes
    >>> messages = [b"yes"] * 100
    >>> records = race({"one call": lambda: hashes.sha256(messages)}, rows=100)
    >>> records[0]["library"], records[0]["rows"]
    ('one call', 100)
    """
    trials = _contenders.of_users(functions, rows)
    _timing.interleave(trials)
    return _results.race(_timing.records(trials))


def profile(function: _Callable[[], object]) -> _results.Records:
    """Call `function` once, and return where its CPU time went, the longest phase first.

    A record has `phase`, `calls`, `seconds` and `share`. A phase is a kernel of the C core, or "outside C",
    which is all the rest: Python, NumPy and other libraries. The shares add up to 1. lanecurve is set to one
    thread meanwhile. A first call also builds tables, so call the function once before you profile it.

    >>> from lanecurve import hashes
    >>> phases = {record["phase"]: record["calls"] for record in profile(lambda: hashes.sha512([b"a", b"b"]))}
    >>> phases["short_path.sha2"], phases["outside C"]
    (1, 1)
    """
    return _results.phases(_profile.measure(function))


def cycles(backends: str | _Iterable[str] | None = None) -> _results.Records:
    """Return the cycles of the field and point operations on these back ends (default: all).

    A record has `backend`, `operation`, `lanes`, `cycles` and `gigahertz`. The cycles are for all lanes
    together: divide by `lanes` for a row's. No counter is read. Each operation's least time over many short
    rounds is multiplied by the clock rate, `gigahertz`, which a chain of one-cycle additions gives in the
    same rounds. Expect a few percent of error, and more if another program shares the core throughout.

    >>> [record["lanes"] for record in cycles("portable") if record["operation"] == "product"]
    [1]
    """
    return _results.cycles(_cycles.measure(_plan.backends_or_all(backends)))


def machine() -> _results.Facts:
    """Return a dict of what a timing depends on, to store beside the records.

    It has `cpu`, `model` (the family and model numbers, where the system tells them), `flags` (the
    instruction sets that lanecurve can use here), `cores`, `system`, `backends`, `compiler` (of the C core),
    `versions` (of lanecurve, Python and the packages that it is timed with) and `date`, in UTC.

    >>> "portable" in machine()["backends"]
    True
    """
    return _results.Facts(_machine.facts())
