"""Measure this machine and rewrite the figures and charts of docs/performance.md, leaving its prose alone.

    python benchmarks/figures.py [SECTION ...]

Needs the extra "notebooks", the tools that estimates.py names, and cargo, go and cc for the rivals.
Each section keeps one set of figures for each default back end, so a run leaves those of other CPUs alone.
"""

import argparse
import os
import re
import sys
import time
import traceback
from pathlib import Path

from sections import arithmetic, elections, inputs, peers, primitives, rivals, scaling, verification
from sections.common import Setup

from lanecurve import _engine

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "performance.md"
_STAMPED = re.compile(r"\S.*?default back end `(?P<backend>\w+)`[^\n]*</sub>", re.S)
SECTIONS = {
    "machine": peers.machine,
    "peers": peers.operations,
    "rivals": rivals.rivals,
    "single-calls": peers.single_calls,
    "back-ends": scaling.back_ends,
    "threads": scaling.threads,
    "rows": scaling.rows,
    "batch-size": verification.batch_size,
    "bad-rows": verification.bad_rows,
    "signers": verification.signers,
    "prepared": verification.prepared,
    "message-length": verification.message_length,
    "forms": inputs.forms,
    "decode": inputs.decode,
    "outputs": inputs.outputs,
    "hashes": primitives.hashing,
    "boxes": primitives.boxes,
    "groups": arithmetic.groups,
    "strategies": arithmetic.strategies,
    "headline": elections.headline,
    "ballots": elections.ballots,
    "belenios": elections.belenios,
    "belenios-at-scale": elections.belenios_at_scale,
    "audit": elections.audit,
    "phases": arithmetic.phases,
    "cycles": arithmetic.cycles,
    "estimates": arithmetic.estimates,
}


def rewrite(page: Path, name: str, backend: str, figures: str) -> None:
    """Between `<!-- figures: NAME -->` and `<!-- end -->`, replace the figures that this back end gave.

    Each set of figures ends in a stamp that names its back end. The first ones of a back end go on top.
    """
    text = page.read_text(encoding="utf-8")
    regions = list(re.finditer(rf"<!-- figures: {name} -->\n(.*?)<!-- end -->", text, re.S))
    if len(regions) != 1:
        raise ValueError(f"{page} marks the section {name!r} {len(regions)} times")
    stored = {found["backend"]: found[0] for found in _STAMPED.finditer(regions[0][1])}
    kept = stored | {backend: figures} if backend in stored else {backend: figures} | stored
    start, end = regions[0].span(1)
    page.write_text(text[:start] + "\n\n".join(kept.values()) + "\n" + text[end:], encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)"
    )
    parser.add_argument("--quick", action="store_true", help="few rows and rounds, to try the command out")
    parser.add_argument("--page", type=Path, default=PAGE, help="a copy of the page; the charts go beside it")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(sorted(unknown))}: choose from {', '.join(SECTIONS)}")
    page = arguments.page.resolve()
    os.chdir(ROOT)  # where the build script and the other benchmarks expect to be
    backend = _engine.current().backend
    setup, failed = Setup(page.parent, backend, arguments.quick), []
    trial_run = " A trial run at reduced sizes." if arguments.quick else ""
    stamp = f"{_engine.cpu_name()}, default back end `{backend}`.{trial_run}"
    for name in arguments.sections or SECTIONS:
        start = time.perf_counter()
        try:
            body = SECTIONS[name](setup)
            rewrite(page, name, backend, f"{body}\n\n<sub>Section `{name}`: {stamp}</sub>")
        except Exception:  # go on with the other sections
            traceback.print_exc()
            failed.append(name)
        print(f"{name:<20}{time.perf_counter() - start:5.0f} s", flush=True)
    if failed:
        print(f"Failed, and left as they were: {' '.join(failed)}", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
