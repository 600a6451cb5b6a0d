"""Install wheels as a user does, then run the demo and the sdist's tests on them, away from the checkout."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from machines import Machine, machine_for
from targets import CACHE, FREE_THREADED, PLATFORMS, ROOT, STABLE, Abi, Platform, run, wheel_in


def _without(*paths: str) -> list[str]:
    return [f"--ignore=tests/{path}" for path in paths]


# These test the source, the docs or the benchmarks, with tools of the machine that develops them.
_PACKAGE_ONLY = _without(
    "c",
    "proofs",
    "packaging",
    "typing",
    "test_layers.py",
    "text/test_secret_digits.py",
    "bench/test_figures.py",
)
_THREADS = [
    *(f"tests/{path}" for path in ("engine", "test_dispatch.py", "test_platforms.py", "jobs/test_pool.py")),
    "tests/ed25519/test_prepared.py",
]
# Every C function, and all that asks the system for something. What is left out is plain Python.
_MACHINE_CODE = [
    *_THREADS,
    *(f"tests/{path}" for path in ("ed25519", "exchange", "groups", "field", "hashes", "cli")),
    *(f"tests/text/test_{name}.py" for name in ("decode", "json", "rows")),
    *(f"tests/tables/test_{name}.py" for name in ("csv", "json")),
    "tests/belenios/test_official.py",
]


class Trial(NamedTuple):
    platform: Platform
    abi: Abi
    python: str


TRIALS = {name: Trial(platform, STABLE, "3.12") for name, platform in PLATFORMS.items()}
TRIALS["musllinux-x86_64"] = Trial(PLATFORMS["musllinux-x86_64"], STABLE, "3")  # whichever Debian has
TRIALS |= {
    f"{name}-free-threaded": Trial(platform, FREE_THREADED, "3.14.4=*_cp314t")
    for name, platform in PLATFORMS.items()
    if "musl" not in name
}


def selection(trial: Trial, machine: Machine) -> list[str]:
    if trial.abi is FREE_THREADED:
        return _THREADS
    if machine.how == "under qemu":
        return _MACHINE_CODE
    if "musl" in trial.platform.name:  # DuckDB has no wheel for it, and matplotlib needs Alpine's zlib
        return [*_PACKAGE_ONLY, "-k", "not chart and not dataframes.md and not examples_of_its_manual"]
    if machine.how == "under Wine":  # doctest asks after every loaded file for each docstring, for minutes
        return [*_PACKAGE_ONLY, "-k", "not examples_in_docstrings"]
    return [] if trial.platform.name == "manylinux-x86_64" else _PACKAGE_ONLY


def pip_options(trial: Trial, version: str) -> list[str]:
    """To fetch for the trial's platform, under any of the tags that libraries publish for it."""
    spellings = ("", ""), ("_2_17_", "_2_28_"), ("_2_17_", "2014_"), ("_11_0_", "_14_0_")
    tags = [f"--platform={trial.platform.tag.replace(*pair)}" for pair in spellings]
    abi = ["--abi=cp314t"] if trial.abi is FREE_THREADED else []
    return [*tags, *abi, f"--python-version={version}", "--only-binary=:all:"]


def download_core(trial: Trial, version: str) -> Path:
    """A folder with pip and the wheel's two dependencies, so that the platform's pip needs no network."""
    folder = CACHE / "downloads" / f"{trial.platform.name}-{trial.abi.tag}"
    options = pip_options(trial, version)
    if not folder.exists():
        run(sys.executable, "-m", "pip", "download", *options, "--dest", folder, "pip", "numpy", "cffi")
    return folder


def install_test_libraries(trial: Trial, version: str, wheel: Path) -> Path:
    """What the tests compare with. uv can resolve them for another platform."""
    folder = CACHE / "libraries" / f"{trial.platform.name}-{trial.abi.tag}"
    if trial.abi is FREE_THREADED:  # not all of the test extra has such wheels
        pip = sys.executable, "-m", "pip", "install", "--no-compile", "--upgrade", "--target", folder
        wanted = "pytest", "colorama", "pynacl", "cryptography", "cryptography-vectors", "tqdm", "pyarrow"
        run(*pip, *pip_options(trial, version), *wanted)
        return folder
    cpu = trial.platform.triple.partition("-")[0]
    linux = "unknown-linux-musl" if "musl" in trial.platform.name else "manylinux_2_28"
    system = {"linux": linux, "windows": "pc-windows-msvc", "macos": "apple-darwin"}[trial.platform.system]
    options = [f"--python-platform={cpu}-{system}", f"--python-version={version}", "--only-binary=:all:"]
    uv = ["uv", "pip", "install", "--no-config", f"--cache-dir={CACHE / 'uv'}", f"--python={sys.executable}"]
    excluded = CACHE / "not-needed.txt"
    excluded.write_text("duckdb\n" if "musl" in trial.platform.name else "")
    run(*uv, *options, "--excludes", excluded, "--target", folder, f"{wheel}[test]")
    for own in folder.glob("lanecurve*"):
        shutil.rmtree(own)
    return folder


