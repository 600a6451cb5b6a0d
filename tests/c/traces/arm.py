"""Probes for AArch64. They change no register and no flag, and borrow 16 bytes below the stack pointer."""

import re

from .record import ADDRESS, BRANCH, DIVISION, STACK, UNKNOWN, label, tag, verbatim

MEMORY = re.compile(r"\[(x\d+|sp)(?:, ([xw]\d+))?")
# An address, or a time, that depends on more than the registers that the probes record. The last is SVE.
UNFOLLOWED = re.compile(r"^(?:fdiv|fsqrt|dc|ic|svc|brk|udf|cpy|set[pme]|\.|b(?:l?ra|c\.))|\b[zp]\d+\b")

RUNTIME = """
    .macro record tag, value, cursor, spare
    stp \\cursor, \\spare, [sp, #-16]!
    adrp \\cursor, trace_cursor
    ldr \\cursor, [\\cursor, :lo12:trace_cursor]
    mov \\spare, \\value
    str \\spare, [\\cursor, #-8]!
    movz \\spare, #\\tag & 0xffff
    movk \\spare, #\\tag >> 16, lsl #16
    str \\spare, [\\cursor, #-8]!
    adrp \\spare, trace_cursor
    str \\cursor, [\\spare, :lo12:trace_cursor]
    ldp \\cursor, \\spare, [sp], #16
    .endm

/* Turns the address of an instruction into that of its copy, unless it lies outside the image. */
    .macro translate address, offset, spare
    stp \\offset, \\spare, [sp, #-16]!
    adrp \\spare, library_image
    sub \\offset, \\address, \\spare
    movz \\spare, #IMAGE_SIZE & 0xffff
    movk \\spare, #IMAGE_SIZE >> 16, lsl #16
    udiv \\spare, \\offset, \\spare /* a comparison would change the flags */
    cbnz \\spare, 1f
    adrp \\spare, library_copies
    ldrsw \\address, [\\spare, \\offset, lsl #2]
1:  ldp \\offset, \\spare, [sp], #16
    .endm

refuse:
    bl trace_refused

    .globl call_apart
call_apart:
    .irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30
    str x\\n, [sp, #-16]!
    mov x\\n, #0
    .endr
    mov x19, sp
    mov sp, x1
    blr x0
    mov sp, x19
    .irp n, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19
    ldr x\\n, [sp], #16
    .endr
    ret
"""


def two_others(register):
    return "x2, x3" if register in ("x0", "x1") else "x0, x1"


def record(instruction, kind, value):
    value = value.replace("w", "x")
    return f"record {tag(instruction, kind)}, {value}, {two_others(value)}"


def probed(instruction, library):
    """The lines that stand for one instruction in the copy."""
    name, _, operands = instruction.text.partition(" ")
    before, at, target = operands.partition("@")
    refusal = [record(instruction, UNKNOWN, "#0"), "b refuse"]
    if UNFOLLOWED.search(instruction.text):
        return refusal

    if name in ("br", "blr"):
        # The register keeps the address of the copy, which a later translation leaves as it is.
        translation = f"translate {operands}, {two_others(operands)}"
        return [record(instruction, BRANCH, operands), translation, instruction.text]
    if name in ("b", "bl"):
        return [f"{name} {label(operands, library)}"]
    if name.startswith(("b.", "cbz", "cbnz", "tbz", "tbnz")):
        taken, passed = (record(instruction, BRANCH, value) for value in ("#1", "#0"))
        return [f"{name} {before} 1f", passed, "b 2f", "1:", taken, f"b {label(at + target, library)}", "2:"]
    if name in ("adr", "adrp"):
        place = f"library_image + {target}"
        return [f"adrp {before} {place}", f"add {before} {before} :lo12:{place}"]
    if at:  # a load from a place relative to the instruction, which is too far from the copy
        return refusal

    registers = [register for pair in MEMORY.findall(operands) for register in pair if register]
    registers += re.findall(r"\[\D\w*\], (x\d+)$", operands)  # added to the base afterwards
    lines = [record(instruction, ADDRESS, register) for register in registers if register != "sp"]
    if name in ("udiv", "sdiv"):
        lines += [record(instruction, DIVISION, register) for register in operands.split(", ")[1:]]
    lines += verbatim(instruction.code)
    if operands.startswith("sp,"):  # a load or a store can only move it by a fixed or a recorded distance
        lines.append(record(instruction, STACK, "sp"))
    return lines
