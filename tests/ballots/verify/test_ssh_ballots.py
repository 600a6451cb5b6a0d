"""--ssh-namespace, on ballots that `ssh-keygen` signed."""

import json
import subprocess
from pathlib import Path

import pytest
from support.elections import HEADER, csv_text, jsonl_text, parquet_bytes, rejected, table, vote, write

from lanecurve import ballots

pytestmark = pytest.mark.posix


def ssh_vote(name, choice, *options, namespace="agm", kind="ed25519"):
    if not Path(name).exists():
        subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", "", "-f", name], check=True)
    message = json.dumps({"choice": choice}) + "\n"
    command = ["ssh-keygen", "-q", "-Y", "sign", "-n", namespace, "-f", name, *options]
    signature = subprocess.run(command, input=message, capture_output=True, text=True, check=True).stdout
    return [Path(f"{name}.pub").read_text().strip(), message, signature]


@pytest.mark.parametrize("spell", [csv_text, jsonl_text, parquet_bytes])
def test_each_row_gets_its_verdict(small_blocks, spell):
    ann, bo = ssh_vote("ann", "a"), ssh_vote("bo", "b", "-O", "hashalg=sha256")
    cases = [
        (ssh_vote("bo", "a", namespace="git"), "invalid", "another namespace"),
        ([bo[0], *ann[1:]], "invalid", "another key"),
        ([ann[0], bo[1], ann[2]], "invalid", "MISMATCH"),
        ([ann[0], *ssh_vote("cy", "a", kind="ecdsa")[1:]], "malformed", "another type of key"),
        (vote(1, "a"), "malformed", "not what ssh-keygen"),
        (["oops", *ann[1:]], "malformed", "the public key"),
        (ssh_vote("ann", "a", "-O", "hashalg=sha256"), "replayed", "already sent"),  # in another signature
    ]
    rows = [ann, *(row for row, _, _ in cases), bo]
    report = ballots.tally(write("a", spell(rows)), roll=None, ssh_namespace="agm")
    assert report.totals == {"a": 1, "b": 1}
    assert rejected(report) == [(row, category) for row, (_, category, _) in enumerate(cases, 2)]
    assert all(words in r["reason"] for r, (_, _, words) in zip(report.rejects, cases, strict=True))


def test_one_signer_and_encoded_messages():
    _, message, signature = ssh_vote("ann", "a")
    rows = table([[message.encode().hex(), signature]], HEADER[1:])
    options = {"public_key": "ann.pub", "ssh_namespace": "agm"}
    assert "with --message-encoding hex" in ballots.verify(rows, **options).notes[0]
    assert ballots.verify(rows, **options, message_encoding="hex").counts["valid"] == 1


def test_a_missing_or_wrong_namespace_is_named():
    key, message, signature = ssh_vote("ann", "a")
    for cell in signature, "".join(signature.splitlines()[1:-1]):
        for namespace in None, "git":
            report = ballots.verify(table([[key, message, cell]]), ssh_namespace=namespace)
            assert (report.counts["valid"], "--ssh-namespace" in report.notes[0]) == (0, True)
    with pytest.raises(ballots.BallotError, match="not both"):
        ballots.verify("absent", ssh_namespace="agm", signature_encoding="hex")
