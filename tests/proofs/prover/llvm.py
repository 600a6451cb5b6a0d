"""Reads the text that `clang -S -emit-llvm` writes. An instruction is parsed when it first runs."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property

from .circuit import ARITHMETIC, signed
from .errors import Unproved
from .layout import POINTER, Type, sequence_type, struct_type, word_type
from .memory import NULL, Pointer, Value, allocate, as_known, as_pointer

BINARY = {*ARITHMETIC, "shl", "lshr", "ashr", "udiv", "urem", "sdiv", "srem"}
CASTS = {"trunc", "zext", "sext", "bitcast"}
# Their operands are simply typed values with commas between them.
_LISTS = {"store", "select", "extractelement", "insertelement", "shufflevector"}

_TOKEN = re.compile(r'c?"[^"]*"|<\{|\}>|[%@#]?[-\w.$]+|\S')
_TYPE_START = re.compile(r"i\d+$|ptr$|void$|double$|float$|%|[\[{<]")
_VALUE_START = re.compile(r"[-\d%@\[{<]|c\"|(true|false|null|undef|poison|zeroinitializer|splat)$")
_CONSTANT_EXPRESSIONS = {"bitcast", "getelementptr"}
_METADATA = re.compile(r",? ![\w.]+ !\d+| *; preds.*")
_DEFINITION = re.compile(r"^define ([^\n]*?@([\w.]+)\([^\n]*)\n(.*?)\n}$", re.MULTILINE | re.DOTALL)


@dataclass
class Operand:
    """`value` is a constant, or the name of a register."""

    type: Type
    value: Value | str
    attributes: dict[str, Type | None] = field(default_factory=dict)


@dataclass(eq=False)
class Instruction:
    result: str
    opcode: str
    flags: list[str] = field(default_factory=list)
    type: Type = POINTER  # what is allocated, loaded, indexed or cast to
    operands: list[Operand] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # labels, a callee, or assembly and its constraints


class Function:
    def __init__(self, module: Module, name: str, head: str, body: str, file: str) -> None:
        self.name, self.body, self.file = name, body, file
        self._module, self._head = module, head
        self._parsed: dict[str, list[Instruction]] = {}

    @cached_property
    def parameters(self) -> list[Operand]:
        return _Parser(self._module, self._head.partition(f"@{self.name}")[2]).arguments()

    @cached_property
    def callees(self) -> list[str]:
        """Each global name in the body, as often as it appears."""
        return re.findall(r"@([\w.]+)", self.body)

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        body = re.sub(r"\[\n.*?\]", lambda cases: cases[0].replace("\n", " "), self.body, flags=re.DOTALL)
        blocks: dict[str, list[str]] = {}
        for text in _METADATA.sub("", body).split("\n\n"):
            label, *lines = text.split("\n")
            blocks["%" + label.removesuffix(":")] = lines
        return blocks

    def block(self, label: str) -> list[Instruction]:
        """The instructions after a label. The first label is %entry."""
        if label not in self._parsed:
            self._parsed[label] = [_Parser(self._module, line).instruction() for line in self._lines[label]]
        return self._parsed[label]


class Module:
    """Needs clang's -fno-discard-value-names, and -gline-tables-only for the file of each function."""

    def __init__(self, text: str) -> None:
        self.largest_alignment = 16 if re.search(r"^target datalayout.*i128:128", text, re.MULTILINE) else 8
        self._structs = dict(re.findall(r"^(%[\w.]+) = type (.*)", text, re.MULTILINE))
        self._constants = dict(re.findall(r"^(@[\w.]+) = [a-z_ ]*\bconstant (.*)", text, re.MULTILINE))
        self._types: dict[str, Type] = {}
        self._addresses: dict[str, Pointer] = {}
        files = dict(re.findall(r'^(!\d+) = !DIFile\(filename: "([^"]*)"', text, re.MULTILINE))
        file_of = dict(re.findall(r"^(!\d+) = distinct !DISubprogram\(.*?file: (!\d+)", text, re.MULTILINE))
        self.functions = {}
        for head, name, body in _DEFINITION.findall(text):
            debug = re.search(r"!dbg (!\d+)", head)
            file = posixpath.normpath(files[file_of[debug[1]]]) if debug else ""
            self.functions[name] = Function(self, name, head, body, file)

    def struct(self, name: str) -> Type:
        if name not in self._types:
            self._types[name] = _Parser(self, self._structs[name]).type()
        return self._types[name]

    def address(self, name: str) -> Pointer:
        if name not in self._constants:
            raise Unproved(f"{name[1:]} is not a constant")
        if name not in self._addresses:
            parser = _Parser(self, self._constants[name])
            kind = parser.type()
            address = allocate(kind.size)
            kind.store(address, parser.constant(kind))
            address.block.writable = False
            self._addresses[name] = address
        return self._addresses[name]


