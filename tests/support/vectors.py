"""The public known-answer files, as tuples of records with `bytes` fields.

Some come with the package cryptography_vectors. The rest live outside the project, in `../shared/vectors` or
in $LANECURVE_VECTORS. Call a loader inside a test or fixture, never at import: it skips the test where that
folder is absent.
"""

import functools
import gzip
import json
import os
import re
from pathlib import Path
from typing import NamedTuple

import cryptography_vectors
import pytest

# RFC 7748 section 5.2: k after so many rounds of (k, u) = (X25519(k, u), k), from k = u = 9.
X25519_ITERATED = {
    1: bytes.fromhex("422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"),
    1000: bytes.fromhex("684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"),
}
KUMMER_BASE = bytes.fromhex(
    "0600000000000000000000000000000068301e6b4dafc7569d1fa7f87139376b01000000000000000000000000000000"
)
# The point after so many rounds of point = mult(point[:32], point), from the base point.
KUMMER_ITERATED = {
    100: bytes.fromhex(
        "5943db96eb20df905e8e44bd8983c34c0d2834dafa66ff135e3e45ec968bb25d05d3f85add5085461bfd84fbbc0e4b23"
    )
}


class Signing(NamedTuple):
    secret_key: bytes
    public_key: bytes
    message: bytes  # before hashing, under "ph"
    signature: bytes
    variant: str = "pure"
    context: bytes = b""


class Verifying(NamedTuple):
    public_key: bytes
    message: bytes
    signature: bytes
    valid: dict  # by rule set, for those on which the file has a say
    note: str = ""
    variant: str = "pure"
    context: bytes = b""


class KeyPair(NamedTuple):
    secret_key: bytes
    public_key: bytes
    valid: bool = True  # whether the public key is acceptable
    note: str = ""


class Exchange(NamedTuple):
    ours: KeyPair
    theirs: KeyPair
    shared: bytes


class KummerProduct(NamedTuple):
    scalar: bytes
    point: bytes
    result: bytes
    point_check: str  # "ok", "noncanonical", "zero", "off-surface" or "small-order"
    note: str


def path(name):
    """Where a file is. A missing folder skips the test, but a file missing from the folder fails it."""
    beside_checkout = Path(__file__).resolve().parents[3] / "shared" / "vectors"
    folder = Path(os.environ.get("LANECURVE_VECTORS") or beside_checkout)
    if not folder.is_dir():
        pytest.skip(f"no known-answer files in {folder}; set LANECURVE_VECTORS to their folder")
    return folder / name


def _text(name):
    data = path(name).read_bytes()
    return (gzip.decompress(data) if name.endswith(".gz") else data).decode()


def packaged(name):
    """The text of a file of cryptography_vectors."""
    with cryptography_vectors.open_vector_file(name, "r") as file:
        return file.read()


def _records(name):
    if name.endswith(".jsonl"):
        return [json.loads(line) for line in _text(name).splitlines()]
    return json.loads(_text(name))


def _acvp(name):
    """The tests on our curve, each with the fields of its group."""
    groups = _records(f"standards/acvp-{name}.json.gz")["testGroups"]
    return [group | test for group in groups if "25519" in group["curve"] for test in group["tests"]]


def _hex(record, *fields):
    return [bytes.fromhex(record[field]) for field in fields]


def _acvp_options(test):
    return {"variant": "ph" if test["preHash"] else "pure", "context": bytes.fromhex(test.get("context", ""))}


def _under_all_rules(valid):
    return dict.fromkeys(("strict", "openssl", "rfc8032", "zip215"), valid)


def _loader(count):
    """Load once, and insist on the number of records, so that no test passes by looping over none."""

    def decorate(generate):
        @functools.cache
        @functools.wraps(generate)
        def load():
            records = tuple(generate())
            assert len(records) == count, f"{generate.__name__} has {len(records)} records, not {count}"
            return records

        return load

    return decorate


