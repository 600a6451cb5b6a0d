"""What a misplaced key looks like, and which function reads it. The answers are fixed texts, for errors.

These are guesses from a few telltale bytes. Nothing is ever read as a key because of them.
"""

import base64
import re
from collections.abc import Mapping
from typing import NamedTuple

_PUBLIC = "which ed25519.load_public_keys reads"
_SECRET = "which ed25519.load_secret_keys reads"
_FOREIGN = "which is not Ed25519 and which no function here reads"
SAMPLE_BYTES = 2048  # enough to reach the key type in any container, after a title


class Lookalike(NamedTuple):
    what: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.what}, {self.remedy}"

    @property
    def is_encoding(self) -> bool:
        """Whether this is hex or the like, with nothing known about what it holds."""
        return self is _ENCODED

    @property
    def is_secret_key(self) -> bool:
        return self.remedy == _SECRET


_ENCODED = Lookalike("hex, base64 or base58", "which lanecurve.decode reads")
_DER = rb"\A\x30.{,12}"  # a sequence, with the identifier of an algorithm near its start

# Each kind, with its signs in text, in binary and in the name of a key object's class. The first match wins.
_KINDS = {
    Lookalike("a certificate", "whose public key must be taken out for ed25519.load_public_keys"): (
        rb"-----BEGIN CERTIFICATE|-cert-v01@openssh\.com\s|class Certificate"
    ),
    Lookalike(
        "an sk-ssh-ed25519 key", "which no function here reads: use ssh-keygen -Y"
    ): rb"sk-ssh-ed25519@",
    Lookalike("an RSA key", _FOREIGN): (
        rb'-----BEGIN RSA|ssh-rsa|"kty":\s*"RSA"|class RSA|' + _DER + rb"\x2a\x86\x48\x86\xf7\x0d\x01\x01"
    ),
    Lookalike("an ECDSA key", _FOREIGN): (
        rb'-----BEGIN EC|ecdsa-sha2-|"kty":\s*"EC"|class EC|' + _DER + rb"\x2a\x86\x48\xce\x3d\x02\x01"
    ),
    Lookalike("an Ed448 or X448 key", _FOREIGN): (
        rb'("crv":\s*"|class )(Ed|X)448|' + _DER + rb"\x06\x03\x2b\x65[\x6f\x71]"
    ),
    Lookalike("an X25519 key", "which cannot sign: lanecurve.x25519 takes its 32 raw bytes"): (
        rb'"crv":\s*"X25519"|class (X25519|PublicKey|PrivateKey)|' + _DER + rb"\x06\x03\x2b\x65\x6e"
    ),
    Lookalike("a PKCS#8 secret key", _SECRET): rb"\A\x30.{1,3}\x02\x01[\0\x01]\x30\x05\x06\x03\x2b\x65\x70",
    Lookalike("an encoded secret key", _SECRET): (
        rb'PRIVATE KEY-----|"d":|\A\s*S[A-Z2-7]{55}\s*\Z|\A\w+_sk1\w{58}|\[(\s*\d+,){63}'
        rb"|class (Ed25519PrivateKey|SigningKey)"
    ),
    Lookalike("an OpenSSH public key", _PUBLIC): rb"ssh-ed25519\s",
    Lookalike("an encoded public key", _PUBLIC): (
        rb'PUBLIC KEY-----|"kty":|\A\s*G[A-Z2-7]{55}\s*\Z|\A(did:key:)?z6Mk|\A\w+_[pv]k1\w{58}|\AMCowBQYDK2Vw'
        rb"|class (Ed25519PublicKey|VerifyKey)|" + _DER + rb"\x06\x03\x2b\x65\x70"
    ),
    _ENCODED: rb"\A\s*[0-9A-Za-z+/_-]{16,}=*\s*\Z",
}


def looks_like(value: object) -> Lookalike | None:
    """Recognise a key in a container, or encoded bytes. `value` is bytes, text, a JWK or a key object."""
    if isinstance(value, Mapping):
        value = ",".join(f'"{name}":"{value[name]}"' for name in ("kty", "crv", "d") if name in value)
    elif type(value).__module__.partition(".")[0] in ("cryptography", "nacl") and not isinstance(
        value, bytes
    ):
        value = f"class {type(value).__name__}"
    if isinstance(value, str):
        value = value[:SAMPLE_BYTES].encode(errors="replace")
    if not isinstance(value, bytes):
        return None
    samples = value[:SAMPLE_BYTES], _inside_pem(value[:SAMPLE_BYTES])
    found = (kind for kind, signs in _KINDS.items() if any(re.search(signs, s, re.DOTALL) for s in samples))
    return next(found, None)


def _inside_pem(text: bytes) -> bytes:
    """The first bytes of a PEM block, whose heading does not name the key's algorithm."""
    block = re.search(rb"KEY-----([A-Za-z0-9+/\s]*)", text)
    digits = b"".join(block[1].split()) if block else b""
    return base64.b64decode(digits[: len(digits) // 4 * 4])
