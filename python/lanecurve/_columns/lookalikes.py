"""What a misplaced key looks like, and which function reads it. The answers are fixed texts, for errors.

These are guesses from a few telltale bytes. Nothing is ever read as a key because of them.
"""

import base64
import binascii
import contextlib
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

_PUBLIC = "which ed25519.load_public_keys reads"
_SECRET = "which ed25519.load_secret_keys reads"
SAMPLE_BYTES = 2048  # enough to reach the key type in any container, after a title


class Lookalike(NamedTuple):
    what: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.what}, {self.remedy}"

    @property
    def is_encoding(self) -> bool:
        """Whether this is hex or the like, with nothing known about what it holds."""
        return self in (_HEX, _BASE64)

    @property
    def is_public_key(self) -> bool:
        return self.remedy == _PUBLIC

    @property
    def is_secret_key(self) -> bool:
        return self.remedy == _SECRET


_FOREIGN = "which is not Ed25519 and which no function here reads"
_RSA, _DSA = Lookalike("an RSA key", _FOREIGN), Lookalike("a DSA key", _FOREIGN)
_ECDSA, _448 = Lookalike("an ECDSA key", _FOREIGN), Lookalike("an Ed448 or X448 key", _FOREIGN)
_X25519 = Lookalike("an X25519 key", "which cannot sign: lanecurve.x25519 takes its 32 raw bytes")
_SECURITY_KEY = Lookalike(
    "an sk-ssh-ed25519 key",
    "which no function here reads: its security key signs other bytes than the message (use ssh-keygen -Y)",
)
_CERTIFICATE = Lookalike("a certificate", "whose public key must be taken out for ed25519.load_public_keys")
_PKCS8 = Lookalike("a PKCS#8 secret key", _SECRET)
_ENCRYPTED_PKCS8 = Lookalike("an encrypted PKCS#8 secret key", _SECRET)
_HEX = Lookalike("hex", 'which lanecurve.decode(texts, "hex") reads')
_BASE64 = Lookalike("base64 or base58", 'which lanecurve.decode(texts, "base64") or "base58" reads')

# In each table, the first pattern that is found wins.
_IN_BINARY = (
    (rb"\Aopenssh-key-v1\0.{,99}sk-ssh-ed25519", _SECURITY_KEY),
    (rb"\Aopenssh-key-v1\0.{,99}ssh-rsa", _RSA),
    (rb"\Aopenssh-key-v1\0.{,99}ecdsa-sha2", _ECDSA),
    (rb"\Aopenssh-key-v1\0.{,99}ssh-dss", _DSA),
    (rb"\Aopenssh-key-v1\0", Lookalike("an OpenSSH secret key", _SECRET)),
    # DER: a sequence, and near its start the identifier of an algorithm.
    (rb"\A\x30.{1,3}\x02\x01[\0\x01]\x30\x05\x06\x03\x2b\x65\x70", _PKCS8),
    (rb"\A\x30\x2a\x30\x05\x06\x03\x2b\x65\x70", Lookalike("a public key in DER", _PUBLIC)),
    (rb"\A\x30.{,12}\x06\x03\x2b\x65\x6e", _X25519),
    (rb"\A\x30.{,12}\x06\x03\x2b\x65[\x6f\x71]", _448),
    (rb"\A\x30.{,12}\x2a\x86\x48\x86\xf7\x0d\x01\x01", _RSA),
    (rb"\A\x30.{,12}\x2a\x86\x48\xce\x3d\x02\x01", _ECDSA),
    (rb"\A\x30.{,12}\x2a\x86\x48\xce\x38\x04\x01", _DSA),
    (rb"\A\x30.{,12}\x2a\x86\x48\x86\xf7\x0d\x01[\x05\x0c]", _ENCRYPTED_PKCS8),
)
_IN_TEXT = (
    (rb"-----BEGIN CERTIFICATE|-cert-v01@openssh\.com\s", _CERTIFICATE),
    (rb"sk-ssh-ed25519@openssh\.com\s", _SECURITY_KEY),
    (rb'-----BEGIN RSA|ssh-rsa\s|"kty"\s*:\s*"RSA"', _RSA),
    (rb'-----BEGIN EC|ecdsa-sha2-\S{,30}\s|"kty"\s*:\s*"EC"', _ECDSA),
    (rb"-----BEGIN DSA|ssh-dss\s", _DSA),
    (rb'"crv"\s*:\s*"X25519"|\A(?:did:key:)?z6LS\w{44}\Z', _X25519),
    (rb'"crv"\s*:\s*"(?:Ed|X)448"', _448),
    (rb'\A(?=.*"kty"\s*:)(?=.*"d"\s*:)', Lookalike("a secret key as a JWK", _SECRET)),
    (rb'"kty"\s*:', Lookalike("a public key as a JWK", _PUBLIC)),
    (rb"-----BEGIN [A-Z ]{,20}PRIVATE KEY", Lookalike("a secret key in PEM", _SECRET)),
    (rb"-----BEGIN PUBLIC KEY", Lookalike("a public key in PEM", _PUBLIC)),
    (rb"ssh-ed25519\s", Lookalike("an OpenSSH public key", _PUBLIC)),
    (rb"\A(?:did:key:)?z6Mk\w{44}(?:#|\Z)", Lookalike("a did:key public key", _PUBLIC)),
    (rb"\AG[A-Z2-7]{55}\Z", Lookalike("a Stellar public key", _PUBLIC)),
    (rb"\AS[A-Z2-7]{55}\Z", Lookalike("a Stellar secret key", _SECRET)),
    (rb"\A\[(?:\s*\d{1,3}\s*,){63}\s*\d{1,3}\s*\]\Z", Lookalike("a Solana secret key", _SECRET)),
)
_BY_CLASS = (
    ("Ed25519PublicKey|VerifyKey", Lookalike("a public key object", _PUBLIC)),
    ("Ed25519PrivateKey|SigningKey", Lookalike("a secret key object", _SECRET)),
    ("(?:X25519)?(?:Public|Private)Key", _X25519),  # PyNaCl's have no prefix
    ("RSA.*Key", _RSA),
    ("DSA.*Key", _DSA),
    ("(?:EC|EllipticCurve).*Key", _ECDSA),
    ("(?:Ed|X)448.*Key", _448),
    ("Certificate", _CERTIFICATE),
)


