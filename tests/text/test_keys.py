"""`load_public_keys` on what `cryptography` and PyNaCl write."""

import base64
import binascii
import json
import sys

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed448, x25519
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from nacl.signing import SigningKey, VerifyKey
from support.forms import contents, signed_rows
from support.texts import to_bech32

from lanecurve import decode, ed25519, encode
from lanecurve._columns import run_of
from lanecurve._text import public_keys

KEY = Ed25519PublicKey.from_public_bytes
SEED = bytes(range(32))


@pytest.fixture(scope="module")
def even():
    return signed_rows([24] * len(QUICK))


def der(key):
    return key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def pem(key):
    return key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()


def ssh(key):
    return key.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).decode()


def url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def jwk(key, **more):
    return {"kty": "OKP", "crv": "Ed25519", "x": url(key.public_bytes_raw()), **more}


def strkey(version, data):
    data = bytes([version]) + data
    return base64.b32encode(data + binascii.crc_hqx(data, 0).to_bytes(2, "little")).decode()


def stellar(key):
    return strkey(6 << 3, key.public_bytes_raw())


def multikey(key, codec=b"\xed\x01"):
    return encode(codec + key.public_bytes_raw(), "multibase")


QUICK = {
    "raw": lambda key: key.public_bytes_raw(),
    "DER": der,
    "PEM": pem,
    "PEM bytes": lambda key: pem(key).encode(),
    "PEM with CRLF": lambda key: "\n " + pem(key).replace("\n", "\r\n"),
    "OpenSSH": ssh,
    "OpenSSH with a comment": lambda key: ssh(key) + " zoë at home\n",
    "JWK": jwk,
    "JWK text": lambda key: json.dumps(jwk(key, kid="1"), indent=1),
    "JWK for signatures": lambda key: jwk(key, use="sig", alg="EdDSA", key_ops=["verify"]),
    "JWK with the newer alg": lambda key: jwk(key, alg="Ed25519"),
    "base64 of DER": lambda key: base64.b64encode(der(key)).decode(),
    "base64url of DER": lambda key: url(der(key)) + "\n",
    "PEM with spelt breaks": lambda key: pem(key).replace("\n", "\\n"),
    "PEM with spelt CRLF": lambda key: pem(key).replace("\n", "\\r\\n"),
    "Stellar": stellar,
    "did:key": lambda key: "did:key:" + multikey(key),
    "did:key with its fragment": lambda key: f"did:key:{multikey(key)}#{multikey(key)}",
    "multikey": multikey,
    "multikey in white space": lambda key: f" {multikey(key)}\r\n",
    "bech32": lambda key: to_bech32(key.public_bytes_raw(), b"ed25519_pk").decode(),
    "bech32 in capitals": lambda key: to_bech32(key.public_bytes_raw(), b"addr_vk").upper(),
    "bech32 in white space": lambda key: b" " + to_bech32(key.public_bytes_raw(), b"stake_vk") + b" \n",
    "PEM after a BOM": lambda key: pem(key).encode("utf-8-sig"),
    "OpenSSH after a BOM": lambda key: "\ufeff" + ssh(key),
    "JWK after a BOM": lambda key: json.dumps(jwk(key)).encode("utf-8-sig"),
    "OpenSSH in UTF-16": lambda key: (ssh(key) + "\r\n").encode("utf-16"),
    "cryptography": lambda key: key,
    "PyNaCl": lambda key: VerifyKey(key.public_bytes_raw()),
}
GENERAL = {
    "PEM after a title": lambda key: "The returning officer\n" + pem(key),
    "PEM on one line": lambda key: pem(key).replace("\n", ""),
    "OpenSSH with tabs": lambda key: ssh(key).replace(" ", "\t") + "\tcomment",
}
FORMATS = QUICK | GENERAL


