"""Keys and signatures in the spellings that files have."""

import base64
import json
import pathlib

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from support.elections import HEADER, csv_text, jsonl_text, key, rejected, signed, table, vote, write

from lanecurve import ballots

Encoding, Form = serialization.Encoding, serialization.PublicFormat


def container(voter, encoding, form=Form.SubjectPublicKeyInfo):
    return Ed25519PublicKey.from_public_bytes(bytes.fromhex(key(voter))).public_bytes(encoding, form)


def jwk(voter):
    x = base64.urlsafe_b64encode(bytes.fromhex(key(voter))).decode().rstrip("=")
    return {"kty": "OKP", "crv": "Ed25519", "x": x}


KEYS = {
    "postgres": lambda voter: "\\x" + key(voter),
    "der": lambda voter: base64.b64encode(container(voter, Encoding.DER)).decode(),
    "pem": lambda voter: container(voter, Encoding.PEM).decode(),
    "pem unended": lambda voter: container(voter, Encoding.PEM).decode().strip(),
    "pem escaped": lambda voter: container(voter, Encoding.PEM).decode().replace("\n", "\\n"),
    "ssh": lambda voter: container(voter, Encoding.OpenSSH, Form.OpenSSH).decode() + " a, b",
    "jwk": lambda voter: json.dumps(jwk(voter)),
}


@pytest.mark.parametrize("name", KEYS)
def test_a_key_has_the_same_spellings_in_ballots_rolls_and_options(name):
    spell = KEYS[name]
    rows = [[spell(i), *vote(i, "a")[1:]] for i in range(3)]
    roll = write("r.csv", csv_text([[spell(i), f"v{i}"] for i in range(2)], ["public_key", "voter"]))
    assert rejected(ballots.tally(write("a.csv", csv_text(rows)), roll=roll)) == [(3, "ineligible")]
    for given in (spell(1), write("key", "\ufeff" + spell(1) + "\n"), pathlib.Path("key")):
        report = ballots.verify(table([row[1:] for row in rows], HEADER[1:]), public_key=given)
        assert rejected(report) == [(1, "invalid"), (3, "invalid")]


def test_binary_keys_may_be_der_and_json_keys_may_be_objects():
    _, m, s = signed(1, "a")
    der = container(1, Encoding.DER)
    assert ballots.verify(table([[der, m, s]])).counts["valid"] == 1
    assert ballots.verify(write("a.jsonl", jsonl_text([[jwk(1), m, s]]))).counts["valid"] == 1
    for content in (der, der[-32:]):
        assert (
            ballots.verify(table([[m, s]], HEADER[1:]), public_key=write("key", content)).counts["valid"] == 1
        )


def test_a_secret_key_is_refused_and_not_shown():
    form = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    pem = Ed25519PrivateKey.generate().private_bytes(Encoding.PEM, *form).decode()
    for given in (pem, write("key", pem), "no such file"):
        with pytest.raises(ballots.BallotError, match="--public-key is not") as caught:
            ballots.verify(table([signed(1, "a")]), public_key=given)
        assert pem.split("\n")[1][-20:] not in str(caught.value)


@pytest.mark.parametrize(
    ("spell", "encoding"),
    [
        (lambda data: base64.encodebytes(data).decode(), "base64"),
        (lambda data: base64.encodebytes(data).decode().replace("\n", "\r\n"), "base64"),
        (lambda data: "\\x" + data.hex(), "hex"),
        (lambda data: "u" + base64.urlsafe_b64encode(data).decode().rstrip("="), "multibase"),
    ],
)
def test_signatures_and_messages_in_other_spellings(spell, encoding):
    rows = [
        [k, spell(m), spell(bytes.fromhex(s))] for k, m, s in (signed(i, bytes(range(200))) for i in range(3))
    ]
    write("a.csv", csv_text(rows, lineterminator="\r\n"))
    options = {
        "message_encoding": encoding,
        "signature_encoding": encoding if encoding == "multibase" else None,
    }
    assert ballots.verify("a.csv", **options).counts["valid"] == 3


@pytest.mark.parametrize(
    ("spell", "ending"),
    [
        (lambda s: s + "00" * 5, "but to 69"),
        (lambda s: base64.b64encode(bytes.fromhex(s)[:63]).decode(), "but to 63"),
        (lambda s: bytes.fromhex(s) + b"\xff", "but to 65"),
        (lambda s: s[:-1], "(see --signature-encoding)"),
        (lambda s: "", "(see --signature-encoding)"),
    ],
)
def test_a_signature_of_another_length_says_which(spell, ending):
    k, m, s = signed(1, "a")
    assert ballots.verify(table([[k, m, spell(s)]])).rejects[0]["reason"].endswith(ending)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_key_file_in_hex_may_have_a_byte_order_mark(encoding):
    key_file = write("key.txt", f"{key(1)}\r\n".encode(encoding))
    rows = write("a.csv", csv_text([signed(1, "yes")[1:]], ["message", "signature"]))
    assert ballots.verify(rows, public_key=key_file).counts["valid"] == 1


@pytest.mark.parametrize(
    ("spell", "cause"),
    [
        (lambda data: "ed01" + data.hex(), "but to 34 bytes"),
        (lambda data: base64.b64encode(b"\x05" + data).decode(), "but to 33 bytes"),
        (lambda data: data[1:].hex(), "but to 31 bytes"),
        (repr, "written as b'...'"),
        (lambda data: repr(b"'" + data[1:].hex().encode()), "written as b'...'"),
        (lambda data: json.dumps(list(data)), "list of integers"),
    ],
)
def test_a_misspelt_key_has_one_cause_in_ballots_rolls_and_options(spell, cause):
    good = vote(1, "a")
    bad = spell(bytes.fromhex(good[0]))
    report = ballots.verify(table([good, [bad, *good[1:]], ["", *good[1:]]]))
    assert [cause in reject["reason"] for reject in report.rejects] == [True, False]
    for options in {"roll": table([[bad]], HEADER[:1])}, {"roll": None, "public_key": bad}:
        with pytest.raises(ballots.BallotError) as caught:
            ballots.tally(table([good]), **options)
        assert cause in str(caught.value)
        assert bad[4:24] not in str(caught.value)


def test_a_binary_key_with_a_prefix_says_its_length():
    k, m, s = signed(1, "a")
    assert "33 bytes" in ballots.verify(table([[b"\xed" + bytes.fromhex(k), m, s]])).notes[0]
