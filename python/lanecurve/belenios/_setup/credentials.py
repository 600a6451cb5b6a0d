"""The public credentials: the keys that may sign a ballot, each with its weight."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lanecurve import edwards25519, scalars
from lanecurve._columns import Run
from lanecurve._jobs import BallotError
from lanecurve._types import Bytes, Integers

from .._archive import Member
from .._documents import Nodes
from .._problems import AuditLog, ensure
from .._spelling import POINT_DIGITS, L, read_encodings, read_scalars
from .election import Election
from .signatures import compact, has_signed, read_signed, spelling

ONE = scalars.from_ints(1)

_STEP = 1 << 15  # credentials decoded at a time, since a point takes four times the room of its encoding


@dataclass(frozen=True)
class Credentials:
    """A voter is an index into `keys`, which are sorted."""

    keys: Bytes
    weights: Bytes  # as scalars
    listed: int  # how many the list has, refused ones included
    digest: bytes

    def voters_of(self, encodings: Bytes) -> Integers:
        """The voter of each credential, or -1 if it is not listed."""
        if not len(self.keys):
            return np.full(len(encodings), -1)
        keys, wanted = _sortable(self.keys), _sortable(encodings)
        at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return np.where(keys[at] == wanted, at, -1)


def _sortable(encodings: Bytes) -> NDArray[np.bytes_]:
    return np.ascontiguousarray(encodings).view("S32")[:, 0]


def total_of(weights: Bytes) -> int:
    """The exact sum. The sums of 32-bit words cannot overflow, as a member holds under 2^30 weights."""
    words = np.ascontiguousarray(weights).view("<u4").sum(axis=0, dtype=np.uint64)
    return sum(int(word) << 32 * i for i, word in enumerate(words))


def read_credentials(member: Member, height: int, log: AuditLog) -> Credentials:
    """Each is a point, or `point,weight`. A bad or repeated one is a problem, and is left out."""
    texts = Nodes.of(member.content, "the list of credentials").items_of_size(POINT_DIGITS).run()
    data, starts, lengths = texts.data, texts.starts, texts.lengths
    encodings, well_spelt = read_encodings(Run(data, starts, np.minimum(lengths, POINT_DIGITS)))
    in_group = np.zeros(len(starts), bool)
    for start in range(0, len(starts), _STEP):
        in_group[start : start + _STEP] = edwards25519.decode(encodings[start : start + _STEP]).ok

    weights, has_weight = np.tile(ONE, (len(starts), 1)), lengths <= POINT_DIGITS
    longer = np.flatnonzero(lengths > POINT_DIGITS)
    comma = starts[longer] + POINT_DIGITS
    weights[longer], is_number = read_scalars(Run(data, comma + 1, lengths[longer] - POINT_DIGITS - 1))
    has_weight[longer] = is_number & (data[comma] == ord(","))

    is_point = well_spelt & in_group
    usable = np.flatnonzero(is_point & has_weight)
    kept = usable[np.unique(_sortable(encodings[usable]), return_index=True)[1]]
    for rows, reason in (
        (np.flatnonzero(~is_point), "is not a point of the group"),
        (
            np.flatnonzero(is_point & ~has_weight),
            "has a weight that is no whole number below the group's order",
        ),
        (np.setdiff1d(usable, kept), "repeats an earlier one"),
    ):
        for row in rows.tolist():
            log.add(height, f"credential {row + 1} {reason}")
    if total_of(weights[kept]) >= L:
        raise BallotError("the weights add up to the group's order or more, so a result would be ambiguous")
    return Credentials(encodings[kept], weights[kept], len(starts), member.digest)


def check_certificate(member: Member, election: Election, credentials: Credentials) -> None:
    """Since Belenios 3.2 an outside authority may sign the list. The specification does not say so."""
    names = "uuid", "voter_list_length", "public_creds_hash", "verification_key", "encryption_key"
    uuid, length, digest, signer, other_key, signed = Nodes.of(
        member.content, "the credentials' certificate"
    ).fields(*names, "signature")
    claims = uuid.text(), length.integer(), digest.text()
    ensure(
        claims == (election.uuid, credentials.listed, credentials.digest.hex()),
        "the credentials' certificate is for another election or list",
    )
    keys = spelling(signer.elements()), spelling(other_key.elements())
    expected = hashlib.sha256(compact(dict(zip(names, claims + keys, strict=True)))).hexdigest().encode()
    message, signature = read_signed(signed)
    ensure(
        message == expected and has_signed(signer.elements(), message, signature),
        "the signature of the credentials' certificate does not hold",
    )
