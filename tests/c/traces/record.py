"""What the probes of both architectures share. A record is two words: a tag, and a value."""

KINDS = BRANCH, ADDRESS, STACK, MASK, DIVISION, UNKNOWN = (
    "a secret decides a branch",
    "a secret decides an address",
    "a secret decides the stack pointer",
    "a secret decides the mask of a load or store",
    "a secret is in a division",
    "no probe can follow an instruction",
)
ARGUMENT = "a secret decides what memcpy, memmove or memset is given"  # compare.c tags those with 0


def tag(instruction, kind):
    return instruction.offset * len(KINDS) + KINDS.index(kind)


def explain(value, library):
    """What it means that two traces first differ in a record with this tag, and where."""
    offset, kind = divmod(value, len(KINDS))
    if not offset:
        return ARGUMENT, ""
    return KINDS[kind], f"{offset:#x}: {library.instructions[offset].text}"


def label(operand, library):
    """The copy of a direct branch's target."""
    offset = int(operand[1:]) if operand.startswith("@") else None
    return f".L{offset}" if offset in library.instructions else "refuse"


def verbatim(code):
    return [f".byte {','.join(map(str, code))}"] if code else []
