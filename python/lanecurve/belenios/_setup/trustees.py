"""The trustees: single ones, and sets that shared a key by Pedersen's protocol."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lanecurve import edwards25519, scalars
from lanecurve._jobs import BallotError, quoted
from lanecurve.edwards25519 import Points

from .._archive import Member
from .._documents import Nodes
from .._problems import AuditLog, ensure
from .._spelling import Elements, L, fingerprint_of, spelt
from .election import GROUP
from .signatures import compact, has_signed, knows_secret, read_signed, spelling

MAX_TRUSTEES = 1000


class Quorum(NamedTuple):
    """Any `threshold` of these trustees can decrypt their part. A single trustee is a quorum of one."""

    threshold: int
    owners: range  # trustees count from 1, across all quorums

    def __str__(self) -> str:
        if len(self.owners) == 1:
            return f"trustee {self.owners[0]}"
        return f"{self.threshold} of trustees {self.owners[0]} to {self.owners[-1]}"


@dataclass
class Trustees:
    key: Points = field(default_factory=lambda: edwards25519.IDENTITY)  # the sum of the quorums' keys
    verification_keys: list[Elements] = field(default_factory=list)
    names: list[str | None] = field(default_factory=list)
    quorums: list[Quorum] = field(default_factory=list)
    key_fingerprints: list[str] = field(default_factory=list)
    certificate_fingerprints: list[str] = field(default_factory=list)


def read_trustees(member: Member, height: int, log: AuditLog) -> Trustees:
    """A proof that fails is a problem, and the rest are still checked. Only a malformed list raises."""
    entries = Nodes.of(member.content, "the list of trustees").items_up_to(MAX_TRUSTEES)
    ensure(len(entries), "there are no trustees")
    reader = _Reader(height, log)
    for entry in entries.each("entry"):
        kind, value = (part.named(entry.place) for part in entry.items(2).each("part"))
        if kind.text() == "Single":
            reader.single(value)
        elif kind.text() == "Pedersen":
            reader.pedersen(value)
        else:
            raise BallotError(f"{entry.place} is of the kind {quoted(kind.text())}, which cannot be audited")
    return reader.trustees


class _Reader:
    def __init__(self, height: int, log: AuditLog) -> None:
        self.trustees = Trustees()
        self._height, self._log = height, log

    def _check(self, holds: object, owner: int, reason: str) -> None:
        if not holds:
            self._log.add(self._height, f"trustee {owner}: {reason}")

    def _add_quorum(self, threshold: int, size: int) -> range:
        first = len(self.trustees.verification_keys) + 1
        if first + size - 1 > MAX_TRUSTEES:
            raise BallotError(f"there are more than {MAX_TRUSTEES:,} trustees")
        self.trustees.quorums.append(Quorum(threshold, range(first, first + size)))
        return range(first, first + size)

    def _add_key(self, owner: int, node: Nodes) -> tuple[Elements, Nodes]:
        """Returns the verification key, and its signature if it has one."""
        proof, spelt_key, signature, name = node.fields("pok", "public_key", "signature", "name")
        self.trustees.names.append(name.optional_text())
        key = spelt_key.elements()
        self._check(knows_secret(key, proof), owner, "the proof of knowledge of the key does not hold")
        self.trustees.verification_keys.append(key)
        self.trustees.key_fingerprints.append(_fingerprint(compact(spelt_key.text())))
        return key, signature

    def single(self, node: Nodes) -> None:
        (owner,) = self._add_quorum(1, 1)
        key, signature = self._add_key(owner, node)
        self._check(signature.absent, owner, "a single trustee's key has a signature, but no certificate")
        self.trustees.key += key.points[0]

    def pedersen(self, node: Nodes) -> None:
        stated, certs, polynomials, signatures, keys = node.fields(
            "threshold", "certs", "coefexps", "signatures", "verification_keys"
        )
        threshold, size = stated.integer(), int(certs.lengths()[0])
        ensure(1 <= threshold <= size, f"{node.place} has a threshold of {threshold} for {size} trustees")
        owners = self._add_quorum(threshold, size)
        certificates = certs.items(size).each("number")
        # Belenios 2.5.1 added `signatures` together with the certificates' contexts.
        if signatures.absent and all(_certified(cert)[0].absent for cert in certificates):
            raise BallotError(
                f"trustees {owners[0]} to {owners[-1]} shared their key as before Belenios 2.5.1, without "
                "the signatures that show that they agreed, so the election cannot be audited"
            )
        signers = [
            self._signer(owner, cert, (GROUP, size, threshold, index))
            for index, (owner, cert) in enumerate(zip(owners, certificates, strict=True), 1)
        ]
        coefficients = [
            self._polynomial(owner, signer, polynomial, threshold)
            for owner, signer, polynomial in zip(
                owners, signers, polynomials.items(size).each("number"), strict=True
            )
        ]
        with self._log.at(self._height):
            self._check_agreement(owners, signers, certificates, coefficients, signatures.items(size))
        joint = edwards25519.sum(
            edwards25519.concatenate([row.points for row in coefficients]),
            groups=np.tile(np.arange(threshold), size),
        )
        for owner, signer, share in zip(owners, signers, keys.items(size).each("number"), strict=True):
            key, signature = self._add_key(owner, share)
            self._check_share(owner, owner - owners[0] + 1, key, joint)
            # This signature is the only sign that a trustee accepted the others' polynomials. Without it, the
            # last to publish could have chosen the whole key.
            signed = not signature.absent and has_signed(signer, spelling(key).encode(), signature)
            flaw = "is missing, as before Belenios 3.0" if signature.absent else "does not hold"
            self._check(signed, owner, f"the verification key's signature {flaw}")
        self.trustees.key += joint[0]

    def _signer(self, owner: int, cert: Nodes, expected: tuple[str, int, int, int]) -> Elements:
        """Check a certificate, and return the key that its owner signs with."""
        context, verification, encryption = _certified(cert)
        signer, _ = verification.elements(), encryption.elements()
        message, signature = read_signed(cert)
        self.trustees.certificate_fingerprints.append(_fingerprint(message))
        self._check(
            has_signed(signer, message, signature), owner, "the certificate's signature does not hold"
        )
        group, *numbers = context.fields("group", "size", "threshold", "index")
        same = (group.text(), *(number.integer() for number in numbers)) == expected
        self._check(same, owner, "the certificate is for another group, size, threshold or index")
        return signer

    def _polynomial(self, owner: int, signer: Elements, signed: Nodes, threshold: int) -> Elements:
        message, signature = read_signed(signed)
        self._check(has_signed(signer, message, signature), owner, "the polynomial's signature does not hold")
        (coefficients,) = Nodes.of(message, signed.place).fields("coefexps")
        return coefficients.items(threshold).elements()

    def _check_agreement(
        self,
        owners: range,
        signers: list[Elements],
        certificates: list[Nodes],
        coefficients: list[Elements],
        signatures: Nodes,
    ) -> None:
        """Each trustee signs all the certificates, with its own polynomial."""
        certs = [_as_written(cert) for cert in certificates]
        start = b'certs_sig|{"certs":' + compact(certs) + b',"coefexps":'
        for owner, signer, own, signature in zip(
            owners, signers, coefficients, signatures.each("number"), strict=True
        ):
            message = start + compact([row.tobytes().decode() for row in spelt(own.encodings)]) + b"}"
            holds = has_signed(signer, message, signature)
            self._check(holds, owner, "the signature over all the certificates does not hold")

    def _check_share(self, owner: int, index: int, key: Elements, joint: Points) -> None:
        """A verification key is the joint polynomial at its owner's index. The coefficients are points."""
        powers = scalars.from_ints([pow(index, k, L) for k in range(len(joint))])
        follows = edwards25519.msm_vartime(powers, joint) == key.points[0]
        self._check(follows, owner, "the verification key does not follow from the polynomials")


def _fingerprint(text: bytes) -> str:
    return fingerprint_of(hashlib.sha256(text).digest())


def _certified(cert: Nodes) -> list[Nodes]:
    return Nodes.of(read_signed(cert)[0], cert.place).fields("context", "verification", "encryption")


def _as_written(cert: Nodes) -> dict[str, object]:
    """A certificate as Belenios writes it again in order to sign it."""
    message, signature = cert.fields("message", "signature")
    challenge, response = (str(scalars.to_ints(rows[0])) for rows in signature.proofs())
    return {"message": message.text(), "signature": {"challenge": challenge, "response": response}}
