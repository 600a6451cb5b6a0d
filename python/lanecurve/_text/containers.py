"""What public and secret keys have in common: key files as they are saved, JWKs, and key objects."""

import base64
import re
import sys
from collections.abc import Mapping
from typing import Any

from .._checks import require
from .unicode import as_utf8

KEY_BYTES = 32
LONGEST_TEXT = 1 << 16
SSH_BLOB_HEAD = b"\0\0\0\x0bssh-ed25519\0\0\0\x20"  # RFC 8709: what comes before the public key

# The bech32 prefixes of Ed25519 keys in Cardano (CIP-5) and Catalyst. Their KES and VRF keys are other kinds.
BECH32_PUBLIC = re.compile(rb"(?!kes_|vrf_)(?:ed25519_pk|[a-z_]+_vk)1", re.IGNORECASE)
BECH32_SECRET = re.compile(rb"(?!kes_|vrf_)(?:ed25519|[a-z_]+)_sk1", re.IGNORECASE)
BECH32_KEY_DIGITS = 58

_JWK_FIELD = re.compile(r"[A-Za-z0-9_-]{42}[AEIMQUYcgkosw048]=?")  # 32 bytes, with no bits left over


def plain_text(text: bytes) -> bytes:
    """Undo what saving does to a key file: a byte-order mark, white space, and PEM's breaks spelt `\\n`."""
    text = as_utf8(text).strip()
    if text.startswith(b"-----BEGIN"):
        text = text.replace(b"\\r", b"\r").replace(b"\\n", b"\n").strip()
    return text


def jwk_objection(jwk: Mapping[Any, Any]) -> str | None:
    """Why a JWK is not one for Ed25519 signatures (RFC 7517, 8037 and 9864), or None if it is."""
    allowed: dict[str, list[str | None]] = {
        "kty": ["OKP"],
        "crv": ["Ed25519"],
        "use": [None, "sig"],
        "alg": [None, "EdDSA", "Ed25519"],
    }
    for name, values in allowed.items():
        if not _is_one_of(jwk.get(name), values):
            return f'its "{name}" is not "{values[-1]}"'
    operations = jwk.get("key_ops")
    if operations is not None and not (
        isinstance(operations, list | tuple)
        and all(_is_one_of(each, ["sign", "verify"]) for each in operations)
    ):
        return 'its "key_ops" are not "sign" or "verify"'
    return None


def _is_one_of(value: object, choices: Any) -> bool:
    return isinstance(value, str | None) and value in choices  # an array would compare element by element


def jwk_bytes(field: object) -> bytes | None:
    """The 32 bytes in a JWK's "x" or "d"."""
    if not isinstance(field, str) or not _JWK_FIELD.fullmatch(field):
        return None
    return base64.urlsafe_b64decode(field.rstrip("=") + "=")


def is_key_object(item: object) -> bool:
    modules = (kind.__module__.partition(".")[0] for kind in type(item).__mro__)
    return not isinstance(item, bytes) and any(module in ("cryptography", "nacl") for module in modules)


def object_bytes(key: Any, *, secret: bool) -> bytes | None:
    """The raw bytes of an Ed25519 key object of that kind, or None for any other object."""
    # By class, not by behaviour: bytes() of PyNaCl's secret and public keys are both 32 long.
    if _is_a(key, "nacl.signing", "SigningKey" if secret else "VerifyKey"):
        return bytes(key)
    kind = "Ed25519PrivateKey" if secret else "Ed25519PublicKey"
    if _is_a(key, "cryptography.hazmat.primitives.asymmetric.ed25519", kind):
        return bytes(key.private_bytes_raw() if secret else key.public_bytes_raw())
    return None


def _is_a(key: object, module: str, name: str) -> bool:
    return isinstance(key, getattr(sys.modules.get(module), name, ()))


def parsed(loader: str, *arguments: bytes | None) -> object:
    """The key object from a loader of `cryptography`, or None if it refuses the input."""
    load = getattr(require("cryptography.hazmat.primitives.serialization", "keys"), loader)
    errors = require("cryptography.exceptions", "keys")
    try:
        return load(*arguments)
    except (ValueError, TypeError, errors.UnsupportedAlgorithm, errors.InvalidTag):
        return None
