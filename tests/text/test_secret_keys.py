"""`load_secret_keys` on what `cryptography`, PyNaCl and `ssh-keygen` write, and errors for misplaced keys."""

import base64
import binascii
import json
import shutil
import subprocess
import sys
import traceback

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed448, rsa, x25519
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)
from nacl.signing import SigningKey
from support.texts import to_bech32

from lanecurve import decode, ed25519
from lanecurve.ed25519 import load_secret_keys

KEY = Ed25519PrivateKey.from_private_bytes
SEEDS = [bytes(range(100, 132)), b" " * 32, b"{" + bytes(30) + b"}", b"\xff\xfe" * 16]
SEED, OTHER = SEEDS[:2]


def public(seed):
    return KEY(seed).public_key().public_bytes_raw()


def der(key, encryption=None):
    return key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, encryption or NoEncryption())


def pem(key, encryption=None, layout=PrivateFormat.PKCS8):
    return key.private_bytes(Encoding.PEM, layout, encryption or NoEncryption()).decode()


def ssh(key):
    return pem(key, layout=PrivateFormat.OpenSSH)


def armoured(label, data):
    return f"-----BEGIN {label}-----\n{base64.encodebytes(data).decode()}-----END {label}-----\n"


def version_2(seed, key, tag="812100", attributes=""):
    body = bytes.fromhex(f"020101300506032b657004220420{seed.hex()}{attributes}{tag}{key.hex()}")
    return bytes([0x30, len(body)]) + body


def url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def jwk(seed, **more):
    return {"kty": "OKP", "crv": "Ed25519", "d": url(seed), "x": url(public(seed)), **more}


def strkey(version, data):
    data = bytes([version << 3]) + data
    return base64.b32encode(data + binascii.crc_hqx(data, 0).to_bytes(2, "little")).decode()


PLAIN = {
    "seed": bytes,
    "seed and public key": lambda seed: seed + public(seed),
    "bytearray": bytearray,
    "array": lambda seed: np.frombuffer(seed, np.uint8),
    "JWK": jwk,
    "JWK text": lambda seed: json.dumps(jwk(seed, use="sig", alg="EdDSA", key_ops=["sign"]), indent=1),
    "Solana": lambda seed: list(seed + public(seed)),
    "Solana text": lambda seed: json.dumps(list(seed + public(seed))) + "\n",
    "Solana after a BOM": lambda seed: json.dumps(list(seed + public(seed))).encode("utf-8-sig"),
    "Stellar": lambda seed: strkey(18, seed),
    "Stellar in white space": lambda seed: f"    {strkey(18, seed)}  \r\n",  # 64 characters
    "bech32": lambda seed: to_bech32(seed, b"ed25519_sk").decode(),
    "PKCS#8 version 2": lambda seed: version_2(seed, public(seed)),
    "version 2 of ring": lambda seed: version_2(seed, public(seed), "a123032100"),
    "version 2 in PEM": lambda seed: armoured(
        "PRIVATE KEY", version_2(seed, public(seed), attributes="a000")
    ),
    "cryptography": KEY,
    "PyNaCl": SigningKey,
}
FORMATS = PLAIN | {
    "DER": lambda seed: der(KEY(seed)),
    "PEM": lambda seed: pem(KEY(seed)),
    "PEM with CRLF and a title": lambda seed: "Mine\r\n" + pem(KEY(seed)).replace("\n", "\r\n"),
    "PEM with spelt breaks": lambda seed: pem(KEY(seed)).replace("\n", "\\n"),
    "PEM in UTF-16": lambda seed: pem(KEY(seed)).encode("utf-16"),
    "OpenSSH": lambda seed: ssh(KEY(seed)).encode(),
    "OpenSSH after a BOM": lambda seed: "\ufeff" + ssh(KEY(seed)).replace("\n", "\r\n"),
}


def loaded(items, **options):
    return [bytes(row) for row in load_secret_keys(items, **options)]


