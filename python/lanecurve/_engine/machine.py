"""What the operating system says about the processor."""

import functools
import math
import os
import struct
import sys
from contextlib import suppress
from pathlib import Path


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""


def _sysctl(name: str) -> str:
    import subprocess

    try:
        done = subprocess.run(["/usr/sbin/sysctl", "-n", name], capture_output=True, text=True, check=False)
    except OSError:
        return ""
    return done.stdout.strip()


def cpu_name() -> str:
    import platform

    if sys.platform == "win32":
        import winreg

        path = r"HARDWARE\DESCRIPTION\System\CentralProcessor\0"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key:
            return str(winreg.QueryValueEx(key, "ProcessorNameString")[0]).strip()
    for line in _read(Path("/proc/cpuinfo")).splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return (sys.platform == "darwin" and _sysctl("machdep.cpu.brand_string")) or platform.machine()


def _mount(root: Path, controllers: str) -> Path:
    """In version 1, a control group's folder lists its controllers in any order, as in `cpuacct,cpu`."""
    top = root / "sys/fs/cgroup"
    if not controllers:
        return top
    return next((path for path in top.glob("*cpu*") if "cpu" in path.name.split(",")), top / controllers)


def _quota(root: Path) -> float:
    """The tightest CPU quota of this process's control groups and their parents, in cores."""
    least = math.inf
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        own = Path(name.lstrip("/"))
        for group in (own, *own.parents):
            folder = _mount(root, controllers) / group
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            words = " ".join(_read(folder / file) for file in files).split()
            if len(words) == 2 and all(word.isdecimal() and int(word) for word in words):
                least = min(least, int(words[0]) / int(words[1]))
    return least


@functools.lru_cache(maxsize=4)
def _cores_among(cpus: frozenset[int], root: Path) -> int:
    topology = root / "sys/devices/system/cpu"
    cores = {_read(topology / f"cpu{cpu}/topology/thread_siblings_list") or cpu for cpu in cpus}
    return math.ceil(min(len(cores), _quota(root)))


@functools.cache
def _cores_without_affinity() -> int:
    if sys.platform == "win32":
        import ctypes

        # One record for each core, of every processor group. The first call gives their total size.
        describe, cores_only = ctypes.windll.kernel32.GetLogicalProcessorInformationEx, 0
        size = ctypes.c_uint32(0)
        describe(cores_only, None, ctypes.byref(size))
        records = ctypes.create_string_buffer(size.value)
        if describe(cores_only, records, ctypes.byref(size)):
            _, record_size = struct.unpack_from("II", records)
            return size.value // int(record_size)
    physical = _sysctl("hw.physicalcpu") if sys.platform == "darwin" else ""
    return int(physical) if physical.isdecimal() else os.cpu_count() or 1


def usable_cores() -> int:
    """The physical cores that this process may use. Two threads on one core share its multipliers."""
    if hasattr(os, "sched_getaffinity"):
        return _cores_among(frozenset(os.sched_getaffinity(0)), Path("/"))
    return _cores_without_affinity()
