"""LLVM's types, and how their values lie in memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .circuit import Word, bits, join, undefined
from .errors import Unproved
from .memory import Pointer, Value, as_list, as_word


@dataclass(frozen=True)
class Type:
    """`kind` is "word", "pointer", "vector", "array" or "struct"."""

    kind: str
    size: int
    alignment: int
    width: int = 0  # in bits: of a word, or of each lane of a vector
    members: tuple[Type, ...] = ()
    offsets: tuple[int, ...] = ()

    def load(self, at: Pointer) -> Value:
        if self.members:
            return [member.load(at.plus(offset)) for member, offset in self._places()]
        if self.width % 8:
            raise Unproved("part of a byte is loaded")
        return at.load(self.size)

    def store(self, at: Pointer, value: Value) -> None:
        if isinstance(value, list):
            for (member, offset), part in zip(self._places(), value, strict=True):
                member.store(at.plus(offset), part)
        elif self.members or self.width % 8:
            raise Unproved("a word is stored in a place of another size")
        else:
            at.store(self.size, value)

    def _places(self) -> zip[tuple[Type, int]]:
        return zip(self.members, self.offsets, strict=True)

    def zeros(self) -> Value:
        return [member.zeros() for member in self.members] if self.members else 0

    def unwritten(self) -> Value:
        return (
            [member.unwritten() for member in self.members] if self.members else undefined(self.width or 64)
        )

    def lanes(self, value: Value) -> list[Word]:
        """The words of a vector, or a single word."""
        return [as_word(lane) for lane in (as_list(value) if self.members else [value])]

    def of_lanes(self, lanes: Sequence[Word]) -> Value:
        return list(lanes) if self.members else lanes[0]

    def recast(self, value: Value, target: Type) -> Value:
        """The same bits as a value of another type."""
        if self.kind == target.kind == "pointer":
            return value
        lanes = self.lanes(value)
        if target.width <= self.width and self.width % target.width == 0:
            starts = range(0, self.width, target.width)
            return target.of_lanes([bits(lane, start, target.width) for lane in lanes for start in starts])
        if target.width % self.width:
            raise Unproved("a cast cuts across lanes")
        step = target.width // self.width
        groups = [lanes[first : first + step] for first in range(0, len(lanes), step)]
        return target.of_lanes([join([(lane, self.width) for lane in group]) for group in groups])


POINTER = Type("pointer", 8, 8)


def word_type(width: int, largest_alignment: int) -> Type:
    size = (width + 7) // 8
    if size & (size - 1):
        raise Unproved(f"a word has {width} bits")
    return Type("word", size, min(size, largest_alignment), width)


def sequence_type(kind: str, member: Type, count: int) -> Type:
    size = member.size * count
    offsets = tuple(member.size * i for i in range(count))
    alignment = size if kind == "vector" else member.alignment
    if kind == "vector" and size & (size - 1):
        raise Unproved(f"a vector has {count} lanes")
    return Type(kind, size, alignment, member.width, (member,) * count, offsets)


def struct_type(members: Sequence[Type], packed: bool) -> Type:
    size, alignment, offsets = 0, 1, []
    for member in members:
        if not packed:
            size += -size % member.alignment
            alignment = max(alignment, member.alignment)
        offsets.append(size)
        size += member.size
    return Type("struct", size + -size % alignment, alignment, 0, tuple(members), tuple(offsets))