def element_address(kind: Type, base: Value, indices: list[tuple[Value, int]]) -> Pointer:
    """LLVM's getelementptr. Each index comes with its width."""
    first, *rest = [signed(as_known(index, "an address"), width) for index, width in indices]
    offset = first * kind.size
    for index in rest:
        # Every element of an array is like the first, and C may point just past the last.
        if not 0 <= index <= len(kind.members):
            raise Unproved("an index is out of bounds")
        member = kind.members[index if kind.kind == "struct" else 0]
        offset += kind.offsets[index] if kind.kind == "struct" else index * member.size
        kind = member
    return as_pointer(base).plus(offset)


class _Parser:
    def __init__(self, module: Module, text: str) -> None:
        self._module, self._text = module, text.strip()
        self._tokens: list[str] = ["", *reversed(_TOKEN.findall(text))]

    def _not_understood(self) -> Unproved:
        return Unproved(f"the prover does not know this operation: {self._text}")

    def _peek(self) -> str:
        return self._tokens[-1]

    def _take(self) -> str:
        if not self._peek():
            raise self._not_understood()
        return self._tokens.pop()

    def _accept(self, token: str) -> bool:
        return self._peek() == token and bool(self._take())

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            raise self._not_understood()

    def _skip_brackets(self) -> None:
        """Skips to the end of round brackets, the first of which has been taken."""
        while not self._accept(")"):
            if self._take() == "(":
                self._skip_brackets()

    def _words_before(self, start: re.Pattern[str]) -> dict[str, Type | None]:
        """Flags and attributes, such as nsw or `align 8`. Only byval keeps its argument."""
        words: dict[str, Type | None] = {}
        while not start.match(self._peek()) and self._peek() not in _CONSTANT_EXPRESSIONS:
            word = self._take()
            words[word] = None
            if word == "align":
                self._take()
            elif self._accept("("):
                if word == "byval":
                    words[word] = self.type()
                self._skip_brackets()
            if not word.isidentifier():
                raise self._not_understood()
        return words

    def type(self) -> Type:
        token = self._take()
        if token in ("[", "<"):
            count = int(self._take())
            self._expect("x")
            kind = sequence_type("array" if token == "[" else "vector", self.type(), count)
            self._take()
        elif token in ("{", "<{"):
            members = [self.type()]
            while self._accept(","):
                members.append(self.type())
            self._take()
            kind = struct_type(members, packed=token == "<{")
        elif token.startswith("%"):
            kind = POINTER if self._peek() == "*" else self._module.struct(token)
        elif token in ("ptr", "void"):
            kind = POINTER
        elif token in ("float", "double"):  # as bits, for blends: no arithmetic on them is known
            kind = word_type(32 if token == "float" else 64, 8)
        elif re.fullmatch(r"i\d+", token):
            kind = word_type(int(token[1:]), self._module.largest_alignment)
        else:
            raise self._not_understood()
        while self._accept("*"):
            kind = POINTER
        return kind

    def constant(self, kind: Type) -> Value:
        token = self._take()
        if re.fullmatch(r"-?\d+", token):
            return int(token) % (1 << kind.width)
        if token in ("true", "false"):
            return int(token == "true")
        if token == "null":
            return NULL
        if token == "zeroinitializer":
            return kind.zeros()
        if token in ("undef", "poison"):
            return kind.unwritten()
        if token.startswith("@"):
            return self._module.address(token)
        if token.startswith('c"'):
            characters = re.findall(r"\\\\|\\..|.", token[2:-1])
            return [int(text[1:], 16) if len(text) == 3 else ord(text[0]) for text in characters]
        if token in ("[", "<", "{", "<{"):
            members = [self._typed_constant()]
            while self._accept(","):
                members.append(self._typed_constant())
            self._take()
            return members
        return self._constant_expression(token, kind)

    def _typed_constant(self) -> Value:
        return self.constant(self.type())

    def _constant_expression(self, opcode: str, kind: Type) -> Value:
        while self._accept("inbounds") or self._accept("nuw"):
            pass
        self._expect("(")
        value: Value
        if opcode == "splat":
            value = [self._typed_constant()] * len(kind.members)
        elif opcode == "bitcast":
            source = self.type()
            value = source.recast(self.constant(source), kind)
            self._expect("to")
            self.type()
        elif opcode == "getelementptr":
            indexed = self.type()
            self._expect(",")
            base, indices = self._typed_constant(), []
            while self._accept(","):
                index = self.type()
                indices.append((self.constant(index), index.width))
            value = element_address(indexed, base, indices)
        else:
            raise self._not_understood()
        self._expect(")")
        return value

    def _operand(self, kind: Type | None = None) -> Operand:
        kind = kind or self.type()
        attributes = self._words_before(_VALUE_START)
        value = self._take() if self._peek().startswith("%") else self.constant(kind)
        return Operand(kind, value, attributes)

    def _operands(self) -> list[Operand]:
        operands = [self._operand()]
        while self._accept(",") and _TYPE_START.match(self._peek()):
            operands.append(self._operand())
        return operands

    def arguments(self) -> list[Operand]:
        self._expect("(")
        operands = [] if self._peek() == ")" else self._operands()
        self._expect(")")
        return operands

    def _label(self) -> str:
        self._expect("label")
        return self._take()

    def instruction(self) -> Instruction:
        result = ""
        if self._peek().startswith("%"):
            result = self._take()
            self._expect("=")
        made = Instruction(result, self._take())
        if made.opcode == "unreachable" or (made.opcode == "ret" and self._peek() == "void"):
            return made
        if made.opcode in ("br", "switch"):
            self._branch(made)
        else:
            made.flags = list(self._words_before(_TYPE_START))
            self._computation(made)
        return made

    def _branch(self, made: Instruction) -> None:
        """A switch has a value, a default label, and then a constant for each further label."""
        if self._peek() != "label":
            made.operands = self._operands()
        made.names.append(self._label())
        if self._accept(","):
            made.names.append(self._label())
        if self._accept("["):
            while not self._accept("]"):
                made.operands += self._operands()
                made.names.append(self._label())

    def _computation(self, made: Instruction) -> None:
        opcode = made.opcode
        if opcode in BINARY or opcode == "icmp":
            first = self._operand()
            self._expect(",")
            made.operands = [first, self._operand(first.type)]
        elif opcode in CASTS:
            made.operands = [self._operand()]
            self._expect("to")
            made.type = self.type()
        elif opcode in _LISTS or opcode == "ret":
            made.operands = self._operands()
        elif opcode in ("alloca", "load", "getelementptr"):
            made.type = self.type()
            self._expect(",")
            made.operands = [] if self._peek() == "align" else self._operands()
        elif opcode in ("extractvalue", "insertvalue"):
            made.operands = self._operands()
            made.names = [self._take()]
            if self._peek():
                raise self._not_understood()
        elif opcode == "phi":
            kind = self.type()
            while self._accept("["):
                made.operands.append(self._operand(kind))
                self._expect(",")
                made.names.append(self._take())
                self._expect("]")
                self._accept(",")
        elif opcode == "call":
            made.type = self.type()
            self._callee(made)
            made.operands = self.arguments()
        else:
            raise self._not_understood()

    def _callee(self, made: Instruction) -> None:
        if self._accept("asm"):
            made.opcode = "asm"
            self._accept("sideeffect")
            text = self._take()
            self._expect(",")
            made.names = [text.strip('"'), self._take().strip('"')]
        elif self._peek().startswith("@"):
            made.names = [self._take()[1:]]
        else:
            raise self._not_understood()
