"""The platforms that get wheels, and what the scripts in this folder share."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("LANECURVE_BUILD_CACHE", ROOT / "build/platforms")).resolve()
os.environ["ZIG_GLOBAL_CACHE_DIR"] = os.environ["ZIG_LOCAL_CACHE_DIR"] = str(CACHE / "zig")

X86_BACKENDS = ("avx512ifma", "avx512", "avx512ifma256", "avxifma", "avx2", "sse2", "portable")
ARM_BACKENDS = ("neon", "portable")


@dataclass(frozen=True)
class Platform:
    name: str
    tag: str
    triple: str  # as zig spells it
    conda: str  # whose Python gives the headers

    @property
    def system(self) -> str:
        return self.triple.split("-")[1].split(".")[0]

    @property
    def backends(self) -> tuple[str, ...]:
        return X86_BACKENDS if self.triple.startswith("x86_64") else ARM_BACKENDS


@dataclass(frozen=True)
class Abi:
    tag: str
    python: str  # the conda package that gives the headers
    module: str  # what a Unix wheel calls the extension; {} is the platform's part of SOABI
    windows_module: str
    windows_library: str


PLATFORMS = {
    platform.name: platform
    for platform in (
        Platform("manylinux-x86_64", "manylinux_2_17_x86_64", "x86_64-linux-gnu.2.17", "linux-64"),
        Platform("manylinux-aarch64", "manylinux_2_17_aarch64", "aarch64-linux-gnu.2.17", "linux-aarch64"),
        Platform("musllinux-x86_64", "musllinux_1_2_x86_64", "x86_64-linux-musl", "linux-64"),
        Platform("windows-x86_64", "win_amd64", "x86_64-windows-gnu", "win-64"),
        Platform("macos-arm64", "macosx_11_0_arm64", "aarch64-macos.11.0", "osx-arm64"),
        Platform("macos-x86_64", "macosx_11_0_x86_64", "x86_64-macos.11.0", "osx-64"),
    )
}
STABLE = Abi("cp310-abi3", "python=3.10.20", "_core.abi3.so", "_core.pyd", "python3")
FREE_THREADED = Abi(
    "cp314-cp314t",
    "python=3.14.4=*_cp314t",
    "_core.cpython-314t-{}.so",
    "_core.cp314t-win_amd64.pyd",
    "python314t",
)


def wheel_in(folder: Path, platform: Platform, abi: Abi) -> Path:
    found = list(folder.glob(f"lanecurve-*-{abi.tag}-{platform.tag}.whl"))
    if len(found) != 1:
        sys.exit(f"{folder} must hold one {abi.tag} wheel for {platform.name}, and holds {len(found)}")
    return found[0]


def run(*command: object, **options: Any) -> str:
    """Return a command's output. If it fails, show that output and stop."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", **options
    )
    if done.returncode:
        sys.exit(f"{done.stdout}\nstatus {done.returncode} from: {' '.join(words)}")
    return done.stdout


def conda(name: str, platform: str, *arguments: str, **variables: str) -> Path:
    """An environment of conda-forge's packages for any platform, made once."""
    prefix = CACHE / "conda" / name
    stamp, wanted = prefix / "asked-for", " ".join(arguments)
    if not stamp.exists() or stamp.read_text() != wanted:
        shutil.rmtree(prefix, ignore_errors=True)
        create = ["micromamba", "create", "-y", "--override-channels", "-c", "conda-forge"]
        run(*create, "-p", prefix, "--platform", platform, *arguments, env=os.environ | variables)
        prefix.mkdir(parents=True, exist_ok=True)
        stamp.write_text(wanted)
    return prefix


def python_files(platform: Platform, abi: Abi) -> Path:
    """The platform's Python, unpacked and not installed, for its headers and import libraries."""
    packages = CACHE / "conda" / f"packages-{platform.conda}"
    options = "--download-only", "--no-deps"
    conda(
        f"headers-{platform.conda}-{abi.tag}",
        platform.conda,
        *options,
        abi.python,
        CONDA_OVERRIDE_OSX="11.0",
        CONDA_PKGS_DIRS=str(packages),
    )
    return min(packages.rglob(f"python-{abi.python.split('=')[1]}-*/include")).parent