@pytest.mark.parametrize("write", FORMATS.values(), ids=FORMATS)
def test_each_format(write):
    items = [write(seed) for seed in SEEDS]
    assert loaded(items) == loaded(iter(items), password="unused") == SEEDS
    one = load_secret_keys(items[0])
    assert (one.shape, one.dtype, one.tobytes()) == ((32,), np.uint8, SEED)


def test_formats_may_be_mixed_and_only_two_need_cryptography(monkeypatch):
    assert loaded([write(SEED) for write in FORMATS.values()]) == [SEED] * len(FORMATS)
    items, file = [write(SEED) for write in PLAIN.values()], pem(KEY(SEED))
    monkeypatch.setitem(sys.modules, "cryptography.hazmat.primitives.serialization", None)
    assert loaded(items) == [SEED] * len(PLAIN)
    with pytest.raises(ImportError, match="'keys' extra"):
        load_secret_keys(file)


@pytest.mark.parametrize("form", [np.array, lambda rows: np.array(rows, "S"), pa.array, pl.Series, pd.Series])
def test_columns_of_text(form):
    assert loaded(form([pem(KEY(SEED)), strkey(18, OTHER)])) == [SEED, OTHER]
    for text in "a" * 32, SEED.hex():
        with pytest.raises(ValueError, match="row 0 is not an Ed25519 secret key"):
            load_secret_keys(form([text]))


def test_many_raw_keys():
    pairs = np.hstack(ed25519.generate(17_000))
    assert np.array_equal(load_secret_keys(pairs), pairs[:, :32])
    assert load_secret_keys([]).shape == (0, 32)
    pairs[16_999, 63] ^= 1
    with pytest.raises(ValueError, match="row 16999 holds a public key that does not match"):
        load_secret_keys(pairs)
    with pytest.raises(ValueError, match="row 16390 is not an Ed25519 secret key"):
        load_secret_keys([SEED] * 16_390 + [SigningKey(SEED).verify_key])


def assert_hides_the_secret(error):
    shown = "".join(traceback.format_exception(error)[-1:]) + repr(error.__context__) + repr(error.__cause__)
    spellings = [
        SEED.hex(),
        url(SEED),
        url(b"\0" + SEED),
        url(b"\0\0" + SEED),
        strkey(18, SEED),
        SEED.decode("latin-1"),
    ]
    assert not any(text[at : at + 6] in shown for text in spellings for at in range(len(text) - 6))
    assert "100, 101" not in shown


def raises(match, function, *arguments, **options):
    with pytest.raises((ValueError, TypeError), match=match) as caught:
        function(*arguments, **options)
    assert_hides_the_secret(caught.value)


def refused(item, match, **options):
    raises(f"^items: row 1 .*{match}", load_secret_keys, [OTHER, item, OTHER], **options)
    if item is not None:
        raises(f"^items (?!row).*{match}", load_secret_keys, item, **options)


@pytest.mark.parametrize("write", [der, pem])
def test_encrypted_pkcs8(write):
    item = write(KEY(SEED), BestAvailableEncryption("sésame".encode()))
    assert loaded([item, OTHER], password="sésame") == loaded([item, OTHER], password="sésame".encode())
    assert loaded([item], password="sésame") == [SEED]
    refused(item, "is encrypted: pass its password")
    refused(item, "the password is wrong", password="sesame")
    exchange = x25519.X25519PrivateKey.from_private_bytes(SEED)
    refused(write(exchange, BestAvailableEncryption(b"x")), "an X25519 key", password=b"x")


@pytest.mark.parametrize("cipher", [None, "aes256-ctr", "aes256-gcm@openssh.com"])
@pytest.mark.posix
def test_what_ssh_keygen_writes(tmp_path, cipher):
    if not shutil.which("ssh-keygen"):
        pytest.skip("needs ssh-keygen")
    options = ["-N", "open sesame", "-Z", cipher, "-a", "2"] if cipher else ["-N", ""]
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-f", tmp_path / "id", *options], check=True)
    file = (tmp_path / "id").read_bytes()
    key = ed25519.load_public_keys((tmp_path / "id.pub").read_text())
    assert key.ok
    assert np.array_equal(ed25519.public_key(load_secret_keys(file, password="open sesame")), key.value)
    if cipher:
        refused(file, "is encrypted")
        refused(file, "the password is wrong", password="shut")


