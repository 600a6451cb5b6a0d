"""Writes a library as assembly: its image, untouched, and a copy of its instructions with probes added.

Only branches and distances are encoded anew. The copy reads the image's own constants and tables.
"""

from . import arm, x86
from .library import PAGE

PROBES = {"x86_64": x86, "aarch64": arm}
# The only functions outside the library that a kernel may call. compare.c has them.
IMPORTS = ("memcpy", "memmove", "memset", "memcmp", "bcmp")


def image(library, path):
    path.write_bytes(library.image)
    values = {place: f"library_image + {target}" for place, target in library.pointers.items()}
    values |= {
        place: f"traced_{name}" if name in IMPORTS else "refuse" for place, name in library.imports.items()
    }
    done = 0
    for place in sorted(values):
        if place > done:
            yield f'.incbin "{path}", {done}, {place - done}'
        yield f".quad {values[place]}"
        done = place + 8
    yield f'.incbin "{path}", {done}'


def copies(library):
    """For each offset in the image, the address of the copy of the instruction that starts there, or 0."""
    for offset in library.instructions:
        yield f".org library_copies + {4 * offset}\n.long .L{offset}"
    yield f".org library_copies + {4 * len(library.image)}"


def assembly(library, image_path):
    probes = PROBES[library.architecture]
    lines = [f".set IMAGE_SIZE, {len(library.image)}", ".globl library_image, library_copies", ".text"]
    lines.append(probes.RUNTIME)
    for offset, instruction in library.instructions.items():
        lines += [f".L{offset}:", *probes.probed(instruction, library)]
    lines += [f".balign {PAGE}", "library_image:", *image(library, image_path)]
    lines += [".section .rodata", f".balign {PAGE}", "library_copies:", *copies(library)]
    return "\n".join([*lines, '.section .note.GNU-stack, "", %progbits', ""])