@pytest.mark.parametrize("write", FORMATS.values(), ids=FORMATS)
def test_each_format(even, write):
    items = [write(KEY(key)) for key in even.keys]
    assert contents(ed25519.load_public_keys([*items, None])) == [*even.keys, None]
    value, ok = ed25519.load_public_keys(items[0])
    assert (value.tobytes(), value.shape, ok.shape, bool(ok)) == (even.keys[0], (32,), (), True)
    assert ed25519.verify(ed25519.load_public_keys(iter(items)), even.messages, even.signatures).all()


def test_bech32_of_anything_else_is_no_public_key():
    others = [b"ed25519_sk", b"addr_sk", b"npub", b"age", b"kes_vk", b"vrf_vk", b"addr_vk1x", b"addr_vkh"]
    texts = [to_bech32(SEED, prefix) for prefix in [b"pool_vk", *others]] + [to_bech32(SEED * 2, b"addr_vk")]
    assert contents(ed25519.load_public_keys(texts)) == [SEED] + [None] * 9


def test_only_unusual_layouts_need_cryptography(even, monkeypatch):
    items = [write(KEY(key)) for write, key in zip(QUICK.values(), even.keys, strict=True)]
    monkeypatch.setitem(sys.modules, "cryptography.hazmat.primitives.serialization", None)
    assert contents(ed25519.load_public_keys([*items, "junk" * 20])) == [*even.keys, None]
    with pytest.raises(ImportError, match="'keys' extra"):
        ed25519.load_public_keys("title\n" + items[2])


@pytest.mark.parametrize("form", [list, np.array, lambda rows: np.array(rows, "S"), pa.array, pl.Series])
def test_text_is_never_a_raw_key(even, form):
    texts = [pem(KEY(even.keys[0])), "a" * 32, ssh(KEY(even.keys[1])), even.keys[2].hex(), ""]
    assert contents(ed25519.load_public_keys(form(texts))) == [even.keys[0], None, even.keys[1], None, None]


@pytest.mark.parametrize(
    "form", [list, np.array, pa.array, lambda rows: decode([r.hex() for r in rows], "hex")]
)
def test_binary_keys_keep_their_spaces_and_zeros(form):
    keys = [b" " * 32, b"{" + bytes(31), b"\n" + b"k" * 30 + b"\0"]
    assert contents(ed25519.load_public_keys(form(keys))) == keys
    assert contents(ed25519.load_public_keys(form([der(KEY(key)) for key in keys]))) == keys


def refused(items):
    for result in (ed25519.load_public_keys(items), *map(ed25519.load_public_keys, items)):
        assert not result.ok.any()
        assert (result.value == 0xFF).all()


def test_a_private_key_is_never_taken():
    private, signer = Ed25519PrivateKey.from_private_bytes(SEED), SigningKey(SEED)
    public = private.public_key()
    layouts = [(Encoding.DER, PrivateFormat.PKCS8), (Encoding.PEM, PrivateFormat.PKCS8)]
    files = [private.private_bytes(*each, NoEncryption()) for each in layouts]
    files.append(private.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()))
    files += [files[1].replace(b"PRIVATE", b"PUBLIC"), files[1] + pem(public).encode(), files[0][:44]]
    secret_jwk = jwk(public, d=url(SEED))
    objects = [private, signer, signer.to_curve25519_private_key()]
    refused([*files, *objects, SEED + public.public_bytes_raw(), secret_jwk, json.dumps(secret_jwk)])
    with pytest.raises(TypeError, match="KeyPairs"):
        ed25519.load_public_keys(ed25519.generate(2))


def test_other_kinds_of_key_fail():
    exchange = x25519.X25519PrivateKey.from_private_bytes(SEED).public_key()
    p256 = ec.derive_private_key(5, ec.SECP256R1()).public_key()
    others = [exchange, p256, ed448.Ed448PrivateKey.from_private_bytes(bytes(57)).public_key()]
    box = SigningKey(SEED).verify_key.to_curve25519_public_key()
    refused([*others, *map(der, others), *map(pem, others), ssh(p256), jwk(exchange, crv="X25519"), box])