def test_a_stored_public_key_must_match():
    wrong = public(OTHER)
    blob = base64.b64decode("".join(ssh(KEY(SEED)).splitlines()[1:-1])).replace(public(SEED), wrong)
    stored = [SEED + wrong, list(SEED + wrong), jwk(SEED, x=url(wrong)), version_2(SEED, wrong)]
    for item in *stored, armoured("OPENSSH PRIVATE KEY", blob):
        refused(item, "does not match")


def test_damaged_rows():
    key = KEY(SEED)
    refused(None, "is missing")
    refused(b"\0" + SEED[:30], "it has 31 bytes")
    refused("/home/officer/.ssh/id_ed25519.pem"[1:], "pass its contents and not its path")
    refused(pem(key) + pem(KEY(OTHER)), "several keys")
    refused(pem(key) + " " * 65536, "longer than 64 KiB")
    refused(list(SEED), "Solana's 64 numbers")
    refused([256, *SEED[1:], *public(SEED)], "Solana's 64 numbers")
    refused(json.dumps(jwk(SEED))[:-1] + ', "d": ""}', "repeats a field")
    refused(jwk(SEED, d=url(SEED[:31])), "not 32 bytes")
    refused(jwk(SEED, use="enc"), '"use"')
    refused(jwk(SEED, alg="ECDH-ES"), '"alg"')
    stellar = strkey(18, SEED)
    foreign = [text[:80] + "!" + text[80:] for text in (pem(key), ssh(key))]
    for item in der(key)[:-1], pem(key)[:-9], stellar[:-1] + "AB"[stellar[-1] == "A"], *foreign:
        refused(item, "is not an Ed25519 secret key; it looks like a.* secret key.*, but damaged")
    raises("row 1 is missing", load_secret_keys, decode([SEED.hex(), "?"], "hex", width=32))


@pytest.fixture(scope="module")
def misplaced():
    """What each value should be called, in every container that it comes in."""
    blob = b"\0\0\0\x1ask-ssh-ed25519@openssh.com\0\0\0\x20" + public(SEED) + b"\0\0\0\x04ssh:"
    header = b"openssh-key-v1\0\0\0\0\x04none\0\0\0\x04none\0\0\0\0\0\0\0\x01\0\0\0\x4a"
    key = KEY(SEED).public_key()
    kinds = {
        "an X25519 key": x25519.X25519PrivateKey.from_private_bytes(SEED),
        "an RSA key": rsa.generate_private_key(65537, 1024),
        "an ECDSA key": ec.derive_private_key(5, ec.SECP256R1()),
        "an Ed448": ed448.Ed448PrivateKey.from_private_bytes(bytes(57)),
    }

    def as_public(key):
        return [
            key,
            *(
                key.public_bytes(each, PublicFormat.SubjectPublicKeyInfo)
                for each in (Encoding.DER, Encoding.PEM)
            ),
        ]

    def as_line(key):
        return key.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()

    values = {
        name: [each, der(each), pem(each), *as_public(each.public_key())] for name, each in kinds.items()
    }
    for name in "an RSA key", "an ECDSA key":
        each = kinds[name]
        values[name] += [
            ssh(each),
            pem(each, layout=PrivateFormat.TraditionalOpenSSL),
            as_line(each.public_key()),
        ]
    values["an X25519 key"] += [
        json.dumps(jwk(SEED, crv="X25519")),
        SigningKey(SEED).to_curve25519_private_key(),
    ]
    values["an sk-ssh-ed25519 key"] = [
        "sk-ssh-ed25519@openssh.com " + base64.b64encode(blob).decode(),
        armoured("OPENSSH PRIVATE KEY", header + blob),
    ]
    values["public key.*, which ed25519.load_public_keys reads"] = [
        *as_public(key),
        as_line(key),
        base64.b64encode(as_public(key)[1]).decode(),
        SigningKey(SEED).verify_key,
        strkey(6, public(SEED)),
        "did:key:z6MkrJVnaZkeFzdQyMZu1cgjg7k1pZZ6pvBQ7XJPt4swbTQ2",
        json.dumps({"kty": "OKP", "crv": "Ed25519", "x": url(public(SEED))}),
    ]
    return values


