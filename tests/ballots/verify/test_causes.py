"""When nearly every row fails, the summary names the likely cause."""

import base64
import json

import pytest
from support.elections import csv_text, forged, jsonl_text, key, signed, table, write

import lanecurve
from lanecurve import ballots


def base58(data):
    return lanecurve.encode(data, "base58")


@pytest.mark.parametrize(
    ("spell", "given", "advice"),
    [
        (bytes.hex, "utf8", "--message-encoding hex"),
        (lambda b: base64.b64encode(b).decode(), "utf8", "--message-encoding base64."),
        (lambda b: base64.urlsafe_b64encode(b).decode(), "hex", "--message-encoding base64url"),
        (base58, "utf8", "--message-encoding base58"),
        (bytes.decode, "hex", "--message-encoding utf8"),
        (lambda b: "f" + b.hex(), "utf8", "--message-encoding multibase"),
        (repr, "utf8", "b'...'"),
        (lambda b: b.decode() + " ", "utf8", "same spaces"),
        (lambda b: b.decode().replace("\n", "\r\n"), "utf8", "line ends"),
    ],
)
def test_when_nothing_verifies_the_report_says_what_would(spell, given, advice):
    k, m, s = signed(1, b"???>>>\nyes")
    report = ballots.verify(write("a.csv", csv_text([[k, spell(m), s]])), message_encoding=given)
    assert report.counts["valid"] == 0
    assert advice in str(report)


def spelt(keys=str, messages=str, signatures=str, message='{"a":"é, \\": "}'):
    rows = (signed(voter, message) for voter in range(5))
    return csv_text([[keys(k), messages(m), signatures(s)] for k, m, s in rows])


def in_base58(text):
    return base58(bytes.fromhex(text))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (spelt(in_base58, str, in_base58), "with --key-encoding base58 --signature-encoding base58."),
        (spelt(signatures=lambda s: "z" + in_base58(s)), "with --signature-encoding multibase."),
        (spelt(messages=lambda m: json.dumps(json.loads(m), ensure_ascii=False)), "same spaces"),
        (spelt(messages=lambda m: m.encode().decode("cp1252")), "text encoding"),
        (spelt().encode("cp1252"), "Save the file as UTF-8"),
        (spelt(messages=str.strip, message="a\n"), "line ends"),
        (spelt(signatures=lambda s: s + "00"), "message attached"),
        (spelt(keys=lambda k: "ann"), "--key-column"),
        (spelt(keys=lambda k: "ED" + k), "33 bytes (see --key-encoding). Remove any prefix"),
        (spelt(keys=lambda k: "ed25519:" + k), "remove any label"),
        (spelt(keys=lambda k: lanecurve.encode(bytes.fromhex(k), "bech32", prefix="pk")), "encoding bech32"),
        (spelt(keys=lambda k: repr(bytes.fromhex(k))), "public key is written as b'...'"),
        (spelt(signatures=lambda s: repr(s.encode())), "signature is written as b'...'"),
        (spelt(keys=lambda k: list(bytes.fromhex(k))), "public key is written as a list of integers"),
        (jsonl_text([[7, "a", "00" * 64]]), "public key is a value of the wrong type"),
        (spelt(messages=str.upper), "very bytes that were signed"),
        (spelt(message="a,b").replace('"', ""), "must be in quotes"),
        (jsonl_text([[key(1), {"a": 1}, "00" * 64]]), "--message-template"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_one_cause_for_all_rows_is_named(text, advice):
    assert advice in str(ballots.verify(write("a", text)))


def test_a_few_valid_rows_do_not_hide_the_cause():
    k, m, s = signed(1, b"yes")
    assert "--message-encoding hex" in str(ballots.verify(table([signed(1, "a")] + [[k, m.hex(), s]] * 30)))


@pytest.mark.parametrize("last", [signed(1, "a"), forged(signed(1, "a"))])
def test_no_advice_if_enough_verifies_or_nothing_would(small_blocks, last):
    k, m, s = signed(1, b"yes")
    first = [k, m.hex(), s] if last == signed(1, "a") else last
    assert "a sample does" not in str(ballots.verify(write("a.csv", csv_text([first] * 8 + [last]))))


def test_a_key_of_the_wrong_type_does_not_blame_the_message():
    assert "message" not in ballots.verify(write("a.jsonl", jsonl_text([[7, "a", "00" * 64]]))).notes[0]
