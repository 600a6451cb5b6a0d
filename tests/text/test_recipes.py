"""The functions of docs/recipes.md, on real data and on what the real tools write."""

import asyncio
import base64
import csv
import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from nacl.signing import SigningKey
from support import vectors

PAGE = Path(__file__).parents[2] / "docs" / "recipes.md"


@pytest.fixture(scope="module")
def recipes(tmp_path_factory):
    names, before = {}, Path.cwd()
    os.chdir(tmp_path_factory.mktemp("recipes"))
    try:
        for block in re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M):
            exec(block, names)
    finally:
        os.chdir(before)
    return SimpleNamespace(**names)


def written(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def tool(name, *arguments, **options):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    return subprocess.run([name, *arguments], check=True, capture_output=True, **options).stdout


@pytest.mark.parametrize(
    ("recipe", "name", "count"), [("verify_stellar", "stellar_ledger", 250), ("verify_did_key", "did_key", 4)]
)
def test_real_files(recipes, tmp_path, recipe, name, count):
    verify, path = getattr(recipes, recipe), vectors.path(f"real/{name}.csv")
    assert verify(path).tolist() == [True] * count
    rows = [line.split(",") for line in path.read_text().splitlines()]
    for column in range(3):
        text = rows[1 + column][column]
        rows[1 + column][column] = text[:20] + "23"[text[20] == "2"] + text[21:]
    assert verify(written(tmp_path / "damaged.csv", rows)).tolist() == [False] * 3 + [True] * (count - 3)


def test_solana(recipes, tmp_path):
    signers = [SigningKey(bytes([i]) * 32) for i in range(12)]

    def transaction(version, required, signing):
        keys = b"".join(bytes(signer.verify_key) for signer in signers)
        message = version + bytes([required, 0, 0, 12]) + keys + bytes(33 + len(version))
        return bytes([len(signing)]) + b"".join(each.sign(message).signature for each in signing) + message

    good = [transaction(version, n, signers[:n]) for version in (b"", b"\x80") for n in (1, 2, 3, 12)]
    bad = [transaction(b"", 2, signers[:1]), transaction(b"", 2, signers[1::-1]), transaction(b"", 0, [])]

    def version_1(required, signing):
        keys = b"".join(bytes(signer.verify_key) for signer in signers)
        header = bytes([0x81, required, 0, 0]) + (4).to_bytes(4, "little") + bytes(32) + bytes([1, 12])
        message = header + keys + (200_000).to_bytes(4, "little") + bytes([11, 1, 2, 0, 0]) + b"hi"
        return message + b"".join(each.sign(message).signature for each in signing)

    good += [version_1(n, signers[:n]) for n in (1, 2, 12)]
    bad += [
        version_1(2, signers[:1]),
        version_1(2, signers[1::-1]),
        version_1(0, []),
        good[-1] + b"\0",
        b"\x81",
    ]
    bad += [transaction(b"\x80", 3, [*signers[:2], signers[3]]), good[0][:-1], good[0][:40], b"\1"]
    rows = [["transaction"], *([base64.b64encode(each).decode()] for each in good + bad), ["?"]]
    verdicts = recipes.verify_solana(written(tmp_path / "block.csv", rows))
    assert verdicts.tolist() == [True] * len(good) + [False] * (len(bad) + 1)
    with pytest.raises(ValueError, match="row 1 is a transaction of version 2"):
        recipes.verify_solana(written(tmp_path / "later.csv", [*rows[:2], ["ggE="]]))


def test_a_server_batches_requests_and_outlives_bad_ones(recipes, monkeypatch):
    signer, sizes, verify = SigningKey(bytes(32)), [], recipes.ed25519.verify
    key, signature = bytes(signer.verify_key), signer.sign(b"0").signature
    monkeypatch.setattr(recipes.ed25519, "verify", lambda *rows: sizes.append(len(rows[0])) or verify(*rows))

    async def serve():
        verifier = recipes.BatchVerifier(most_waiting=20)
        task = asyncio.create_task(verifier.run())
        gone = asyncio.create_task(verifier.verify(key, b"0", signature))
        await asyncio.sleep(0)
        gone.cancel()
        with pytest.raises(TypeError):
            await verifier.verify(key, "text", signature)
        verdicts = await asyncio.gather(
            *(verifier.verify(key, b"%d" % (i % 3), signature) for i in range(50))
        )
        task.cancel()
        return verdicts

    assert asyncio.run(asyncio.wait_for(serve(), 60)) == [i % 3 == 0 for i in range(50)]
    assert max(sizes) == 20


@pytest.mark.posix
def test_minisign(recipes, tmp_path):
    paths = [tmp_path / f"{i}.txt" for i in range(6)]
    for path in paths:
        path.write_text(path.name)
    for name, signed in ("ours", paths[:5]), ("theirs", paths[5:]):
        tool("minisign", "-G", "-W", "-p", f"{name}.pub", "-s", f"{name}.key", cwd=tmp_path)
        tool("minisign", "-S", "-s", f"{name}.key", "-t", "première", "-m", *signed, cwd=tmp_path)
    signatures = [Path(f"{path}.minisig") for path in paths]
    signatures[1].write_bytes(signatures[1].read_bytes().replace(b"\n", b"\r\n"))
    paths[2].write_text("changed")
    signatures[3].write_bytes(signatures[3].read_bytes().replace(b"premi", b"derni"))
    signatures[4].write_bytes(b"junk")
    assert recipes.verify_minisign(tmp_path / "ours.pub", paths).tolist() == [True] * 2 + [False] * 4


@pytest.mark.posix
def test_sshsig(recipes, tmp_path):
    for name in "alice", "bob":
        tool("ssh-keygen", "-t", "ed25519", "-N", "", "-f", tmp_path / name)

    def row(message='tree 1\n\nA, "b"\n', signer="alice", namespace="git"):
        block = tool(
            "ssh-keygen", "-Y", "sign", "-f", tmp_path / signer, "-n", namespace, input=message.encode()
        )
        return [(tmp_path / "alice.pub").read_text(), message, block.decode()]

    key, message, block = row()
    rows = [
        row(),
        row(""),
        row(signer="bob"),
        row(namespace="file"),
        [key, "x", block],
        ["?", message, block],
    ]
    path = written(
        tmp_path / "commits.csv", [["public_key", "message", "signature"], *rows, [key, message, "?"]]
    )
    assert recipes.verify_sshsig(path, b"git").tolist() == [True] * 2 + [False] * 5
