"""Checking a batch of ballots. It depends only on its arguments, so any thread or machine can do it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lanecurve import edwards25519
from lanecurve._columns import Run
from lanecurve._groups import FixedPoint
from lanecurve._types import Bytes, Integers
from lanecurve.edwards25519 import IDENTITY, Points

from .._setup import Credentials, Election
from .form import form_of
from .parse import PADDING, Ballots, Refusals, parse
from .proofs import ProofChecker

# What is remembered of each ballot. `event` is its event's offset, and `voter` is -1 unless it is accepted.
RECORD = np.dtype(
    [("event", "i8"), ("height", "i8"), ("offset", "i8"), ("size", "i8"), ("digest", "V32"), ("voter", "i8")]
)

_BATCH_BYTES = 2 << 20
_MOST_BYTES = 16 << 20
_MOST_ROWS = 1024
_LANES = 8


class BallotRules:
    """What a ballot is checked against."""

    def __init__(self, election: Election, credentials: Credentials) -> None:
        self.election, self.credentials = election, credentials
        self.form, self.key = form_of(election.questions), FixedPoint(election.key.points[0])


class Cast(NamedTuple):
    """A ballot, and its place in the archive."""

    event: int
    height: int
    offset: int
    digest: bytes
    content: bytes


class BallotTexts(NamedTuple):
    records: NDArray[np.void]
    data: bytes  # the ballots, end to end, and the padding

    def texts(self) -> Run:
        sizes: Integers = self.records["size"].copy()
        return Run(np.frombuffer(self.data, np.uint8), np.cumsum(sizes) - sizes, sizes)


class Verdicts(NamedTuple):
    records: NDArray[np.void]
    reasons: dict[int, str]  # for each row that is refused
    sums: Points  # of the accepted ballots, weighted: every alpha, and then every beta
    to_shuffle: Bytes  # (accepted ballots, non-homomorphic questions, 64): the encodings of alpha and beta


def batches(ballots: Iterable[Cast]) -> Iterator[BallotTexts]:
    """Batches that fit the CPU's cache. Each has a multiple of 8 ballots, unless the ballots are huge."""
    records: list[tuple[int, int, int, int, bytes, int]] = []
    contents: list[bytes] = []
    size = 0
    for event, height, offset, digest, content in ballots:
        records.append((event, height, offset, len(content), digest, -1))
        contents.append(content)
        size += len(content)
        full = size >= _BATCH_BYTES and len(records) % _LANES == 0
        if full or size >= _MOST_BYTES or len(records) == _MOST_ROWS:
            yield BallotTexts(np.array(records, RECORD), b"".join([*contents, PADDING]))
            records, contents, size = [], [], 0
    if records:
        yield BallotTexts(np.array(records, RECORD), b"".join([*contents, PADDING]))


def check_batch(batch: BallotTexts, rules: BallotRules) -> Verdicts:
    refusals = Refusals()
    ballots = parse(rules.election, rules.form, rules.credentials, batch.texts(), refusals)
    if len(ballots):
        for holds, reason in ProofChecker(rules.election, rules.key, rules.form, ballots).verdicts():
            refusals.unless(holds, ballots.rows, reason)
    accepted = np.flatnonzero(refusals.spared(ballots.rows))
    records = batch.records.copy()
    records["voter"][ballots.rows[accepted]] = ballots.voters[accepted]
    alphas = np.array([rules.form.alphas[proof.choice] for proof in rules.form.knowledge], np.int64)
    pairs = np.concatenate([ballots.encodings[alphas], ballots.encodings[alphas + 1]], axis=2)
    return Verdicts(
        records, refusals.reasons, _weighted_sums(rules, ballots, accepted), pairs.swapaxes(0, 1)[accepted]
    )


def sums_again(batch: BallotTexts, rules: BallotRules) -> Points:
    """What `check_batch` added up for ballots that it accepted."""
    ballots = parse(rules.election, rules.form, rules.credentials, batch.texts(), Refusals())
    return _weighted_sums(rules, ballots, np.arange(len(batch.records)))


def no_sums(rules: BallotRules) -> Points:
    return edwards25519.concatenate([IDENTITY])[np.zeros(2 * len(rules.form.added), np.int64)]


def _weighted_sums(rules: BallotRules, ballots: Ballots, chosen: Integers) -> Points:
    """Sum weight * ciphertext by doubling and adding, with one sum for each bit of the weights."""
    alphas = np.array(rules.form.alphas, np.int64)[rules.form.added]
    firsts = np.append(alphas, alphas + 1)[:, None] * len(ballots)
    bits = np.unpackbits(rules.credentials.weights[ballots.voters[chosen]], axis=1, bitorder="little")
    sums = no_sums(rules)
    for bit in reversed(range(np.flatnonzero(bits.any(axis=0)).max(initial=-1) + 1)):
        sums += sums
        if len(having := chosen[bits[:, bit] == 1]):
            labels = np.arange(len(sums)).repeat(len(having))
            sums += edwards25519.sum(ballots.points[(firsts + having).ravel()], groups=labels)
    return sums
