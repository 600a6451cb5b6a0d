"""The memory of a running function. Addresses are always known, and are checked against their variable."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from .circuit import Gate, Word, bits, join, undefined
from .errors import Unproved

_WIDEST_CELL = 16


@dataclass(eq=False)
class Block:
    """One variable. Each cell is a word or a pointer with its size in bytes, and cells never overlap."""

    size: int
    writable: bool = True
    cells: dict[int, tuple[Word | Pointer, int]] = field(default_factory=dict)
    end: int = 0  # no cell reaches past this

    def cut(self, offset: int) -> None:
        """Splits the cell, if any, that lies on both sides of the offset."""
        for start in range(offset, offset - _WIDEST_CELL, -1):
            if start in self.cells:
                value, size = self.cells[start]
                below = offset - start
                if 0 < below < size:
                    self.cells[start] = bits(as_word(value), 0, 8 * below), below
                    self.cells[offset] = bits(as_word(value), 8 * below, 8 * (size - below)), size - below
                return


class Pointer(NamedTuple):
    block: Block
    offset: int

    def plus(self, offset: int) -> Pointer:
        return Pointer(self.block, self.offset + offset)

    def cells(self, size: int) -> list[tuple[Word | Pointer, int]]:
        """The cells that make up the next `size` bytes."""
        block, offset = self
        end = offset + size
        if offset < 0 or end > block.size:
            raise Unproved("an access is out of bounds")
        block.cut(offset)
        block.cut(end)
        found = []
        while offset < end:
            found.append(block.cells.get(offset, (undefined(8), 1)))
            offset += found[-1][1]
        return found

    def load(self, size: int) -> Word | Pointer:
        cell = self.block.cells.get(self.offset)
        if cell and cell[1] == size:
            return cell[0]
        return join([(as_word(value), 8 * length) for value, length in self.cells(size)])

    def store(self, size: int, value: Word | Pointer) -> None:
        block, offset = self
        if not block.writable:
            raise Unproved("a constant is written")
        if offset < 0 or offset + size > block.size:
            raise Unproved("an access is out of bounds")
        if size > _WIDEST_CELL:
            raise Unproved(f"a word has {size} bytes")
        cell = block.cells.get(offset)
        if offset >= block.end:
            block.end = offset + size
        elif not (cell and cell[1] == size):
            block.end = max(block.end, offset + size)
            block.cut(offset)
            block.cut(offset + size)
            for inside in range(offset + 1, offset + size):
                block.cells.pop(inside, None)
        block.cells[offset] = value, size

    def copy_from(self, source: Pointer, size: int) -> None:
        offset = 0
        for value, length in source.cells(size):
            self.plus(offset).store(length, value)
            offset += length


# A list is a vector or a structure.
Value = int | Gate | Pointer | list["Value"]

NULL = Pointer(Block(0), 0)


def allocate(size: int) -> Pointer:
    return Pointer(Block(size), 0)


def as_word(value: Value) -> Word:
    if not isinstance(value, (int, Gate)):
        raise Unproved("a pointer is used as a number")
    return value


def as_known(value: Value, use: str) -> int:
    if not isinstance(value, int):
        raise Unproved(f"{use} depends on a value")
    return value


def as_pointer(value: Value) -> Pointer:
    if not isinstance(value, Pointer):
        raise Unproved("an address depends on a value")
    return value


def as_list(value: Value) -> list[Value]:
    if not isinstance(value, list):
        raise Unproved("a word is used as a vector")
    return value
