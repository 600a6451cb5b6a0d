"""Follow the events of the tally. Each is checked against the published step before it, so one fault is
reported once.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lanecurve import edwards25519, scalars
from lanecurve._jobs import printable, quoted
from lanecurve._types import Bytes
from lanecurve.edwards25519 import Points

from .._archive import Event, Member
from .._documents import Nodes
from .._problems import AuditLog, Failed, ensure
from .._setup import Election, NonHomomorphic, Setup, Trustees, total_of
from .._spelling import fingerprint_of
from .ciphertexts import Ciphertexts, by_question
from .decryption import check_partial_decryption, plaintexts
from .result import check_result
from .shuffle import check_shuffle, generators

_Part = TypeVar("_Part")


class Expected(NamedTuple):
    """The encrypted tally that the counted ballots give."""

    weights: Bytes
    sums: Points  # every alpha, and then every beta
    to_shuffle: Bytes  # (ballots, non-homomorphic questions, 64)


class Tally:
    def __init__(self, setup: Setup, log: AuditLog) -> None:
        self.result: list[Any] | None = None
        self.fingerprint: str | None = None
        self.shuffle_fingerprints: list[str] = []
        self._setup, self._log = setup, log
        self._ciphertexts: list[Ciphertexts] | None = None  # for each question, after the latest shuffle
        self._generators: Points | None = None
        self._has_shuffle = False
        self._owners_heard: set[int] = set()
        self._factors: dict[int, Points] = {}

    def follow(self, event: Event, expected: Callable[[], Expected | None]) -> None:
        """`expected` is only called for the encrypted tally, and gives None if no ballot could be checked."""
        with self._log.at(event.height):
            if event.type == "EncryptedTally":
                self._encrypted_tally(event, _known(expected(), "the setup"))
            elif event.type == "Shuffle":
                self._shuffle(event)
            elif event.type == "PartialDecryption":
                self._partial_decryption(event)
            elif event.type == "Result":
                self._result(event)
            else:
                ensure(event.payload_name is None, f"the {event.type} event has a payload")
            event.ensure_all_taken()

    @property
    def _election(self) -> Election:
        return _known(self._setup.election, "the election")

    @property
    def _trustees(self) -> Trustees:
        return _known(self._setup.trustees, "the list of trustees")

    @property
    def _tally(self) -> list[Ciphertexts]:
        return _known(self._ciphertexts, "the encrypted tally")

    def _to_shuffle(self) -> list[int]:
        return [
            i for i, question in enumerate(self._election.questions) if isinstance(question, NonHomomorphic)
        ]

    def _encrypted_tally(self, event: Event, expected: Expected) -> None:
        def check(holds: object, reason: str) -> None:
            if not holds:
                self._log.add(event.height, reason)

        noun = "the encrypted tally"
        sized = Nodes.of(event.payload(f"the summary of {noun}").content, noun)
        number, weight, name = sized.fields("num_tallied", "total_weight", "encrypted_tally")
        member = event.take(name.text(), noun)
        nodes = by_question(Nodes.of(member.content, noun), self._election.questions, None)
        self._ciphertexts, self.fingerprint = (
            list(map(Ciphertexts.read, nodes)),
            fingerprint_of(member.digest),
        )

        for stated, true, what in (
            (number.integer(), len(expected.weights), "number"),
            (total_of(weight.weights()), total_of(expected.weights), "weight"),
        ):
            check(
                stated == true,
                f"{noun} gives the {what} of counted ballots as {stated:,}, but it is {true:,}",
            )
        shuffled = self._to_shuffle()
        ones = (expected.weights == scalars.from_ints(1)).all()
        check(ones or not shuffled, "a ballot has a weight other than 1, but a question is non-homomorphic")
        start, betas = 0, len(expected.sums) // 2
        for index, (alpha, beta) in enumerate(self._ciphertexts):
            if index in shuffled:  # Belenios sorts these; the specification keeps the ballots' order
                own = expected.to_shuffle[:, shuffled.index(index)]
                same = np.array_equal(_sorted(own), _sorted(Ciphertexts(alpha, beta).encodings()))
            else:
                rows = np.arange(start, start := start + len(alpha.points))
                published = edwards25519.concatenate([alpha.points, beta.points])
                same = bool((expected.sums[np.append(rows, rows + betas)] == published).all())
            check(same, f"{noun}, question {index + 1}, is not made of the counted ballots")

    def _owned(self, event: Event, noun: str) -> tuple[int, Member]:
        """The trustee whom an event names, and what that trustee sent."""
        wrapper = f"the record of the {noun}'s owner"
        number, name = Nodes.of(event.payload(wrapper).content, wrapper).fields("owner", "payload")
        owner = number.integer()
        ensure(
            1 <= owner <= len(self._trustees.verification_keys), f"the {noun}'s owner, {owner}, is no trustee"
        )
        return owner, event.take(name.text(), f"trustee {owner}'s {noun}")

    def _shuffle(self, event: Event) -> None:
        self._has_shuffle = True
        owner, member = self._owned(event, "shuffle")
        document = Nodes.of(member.content, f"trustee {owner}'s shuffle")
        self.shuffle_fingerprints.append(fingerprint_of(member.digest))
        indices, tally = self._to_shuffle(), self._tally
        outputs, proofs = (
            part.items(len(indices)).each("number") for part in document.fields("ciphertexts", "proofs")
        )
        for index, output, proof in zip(indices, outputs, proofs, strict=True):
            before = tally[index]
            tally[index] = Ciphertexts.read(output.items(before.size))
            if self._generators is None or len(self._generators) <= before.size:
                self._generators = generators(before.size)
            with self._log.at(event.height):
                named = proof.named(f"the proof of {document.place} of question {index + 1}")
                check_shuffle(
                    self._election, before, tally[index], named, self._generators[: before.size + 1]
                )

    def _partial_decryption(self, event: Event) -> None:
        if self._to_shuffle() and not self._has_shuffle and not self._owners_heard:
            self._log.add(event.height, "non-homomorphic answers are decrypted without a shuffle")
        owner, member = self._owned(event, "partial decryption")
        ensure(owner not in self._owners_heard, f"trustee {owner} has already sent a partial decryption")
        self._owners_heard.add(owner)
        election, tally, key = self._election, self._tally, self._trustees.verification_keys[owner - 1]
        try:
            document = Nodes.of(member.content, f"trustee {owner}'s partial decryption")
            self._factors[owner] = check_partial_decryption(election, tally, key, document)
        except Failed as failure:
            self._pass_over(owner, str(failure))

    def _pass_over(self, owner: int, reason: str) -> None:
        """A bad partial decryption is only noted, unless it leaves too few trustees who could decrypt."""
        quorum = next(quorum for quorum in self._trustees.quorums if owner in quorum.owners)
        failed = self._owners_heard - self._factors.keys()
        ensure(len(set(quorum.owners) - failed) >= quorum.threshold, reason)
        name = self._trustees.names[owner - 1]
        who = f"trustee {owner} ({printable(quoted(name))})" if name else f"trustee {owner}"
        self._log.notes.append(
            f"The share of {who} is passed over, since any {quorum} can decrypt: {reason}."
        )

    def _result(self, event: Event) -> None:
        questions = self._election.questions
        (published,) = Nodes.of(event.payload("the result").content, "the result").fields("result")
        nodes = by_question(published.named("the result"), questions, self._tally)
        points = plaintexts(self._tally, self._trustees, self._factors)
        result = []
        for question, own, values in zip(questions, points, nodes, strict=True):
            with self._log.at(event.height):
                result.append(check_result(question, own, values))
        self.result = result if len(result) == len(questions) else None


def _known(part: _Part | None, noun: str) -> _Part:
    if part is None:
        raise Failed(f"the event cannot be checked without {noun}")
    return part


def _sorted(pairs: Bytes) -> Bytes:
    return np.sort(np.ascontiguousarray(pairs).view("S64"), axis=0).view(np.uint8)
