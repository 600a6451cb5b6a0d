"""The second stage: the Setup event, with the election, its trustees and its credentials."""

from collections.abc import Iterator
from dataclasses import dataclass

from lanecurve import edwards25519
from lanecurve._jobs import BallotError

from .._archive import Event, Member
from .._documents import Nodes
from .._problems import AuditLog, ensure
from .credentials import Credentials, check_certificate, read_credentials, total_of
from .election import Election, Homomorphic, Lists, NonHomomorphic, Question, read_election
from .method import Method
from .trustees import Quorum, Trustees, read_trustees

__all__ = [
    "Credentials",
    "Election",
    "Homomorphic",
    "Lists",
    "Method",
    "NonHomomorphic",
    "Question",
    "Quorum",
    "Setup",
    "Trustees",
    "read_setup",
    "total_of",
]

MAX_SETUP_BYTES = 16 << 20


@dataclass
class Setup:
    """A part is None if it could not be read, and a problem then says why."""

    election: Election | None = None
    trustees: Trustees | None = None
    credentials: Credentials | None = None


def read_setup(event: Event, log: AuditLog) -> Setup:
    setup = Setup()

    def small(name: Nodes, noun: str) -> Member:
        member = event.take(name.text(), noun)
        if len(member.content) > MAX_SETUP_BYTES:
            raise BallotError(f"{noun} is larger than {MAX_SETUP_BYTES:,} bytes")
        return member

    with log.at(event.height):
        data = Nodes.of(event.payload("the setup data").content, "the setup data")
        # The version comes first: another one's setup data may have other fields.
        election = setup.election = read_election(small(data.some_fields("election")[0], "the election"))
        _, trustees, credentials, certificate = data.fields(
            "election", "trustees", "credentials", "credentials_certificate"
        )
        with log.at(event.height):
            setup.trustees = read_trustees(small(trustees, "the list of trustees"), event.height, log)
            same = setup.trustees.key == election.key.points[0]
            ensure(same, "the election's public key is not the sum of the trustees' keys")
        listing = event.take(credentials.text(), "the list of credentials")
        setup.credentials = read_credentials(listing, event.height, log)
        if not certificate.absent:
            check_certificate(small(certificate, "the credentials' certificate"), election, setup.credentials)
        event.ensure_all_taken()
    log.notes += _weaknesses(setup)
    return setup


def _weaknesses(setup: Setup) -> Iterator[str]:
    """Notes on keys that the specification allows, although everyone knows their secret key."""
    neutral = edwards25519.IDENTITY.encode()
    if setup.election and (setup.election.key.encodings == neutral).all():
        yield "The election's key is the neutral point, so anyone can read every ballot."
    if setup.credentials and setup.credentials.voters_of(neutral[None])[0] >= 0:
        yield "One credential is the neutral point, so anyone can vote with it."
