"""A Python for each platform: this machine's own kind, or one that x86-64 Debian can stand in for."""

import os
import platform
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from targets import CACHE, Platform, conda, run

_HERE = Path(__file__).parent
_NATIVE = {
    ("Linux", "x86_64"): "manylinux-x86_64",
    ("Linux", "aarch64"): "manylinux-aarch64",
    ("Windows", "AMD64"): "windows-x86_64",
    ("Darwin", "arm64"): "macos-arm64",
    ("Darwin", "x86_64"): "macos-x86_64",
}.get((platform.system(), platform.machine()))


@dataclass
class Machine:
    """A platform's own hardware. The subclasses stand in for one."""

    platform: Platform
    version: str  # of Python, as conda spells it
    environment: dict[str, str] = field(default_factory=dict)
    how = "natively"

    def start(self) -> Path:
        """Fetch what is missing, and return the interpreter."""
        prefix = self._conda()
        windows = self.platform.system == "windows"
        library = "Library/bin/libsodium.dll" if windows else f"lib/libsodium.{self._library_suffix()}"
        self.environment["LANECURVE_SODIUM"] = self.path(prefix / library)
        return prefix / ("python.exe" if windows else "bin/python")

    def stop(self) -> None:
        """End whatever `start` left running."""

    def command(self, program: Path) -> list[str]:
        return [str(program)]

    def path(self, path: Path) -> str:
        """What the platform's programs call a file of this machine."""
        return str(path)

    def _library_suffix(self) -> str:
        return "dylib" if self.platform.system == "macos" else "so"

    def _conda(self) -> Path:
        name = f"{self.platform.conda}-{self.version.partition('=')[0]}"
        return conda(name, self.platform.conda, f"python={self.version}", "libsodium")


class Qemu(Machine):
    how = "under qemu"

    def start(self) -> Path:
        _install("qemu-user", "libc6-arm64-cross")
        real = super().start().resolve()
        # Python takes this script for itself, so the processes that tests start are emulated too.
        script = real.with_name("python-under-qemu")
        qemu = f"{shutil.which('qemu-aarch64')} -cpu neoverse-n1 -L /usr/aarch64-linux-gnu"
        script.write_text(f'#!/bin/sh\nexec {qemu} -0 "$0" "{real}" "$@"\n')
        script.chmod(0o755)
        return script


class Musl(Machine):
    how = "natively, on musl"

    def start(self) -> Path:
        libraries = "zlib1g-dev", "libbz2-dev", "liblzma-dev", "libffi-dev", "libssl-dev", "libsodium23"
        _install("musl-tools", "make", "dpkg-dev", "python3", *libraries)
        prefix = CACHE / "musl-python"
        if not (prefix / "bin/python").exists():
            run(_HERE / "musl-python", prefix)
        sodium = shutil.copy("/usr/lib/x86_64-linux-gnu/libsodium.so.23", prefix)
        run("patchelf", "--remove-needed", "ld-linux-x86-64.so.2", sodium)
        self.environment["LANECURVE_SODIUM"] = sodium
        return prefix / "bin/python"


class Wine(Machine):
    how = "under Wine"
    _server = None

    def start(self) -> Path:
        _install("wine", "wine64")
        fetched = super().start().parent
        home = CACHE / "wine"
        # Microsoft's own C runtime, which conda-forge ships, and none of Wine's offers to download more.
        overrides = "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe="
        self.environment |= {"WINEPREFIX": str(home), "WINEDLLOVERRIDES": overrides, "WINEDEBUG": "-all"}
        if not home.exists():
            run("wineboot", "--init", env=os.environ | self.environment)
            run("winecfg", "-v", "win10", env=os.environ | self.environment)
            run("wineserver", "--wait", env=os.environ | self.environment)
        # Every file operation waits for the server. Left to detach itself, it is slow on a busy machine.
        server = "/usr/lib/wine/wineserver64", "--foreground", "--persistent"
        self._server = subprocess.Popen(server, env=os.environ | self.environment)
        # The first program starts Wine's services, which would hold its output open for as long as they live.
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(
            [*self.command(Path("cmd")), "/c", "exit"], env=os.environ | self.environment, **nowhere
        )
        prefix = home / "drive_c" / fetched.name
        if not prefix.exists():
            # Wine crashes in _wmi, which Python can do without. Beside Lib, a lib would be ambiguous.
            shutil.copytree(fetched, prefix, ignore=shutil.ignore_patterns("lib", "_wmi*.pyd", "*.pdb"))
        # Wine 8 has only a stub of CopyFile2, which shutil prefers where Python offers it.
        (prefix / "Lib/sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")
        random = home / "drive_c/windows/system32/bcryptprimitives.dll"
        if not random.exists():
            zig = sys.executable, "-m", "ziglang", "cc", "-target", self.platform.triple
            run(*zig, "-shared", "-s", _HERE / "process_prng.c", "-ladvapi32", "-o", random)
        self.environment["WINEPATH"] = f"{self.path(prefix)};{self.path(prefix / 'Library/bin')}"
        return prefix / "python.exe"

    def stop(self) -> None:
        if self._server:
            self._server.send_signal(signal.SIGINT)  # it ends its programs first
            self._server.wait()

    def command(self, program: Path) -> list[str]:
        return ["/usr/lib/wine/wine64", str(program)]

    def path(self, path: Path) -> str:
        drive = CACHE / "wine/drive_c"
        name = f"C:/{path.relative_to(drive)}" if path.is_relative_to(drive) else f"Z:{path}"
        return name.replace("/", "\\")


def machine_for(target: Platform, version: str) -> Machine | None:
    """None if the platform cannot run here."""
    if target.name == _NATIVE:
        return Machine(target, version)
    stand_ins = {"manylinux-aarch64": Qemu, "musllinux-x86_64": Musl, "windows-x86_64": Wine}
    if _NATIVE == "manylinux-x86_64" and target.name in stand_ins:
        return stand_ins[target.name](target, version)
    return None


def _install(*packages: str) -> None:
    """Debian's packages, where they are missing."""
    listed = run("dpkg-query", "-W", "-f", "${Package}:${db:Status-Status}\n").split()
    if missing := [name for name in packages if f"{name}:installed" not in listed]:
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "-y", "--no-install-recommends", *missing)
