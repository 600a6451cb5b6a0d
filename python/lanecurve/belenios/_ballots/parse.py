"""From the text of many ballots to their points and scalars, with no Python object for a value."""

import binascii
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lanecurve import Messages, edwards25519, hashes
from lanecurve._columns import Run
from lanecurve._native import find_byte
from lanecurve._text import json
from lanecurve._types import Bytes, Flags, Integers
from lanecurve.edwards25519 import Points

from .._setup import Credentials, Election
from .._spelling import read_encodings, read_scalars, spelt
from . import form as forms
from .form import Form

MISFIT = "the ballot is not compact JSON with exactly the fields, choices and proofs that the questions need"
PADDING = bytes(7)  # after the texts, so that a word can be read from any byte of them

_QUOTE = ord('"')
_LARGE_BYTES = 1 << 16
_BEFORE_SIGNED_HASH = b',"signature":{"hash":"'


class Refusals:
    """For each refused ballot of a batch, the first check that it failed."""

    def __init__(self) -> None:
        self.reasons: dict[int, str] = {}

    def unless(self, holds: Flags, rows: Integers, reason: str) -> None:
        for row in rows[~holds].tolist():
            self.reasons.setdefault(row, reason)

    def spared(self, rows: Integers) -> Flags:
        return ~np.isin(rows, list(self.reasons))


@dataclass(frozen=True)
class Ballots:
    """Ballots whose values are all well formed. Arrays are indexed by the value, and then by the ballot."""

    rows: Integers  # in the batch
    voters: Integers
    points: Points
    encodings: Bytes  # (points, ballots, 32)
    scalars: Bytes  # (scalars, ballots, 32)
    signed_hashes: Bytes  # (ballots, 43)

    def __len__(self) -> int:
        return len(self.rows)

    def points_at(self, numbers: list[int] | Integers) -> Points:
        """These points of every ballot."""
        index = np.asarray(numbers, np.int64)[:, None] * len(self) + np.arange(len(self))
        return self.points[index.ravel()]


@dataclass(frozen=True)
class _Values:
    """Where the values lie, for the ballots that have the form: (values, ballots)."""

    data: Bytes
    starts: Integers
    lengths: Integers

    def run(self, numbers: list[int]) -> Run:
        return Run(self.data, self.starts[numbers].ravel(), self.lengths[numbers].ravel())

    def equal(self, number: int, expected: bytes | Bytes) -> Flags:
        wanted = np.frombuffer(expected, np.uint8) if isinstance(expected, bytes) else expected
        width = wanted.shape[-1]
        found = self.data.take(self.starts[number, :, None] + np.arange(width), mode="clip")
        same: Flags = (self.lengths[number] == width) & (found == wanted).all(axis=1)
        return same


def is_large_misfit(form: Form, text: bytes) -> bool:
    """Whether a large text has the wrong number of quotes. `_match` would need eight bytes for each one.

    Size alone refuses nothing, since a valid ballot may have any number of leading zeros.
    """
    return len(text) > _LARGE_BYTES and text.count(_QUOTE) != form.skeleton.count(_QUOTE)


def _words(data: Bytes, starts: Integers) -> NDArray[np.uint64]:
    """The eight bytes from each start. The data ends with PADDING."""
    overlapping: NDArray[np.uint64] = np.ndarray(len(data) - len(PADDING), np.uint64, data, strides=1)
    return overlapping[starts]


