"""Measure how much of a count only one thread can do, which decides how many cores it can use.

    python benchmarks/ballot_serial.py [--rows 2000000] [--threads 16]

It counts the election of ballot_headline.py and takes each thread's CPU time, so the machine may have fewer
cores than threads. The steps follow each other, and none can end sooner than its busiest thread does.
Threads that share a step's batches or blocks are left out of that, since more of them would each do less.
Waits for the GIL and the start of Python are not measured.
"""

import argparse
import importlib
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

from ballot_headline import write_election

import lanecurve
from lanecurve import _engine, ballots
from lanecurve.ballots._roll import reader
from lanecurve.ballots._run import ledger

_READING, _JOINING, _VERIFYING, _ADDING = STEPS = (
    "reading the roll",
    "joining its entries into voters",
    "reading and verifying the ballots",
    "duplicates, sums and the report",
)
_MAIN, _WORKER = "main", "job"


class Clocks:
    """The CPU time of each step's threads. A thread belongs to the step in which it ends."""

    def __init__(self):
        self.seconds = {step: Counter() for step in STEPS}
        self._step, self._began = _READING, time.thread_time()

    def begin(self, step):
        now = time.thread_time()
        self.seconds[self._step][_MAIN] += now - self._began
        self._step, self._began = step, now

    def between(self, owner, name, during, after):
        """A patch that makes calls of this function a step."""
        function = getattr(owner, name)

        def timed(*arguments):
            self.begin(during)
            result = function(*arguments)
            self.begin(after)
            return result

        return mock.patch.object(owner, name, timed)

    def of_threads(self):
        """A patch that notes each thread's time as it ends."""
        run = threading.Thread.run

        def timed(thread):
            run(thread)
            self.seconds[self._step][thread.name.removeprefix("lanecurve-")] += time.thread_time()

        return mock.patch.object(threading.Thread, "run", timed)

    def busiest(self, step):
        """Its name and time. In joining, the main thread waits for workers whose tasks cannot be split."""
        threads = self.seconds[step]
        if step == _JOINING:
            workers = [seconds for name, seconds in threads.items() if name != _MAIN]
            return "main, then a worker", threads[_MAIN] + max(workers, default=0)
        name = max((name for name in threads if not name.startswith((_WORKER, "lanecurve"))), key=threads.get)
        return name.partition("_")[0], threads[name]


def measure(folder, threads):
    """The clocks of one count, its whole CPU time, and its report."""
    importlib.import_module("pyarrow")  # like Python's own start, this does not grow with the count
    with ExitStack() as stack:
        stack.enter_context(lanecurve.options(threads=threads))
        clocks, began = Clocks(), time.process_time()
        stack.enter_context(clocks.of_threads())
        stack.enter_context(clocks.between(reader, "assemble", _JOINING, _VERIFYING))
        stack.enter_context(clocks.between(ledger.Ledger, "close", _ADDING, _ADDING))
        report = ballots.tally(folder / "ballots.csv", roll=folder / "roll.csv")
        clocks.begin(_ADDING)
    return clocks, time.process_time() - began, report


def show(clocks, whole, rows):
    backend = _engine.current().backend
    print(f"| step of {rows:,} ballots, `{backend}` | busiest thread | µs a ballot | of the CPU time |")
    print("| --- | --- | --: | --: |")
    lines = [(step, *clocks.busiest(step)) for step in STEPS]
    lines.append(("all that only one thread can do", "", sum(seconds for _, _, seconds in lines)))
    lines.append(("the whole count", "", whole))
    for step, thread, seconds in lines:
        print(f"| {step} | {thread} | {1e6 * seconds / rows:.2f} | {seconds / whole:.1%} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--threads", type=int, default=16)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "election")
        expected = write_election(folder, arguments.rows)
        clocks, whole, report = measure(folder, arguments.threads)
    if (report.counts["invalid"], report.totals) != expected:
        raise RuntimeError("lanecurve miscounted")
    show(clocks, whole, arguments.rows)


if __name__ == "__main__":
    main()
