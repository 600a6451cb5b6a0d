"""Bochs 3, the first that has AVX-IFMA. Debian 12 has 2.7, so there it is unpacked from Debian 13."""

import atexit
import functools
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from build import run

MODEL = "arrow_lake"  # AVX-IFMA, and no AVX-512
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


@functools.cache
def command():
    """The command that starts it. Nothing is installed, and the files go when this process ends."""
    models = subprocess.run(["bochs", "--help", "cpu"], capture_output=True, text=True, check=False)
    if MODEL in models.stdout + models.stderr:
        return ["bochs"]
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    _unpack(folder, ["bochs", "bochs-term", "libc6"])
    libraries = folder / "usr/lib/x86_64-linux-gnu"
    loader = [libraries / "ld-linux-x86-64.so.2", "--library-path", libraries]
    return ["env", f"LTDL_LIBRARY_PATH={libraries}/bochs/plugins", *loader, folder / "usr/bin/bochs-bin"]


def _unpack(folder, packages):
    """From this machine's own mirror, with apt's state in the folder. apt checks the signatures."""
    mirror = re.search(r"'(\S+)/dists/bookworm/InRelease'", run("apt-get", "update", "--print-uris"))
    if not mirror:
        raise SystemExit("the tests of avxifma need Bochs 3, or Debian 12's apt to fetch it")
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "sources.list").write_text(
        f"deb [target=Packages signed-by={KEYRING}] {mirror[1]} trixie main\n"
    )
    settings = {
        "Dir::Etc::sourcelist": folder / "sources.list",
        "Dir::Etc::sourceparts": "-",
        "Dir::State::lists": folder / "lists",
        "Dir::Cache": folder,
        "Acquire::Retries": 3,
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt, "update", stderr=subprocess.STDOUT)
    run(*apt, "download", *(f"{name}/trixie" for name in packages), cwd=folder, stderr=subprocess.STDOUT)
    for package in folder.glob("*.deb"):
        run("dpkg-deb", "-x", package, folder)
