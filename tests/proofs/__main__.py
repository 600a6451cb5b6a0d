"""The command .ci/proofs."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from .backend import shipped_names
from .checking import Report, check_backend, failures_in_text
from .faults import FAULTS, check_fault


def main() -> int:
    root = Path.cwd()
    names = shipped_names(root)
    parser = argparse.ArgumentParser(
        prog=".ci/proofs", description="Prove the limb arithmetic. An option leaves out the planted faults."
    )
    parser.add_argument("--backend", choices=names, help="only this back end")
    parser.add_argument("--function", metavar="PATTERN", help="only these functions, such as 'fe_mul*'")
    options = parser.parse_args()
    everything = not (options.backend or options.function)

    failures: list[str] = []
    total = Report()
    with ProcessPoolExecutor() as pool:
        chosen = [options.backend] if options.backend else names
        for job in [pool.submit(check_backend, root, name, options.function or "*") for name in chosen]:
            failed, report = job.result()
            print(*report.summary, sep="\n", flush=True)
            failures += failed
            total.files |= report.files
            total.arithmetic |= report.arithmetic
            total.combinations += report.combinations
        if not total.combinations and not failures:
            failures.append(f"no function with a claim matches {options.function}")
        if everything:
            failures += failures_in_text(root, total)
        # A planted fault shows nothing unless the source is proved without it.
        if everything and not failures:
            failures += filter(None, pool.map(check_fault, [root] * len(FAULTS), FAULTS))
            print(f"caught {len(FAULTS) - len(failures)} of {len(FAULTS)} planted faults")
    for failure in failures:
        print(f"FAILED: {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