def _match(form: Form, texts: Run) -> tuple[Integers, _Values]:
    """The rows that equal the skeleton apart from their values, and where those values lie.

    The texts must follow each other without gaps.
    """
    skeleton = np.frombuffer(form.skeleton + PADDING, np.uint8)
    marks = np.flatnonzero(skeleton == _QUOTE)
    opening = np.flatnonzero(np.diff(marks) == 1)  # the quotes that start a value: no name is empty
    piece_starts = np.append(0, marks[opening + 1])
    piece_lengths = np.diff(piece_starts, append=len(form.skeleton))

    quotes, ends = find_byte(texts.data, _QUOTE), texts.starts + texts.lengths
    first = quotes.searchsorted(texts.starts)
    rows = np.flatnonzero(quotes.searchsorted(ends) - first == len(marks))
    at = first[rows, None] + opening
    starts, stops = quotes[at] + 1, quotes[at + 1]

    begin, end = np.column_stack([texts.starts[rows], stops]), np.column_stack([starts, ends[rows]])
    fits = (end - begin == piece_lengths).all(axis=1)
    # Compare the pieces eight bytes at a time, leaving out what a piece's last word has beyond its end.
    piece = np.repeat(np.arange(len(piece_starts)), -(-piece_lengths // 8))
    within = 8 * (np.arange(len(piece)) - piece.searchsorted(piece))
    masks = (np.arange(8) < (piece_lengths[piece] - within)[:, None]).view(np.uint64)[:, 0] * np.uint64(0xFF)
    found = _words(texts.data, begin[fits][:, piece] + within)
    fits[fits] = ~((found ^ _words(skeleton, piece_starts[piece] + within)) & masks).any(axis=1)
    return rows[fits], _Values(texts.data, starts[fits].T, (stops - starts)[fits].T)


def _hashes_without_signature(values: _Values, ballot_starts: Integers) -> Bytes:
    """The fingerprint of each ballot's text up to its signature, closed with a brace."""
    commas = values.starts[forms.SIGNED_HASH] - len(_BEFORE_SIGNED_HASH)
    closed = values.data.copy()
    closed[commas] = ord("}")
    # With a 33rd byte, each digest takes 44 characters of base64, and the first 43 are its fingerprint.
    digests = np.zeros((len(commas), 33), np.uint8)
    digests[:, :32] = hashes.sha256(Messages._of(Run(closed, ballot_starts, commas + 1 - ballot_starts)))
    return np.frombuffer(binascii.b2a_base64(digests.tobytes(), newline=False), np.uint8).reshape(-1, 44)[
        :, :43
    ]


def parse(
    election: Election, form: Form, credentials: Credentials, texts: Run, refusals: Refusals
) -> Ballots:
    """Make every check of a ballot except the equations of its proofs and of its signature."""
    rows, values = _match(form, texts)
    if len(rows) < len(texts.starts):
        _refuse_misfits(texts, np.setdiff1d(np.arange(len(texts.starts)), rows), refusals)
    count = len(rows)

    def check(holds: Flags, reason: str) -> None:
        refusals.unless(holds, rows, reason)

    def check_all(holds: Flags, numbers: list[int], reason: str) -> None:
        check(np.logical_and.reduce(holds.reshape(len(numbers), count)), reason)

    check(values.equal(forms.UUID, election.uuid.encode()), "the ballot names another election's uuid")
    check(
        values.equal(forms.FINGERPRINT, election.fingerprint.encode()),
        "the ballot names another election's fingerprint",
    )

    read = read_encodings(values.run(form.points))
    encodings = read.value.reshape(len(form.points), count, 32)
    voters = credentials.voters_of(encodings[0])
    check(
        (voters >= 0) & values.equal(forms.CREDENTIAL, spelt(encodings[0])),
        "the credential is not on the list",
    )
    points, in_group = edwards25519.decode(read, subgroup=False)
    in_group[count:] &= points[count:].is_torsion_free()  # a listed credential was tested with the setup
    check_all(in_group, form.points, "a point is not in the group")

    scalars, reduced = read_scalars(values.run(form.scalars))
    check_all(reduced, form.scalars, "a scalar is not a decimal number below the group's order")
    # The signature covers every byte except its own. If it could be spelt in two ways, anyone could cast a
    # voter's earlier ballot again under a new tracker.
    for number in (forms.SIGNATURE_CHALLENGE, forms.SIGNATURE_RESPONSE):
        plain = (values.data[values.starts[number]] != ord("0")) | (values.lengths[number] == 1)
        check(plain, "a scalar of the signature has a leading zero")
    signed_hashes = _hashes_without_signature(values, texts.starts[rows])
    check(values.equal(forms.SIGNED_HASH, signed_hashes), "the signature is over the hash of another ballot")

    kept = refusals.spared(rows)
    scalars = scalars.reshape(len(form.scalars), count, 32)
    if kept.all():
        return Ballots(rows, voters, points, encodings, scalars, signed_hashes)
    return Ballots(
        rows[kept],
        voters[kept],
        points[np.tile(kept, len(form.points))],
        encodings[:, kept],
        scalars[:, kept],
        signed_hashes[kept],
    )


def _refuse_misfits(texts: Run, rows: Integers, refusals: Refusals) -> None:
    faults = json.scan(Run(texts.data, texts.starts[rows], texts.lengths[rows])).faults
    refusals.unless(faults != json.Fault.NOT_JSON, rows, "the ballot is not a JSON object")
    refusals.unless(np.zeros(len(rows), bool), rows, MISFIT)
