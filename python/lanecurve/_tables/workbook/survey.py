"""What calamine does not tell about a workbook, from its XML: formulas, errors, and the size of each sheet.

calamine reads an error as an empty cell, and a formula as its stored result. It also reserves memory for the
whole rectangle around a sheet's cells, and ends the process if there is too little.
"""

import functools
import posixpath
import zipfile
from collections.abc import Iterator
from enum import Enum
from typing import TypeAlias
from xml.etree.ElementTree import Element, iterparse

from lanecurve._text import quoted

from ..errors import TableError
from ..packing import check_unpacked

_FREE_AREA = 4_000_000  # cells, of 64 bytes each in calamine
_AREA_PER_FILLED_CELL = 20


class Unseen(Enum):
    """What a cell holds, though it reads as empty or 0."""

    ERROR = "holds an error: mend it"
    NO_RESULT = (
        "is a formula whose stored result is 0 or empty, so it may never have been calculated: open the "
        "workbook, and paste the values in place of the formulas"
    )
    EMPTY_TEXT = "is a formula whose stored result is empty: paste the values in place of the formulas"


UnseenCells: TypeAlias = dict[tuple[int, int], Unseen]  # by row and column, from 0


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


class Survey:
    def __init__(self, archive: zipfile.ZipFile, stored: int) -> None:
        self._archive, self._stored = archive, stored
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self._text_sizes = [sum(map(len, text.itertext())) for text in self._each("sharedStrings.xml", "si")]
        self._unpacked = 0

    def sheets(self) -> Iterator[tuple[str, UnseenCells]]:
        """The title of each worksheet that is safe to load, and its unseen cells."""
        links = self._each("_rels/workbook.xml.rels", "Relationship")
        paths = {
            link.get("Id"): link.attrib["Target"]
            for link in links
            if link.attrib["Type"].endswith("/worksheet")
        }
        for sheet in self._each("workbook.xml", "sheet"):
            link = next(value for name, value in sheet.items() if name.endswith("}id"))
            if link in paths:
                yield sheet.attrib["name"], self._unseen(sheet.attrib["name"], paths[link])

    def _each(self, path: str, tag: str) -> Iterator[Element]:
        """The elements of one kind in a part of the workbook. A strict workbook has other namespaces."""
        if member := self._members.get(posixpath.join("xl", path).lstrip("/").lower()):
            with self._archive.open(member) as file:
                for _, element in iterparse(file):
                    if _local(element.tag) == tag:
                        yield element
                        element.clear()

    def _cells(self, path: str) -> Iterator[tuple[int, int, Element]]:
        """A row or a cell that does not state its place follows the one before it."""
        row = -1
        for cells in self._each(path, "row"):
            row, column = int(cells.get("r", row + 2)) - 1, -1
            for cell in cells:
                name = cell.get("r", "")
                letters = name.rstrip("0123456789")
                column = _column_number(letters) if name else column + 1
                yield int(name[len(letters) :]) - 1 if name else row, column, cell

    def _unseen(self, title: str, path: str) -> UnseenCells:
        unseen, filled, last_row, last_column = {}, 0, 0, 0
        for row, column, cell in self._cells(path):
            parts, kind = {_local(part.tag): part.text or "" for part in cell}, cell.get("t")
            if not parts:
                continue
            filled, last_row, last_column = filled + 1, max(last_row, row), max(last_column, column)
            value = parts.get("v", "")
            if kind == "s" and value:  # calamine copies a shared text for each cell that uses it
                self._unpacked += self._text_sizes[int(value)]
            elif kind == "e":
                unseen[row, column] = Unseen.ERROR
            elif "f" in parts and kind == "str" and not value:
                unseen[row, column] = Unseen.EMPTY_TEXT
            elif "f" in parts and kind != "b" and not value.strip("0.-"):
                unseen[row, column] = Unseen.NO_RESULT
        check_unpacked(self._unpacked, self._stored)
        if (last_row + 1) * (last_column + 1) > _FREE_AREA + _AREA_PER_FILLED_CELL * filled:
            raise TableError(
                f"the sheet {quoted(title)} reaches to {cell_name(last_row, last_column)} but has only "
                f"{filled:,} filled cells, which is past the limit: delete the stray cells, or save it as CSV"
            )
        return unseen


@functools.lru_cache(256)
def _local(tag: str) -> str:
    return tag.rpartition("}")[2]


@functools.lru_cache(1024)
def _column_number(letters: str) -> int:
    return functools.reduce(lambda number, letter: 26 * number + int(letter, 36) - 9, letters, 0) - 1
