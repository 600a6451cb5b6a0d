"""Check that a wheel is what its tags say: its symbols, its libraries and its back ends."""

import json
import re
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import capstone
import pefile
from elftools.elf.elffile import ELFFile
from macholib import mach_o
from macholib.MachO import MachO
from targets import STABLE, Abi, Platform, run

_WINDOWS_OWN = re.compile(r"kernel32\.dll|api-ms-win-crt-[\w-]+\.dll")
_ALIGNED_SPILL = re.compile(r"([yz])mmword ptr \[r[sb]p\b")
_AVX_IFMA = re.compile(
    rb"\xc4[\x42\x62\xc2\xe2][\x85-\xfd][\xb4\xb5][\xc0-\xff]"
)  # as csrc/simd/vex.h has it


def audit(wheel: Path, platform: Platform, abi: Abi) -> None:
    if abi is STABLE:
        run("abi3audit", "--strict", wheel)
    with zipfile.ZipFile(wheel) as archive, tempfile.TemporaryDirectory() as folder:
        (name,) = (name for name in archive.namelist() if name.endswith((".so", ".pyd")))
        module = Path(archive.extract(name, folder))
        content = module.read_bytes()
        faults = [f"no back end {name}" for name in platform.backends if f"{name}\0".encode() not in content]
        if platform.system == "linux":
            faults += _linux(wheel, module, platform)
        elif platform.system == "windows":
            faults += _windows(module, abi)
        else:
            faults += _macos(module, platform)
    if faults:
        sys.exit("\n".join(f"{wheel.name}: {fault}" for fault in faults))


def _linux(wheel: Path, module: Path, platform: Platform) -> Iterator[str]:
    shown = run("auditwheel", "show", "--json", wheel)
    tag = json.loads(shown[shown.index("{") :])["overall_tag"]
    if tag != platform.tag:
        yield f"auditwheel gives the tag {tag}"
    with module.open("rb") as file:
        dynamic = ELFFile(file).get_section_by_name(".dynamic")
        needed = [entry.needed for entry in dynamic.iter_tags("DT_NEEDED")]
    if needed != ["libc.musl-x86_64.so.1" if "musl" in platform.tag else "libc.so.6"]:
        yield f"it needs {needed}"


def _macos(module: Path, platform: Platform) -> Iterator[str]:
    (header,) = MachO(str(module)).headers
    commands = {load.cmd: command for load, command, _ in header.commands}
    major, minor, architecture = platform.tag.split("_", 3)[1:]
    if mach_o.CPU_TYPE_NAMES[header.header.cputype].lower() != architecture:
        yield "it is for another CPU"
    if commands[mach_o.LC_BUILD_VERSION].minos != int(major) << 16 | int(minor) << 8:
        yield "it is for another version of macOS"
    if architecture == "arm64" and mach_o.LC_CODE_SIGNATURE not in commands:
        yield "it has no signature, so Apple silicon would not load it"
    if (needed := [name for _, _, name in header.walkRelocatables()]) != ["/usr/lib/libSystem.B.dylib"]:
        yield f"it needs {needed}"


def _windows(module: Path, abi: Abi) -> Iterator[str]:
    image = pefile.PE(data=module.read_bytes())
    if image.FILE_HEADER.Machine != pefile.MACHINE_TYPE["IMAGE_FILE_MACHINE_AMD64"]:
        yield "it is for another CPU"
    needed = [entry.dll.decode().lower() for entry in image.DIRECTORY_ENTRY_IMPORT]
    if [name for name in needed if not _WINDOWS_OWN.fullmatch(name)] != [f"{abi.windows_library}.dll"]:
        yield f"it needs {needed}"
    if b"PyInit__core" not in [symbol.name for symbol in image.DIRECTORY_ENTRY_EXPORT.symbols]:
        yield "it does not export PyInit__core"
    if abi is STABLE:  # both wheels link the same objects
        yield from _calling_convention(image)


def _instructions(decoder: capstone.Cs, code: bytes) -> Iterator[tuple[str, str]]:
    """Names and operands. capstone stops at AVX-IFMA, so its destination register is read here."""
    while True:
        done = 0
        for _, size, name, operands in decoder.disasm_lite(code, 0):
            done += size
            yield name, operands
        if not _AVX_IFMA.match(code, done):
            return
        yield "vpmadd52", f"ymm{(code[done + 4] >> 3 & 7) + (0 if code[done + 1] & 0x80 else 8)}"
        code = code[done + 5 :]


def _calling_convention(image: pefile.PE) -> Iterator[str]:
    """Windows aligns the stack to 16 bytes only, and has the callee keep xmm6 to xmm15.

    The code is read, not run, so this covers AVX-512 on a machine that lacks it.
    """
    decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    widest = 0
    for entry in image.DIRECTORY_ENTRY_EXCEPTION:
        start, size = entry.struct.BeginAddress, entry.struct.EndAddress - entry.struct.BeginAddress
        aligned, needed, used, saved = 16, 16, set(), set()
        for name, operands in _instructions(decoder, image.get_data(start, size)):
            if name == "and" and operands.startswith("rsp, "):
                aligned = -int(operands[5:], 16) % 2**64
            elif name.startswith(("vmovdqa", "vmovap")) and (spill := _ALIGNED_SPILL.search(operands)):
                needed = max(needed, 32 if spill[1] == "y" else 64)
            if written := re.match(r"[xyz]mm([6-9]|1[0-5])\b", operands):
                used.add(written[1])
            elif stored := re.fullmatch(r"xmmword ptr \[r[sb]p.*\], xmm(\d+)", operands):
                saved |= {stored[1]} - used
        widest = max(widest, needed)
        if needed > aligned:
            yield f"the function at {start:#x} spills {needed} bytes to a stack aligned to {aligned}"
        if used - saved:
            yield f"the function at {start:#x} overwrites xmm{min(used - saved)} without saving it"
    if widest != 64:
        yield "no spill of a zmm register was found, so the alignment went unchecked"