@_loader(10)
def rfc8032():
    for suffix in ("", "ctx", "ph"):
        for record in _records(f"standards/ed25519{suffix}.json.gz"):
            fields = _hex(record, "secretKey", "publicKey", "message", "signature")
            yield Signing(*fields, suffix or "pure", bytes.fromhex(record.get("context", "")))


@_loader(1024)
def sign_input():
    """Messages of 0 to 1,023 bytes. The secret keys have 64 bytes: the seed, then the public key."""
    for line in packaged("asymmetric/Ed25519/sign.input").splitlines():
        secret_key, public_key, message, signed = map(bytes.fromhex, line.split(":")[:4])
        yield Signing(secret_key, public_key, message, signed[:64])


@_loader(84)
def acvp_ed25519_signing():
    for test in _acvp("EDDSA-SigGen-1.0"):
        yield Signing(*_hex(test, "d", "q", "message", "signature"), **_acvp_options(test))


@_loader(10)
def acvp_ed25519_verifying():
    for test in _acvp("EDDSA-SigVer-1.0"):
        valid = _under_all_rules(test["testPassed"])
        yield Verifying(
            *_hex(test, "q", "message", "signature"), valid, test["reason"], **_acvp_options(test)
        )


@_loader(3)
def acvp_ed25519_keys():
    for test in _acvp("EDDSA-KeyGen-1.0"):
        yield KeyPair(*_hex(test, "d", "q"))


@_loader(4)
def acvp_ed25519_key_checks():
    for test in _acvp("EDDSA-KeyVer-1.0"):
        yield KeyPair(*_hex(test, "d", "q"), test["testPassed"], test["reason"])


@_loader(252)
def edge_cases():
    for record in _records("edge_cases.jsonl"):
        valid = {rules: record[rules] for rules in _under_all_rules(None)}
        yield Verifying(*_hex(record, "public_key", "message", "signature"), valid, record["group"])


@_loader(196)
def zip215():
    for record in _records("standards/zip215.json"):
        public_key, signature = _hex(record, "vk_bytes", "sig_bytes")
        yield Verifying(public_key, b"Zcash", signature, {"zip215": record["valid_zip215"]})


def _real(name):
    for record in _records(f"real/{name}.jsonl"):
        valid = _under_all_rules(record["valid"])
        yield Verifying(*_hex(record, "public_key", "message", "signature"), valid, record["source"])


@_loader(1160)
def cardano():
    return _real("cardano_tx_witnesses")


@_loader(214)
def celestia():
    return _real("celestia_precommits")


@_loader(10)
def acvp_x25519_keys():
    for test in _acvp("XECDH-keyGen-RFC7748"):
        yield KeyPair(*_hex(test, "privateKey", "publicKey"))


@_loader(16)
def acvp_x25519_key_checks():
    """The invalid public keys have 31 or 33 bytes. Some valid ones have their top bit set."""
    for test in _acvp("XECDH-keyVer-RFC7748"):
        yield KeyPair(*_hex(test, "privateKey", "publicKey"), test["testPassed"], test["reason"])


@_loader(25)
def acvp_x25519_exchanges():
    for test in _acvp("XECDH-SSC-RFC7748"):
        ours, theirs = (KeyPair(*_hex(test, f"private{side}", f"public{side}")) for side in ("Iut", "Server"))
        yield Exchange(ours, theirs, bytes.fromhex(test["z"]))


@_loader(3)
def rfc7748():
    """A scalar, a point and their product."""
    text = packaged("asymmetric/X25519/rfc7748.txt")
    for found in re.findall(r"INPUT_SCALAR = (\w+)\s+INPUT_U = (\w+)\s+OUTPUT_U = (\w+)", text):
        yield tuple(map(bytes.fromhex, found))


@_loader(40)
def kummer():
    for record in _records("kummer.json"):
        fields = _hex(record, "scalar", "point", "result")
        yield KummerProduct(*fields, record["point_check"], record["comment"])


ED25519_SIGNING = (rfc8032, sign_input, acvp_ed25519_signing)
ED25519_VERIFYING = (edge_cases, zip215, acvp_ed25519_verifying, cardano, celestia)
