"""Build the sdist, and cross-compile wheels from it with zig's clang. One commit gives the same bytes."""

import argparse
import fcntl
import gzip
import os
import runpy
import shutil
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from audit import audit
from targets import CACHE, FREE_THREADED, PLATFORMS, ROOT, STABLE, Abi, Platform, python_files, run

WORK = CACHE / "work"  # a fixed path, so that zig's cache knows the files again
ZIG = [sys.executable, "-m", "ziglang", "cc"]


def make_sdist(out: Path) -> Path:
    """From the tracked files alone. setuptools records times and owners, so the archive is packed again."""
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1]:
        (WORK / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, WORK / "checkout" / name)
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", WORK, WORK / "checkout")
    (built,) = WORK.glob("*.tar.gz")
    with (
        tarfile.open(built) as source,
        gzip.GzipFile(out / built.name, "wb", mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as target,
    ):
        for member in sorted(source, key=lambda member: member.name):
            plain = tarfile.TarInfo(member.name)
            plain.type, plain.size = member.type, member.size
            plain.mode = 0o755 if member.mode & 0o100 else 0o644
            plain.mtime = int(os.environ["SOURCE_DATE_EPOCH"])
            target.addfile(plain, source.extractfile(member))
    return out / built.name


def lay_out_python() -> Path:
    """All that a wheel holds but the extension, as setuptools would put it there."""
    pure = WORK / "pure"
    run(sys.executable, "setup.py", "build_py", "--build-lib", pure)
    hook = "import sys, setuptools.build_meta as m; m.prepare_metadata_for_build_wheel(sys.argv[1])"
    run(sys.executable, "-c", hook, pure)
    for leftover in pure.glob("*.egg-info"):
        shutil.rmtree(leftover)
    return pure


def compile_core(platform: Platform, sources: list[str], flags: list[str]) -> list[Path]:
    """The core takes only <string.h> from the C library, so glibc and musl get the very same machine code."""
    triple = platform.triple.replace("linux-musl", "linux-gnu.2.17")
    (WORK / triple).mkdir(exist_ok=True)

    def compile_one(source: str) -> Path:
        target = WORK / triple / f"{source.replace('/', '-')}.o"
        run(*ZIG, "-target", triple, "-fPIC", *flags, "-c", source, "-o", target)
        return target

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_one, sources))


def link(platform: Platform, abi: Abi, objects: list[Path], flags: list[str], package: Path) -> None:
    """Compile cffi's wrapper against the platform's own Python headers, and link it with the core."""
    python = python_files(platform, abi)
    headers = min(python.glob("include/**/Python.h")).parent
    zig = [*ZIG, "-target", platform.triple]
    # Windows has one pyconfig.h for both builds, which leaves this to the caller.
    threads = ["-DPy_GIL_DISABLED=1", "-D_CFFI_NO_LIMITED_API"] if abi is FREE_THREADED else []
    wrapper = WORK / "wrapper.o"
    run(*zig, "-fPIC", *flags, *threads, f"-I{headers}", "-c", "_core.c", "-o", wrapper)

    if platform.system == "windows":
        name, options = abi.windows_module, ["-s", python / f"libs/{abi.windows_library}.lib"]
    elif platform.system == "macos":
        name = abi.module.format("darwin")
        options = ["-s", "-undefined", "dynamic_lookup", f"-Wl,-install_name,@rpath/{name}"]
    else:
        name, options = abi.module.format(platform.triple.split(".")[0]), []
    run(*zig, "-shared", "-O2", wrapper, *objects, *options, "-o", WORK / name)
    if platform.triple.endswith("musl"):
        run("patchelf", "--replace-needed", "libc.so", "libc.musl-x86_64.so.1", WORK / name)
    shutil.move(WORK / name, package)


def pack(platform: Platform, abi: Abi, folder: Path, out: Path) -> Path:
    (metadata,) = folder.glob("*.dist-info")
    tag = f"{abi.tag}-{platform.tag}"
    fields = {"Wheel-Version": "1.0", "Generator": "lanecurve", "Root-Is-Purelib": "false", "Tag": tag}
    (metadata / "WHEEL").write_text("".join(f"{name}: {value}\n" for name, value in fields.items()))
    for path in folder.rglob("*"):
        path.chmod(0o755 if path.is_dir() or path.suffix == ".so" else 0o644)
    run(sys.executable, "-m", "wheel", "pack", folder, "--dest-dir", out)
    return out / f"{metadata.stem}-{tag}.whl"


def make(out: Path, platforms: list[Platform]) -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    sdist = make_sdist(out)
    print(sdist.name, flush=True)
    (WORK / "source").mkdir()
    run("tar", "-xf", sdist, "--strip-components=1", "-C", WORK / "source")
    os.chdir(WORK / "source")
    pure = lay_out_python()
    extension = runpy.run_path("csrc/build_ffi.py")
    extension["ffi"].emit_c_code("_core.c")
    # Without a frame pointer clang spills vectors to an unaligned stack, and a product takes 13% longer.
    flags = [*extension["FLAGS"], "-fno-omit-frame-pointer", "-Icsrc"]

    for platform in platforms:
        objects = compile_core(platform, extension["files"]("*.c"), flags)
        for abi in (STABLE, FREE_THREADED):
            folder = shutil.copytree(pure, WORK / f"{platform.name}-{abi.tag}")
            link(platform, abi, objects, flags, folder / "lanecurve")
            wheel = pack(platform, abi, folder, WORK)
            audit(wheel, platform, abi)
            print(shutil.move(wheel, out / wheel.name).name, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog=".ci/wheels", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument(
        "platforms", nargs="*", metavar="PLATFORM", help=f"{', '.join(PLATFORMS)} (default: all)"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.platforms) - set(PLATFORMS):
        parser.error(f"no platform {min(unknown)!r}; choose from {', '.join(PLATFORMS)}")
    arguments.out.mkdir(parents=True, exist_ok=True)

    os.environ.setdefault("SOURCE_DATE_EPOCH", run("git", "log", "-1", "--format=%ct", cwd=ROOT).strip())
    with open(CACHE / "work.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        make(arguments.out.resolve(), [PLATFORMS[name] for name in arguments.platforms or PLATFORMS])


if __name__ == "__main__":
    main()
