"""Probes for x86-64. They change no register and no flag, and leave the stack alone."""

import re
import struct

from .record import ADDRESS, BRANCH, DIVISION, MASK, STACK, UNKNOWN, label, tag, verbatim

PREFIXES = re.compile(r"^(?:(?:rep\w*|notrack|bnd|data16|[cd]s|rex\S*|\{\w+\}) )*")
MEMORY = re.compile(r"\((%\w+)?(?:,(%\w+),\d)?\)")
WHOLE_REGISTER = re.compile(r"%r(?:[a-d]x|[sd]i|[sb]p|\d+)")
# By the register that holds the divisor.
DIVIDENDS = {
    WHOLE_REGISTER.pattern: ["%rax", "%rdx"],
    r"%e\w\w|%r\d+d": ["%eax", "%edx"],
    r"%(?:[a-d]x|[sd]i|bp|r\d+w)": ["%ax", "%dx"],
    r"%(?:\w+l|r\d+b)": ["%ax"],
}
# An address, or a time, that depends on more than the registers that the probes record.
UNFOLLOWED = re.compile(
    r"v?p?maskmov|v?(?:div|sqrt)[ps]|f|xlat|cmps[bwlq]?$|scas|loop|j[er]cxz|enter|iret|lret|sys|int"
)

RUNTIME = """
    .macro record tag, value
    mov %rsp, saved_stack
    mov trace_cursor, %rsp
    pushq \\value
    pushq $\\tag
    mov %rsp, trace_cursor
    mov saved_stack, %rsp
    .endm
    .lcomm saved_stack, 8
    .lcomm saved_part, 8
    .lcomm destination, 8

/* Jumps to the copy of the instruction at `destination`, or to the harness if that lies outside the image. */
follow:
    lea -128(%rsp), %rsp
    pushfq
    push %rax
    mov destination, %rax
    sub $library_image, %rax
    cmp $IMAGE_SIZE, %rax
    jae 1f
    mov library_copies(,%rax,4), %eax
    mov %rax, destination
1:  pop %rax
    popfq
    lea 128(%rsp), %rsp
    jmp *destination

refuse:
    and $-16, %rsp
    call trace_refused

    .globl call_apart
call_apart:
    .irp r, rbx, rbp, r12, r13, r14, r15
    push %\\r
    .endr
    .irp r, rax, rbx, rcx, rdx, r8, r9, r10, r11, r12, r13, r14, r15
    xor %\\r, %\\r
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    pxor %xmm\\n, %xmm\\n
    .endr
    mov %rsp, %rbp
    mov %rsi, %rsp
    call *%rdi
    mov %rbp, %rsp
    .irp r, r15, r14, r13, r12, rbp, rbx
    pop %\\r
    .endr
    ret
"""


def record(instruction, kind, value):
    return f"record {tag(instruction, kind)}, {'saved_stack' if value == '%rsp' else value}"


def record_part(instruction, kind, register, move="mov"):
    """Records a register of any width."""
    return ["movq $0, saved_part", f"{move} {register}, saved_part", record(instruction, kind, "saved_part")]


def moved(instruction, target):
    """An instruction that names a place relative to itself, so that it still names that place."""
    code = instruction.code
    distance = struct.pack("<i", target - instruction.offset - len(code))
    start = code.index(distance, 2)
    rest = code[start + 4 :]
    return [*verbatim(code[:start]), f".long library_image + {target} - . - {4 + len(rest)}", *verbatim(rest)]


def probed(instruction, library):
    """The lines that stand for one instruction in the copy."""
    text, _, comment = instruction.text.partition(" # @")
    name, _, operands = PREFIXES.sub("", text).partition(" ")
    memory = None if name.startswith(("lea", "nop")) else MEMORY.search(operands)
    registers = [r for pair in MEMORY.findall(operands) for r in pair if r and r != "%rip"] if memory else []
    refusal = [record(instruction, UNKNOWN, "$0"), "jmp refuse"]
    if (
        UNFOLLOWED.match(name)
        or not name.isalnum()
        or not all(map(WHOLE_REGISTER.fullmatch, registers))  # a gather or a scatter, above all
        or (memory and name.startswith("bt") and operands.startswith("%"))
    ):
        return refusal

    # Each change of the stack pointer, but by a fixed push or pop, is recorded where it is made.
    lines = [record(instruction, ADDRESS, register) for register in registers if register != "%rsp"]
    if memory and text.startswith("rep"):
        lines.append(record(instruction, ADDRESS, "%rcx"))
    if memory and (mask := re.search(r"\{(%k\d)\}", operands)):
        lines += record_part(instruction, MASK, mask[1], "kmovw")
    if re.fullmatch(r"i?div[lq]", name) and memory and not comment:  # the divisor goes through %rax
        low, high = ("%eax", "%edx") if name.endswith("l") else ("%rax", "%rdx")
        lines += [*record_part(instruction, DIVISION, low), *record_part(instruction, DIVISION, high)]
        lines += ["mov %rax, destination", f"mov {operands}, {low}"]
        lines += [record(instruction, DIVISION, "%rax"), "mov destination, %rax"]
    elif re.fullmatch(r"i?div[bwlq]?", name):
        dividend = next((parts for form, parts in DIVIDENDS.items() if re.fullmatch(form, operands)), None)
        if not dividend:
            return refusal
        for register in (*dividend, operands):
            lines += record_part(instruction, DIVISION, register)

    if name in ("jmp", "call") and operands.startswith("*"):
        source = f"library_image + {comment}" if comment else operands[1:]
        lines += [
            "mov %rax, saved_stack",
            f"mov {source}, %rax",
            "mov %rax, destination",
            "mov saved_stack, %rax",
        ]
        return [*lines, record(instruction, BRANCH, "destination"), f"{name} follow"]
    if name.startswith(("j", "call")):
        target = label(operands, library)
        if name in ("jmp", "call"):
            return [f"{name} {target}"]
        taken, passed = (record(instruction, BRANCH, value) for value in ("$1", "$0"))
        return [f"{name} 1f", passed, "jmp 2f", "1:", taken, f"jmp {target}", "2:"]

    lines += moved(instruction, int(comment)) if comment else verbatim(instruction.code)
    if name == "leave" or re.search(r"%[re]?sp", MEMORY.sub("", operands)):
        lines.append(record(instruction, STACK, "%rsp"))
    return lines