def test_another_kind_of_key_is_named(misplaced):
    for name, values in misplaced.items():
        for value in values:
            refused(value, f"looks like .*{name}")
            raises(f"looks like .*{name}", ed25519.sign, value, b"yes")
            raises(f"looks like .*{name}", ed25519.public_key, [OTHER, value])
            if not isinstance(value, bytes):
                raises(f"looks like .*{name}", ed25519.verify, [value], b"yes", bytes(64))


@pytest.mark.parametrize(
    "name",
    sorted(set(FORMATS) - {"seed", "seed and public key", "bytearray", "array", "Solana", "PEM in UTF-16"}),
)
def test_a_container_given_as_a_seed_or_a_public_key_is_named(name):
    value, match = FORMATS[name](SEED), "looks like an? .*secret key.*, which ed25519.load_secret_keys reads"
    raises(match, ed25519.sign, [value], b"yes")
    if not isinstance(value, bytes):
        raises(match, ed25519.verify, [value], b"yes", bytes(64))


def test_arrays_of_the_wrong_width_are_named():
    def matrix(row):
        return np.frombuffer(row * 3, np.uint8).reshape(3, -1)

    signed = bytes(SigningKey(SEED).sign(b"yes"))
    raises("a PKCS#8 secret key", ed25519.sign, matrix(der(KEY(SEED))), b"yes")
    raises("size of an Ed25519 secret key", ed25519.verify, matrix(SEED + public(SEED)), b"yes", signed[:64])
    raises("a signature with its message attached", ed25519.verify, public(SEED), b"yes", matrix(signed))


def test_require_valid_names_what_a_malformed_row_looks_like(misplaced):
    key, signed = public(SEED), SigningKey(SEED).sign(b"yes")
    check, signature = ed25519.require_valid, signed.signature
    raises("signatures has 67 bytes.*its message attached", check, key, b"yes", signed)
    raises("row 1 of signatures.*its message attached", check, key, b"yes", [signature, bytes(signed)])
    raises("public_keys has 48 bytes.*a PKCS#8 secret key", check, der(KEY(SEED)), b"yes", signature)
    raises(
        "an sk-ssh-ed25519 key", check, [misplaced["an sk-ssh-ed25519 key"][0].encode()], b"yes", signature
    )
    for signatures in [None], iter([signed]):
        raises(r"row 0 \(MALFORMED\)$", check, key, b"yes", signatures)


def test_encoded_keys_point_to_decode():
    refused(SEED.hex(), "looks like hex.*, which lanecurve.decode")
    refused(SEED.hex().encode(), "looks like hex.*, which lanecurve.decode")
    refused(base64.b64encode(SEED).decode(), "looks like .*base64")
    refused(der(KEY(SEED)).hex(), "which lanecurve.decode")
    refused(base64.b64encode(der(KEY(SEED))).decode(), "which lanecurve.decode")


def test_bech32_of_anything_else_is_no_secret_key():
    refused(to_bech32(SEED * 2, b"addr_sk").decode(), "64 bytes, not 32")
    refused(to_bech32(SEED, b"ed25519_pk").decode(), "load_public_keys reads")
    for prefix in b"nsec", b"age-secret-key-", b"vrf_sk":
        refused(to_bech32(SEED, prefix).decode(), "is not an Ed25519 secret key")


def test_wrong_calls():
    raises(r"items\[1\].*float", load_secret_keys, [SEED, 1.5])
    raises("JWK set", load_secret_keys, {"keys": [jwk(SEED)]})
    raises("password must be", load_secret_keys, SEED, password=5)
    raises("KeyPairs", load_secret_keys, ed25519.generate(1))
