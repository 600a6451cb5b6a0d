"""The clocks that timings go by, and whether other programs are using the cores."""

import concurrent.futures
import hashlib
import sys
import time

# Windows counts CPU time in steps of 16 ms, which is longer than a turn, so there the wall clock stands in.
HAS_CPU_TIME = sys.platform != "win32"
wall = time.perf_counter
process = time.process_time if HAS_CPU_TIME else wall
thread = time.thread_time if HAS_CPU_TIME else wall

LEAST_SECONDS = 1e-9  # what a time that was too short for its clock counts as, so that it can divide
_PROBE_SECONDS = 0.02  # several of a scheduler's time slices


def _share_of_a_core(_: int) -> float:
    data, digest = bytes(1 << 20), hashlib.sha512()
    start, used = wall(), thread()
    while wall() - start < _PROBE_SECONDS:
        digest.update(data)  # which releases the GIL, so these threads do not wait for each other
    return (thread() - used) / (wall() - start)


def free_share(cores: int) -> float:
    """Keep so many threads busy for a moment, and return the share of that time for which they had a core."""
    with concurrent.futures.ThreadPoolExecutor(cores) as pool:
        return sum(pool.map(_share_of_a_core, range(cores))) / cores
