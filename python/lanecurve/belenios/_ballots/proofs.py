"""The signatures and zero-knowledge proofs of many ballots. Proofs of one kind are checked together.

A proof sends its challenge and response. Its commitments are computed from them, and must hash to the
challenge. They are not sent, so no batch equation can stand in for computing each.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from lanecurve import edwards25519, scalars
from lanecurve._groups import FixedPoint, encode_shared_products_vartime
from lanecurve._types import Bytes, Flags
from lanecurve.edwards25519 import IDENTITY, Points

from .._setup import Election
from .._spelling import challenges, listed, schnorr_commitments, spelt
from .form import Disjunction, Form, Knowledge, Nonzero, Sum
from .parse import Ballots

_ALPHA, _BETA = 0, 1


def _same(left: Bytes, right: Bytes) -> Flags:
    same: Flags = (left == right).all(axis=-1)
    return same


class ProofChecker:
    def __init__(self, election: Election, key: FixedPoint, form: Form, ballots: Ballots) -> None:
        self._election, self._key, self._form, self._ballots = election, key, form, ballots
        self._alphas = np.array(form.alphas, np.int64)
        # These two make up the specification's S0, which ties each proof to the election and to the voter.
        self._voter = f"|{election.fingerprint}|".encode(), spelt(ballots.encodings[0])
        self._sums: dict[tuple[Sum, int], Points] = {}

    def verdicts(self) -> Iterator[tuple[Flags, str]]:
        """For each proof, the ballots in which it holds, and the reason to refuse the others."""
        yield self._signature(), "the signature does not hold"
        yield from self._disjunctions()
        for knowledge in self._form.knowledge:
            yield self._knowledge(knowledge), knowledge.reason
        for nonzero in self._form.nonzero:
            yield self._nonzero(nonzero), nonzero.reason

    def _half(self, ciphertext: Sum, half: int) -> Points:
        """The alpha or the beta of a sum of choices, for every ballot."""
        if (ciphertext, half) not in self._sums:
            count, terms = len(self._ballots), len(ciphertext)
            points = self._ballots.points_at(self._alphas[list(ciphertext)] + half)
            while terms > 1:
                pairs, terms = terms // 2 * count, terms - terms // 2
                folded = points[:pairs] + points[pairs : 2 * pairs]
                points = edwards25519.concatenate([folded, points[2 * pairs :]])
            self._sums[ciphertext, half] = points if terms else edwards25519.concatenate([IDENTITY] * count)
        return self._sums[ciphertext, half]

    def _spelling(self, choices: Sum) -> Bytes:
        """The choices as `alpha,beta,alpha,beta`, for every ballot."""
        points = np.add.outer(self._alphas[list(choices)], [_ALPHA, _BETA]).ravel()
        return listed(self._ballots.encodings[points].swapaxes(0, 1))

    def _subject(self, ciphertext: Sum) -> Bytes:
        if len(ciphertext) == 1:
            return self._spelling(ciphertext)
        return listed(np.stack([self._half(ciphertext, half).encode() for half in (_ALPHA, _BETA)], axis=1))

    def _signature(self) -> Flags:
        challenge, response = self._ballots.scalars[-2:]
        commitment = schnorr_commitments(challenge, response, self._ballots.points_at([0]))
        return _same(challenges(b"sig|", self._ballots.signed_hashes, b"|", spelt(commitment)), challenge)

    def _knowledge(self, proof: Knowledge) -> Flags:
        """The specification hashes the answer's choices into S here too. Belenios does not."""
        challenge, response = self._ballots.scalars[proof.challenge : proof.challenge + 2]
        commitment = schnorr_commitments(challenge, response, self._half((proof.choice,), _ALPHA))
        statement = spelt(self._election.key.encodings), b",", self._spelling((proof.choice,))
        return _same(challenges(b"raweg", *self._voter, b"|", *statement, b"|", spelt(commitment)), challenge)

    def _nonzero(self, proof: Nonzero) -> Flags:
        challenge, first, second = self._ballots.scalars[proof.challenge : proof.challenge + 3]
        alpha, beta = (self._half(proof.ciphertext, half) for half in (_ALPHA, _BETA))
        sent = self._ballots.points_at([proof.commitment])
        with_key = edwards25519.mul(second, self._election.key.points[0])
        commitments = [
            self._ballots.encodings[proof.commitment],
            edwards25519.double_mul_base_vartime(second, first, alpha).encode(),
            (edwards25519.double_mul_vartime(first, beta, challenge, sent) + with_key).encode(),
        ]
        text = self._spelling(proof.answer), b"|", listed(np.stack(commitments, axis=1))
        return (sent != IDENTITY) & _same(challenges(b"nonzero", *self._voter, b"|", *text), challenge)

    def _commitments(self) -> Bytes:
        """(branches, ballots, 2, 32): rB + c alpha and rY + c (beta - mB), with challenge c, response r."""
        branches, ballots = self._form.branches, self._ballots
        about: dict[Sum, list[int]] = defaultdict(list)
        for index, branch in enumerate(branches):
            about[branch.ciphertext].append(index)
        by_uses: dict[int, list[Sum]] = defaultdict(list)
        for ciphertext, indices in about.items():
            by_uses[len(indices)].append(ciphertext)

        commitments = np.zeros((len(branches), len(ballots), 2, 32), np.uint8)
        for uses, ciphertexts in by_uses.items():
            chosen = [about[ciphertext][use] for use in range(uses) for ciphertext in ciphertexts]
            at = np.array([branches[index].challenge for index in chosen])
            c, r = ballots.scalars[at], ballots.scalars[at + 1]
            minus_cm, numbers = np.zeros_like(c), np.array([branches[index].number for index in chosen])
            minus_m = scalars.from_ints(-numbers[numbers > 0]).repeat(len(ballots), axis=0)
            minus_cm[numbers > 0] = scalars.mul(c[numbers > 0].reshape(-1, 32), minus_m).reshape(
                -1, len(ballots), 32
            )
            c, r, minus_cm = (rows.reshape(uses, -1, 32) for rows in (c, r, minus_cm))
            alpha, beta = (
                edwards25519.concatenate(self._half(ciphertext, half) for ciphertext in ciphertexts)
                for half in (_ALPHA, _BETA)
            )
            halves = (
                encode_shared_products_vartime(c, alpha, [(r, None)]),
                encode_shared_products_vartime(c, beta, [(r, self._key), (minus_cm, None)]),
            )
            for half, encodings in enumerate(halves):
                commitments[chosen, :, half] = encodings.reshape(len(chosen), len(ballots), 32)
        return commitments

    def _disjunctions(self) -> Iterator[tuple[Flags, str]]:
        commitments, proofs = self._commitments(), self._form.disjunctions
        if bits := [proof for proof in proofs if proof.answer is None]:
            yield from self._alike(bits, commitments, [])
        spelling = functools.lru_cache(1)(self._spelling)
        for proof in proofs:
            if proof.answer is not None:
                yield from self._alike([proof], commitments, [spelling(proof.answer), b"|"])

    def _alike(
        self, proofs: list[Disjunction], commitments: Bytes, answer: list[bytes | Bytes]
    ) -> Iterator[tuple[Flags, str]]:
        """Check proofs whose hashed texts have one layout. A hash is the sum of its branches' challenges."""
        count = len(self._ballots)
        branches = np.array([proof.branches for proof in proofs])
        text = [proofs[0].label, *self._voter, b"|", *answer]
        if subjects := [self._subject(proof.subject) for proof in proofs if proof.subject is not None]:
            text += [np.stack(subjects), b"|"]
        text.append(listed(commitments[branches].swapaxes(1, 2).reshape(len(proofs), count, -1, 32)))
        at = [[self._form.branches[index].challenge for index in use] for use in branches.T.tolist()]
        total = functools.reduce(scalars.add, self._ballots.scalars[at].reshape(len(at), -1, 32))
        holds = _same(challenges(*text), total.reshape(len(proofs), count, 32))
        return zip(holds, (proof.reason for proof in proofs), strict=True)