def looks_like(value: object) -> Lookalike | None:
    """Recognise a key in a container, or encoded bytes. `value` is bytes, text, a JWK or a key object."""
    if isinstance(value, Mapping):
        value = _jwk_outline(value)
    if isinstance(value, str):
        value = value[:SAMPLE_BYTES].encode(errors="replace")
    if isinstance(value, bytes):
        return _first(_IN_BINARY, value[:SAMPLE_BYTES]) or _in_text(value[:SAMPLE_BYTES])
    if type(value).__module__.partition(".")[0] not in ("cryptography", "nacl"):
        return None
    return next(
        (kind for name, kind in _BY_CLASS if re.fullmatch(f"_?(?:{name})", type(value).__name__)), None
    )


def _jwk_outline(jwk: Mapping[Any, Any]) -> str:
    """The fields that tell the kind of a JWK, as they would stand in its JSON."""
    fields = [f'"{name}":"{jwk[name]}"' for name in ("kty", "crv") if name in jwk]
    return ",".join([*fields, '"d":' * ("d" in jwk)])


def _first(table: tuple[tuple[bytes, Lookalike], ...], data: bytes) -> Lookalike | None:
    return next((kind for pattern, kind in table if re.search(pattern, data, re.DOTALL)), None)


def _in_text(text: bytes) -> Lookalike | None:
    # Byte-order marks go, and the zeros of UTF-16 or of padding.
    text = text.lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"").strip()
    named = _first(_IN_TEXT, text)
    if pem := re.search(rb"-----BEGIN [A-Z ]{,20}KEY-----([^-]*)", text):
        inside = _first(_IN_BINARY, _unpacked(re.sub(rb"\s|\\[rn]", b"", pem[1])))
        return named if inside is None or inside.is_public_key else inside
    if named or not re.fullmatch(rb"[0-9A-Za-z+/_-]{16,}=*", text):
        return named
    is_hex = re.fullmatch(rb"(?:0x)?((?:[0-9A-Fa-f]{2})+)", text)
    inside = _first(_IN_BINARY, bytes.fromhex(is_hex[1].decode()) if is_hex else _unpacked(text))
    encoding = _HEX if is_hex else _BASE64
    if inside is None or inside.remedy not in (_PUBLIC, _SECRET):
        return inside or encoding
    if inside.is_public_key and not is_hex:
        return inside
    name = "hex" if is_hex else "base64"
    return Lookalike(f"{inside.what} as {name}", f'{inside.remedy} after lanecurve.decode(texts, "{name}")')


def _unpacked(digits: bytes) -> bytes:
    """As much as can be read from the start of some base64."""
    with contextlib.suppress(binascii.Error):
        return base64.b64decode(digits[: len(digits) // 4 * 4].translate(bytes.maketrans(b"-_", b"+/")))
    return b""
