"""The one form that an election's ballots have, and the claims that their proofs make.

A ballot is compact JSON with its fields in a fixed order, and all its values are strings. So the questions
fix everything but those strings. The numbers here count a ballot's points, scalars or choices from 0.
"""

import json
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from .._setup import Homomorphic, Lists, NonHomomorphic, Question

Sum: TypeAlias = tuple[int, ...]  # the ciphertext that is the sum of these choices

# The values that every ballot starts and ends with.
UUID, FINGERPRINT, CREDENTIAL = 0, 1, 2
SIGNED_HASH, SIGNATURE_CHALLENGE, SIGNATURE_RESPONSE = -3, -2, -1


class Branch(NamedTuple):
    """The claim that a ciphertext holds a number. The response is the scalar after the challenge."""

    ciphertext: Sum
    number: int
    challenge: int


class Disjunction(NamedTuple):
    """A proof that one of some branches is true. Its challenge hashes these fields, and the commitments."""

    reason: str
    label: bytes
    answer: Sum | None  # all the choices of the answer, which a proof about one choice does not hash
    subject: Sum | None  # the ciphertext, where all branches have the same
    branches: range


class Knowledge(NamedTuple):
    """A proof that the voter knows the randomness of a non-homomorphic answer."""

    reason: str
    choice: int
    challenge: int


class Nonzero(NamedTuple):
    """A proof that a ciphertext does not hold zero. Two responses follow the challenge."""

    reason: str
    answer: Sum
    ciphertext: Sum
    commitment: int
    challenge: int


@dataclass
class Form:
    skeleton: bytes = b""  # the text of a ballot in which every value is an empty string
    values: int = 0
    points: list[int] = field(default_factory=list)  # which value each point is; the credential is the first
    scalars: list[int] = field(default_factory=list)
    alphas: list[int] = field(default_factory=list)  # which point each choice starts with; beta is the next
    added: list[int] = field(default_factory=list)  # the choices that the tally adds up
    branches: list[Branch] = field(default_factory=list)
    disjunctions: list[Disjunction] = field(default_factory=list)
    knowledge: list[Knowledge] = field(default_factory=list)  # one for each non-homomorphic question
    nonzero: list[Nonzero] = field(default_factory=list)


def form_of(questions: list[Question]) -> Form:
    writer = _Writer()
    ballot = {
        "election_uuid": writer.value(),
        "election_hash": writer.value(),
        "credential": writer.point(),
        "answers": [writer.answer(question, number) for number, question in enumerate(questions, 1)],
        "signature": {"hash": writer.value(), "proof": writer.proof()},
    }
    writer.form.skeleton = json.dumps(ballot, separators=(",", ":")).encode()
    return writer.form


class _Writer:
    """Each method returns a piece of the skeleton and records its values, so the order of calls matters."""

    def __init__(self) -> None:
        self.form = Form()
        self._question = 0

    def value(self) -> str:
        self.form.values += 1
        return ""

    def point(self) -> str:
        self.form.points.append(self.form.values)
        return self.value()

    def scalar(self) -> str:
        self.form.scalars.append(self.form.values)
        return self.value()

    def proof(self) -> object:
        return {"challenge": self.scalar(), "response": self.scalar()}

    def answer(self, question: Question, number: int) -> object:
        self._question = number
        if isinstance(question, NonHomomorphic):
            return self._non_homomorphic()
        return self._lists(question) if isinstance(question, Lists) else self._homomorphic(question)

    def _reason(self, claim: str) -> str:
        return f"question {self._question}: the proof {claim} does not hold"

    def _ciphertext(self) -> object:
        self.form.alphas.append(len(self.form.points))
        return {"alpha": self.point(), "beta": self.point()}

    def _choices(self, count: int) -> tuple[Sum, list[object]]:
        choices = tuple(range(len(self.form.alphas), len(self.form.alphas) + count))
        self.form.added += choices
        return choices, [self._ciphertext() for _ in choices]

    def _one_of(
        self, claim: str, label: bytes, answer: Sum | None, cases: list[tuple[Sum, int]]
    ) -> list[object]:
        branches = range(len(self.form.branches), len(self.form.branches) + len(cases))
        subject = cases[0][0] if label == b"prove" else None
        self.form.disjunctions.append(Disjunction(self._reason(claim), label, answer, subject, branches))
        proofs = []
        for ciphertext, number in cases:
            self.form.branches.append(Branch(ciphertext, number, len(self.form.scalars)))
            proofs.append(self.proof())
        return proofs

    def _bits(self, choices: Sum, where: str = "") -> list[object]:
        return [
            self._one_of(
                f"that choice {i}{where} is 0 or 1", b"prove", None, [((choice,), 0), ((choice,), 1)]
            )
            for i, choice in enumerate(choices, 1)
        ]

    def _homomorphic(self, question: Homomorphic) -> object:
        choices, written = self._choices(question.blank + len(question.answers))
        answer = {"choices": written, "individual_proofs": self._bits(choices)}
        blank, chosen = choices[: question.blank], choices[question.blank :]
        allowed = [(chosen, number) for number in range(question.least, question.most + 1)]
        claim = f"that from {question.least} to {question.most} answers are chosen"
        if not question.blank:
            return answer | {"overall_proof": self._one_of(claim, b"prove", choices, allowed)}
        return answer | {
            "overall_proof": self._one_of(
                f"{claim} or the vote is blank", b"bproof1", choices, [(blank, 1), *allowed]
            ),
            "blank_proof": self._one_of(
                "that a blank vote chooses nothing", b"bproof0", choices, [(blank, 0), (chosen, 0)]
            ),
        }

    def _lists(self, question: Lists) -> object:
        made = [self._choices(len(names)) for names in question.lists]
        lists = [choices for choices, _ in made]
        everything = tuple(choice for choices in lists for choice in choices)
        heads = tuple(choices[0] for choices in lists)
        candidates = tuple(choice for choices in lists for choice in choices[1:])
        return {
            "choices": [written for _, written in made],
            "individual_proofs": [self._bits(choices, f" of list {i}") for i, choices in enumerate(lists, 1)],
            "overall_proof": self._one_of("that one list is chosen", b"prove", everything, [(heads, 1)])[0],
            "list_proofs": [
                self._one_of(
                    f"that list {i} is chosen or none of its candidates is",
                    b"lproof",
                    everything,
                    [(choices[:1], 1), (choices[1:], 0)],
                )
                for i, choices in enumerate(lists, 1)
            ],
            "nonzero_proof": self._nonzero(everything, candidates),
        }

    def _nonzero(self, answer: Sum, ciphertext: Sum) -> object:
        reason, form = self._reason("that some candidate is chosen"), self.form
        form.nonzero.append(Nonzero(reason, answer, ciphertext, len(form.points), len(form.scalars)))
        return {
            "commitment": self.point(),
            "challenge": self.scalar(),
            "response": [self.scalar(), self.scalar()],
        }

    def _non_homomorphic(self) -> object:
        reason = self._reason("that the voter encrypted the answer")
        self.form.knowledge.append(Knowledge(reason, len(self.form.alphas), len(self.form.scalars)))
        return {"choices": self._ciphertext(), "proof": self.proof()}