def test_damaged_and_ambiguous_rows_fail(even):
    one, two = KEY(even.keys[0]), KEY(even.keys[1])
    several = [pem(one) + pem(two), f"{ssh(one)}\n{ssh(two)}", f"{ssh(one)} a\r{ssh(two)}"]
    cut = [der(one)[:-1], der(one) + b"\0", pem(one)[:-9], ssh(one)[:-4], ssh(one) + "AAAA", even.keys[0][1:]]
    wrong = [pem(one).replace("MCow", "MC!w"), ssh(one).replace("AAAAC3", "AAAAC4"), 'from="a" ' + ssh(one)]
    twice = json.dumps(jwk(one))[:-1] + f', "x": "{url(even.keys[1])}"}}'
    refused([*several, *cut, *wrong, twice, jwk(one, x=url(bytes(31))), jwk(one, x=5), '{"a":' * 9000])


def test_wrong_calls():
    with pytest.raises(TypeError, match=r"items\[1\].*int"):
        ed25519.load_public_keys([bytes(32), 5])
    with pytest.raises(TypeError, match="JWK set"):
        ed25519.load_public_keys({"keys": []})
    with pytest.raises(TypeError, match="trailing zero"):
        ed25519.load_public_keys(list(np.array([b"k" * 32])))


def test_published_examples():
    """From Stellar's SEP-23."""
    account = "GA7QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVSGZ"
    key = bytes.fromhex("3f0c34bf93ad0d9971d04ccc90f705511c838aad9734a4a2fb0d7a03fc7fe89a")
    assert contents(ed25519.load_public_keys([account])) == [key]
    refused([account + "A", "G47QYNF7SOWQ3GLR2BGMZEHXAVIRZA4KVWLTJJFC7MGXUA74P7UJVP2I", account.lower()])


def test_any_one_wrong_character_of_a_stellar_key_is_noticed(even):
    good = stellar(KEY(even.keys[0])).encode()
    texts = [good[:at] + bytes([byte]) + good[at + 1 :] for at in range(56) for byte in range(256)]
    assert ed25519.load_public_keys(texts).ok.tolist() == [text == good for text in texts]


def test_other_kinds_in_the_same_containers_fail(even):
    one, two = KEY(even.keys[0]), KEY(even.keys[1])
    exchange = x25519.X25519PublicKey.from_public_bytes(even.keys[0])
    secrets = [strkey(18 << 3, SEED), multikey(one, b"\x80\x26")]
    others = [strkey(2 << 3, SEED), multikey(one, b"\xec\x01"), base64.b64encode(der(exchange)).decode()]
    refused([*secrets, *others, "did:web:" + multikey(one), f"did:key:{multikey(one)}#{multikey(two)}"])


def test_a_jwk_for_another_purpose_fails(even):
    purposes = [
        {"use": "enc"},
        {"alg": "ECDH-ES"},
        {"alg": "ES256"},
        {"key_ops": ["deriveKey"]},
        {"use": ["sig"]},
    ]
    jwks = [jwk(KEY(even.keys[0]), **purpose) for purpose in [*purposes, {"key_ops": "verify"}]]
    refused([*jwks, *map(json.dumps, jwks)])


@pytest.mark.parametrize("write", [ssh, pem, GENERAL["OpenSSH with tabs"], GENERAL["PEM after a title"]])
def test_a_foreign_character_anywhere_in_the_base64_fails(even, write):
    text = write(KEY(even.keys[0]))
    start = max(text.find("AAAAC3"), text.find("MCow"))
    texts = [text[:at] + extra + text[at:] for at in range(start, start + 61) for extra in ("!", "!!!!", "é")]
    assert not ed25519.load_public_keys(texts).ok.any()


def test_file_readers_get_the_text_forms_alone(even):
    key = KEY(even.keys[0])
    texts = [stellar(key).encode(), None, even.keys[0], der(key), b"", pem(key).encode() + b" " * 65536]
    assert contents(public_keys(run_of(texts))) == [even.keys[0], None, None, None, None, None]
    assert public_keys(run_of(texts), binary=True).ok.tolist() == [True, False, True, True, False, False]