def try_wheel(trial: Trial, machine: Machine, out: Path, work: Path, tests: list[str]) -> bool:
    wheel = wheel_in(out, trial.platform, trial.abi)
    base = machine.start()
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PIP_"))
    }
    environment |= machine.environment

    def call(program: Path, *arguments: object, **changes: str) -> str:
        command = *machine.command(program), *arguments
        return run(*command, cwd=work, env=environment | changes, stdin=subprocess.DEVNULL).strip()

    version = call(base, "-c", "import sys; print('%d.%d' % sys.version_info[:2])")
    downloads = download_core(trial, version)
    call(base, "-m", "venv", "--without-pip", machine.path(work / "fresh"))
    scripts = work / "fresh" / ("Scripts" if trial.platform.system == "windows" else "bin")
    suffix = ".exe" if trial.platform.system == "windows" else ""
    python, lanecurve = scripts / f"python{suffix}", scripts / f"lanecurve{suffix}"

    # Nothing but the new environment is on the PATH, so no compiler is.
    bare = {"PATH": str(scripts)}
    pip = machine.path(max(downloads.glob("pip-*.whl")) / "pip")
    offline = "--no-index", "--no-compile", "--find-links", machine.path(downloads)
    call(python, pip, "install", *offline, machine.path(wheel), **bare)
    print(call(lanecurve, "info", **bare), call(lanecurve, "demo", "-n", 2000, **bare), sep="\n", flush=True)

    packages = next((work / "fresh").glob("[Ll]ib/**/site-packages"))
    libraries = install_test_libraries(trial, version, wheel)
    (packages / "libraries.pth").write_text(f"{machine.path(libraries)}\n")
    (sdist,) = out.glob("lanecurve-*.tar.gz")
    shutil.unpack_archive(sdist, work)
    vectors = Path(os.environ.get("LANECURVE_VECTORS", ROOT.parent / "shared/vectors")).resolve()
    command = [*machine.command(python), "-m", "pytest", "-q", "-pno:cacheprovider", "-pno:benchmark", *tests]
    # Through a pipe, since Python under Wine cannot start with a file as its standard output.
    with subprocess.Popen(
        command,
        cwd=work / sdist.name.removesuffix(".tar.gz"),
        env=environment | {"LANECURVE_VECTORS": machine.path(vectors)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        while more := process.stdout.read1():
            os.write(1, more)
    return process.returncode == 0


def main() -> None:
    words = sys.argv[1:]
    own = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(prog=".ci/try-wheels", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=f"{', '.join(TRIALS)} (default: all)")
    arguments = parser.parse_args(words[:own])
    if unknown := set(arguments.trials) - set(TRIALS):
        parser.error(f"no trial {min(unknown)!r}; choose from {', '.join(TRIALS)}")

    results = {}
    for name in arguments.trials or TRIALS:
        trial, started = TRIALS[name], time.monotonic()
        machine = machine_for(trial.platform, trial.python)
        if machine is None:
            results[name] = "FAILED: it cannot run here" if arguments.trials else "built, and not run"
            continue
        print(f"== {name}, {machine.how}", flush=True)
        # Users' folders have spaces and accents in their names.
        with tempfile.TemporaryDirectory(prefix="lanecurve é ") as work:
            tests = words[own + 1 :] or selection(trial, machine)
            try:
                passed = try_wheel(trial, machine, arguments.out.resolve(), Path(work), tests)
            finally:
                machine.stop()
        results[name] = (
            f"{'passed' if passed else 'FAILED'} {machine.how} in {time.monotonic() - started:.0f} s"
        )
    print(*(f"{name}: {result}" for name, result in results.items()), sep="\n")
    sys.exit(any("FAILED" in result for result in results.values()))


if __name__ == "__main__":
    main()
