"""The signature and proofs of one Belenios ballot in plain Python, for version 1 and the group Ed25519.

It follows section 4 of the Belenios specification, with the group written additively: B is the base point,
Y the election's key, and (alpha, beta) = (rB, rY + mB) encrypts m. `lanecurve.belenios.audit` also checks
the ballot's exact spelling, that its credential is listed, and everything around the ballot.

It is **not constant time**, and needs no secret.
"""

import base64
import functools
import hashlib
import itertools
import json
from collections.abc import Iterable, Sequence
from typing import Any

from lanecurve.reference.edwards25519 import BASE, IDENTITY, Points, decode, mul

__all__ = ["verify_ballot"]

_L = 2**252 + 27742317777372353535851937790883648493
_Ciphertext = tuple[Points, Points]


def verify_ballot(election: bytes, ballot: bytes) -> bool:
    """Whether a ballot is for this election, is signed by its credential, and proves every answer allowed.

    Both are JSON, as they stand in the archive.

    >>> verify_ballot(b'{"uuid": "Hc3XkQw7ZpTn4e"}', b'{"election_uuid": "another"}')
    False
    """
    try:
        return _verify(json.loads(election), _fingerprint(election), json.loads(ballot))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):  # it is malformed
        return False


def _verify(election: Any, fingerprint: str, ballot: Any) -> bool:
    if (ballot["election_uuid"], ballot["election_hash"]) != (election["uuid"], fingerprint):
        return False
    signature, credential = ballot.pop("signature"), _point(ballot["credential"])
    signed = _fingerprint(json.dumps(ballot, separators=(",", ":")).encode())
    voter = _Voter(_point(election["public_key"]), f"{fingerprint}|{_spelt(credential)}")
    return (
        signature["hash"] == signed
        and _knows(f"sig|{signed}|", credential, signature["proof"])
        and all(voter.answers(*pair) for pair in zip(election["questions"], ballot["answers"], strict=True))
    )


def _fingerprint(text: bytes) -> str:
    return base64.b64encode(hashlib.sha256(text).digest()).decode().rstrip("=")


def _point(text: str) -> Points:
    decoded = decode(bytes.fromhex(text)[::-1])
    if not decoded.ok or len(text) != 64:
        raise ValueError("not a point of the group")
    point: Points = decoded.value
    return point


def _scalar(text: str) -> int:
    if not (text.isascii() and text.isdigit()) or (value := int(text.lstrip("0") or "0")) >= _L:
        raise ValueError("not a scalar")
    return value


def _spelt(*points: Points) -> str:
    return ",".join(point.encode()[::-1].hex() for point in points)


def _times(scalar: int, point: Points) -> Points:
    return mul((scalar % _L).to_bytes(32, "little"), point)


def _hash(prefix: str, *commitments: Points) -> int:
    return int.from_bytes(hashlib.sha256((prefix + _spelt(*commitments)).encode()).digest(), "big") % _L


def _knows(prefix: str, key: Points, proof: Any) -> bool:
    """Schnorr's proof of knowledge of a key's logarithm."""
    c, r = _scalar(proof["challenge"]), _scalar(proof["response"])
    return _hash(prefix, _times(r, BASE) + _times(c, key)) == c


def _ciphertext(pair: Any) -> _Ciphertext:
    return _point(pair["alpha"]), _point(pair["beta"])


def _total(ciphertexts: Sequence[_Ciphertext]) -> _Ciphertext:
    """A ciphertext of the sum of the numbers that these hold."""
    return functools.reduce(lambda s, c: (s[0] + c[0], s[1] + c[1]), ciphertexts, (IDENTITY, IDENTITY))


