"""Text encodings and JSON by the standard library, one row at a time."""

import base64
import json
import re

from lanecurve._text.json import MAX_DEPTH, Fault

ABSENT = object()
BASE58 = b"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"


def to_base58(data):
    number, digits = int.from_bytes(data, "big"), b""
    while number:
        number, digit = divmod(number, 58)
        digits = BASE58[digit : digit + 1] + digits
    return b"1" * (len(data) - len(data.lstrip(b"\0"))) + digits


BECH32 = b"qpzry9x8gf2tvdw0s3jn54khce6mua7l"


def _times(a, b):
    """In GF(32), modulo x^5 + x^3 + 1."""
    product = 0
    for bit in range(5):
        product ^= a * (b >> bit & 1)
        a = a << 1 ^ 41 * (a >> 4)
    return product


_MULTIPLES = [[_times(top, term) for term in (29, 22, 20, 21, 29, 18)] for top in range(32)]


def to_bech32(data, prefix=b"a1b"):
    """By long division, with BIP 173's generator polynomial written out over GF(32)."""
    bits = "".join(f"{byte:08b}" for byte in data)
    values = [int(bits[at : at + 5].ljust(5, "0"), 2) for at in range(0, len(bits), 5)]
    rest = [0, 0, 0, 0, 0, 1]
    for value in [*(c >> 5 for c in prefix), 0, *(c & 31 for c in prefix), *values, 0, 0, 0, 0, 0, 1]:
        rest = [a ^ b for a, b in zip([*rest[1:], value], _MULTIPLES[rest[0]], strict=True)]
    return prefix + b"1" + bytes(BECH32[value] for value in values + rest)


def _from_bech32(text):
    found = re.fullmatch(rb"([!-~]{1,83})1([%b]*)[%b]{6}" % (BECH32, BECH32), text.lower())
    if not found or text not in (text.lower(), text.upper()):
        return None
    bits = "".join(f"{BECH32.index(digit):05b}" for digit in found[2])
    data = bytes(int(bits[at : at + 8], 2) for at in range(0, len(bits) - 7, 8))
    return data if to_bech32(data, found[1]) == text.lower() else None


MULTIBASE = [
    lambda data: b"z" + to_base58(data),
    lambda data: b"f" + data.hex().encode(),
    lambda data: b"m" + base64.b64encode(data).rstrip(b"="),
    lambda data: b"u" + base64.urlsafe_b64encode(data).rstrip(b"="),
]
ENCODERS = {
    "hex": lambda data: data.hex().encode(),
    "base64": base64.b64encode,
    "base64url": base64.urlsafe_b64encode,
    "base58": to_base58,
    "multibase": lambda data: MULTIBASE[len(data) % 4](data),
    "bech32": to_bech32,
    "utf8": lambda data: data.decode("latin-1").encode(),
}


def decoded(text, encoding):
    """The bytes that `text` stands for, or None."""
    if encoding == "utf8":
        return text if text.decode(errors="ignore").encode() == text else None
    text = text.strip()
    if encoding == "multibase":
        inner = {b"z": "base58", b"f": "hex", b"m": "base64", b"u": "base64url"}.get(text[:1])
        return decoded(text[1:], inner) if inner and not re.search(rb"\s|=|^f0[xX]", text) else None
    if encoding == "bech32":
        return _from_bech32(text)
    if encoding == "hex":
        found = re.fullmatch(rb"(?:0[xX])?((?:[0-9a-fA-F]{2})*)", text)
        return found and bytes.fromhex(found[1].decode())
    if encoding == "base58":
        if set(text) - set(BASE58):
            return None
        number = sum(BASE58.index(digit) * 58**place for place, digit in enumerate(text[::-1]))
        return bytes(len(text) - len(text.lstrip(b"1"))) + number.to_bytes(len(text), "big").lstrip(b"\0")
    try:
        data = base64.b64decode(text.replace(b"-", b"+").replace(b"_", b"/") + b"==")
    except ValueError:
        return None
    canonical = ENCODERS[encoding](data)
    return data if text in (canonical, canonical.rstrip(b"=")) else None


def _unique(pairs):
    if len(dict(pairs)) != len(pairs):
        raise KeyError
    return dict(pairs)


def _depth(value):
    items = value.values() if isinstance(value, dict) else value
    return 1 + max(map(_depth, items), default=0) if isinstance(value, list | dict) else 0


def json_verdict(text, allow_nan=False):
    """The fault of a document, and its value or ABSENT."""
    try:
        value = json.loads(
            text.decode(), object_pairs_hook=_unique, parse_constant=float if allow_nan else int
        )
        return (Fault.NONE, value) if _depth(value) <= MAX_DEPTH else (Fault.TOO_DEEP, ABSENT)
    except RecursionError:
        return Fault.TOO_DEEP, ABSENT
    except UnicodeDecodeError:
        return Fault.NOT_UTF8, ABSENT
    except KeyError:
        return Fault.REPEATS_FIELD, ABSENT
    except ValueError:
        return Fault.NOT_JSON, ABSENT
