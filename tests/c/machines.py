"""Runs a test program, natively or under an emulator, and reads what it printed."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import newer_bochs

from build import run

TIMEOUT = 1800  # ends a hang; a busy machine can take over ten minutes for a run of Bochs
CYLINDER = 16 * 63 * 512

# The CPU on which Bochs runs each back end that a machine may lack.
MODELS = {
    "avx512ifma": "tigerlake",
    "avx512": "corei7_skylake_x",
    "avx512ifma256": "tigerlake",
    "avxifma": newer_bochs.MODEL,
}

BOCHSRC = """
cpu: model={model}, reset_on_triple_fault=0
memory: guest=256, host=256
romimage: file={program}.rom, address=0xffff0000
ata0-master: type=disk, path={program}.image, mode=flat, cylinders=0, heads=16, spt=63
vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest
display_library: term
sound: driver=dummy
speaker: enabled=0
port_e9_hack: enabled=1
panic: action=fatal
log: {log}
"""


class Report(NamedTuple):
    offered: list[str]  # by the dispatcher, fastest first
    digests: dict[str, str]  # of the back ends that passed


def read(output):
    if not re.search(r"^finished$", output, re.MULTILINE):
        raise SystemExit(f"{output}\nthe tests did not finish")
    return Report(re.findall(r"offered (\w+)", output), dict(re.findall(r"passed (\w+) (\w+)", output)))


def hosted(*command):
    return read(run(*command, timeout=TIMEOUT))


def bochs(program, model):
    return read(bochs_output(program, model))


def bochs_output(program, model):
    disk = Path(f"{program}.image")
    os.truncate(disk, -(-disk.stat().st_size // CYLINDER) * CYLINDER)
    settings, log = Path(f"{program}.{model}"), Path(f"{program}.{model}.log")
    settings.write_text(BOCHSRC.format(program=program, model=model, log=log))
    commands = Path(f"{program}.{model}.commands")
    commands.write_text("continue\nquit\n")  # Debian builds Bochs with its debugger
    emulator = newer_bochs.command() if model == newer_bochs.MODEL else ["bochs"]
    done = subprocess.run(
        [*emulator, "-q", "-f", settings, "-rc", commands],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"TERM": "xterm"},
        timeout=TIMEOUT,
        check=False,  # it exits with 1 even when asked to
    )
    return log.read_text(errors="replace")[-3000:] + "\n" + done.stdout.decode(errors="replace")