class _Voter:
    """`context` ties each proof to the election and the credential, so that nobody can copy it."""

    def __init__(self, key: Points, context: str) -> None:
        self.key, self.context = key, context

    def answers(self, question: Any, answer: Any) -> bool:
        if "type" not in question:
            return self.homomorphic(question, answer)
        check = {
            "Homomorphic": self.homomorphic,
            "Lists": self.lists,
            "NonHomomorphic": self.non_homomorphic,
        }[question["type"]]
        return check(question["value"], answer)

    def one_of(self, prefix: str, cases: Iterable[tuple[_Ciphertext, int]], proofs: Any) -> bool:
        """Some ciphertext holds its number. The hash fixes the challenges' sum, so one cannot be faked."""
        commitments, total = [], 0
        for ((alpha, beta), m), proof in zip(cases, proofs, strict=True):
            c, r = _scalar(proof["challenge"]), _scalar(proof["response"])
            commitments += [
                _times(r, BASE) + _times(c, alpha),
                _times(r, self.key) + _times(c, beta - _times(m, BASE)),
            ]
            total += c
        return _hash(prefix, *commitments) == total % _L

    def among(self, context: str, ciphertext: _Ciphertext, numbers: Sequence[int], proofs: Any) -> bool:
        return self.one_of(
            f"prove|{context}|{_spelt(*ciphertext)}|", ((ciphertext, m) for m in numbers), proofs
        )

    def are_bits(self, choices: Sequence[_Ciphertext], proofs: Any) -> bool:
        return all(
            self.among(self.context, c, (0, 1), proof) for c, proof in zip(choices, proofs, strict=True)
        )

    def with_choices(self, choices: Sequence[_Ciphertext]) -> str:
        return f"{self.context}|{_spelt(*(point for choice in choices for point in choice))}"

    def homomorphic(self, question: Any, answer: Any) -> bool:
        choices, has_blank = list(map(_ciphertext, answer["choices"])), question.get("blank", False)
        if len(choices) != has_blank + len(question["answers"]) or has_blank != ("blank_proof" in answer):
            return False
        context, allowed = self.with_choices(choices), range(question["min"], question["max"] + 1)
        if not self.are_bits(choices, answer["individual_proofs"]):
            return False
        if not has_blank:
            return self.among(context, _total(choices), allowed, answer["overall_proof"])
        blank, rest = choices[0], _total(choices[1:])
        if not self.one_of(f"bproof0|{context}|", [(blank, 0), (rest, 0)], answer["blank_proof"]):
            return False
        cases = itertools.chain([(blank, 1)], ((rest, m) for m in allowed))
        return self.one_of(f"bproof1|{context}|", cases, answer["overall_proof"])

    def lists(self, question: Any, answer: Any) -> bool:
        lists = [list(map(_ciphertext, own)) for own in answer["choices"]]
        if list(map(len, lists)) != list(map(len, question["answers"])):
            return False
        context = self.with_choices([choice for own in lists for choice in own])
        return (
            all(
                self.are_bits(own, proofs)
                for own, proofs in zip(lists, answer["individual_proofs"], strict=True)
            )
            and self.among(context, _total([own[0] for own in lists]), (1,), [answer["overall_proof"]])
            and all(
                self.one_of(f"lproof|{context}|", [(own[0], 1), (_total(own[1:]), 0)], proof)
                for own, proof in zip(lists, answer["list_proofs"], strict=True)
            )
            and self.nonzero(context, _total([c for own in lists for c in own[1:]]), answer["nonzero_proof"])
        )

    def nonzero(self, context: str, ciphertext: _Ciphertext, proof: Any) -> bool:
        """The commitment is s m B for a secret s, so it is the identity if m is 0."""
        (alpha, beta), sent, c = ciphertext, _point(proof["commitment"]), _scalar(proof["challenge"])
        t1, t2 = map(_scalar, proof["response"])
        first = _times(t1, alpha) + _times(t2, BASE)
        second = _times(t1, beta) + _times(t2, self.key) + _times(c, sent)
        return sent != IDENTITY and _hash(f"nonzero|{context}|", sent, first, second) == c

    def non_homomorphic(self, question: Any, answer: Any) -> bool:
        """Any point may be encrypted. The voter proves only to have made the ciphertext."""
        alpha, beta = _ciphertext(answer["choices"])
        return _knows(f"raweg|{self.context}|{_spelt(self.key, alpha, beta)}|", alpha, answer["proof"])
