"""Read the archive's JSON. A value of the wrong type or size is a failed check.

A schema library does not serve here. It would accept a repeated field, make a Python object for each of
millions of values, and be an extra, which an audit does not need.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lanecurve import Messages, edwards25519
from lanecurve._columns import Run
from lanecurve._jobs import BallotError
from lanecurve._text import json
from lanecurve._types import Bytes, Integers

from ._problems import Failed, ensure
from ._spelling import Elements, read_encodings, read_scalars

_FAULTS = {json.Fault.NOT_UTF8: "is not UTF-8", json.Fault.REPEATS_FIELD: "repeats a field"}


class SchnorrProofs(NamedTuple):
    challenges: Bytes
    responses: Bytes


class Nodes:
    """Values of one document that are read together, such as the `alpha` of every ciphertext.

    `place` says where they are, for a problem's reason.
    """

    def __init__(self, values: json.Values, place: str) -> None:
        self._values, self.place = values, place

    @classmethod
    def of(cls, content: bytes, place: str) -> "Nodes":
        """The root of a document."""
        run = Run(np.frombuffer(content, np.uint8), np.zeros(1, np.int64), np.array([len(content)], np.int64))
        scanned = json.scan(run, objects_only=False)
        fault = json.Fault(scanned.faults[0])
        if fault == json.Fault.TOO_DEEP:
            raise BallotError(f"{place} is nested more than {json.MAX_DEPTH} deep")
        ensure(fault == json.Fault.NONE, f"{place} {_FAULTS.get(fault, 'is not JSON')}")
        return cls(scanned.roots, place)

    @classmethod
    def together(cls, document: "Nodes", parts: Sequence["Nodes"]) -> "Nodes":
        """The values of several parts of a document, in one list."""
        values = [document._values.part(slice(0)), *(part._values for part in parts)]
        columns = [
            np.concatenate([getattr(v, name) for v in values]) for name in ("starts", "lengths", "kinds")
        ]
        return cls(json.Values(document._values.data, *columns), document.place)

    def __len__(self) -> int:
        return len(self._values.starts)

    def each(self, noun: str) -> list["Nodes"]:
        """The values one by one, named by their numbers from 1."""
        rows = range(len(self))
        return [Nodes(self._values.part(slice(i, i + 1)), f"{self.place}, {noun} {i + 1}") for i in rows]

    def named(self, place: str) -> "Nodes":
        return Nodes(self._values, place)

    def _all_are(self, kinds: Sequence[json.Kind], noun: str) -> None:
        found = self._values.kinds
        ensure((found != json.Kind.ABSENT).all(), f"{self.place} is missing")
        ensure(np.logical_or.reduce([found == kind for kind in kinds]).all(), f"{self.place} is not {noun}")

    @property
    def absent(self) -> bool:
        return bool((self._values.kinds == json.Kind.ABSENT).all())

    @property
    def is_text(self) -> bool:
        return bool((self._values.kinds == json.Kind.STRING).all())

    def some_fields(self, *names: str) -> list["Nodes"]:
        """These fields of objects, which may have others. A missing one fails when it is read."""
        self._all_are([json.Kind.OBJECT], "an object")
        found = json.fields(self._values, [(name,) for name in names])
        return [Nodes(values, f"{self.place}, {name}") for values, name in zip(found, names, strict=True)]

    def fields(self, *names: str) -> list["Nodes"]:
        """These fields of objects that have no others."""
        found = self.some_fields(*names)
        known = sum((field._values.kinds != json.Kind.ABSENT).astype(np.int64) for field in found)
        sizes = json.members(self._values, most=0).counts
        ensure((sizes == known).all(), f"{self.place} has a field that the specification does not give")
        return found

    def lengths(self) -> Integers:
        self._all_are([json.Kind.ARRAY], "an array")
        return json.elements(self._values, most=0).counts

    def items(self, expected: int | Sequence[int] | Integers) -> "Nodes":
        """The elements of all these arrays, in one list. Each array must have its expected length."""
        self._all_are([json.Kind.ARRAY], "an array")
        wanted = np.broadcast_to(np.asarray(expected, np.int64), len(self))
        items = json.elements(self._values, most=int(wanted.max(initial=0)))
        if len(wrong := np.flatnonzero(items.counts != wanted)):
            row = wrong[0]
            raise Failed(f"{self.place} has {items.counts[row]:,} elements, not {wanted[row]:,}")
        return Nodes(items.values, self.place)

    def items_up_to(self, most: int) -> "Nodes":
        """The elements of arrays of any lengths. More than `most` in all is past the audit's limits."""
        lengths = self.lengths()
        if lengths.sum() > most:
            raise BallotError(f"{self.place} has more than {most:,} elements")
        return self.items(lengths)

    def items_of_size(self, least: int) -> "Nodes":
        """The elements of arrays of any lengths. They must average `least` bytes, which bounds the memory."""
        lengths = self.lengths()
        ensure(
            (lengths * least <= self._values.lengths).all(), f"{self.place} has elements that are too short"
        )
        return self.items(lengths)

    def run(self) -> Run:
        self._all_are([json.Kind.STRING], "a string")
        return json.strings(self._values)

    def texts(self) -> list[str]:
        return [(text or b"").decode(errors="surrogatepass") for text in Messages._of(self.run())]

    def text(self) -> str:
        return self.texts()[0]

    def optional_text(self) -> str | None:
        return None if self.absent else self.text()

    def flag(self) -> bool:
        self._all_are([json.Kind.FALSE, json.Kind.TRUE], "true or false")
        return bool(self._values.kinds[0] == json.Kind.TRUE)

    def integers(self) -> Integers:
        self._all_are([json.Kind.INTEGER], "an integer")
        values, ok = json.integers(self._values)
        ensure(ok.all(), f"{self.place} is not a small integer")
        return values

    def integer(self) -> int:
        return int(self.integers()[0])

    def _below_order(self, digits: Run) -> Bytes:
        values, ok = read_scalars(digits)
        ensure(ok.all(), f"{self.place} is not a decimal number below the group's order")
        scalars: Bytes = values
        return scalars

    def scalars(self) -> Bytes:
        return self._below_order(self.run())

    def weights(self) -> Bytes:
        """As scalars. Belenios writes a small weight as an integer and a large one as a string."""
        self._all_are([json.Kind.INTEGER, json.Kind.STRING], "a whole number")
        return self._below_order(json.strings(self._values, integers=True))

    def elements(self) -> Elements:
        encodings = read_encodings(self.run())
        points, ok = edwards25519.decode(encodings)
        ensure(ok.all(), f"{self.place} is not a point of the group")
        return Elements(points, encodings.value)

    def proofs(self) -> SchnorrProofs:
        return SchnorrProofs(*(field.scalars() for field in self.fields("challenge", "response")))
