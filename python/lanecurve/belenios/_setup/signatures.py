"""The Schnorr proofs of the setup: knowledge of a key, and signed messages."""

import json

from lanecurve._types import Bytes

from .._documents import Nodes
from .._spelling import Elements, challenge, schnorr_commitments, spelt
from .election import GROUP


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode(errors="surrogatepass")


def spelling(key: Elements) -> str:
    """The text of one key."""
    return spelt(key.encodings).tobytes().decode()


def _proves(prefix: bytes, key: Elements, proof: Nodes) -> bool:
    claimed, response = proof.proofs()
    commitment: Bytes = schnorr_commitments(claimed, response, key.points)
    return challenge(prefix, spelt(commitment)) == int.from_bytes(claimed.tobytes(), "little")


def knows_secret(key: Elements, proof: Nodes) -> bool:
    return _proves(f"pok|{GROUP}|{spelling(key)}|".encode(), key, proof)


def has_signed(key: Elements, message: bytes, signature: Nodes) -> bool:
    return _proves(b"sigmsg|" + message + b"|", key, signature)


def read_signed(node: Nodes) -> tuple[bytes, Nodes]:
    """The message and the signature of a signed message."""
    message, signature = node.fields("message", "signature")
    return message.text().encode(errors="surrogatepass"), signature
