"""Runs a compiled function on words that may be unknown. Every branch and every address must be known."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from . import circuit
from .circuit import ARITHMETIC, Word, arithmetic, signed
from .errors import Refused, Unproved
from .intrinsics import INTRINSICS, VEX_OPCODES, permute_two
from .llvm import BINARY, CASTS, Function, Instruction, Module, element_address
from .memory import Pointer, Value, allocate, as_known, as_list, as_pointer, as_word

# Far more than any function here needs. It ends a loop that never would.
_MOST_BLOCKS = 1_000_000

_Handler = Callable[[Instruction, list[Value]], Value]


class Machine:
    def __init__(self, module: Module) -> None:
        self.module = module
        self._handlers: dict[str, _Handler] = {**_HANDLERS, "call": self.call}

    def run(self, name: str, arguments: Sequence[Value]) -> Value:
        if name not in self.module.functions:
            raise Unproved(f"the prover does not know the function {name}")
        function = self.module.functions[name]
        registers = _receive(function, arguments)
        label, previous = "%entry", ""
        for _ in range(_MOST_BLOCKS):
            *body, last = function.block(label)
            before = dict(registers) if body and body[0].opcode == "phi" else registers
            for instruction in body:
                if instruction.opcode == "phi":
                    value = instruction.operands[instruction.names.index(previous)].value
                    registers[instruction.result] = before[value] if isinstance(value, str) else value
                else:
                    values = _values(instruction, registers)
                    registers[instruction.result] = self._handlers[instruction.opcode](instruction, values)
            values = _values(last, registers)
            if last.opcode == "ret":
                return values[0] if values else []
            previous, label = label, _next_label(last, [self.decide(value) for value in values])
        raise Unproved(f"{name} does not end")

    def decide(self, condition: Value) -> Value:
        """The value of a condition. A subclass that knows more of the inputs may turn it into a number."""
        return condition

    def call(self, call: Instruction, values: list[Value]) -> Value:
        name = call.names[0]
        if name in self.module.functions:
            return self.run(name, values)
        if name == "proof_check":  # a CHECK that cannot be decided lets the inputs through to the proof
            if self.decide(values[0]) == 0:
                raise Refused
            return []
        if name in INTRINSICS:
            count = len(call.type.members)
            columns = [value if isinstance(value, list) else [value] * count for value in values]
            return [INTRINSICS[name](*lane) for lane in zip(*columns, strict=True)]
        if name == "llvm.x86.avx512.vpermi2var.q.512":
            return list(permute_two(*(call.type.lanes(value) for value in values)))
        return _library_call(name, values)


def _values(instruction: Instruction, registers: dict[str, Value]) -> list[Value]:
    return [registers[x.value] if isinstance(x.value, str) else x.value for x in instruction.operands]


def _receive(function: Function, arguments: Sequence[Value]) -> dict[str, Value]:
    """The registers that hold the parameters."""
    registers = {}
    for parameter, argument in zip(function.parameters, arguments, strict=True):
        if copied := parameter.attributes.get("byval"):  # the callee gets a copy in memory
            copy = allocate(copied.size)
            copied.store(copy, copied.load(argument) if isinstance(argument, Pointer) else argument)
            argument = copy
        elif "noalias" in parameter.attributes and arguments.count(argument) > 1:
            raise Unproved(f"{function.name} gets a restrict pointer twice")
        registers[str(parameter.value)] = argument
    return registers


def _next_label(branch: Instruction, values: list[Value]) -> str:
    if branch.opcode not in ("br", "switch"):
        raise Unproved("unreachable code is reached")
    if not values:
        return branch.names[0]
    condition = as_known(values[0], "a branch")
    if branch.opcode == "br":
        return branch.names[0 if condition else 1]
    return branch.names[values.index(condition, 1) if condition in values[1:] else 0]


def _library_call(name: str, values: list[Value]) -> Value:
    plain = re.sub(r"^llvm\.|\.p0.*", "", name)
    if plain in ("lifetime.start", "lifetime.end"):
        as_pointer(values[-1]).block.cells.clear()
        return []
    if plain not in ("memcpy", "memset"):
        raise Unproved(f"the prover does not know the function {name}")
    target, size = as_pointer(values[0]), as_known(values[2], "a length")
    if plain == "memset":
        for offset in range(size):
            target.plus(offset).store(1, circuit.bits(as_word(values[1]), 0, 8))
        return target
    source = as_pointer(values[1])
    if source.block is target.block and 0 < abs(source.offset - target.offset) < size:
        raise Unproved("memcpy gets ranges that overlap")
    target.copy_from(source, size)
    return target


def _assembly(call: Instruction, values: list[Value]) -> Value:
    """An instruction of csrc/simd/vex.h, or a barrier: no instruction, and so no change to its register."""
    text, constraints = call.names
    operands = [part for part in constraints.split(",") if part and not part.startswith("~")]
    if not text and re.fullmatch(r"=[a-z],0", ",".join(operands)):
        return values[0]
    same_memory = operands == ["=*m", "*m"] and values[0] == values[1]
    if not text and (operands in ([], ["r"]) or same_memory):
        return []
    vex = re.fullmatch(r"\.set \.Lvex_first.*\.byte (\w+), 0xc0 \+ [^\\]*", text)
    if vex and vex[1] in VEX_OPCODES and operands == ["=x", "x", "x", "0"]:
        a, b, total = map(call.type.lanes, values)
        return list(map(VEX_OPCODES[vex[1]], total, a, b))
    raise Unproved("the prover does not know this assembly")


def _binary_word(instruction: Instruction, width: int, a: Word, b: Word) -> Word:
    opcode, flags = instruction.opcode, instruction.flags
    if opcode in ("shl", "lshr", "ashr") and not flags:
        return circuit.shift(opcode, width, a, b)
    if opcode in ARITHMETIC and not flags:
        return arithmetic(opcode, width, a, b)
    # What is left can have undefined behaviour, so it is allowed on known words alone.
    use = "signed arithmetic or a division"
    x, y = as_known(a, use), as_known(b, use)
    is_signed = flags == ["nsw"] or opcode in ("sdiv", "srem")
    if is_signed:
        x, y = signed(x, width), signed(y, width)
    if opcode in ARITHMETIC and flags in (["nsw"], ["nuw"]):
        result: int = ARITHMETIC[opcode](x, y)
    elif opcode.endswith(("div", "rem")) and y and not flags:
        quotient = abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)
        result = quotient if opcode.endswith("div") else x - quotient * y
    else:
        raise Unproved(f"{opcode} {' '.join(flags)} of {x} and {y} has no known result")
    word = result % (1 << width)
    if result != (signed(word, width) if is_signed else word):
        raise Unproved("signed arithmetic overflows")
    return word


def _binary(instruction: Instruction, values: list[Value]) -> Value:
    kind = instruction.operands[0].type
    pairs = zip(kind.lanes(values[0]), kind.lanes(values[1]), strict=True)
    return kind.of_lanes([_binary_word(instruction, kind.width, a, b) for a, b in pairs])


def _compare_words(predicate: str, width: int, a: Word, b: Word) -> Word:
    if predicate in ("eq", "ne"):
        difference = arithmetic("sub", width, a, b)
        a, b = (difference, 1) if predicate == "eq" else (0, difference)
        return circuit.is_below(width, a, b)
    sign, relation = predicate[0], predicate[1:]
    if sign == "s":  # adding half the range puts signed words in the order of unsigned ones
        a, b = (arithmetic("add", width, word, 1 << (width - 1)) for word in (a, b))
    below = circuit.is_below(width, *((a, b) if relation in ("lt", "ge") else (b, a)))
    return below if relation in ("lt", "gt") else arithmetic("xor", 1, below, 1)


def _compare(instruction: Instruction, values: list[Value]) -> Value:
    kind, (predicate,) = instruction.operands[0].type, instruction.flags
    if kind.kind == "pointer":
        if predicate not in ("eq", "ne"):
            raise Unproved("pointers are compared for their order")
        return int((as_pointer(values[0]) == as_pointer(values[1])) == (predicate == "eq"))
    pairs = zip(kind.lanes(values[0]), kind.lanes(values[1]), strict=True)
    return kind.of_lanes([_compare_words(predicate, kind.width, a, b) for a, b in pairs])


def _cast(instruction: Instruction, values: list[Value]) -> Value:
    source, target = instruction.operands[0].type, instruction.type
    if instruction.flags:
        raise Unproved(f"the prover does not know the flag {instruction.flags[0]}")
    if instruction.opcode == "bitcast":
        return source.recast(values[0], target)
    lanes = source.lanes(values[0])
    if instruction.opcode == "trunc":
        return target.of_lanes([circuit.bits(lane, 0, target.width) for lane in lanes])
    extend = circuit.sign_extend if instruction.opcode == "sext" else circuit.zero_extend
    return target.of_lanes([extend(lane, source.width, target.width) for lane in lanes])


def _select(instruction: Instruction, values: list[Value]) -> Value:
    condition, a, b = values
    if isinstance(condition, list):
        lanes = zip(condition, as_list(a), as_list(b), strict=True)
        return [x if as_known(bit, "a choice") else y for bit, x, y in lanes]
    return a if as_known(condition, "a choice") else b


def _allocate(instruction: Instruction, values: list[Value]) -> Value:
    return allocate(instruction.type.size * (as_known(values[0], "a length") if values else 1))


def _store(instruction: Instruction, values: list[Value]) -> Value:
    instruction.operands[0].type.store(as_pointer(values[1]), values[0])
    return []


def _element_address(instruction: Instruction, values: list[Value]) -> Value:
    widths = [operand.type.width for operand in instruction.operands[1:]]
    return element_address(instruction.type, values[0], list(zip(values[1:], widths, strict=True)))


def _index(instruction: Instruction, values: list[Value]) -> int:
    """Which lane of a vector, or which member of a structure."""
    index = int(instruction.names[0]) if instruction.names else as_known(values[-1], "a lane")
    if index >= len(as_list(values[0])):
        raise Unproved("a lane is out of bounds")
    return index


def _extract(instruction: Instruction, values: list[Value]) -> Value:
    return as_list(values[0])[_index(instruction, values)]


def _insert(instruction: Instruction, values: list[Value]) -> Value:
    members = as_list(values[0]).copy()
    members[_index(instruction, values)] = values[1]
    return members


def _shuffle(instruction: Instruction, values: list[Value]) -> Value:
    lanes = as_list(values[0]) + as_list(values[1])
    nothing = circuit.undefined(instruction.operands[0].type.width)
    return [lanes[index] if isinstance(index, int) else nothing for index in as_list(values[2])]


_HANDLERS: dict[str, _Handler] = {
    **dict.fromkeys(BINARY, _binary),
    **dict.fromkeys(CASTS, _cast),
    "icmp": _compare,
    "select": _select,
    "alloca": _allocate,
    "load": lambda instruction, values: instruction.type.load(as_pointer(values[0])),
    "store": _store,
    "getelementptr": _element_address,
    "extractelement": _extract,
    "extractvalue": _extract,
    "insertelement": _insert,
    "insertvalue": _insert,
    "shufflevector": _shuffle,
    "asm": _assembly,
}
