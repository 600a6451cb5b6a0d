"""Time `lanecurve belenios` beside the official tool on one archive, and then alone on a large one.

    python benchmarks/belenios_figures.py [--tool PATH] [--ballots 4096] [--large 0] [--rounds 3]

Each ballot chooses up to two of five answers. Both programs run as commands and take turns. The best round
counts, in CPU time on one core, which other work disturbs least. A command's time for an archive of one
ballot, which is its start-up, is shown apart. Without --tool, ../shared/tools/belenios-tool.sh unpacks one.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import lanecurve

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(1, str(ROOT / "tests"))

from support.belenios import UUID  # noqa: E402
from support.belenios_large import large_election  # noqa: E402

# A child's peak memory starts from its parent's, so a small process stands between this one and the command.
_LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], check=True, capture_output=True, text=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
times = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
print(json.dumps([*times, peak, done.stdout + done.stderr]))
"""


class Run(NamedTuple):
    cpu: float
    wall: float
    peak: int
    output: str


class Election:
    def __init__(self, parent: Path, ballots: int) -> None:
        self.path = Path(tempfile.mkdtemp(dir=parent), f"{UUID}.bel")
        archive, self.result = large_election(ballots, ballots)
        self.path.write_bytes(archive)

    def _run(self, *command: object, **environment: str) -> Run:
        launcher = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
        return Run(*json.loads(subprocess.check_output(launcher, env=os.environ | environment)))

    def ours(self, backend: str, threads: int = 1) -> Run:
        command = sys.executable, "-m", "lanecurve", "belenios", self.path, "--json"
        run = self._run(*command, LANECURVE_BACKEND=backend, LANECURVE_THREADS=str(threads))
        if json.loads(run.output)["result"] != self.result:
            raise RuntimeError("the audit did not give the election's result")
        return run

    def official(self, tool: Path) -> Run:
        run = self._run(tool, "election", "verify", "--dir", self.path.parent)
        if "all checks passed" not in run.output:
            raise RuntimeError("the official tool did not accept the archive")
        return run


def _backends() -> list[str]:
    names = lanecurve.backends()
    return [name for name in names if name in (names[0], "avx2")]


def _table(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))


def beside_the_tool(folder: Path, tool: Path, ballots: int, rounds: int) -> str:
    one, many = Election(folder, 1), Election(folder, ballots)
    version = subprocess.check_output([tool, "--version"], text=True).split()[0]
    jobs = {f"`belenios-tool` {version}": lambda election: election.official(tool)}
    for backend in _backends():
        jobs[f"`lanecurve belenios`, `{backend}`"] = lambda election, name=backend: election.ours(name)
    tries = [[(job(one).cpu, job(many).cpu) for job in jobs.values()] for _ in range(rounds)]
    best = [[min(times) for times in zip(*pairs, strict=True)] for pairs in zip(*tries, strict=True)]
    each = [(whole - start) / (ballots - 1) for start, whole in best]
    rows = [
        [
            name,
            f"{whole:.2f}",
            f"{start:.2f}",
            f"{1e3 * own:.3g}",
            f"{each[0] / own:.1f}",
            f"{best[0][1] / whole:.1f}",
        ]
        for name, (start, whole), own in zip(jobs, best, each, strict=True)
    ]
    header = ["seconds", "of which start-up", "ms a ballot", "times the tool, a ballot", "with start-up"]
    return _table([f"one core, {ballots:,} ballots", *header], rows)


def at_scale(folder: Path, ballots: int) -> str:
    rows, backend = [], _backends()[0]
    for count in (ballots // 10, ballots):
        election = Election(folder, count)
        for threads in sorted({1, os.cpu_count() or 1}):
            run, size = election.ours(backend, threads), election.path.stat().st_size
            figures = f"{size / 1e6:,.0f}", str(threads), f"{run.wall:.1f}", f"{run.peak / 1e6:,.0f}"
            rows.append([f"{count:,}", *figures])
    return _table(
        [f"ballots and voters, `{backend}`", "archive, MB", "threads", "wall seconds", "peak MB"], rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tool", type=Path, help="the official belenios-tool, 3.0 or later")
    parser.add_argument("--ballots", type=int, default=4096, help="beside the tool; 0 leaves that out")
    parser.add_argument("--large", type=int, default=0, help="ballots of the large archive, such as 100000")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, tool = Path(name), arguments.tool
        if arguments.ballots:
            if tool is None:
                script = ROOT.parent / "shared" / "tools" / "belenios-tool.sh"
                subprocess.run([script, folder / "tool"], check=True, stdout=subprocess.DEVNULL)
                tool = folder / "tool" / "belenios-tool"
            print(beside_the_tool(folder, tool.resolve(), arguments.ballots, arguments.rounds), end="\n\n")
        if arguments.large:
            print(at_scale(folder, arguments.large))


if __name__ == "__main__":
    main()
