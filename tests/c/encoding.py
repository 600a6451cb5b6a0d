"""The bytes of csrc/simd/vex.h against the GNU assembler's, which must be 2.40 or later."""

import itertools
from pathlib import Path

from build import included, run

INSTRUCTIONS = {"vpmadd52luq": "0xb4", "vpmadd52huq": "0xb5"}
REGISTERS = [f"%%ymm{number}" for number in range(16)]


def machine_code(folder, compiler, texts):
    """What these texts of asm statements assemble to."""
    body = "".join(f'__asm__("{text}" :);\n' for text in texts)
    code = Path(folder, "encoding.o")
    source = f'void f(void) {{ __asm__(".pushsection .sample" :); {body} __asm__(".popsection" :); }}'
    run(*compiler, "-c", "-x", "c", "-", "-o", code, input=source)
    run("objcopy", f"--dump-section=.sample={code}.bytes", code)
    return Path(f"{code}.bytes").read_bytes()


def agrees(folder, compiler):
    """Whether this compiler makes the right five bytes of both instructions, on any three registers."""
    ours, theirs = [], []
    for name, opcode in INSTRUCTIONS.items():
        source = included("simd/vex.h") + f"VEX_0F38_W1({opcode})"
        text = run(*compiler, "-Icsrc", "-E", "-P", "-x", "c", "-", input=source).strip()[1:-1]
        for first, second, third in itertools.product(REGISTERS, repeat=3):
            ours.append(text.replace("%0", first).replace("%1", second).replace("%2", third))
            theirs.append(f"%{{vex%}} {name} {third}, {second}, {first}")
    expected = machine_code(folder, ["gcc"], theirs)
    return len(expected) == 5 * len(theirs) and machine_code(folder, compiler, ours) == expected
