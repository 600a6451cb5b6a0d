"""The recipes of docs/protocols.md, against the vectors of RFC 9497 (A.1.1) and RFC 9381 (B.4)."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.ed25519_cases import TORSION, L

from lanecurve import ed25519, edwards25519, join, scalars, to_bytes


def unhex(*texts):
    return list(map(bytes.fromhex, texts))


OPRF_KEY, OPRF_BLIND = unhex(
    "5ebcea5ee37023ccb9fc2d2019f9d7737be85591ae8652ffa9ef0f4d37063b0e",
    "64d37aed22a27f5191de1c1d69fadb899d8862b58eb4220029e036ec4c1f6706",
)
OPRF_INPUTS = [b"\x00", b"\x5a" * 17]
OPRF_REQUESTS = unhex(
    "609a0ae68c15a3cf6903766461307e5c8bb2f95e7e6550e1ffa2dc99e412803c",
    "da27ef466870f5f15296299850aa088629945a17d1f5b7f5ff043f76b3c06418",
)
OPRF_ANSWERS = unhex(
    "7ec6578ae5120958eb2db1745758ff379e77cb64fe77b0b2d8cc917ea0869c7e",
    "b4cbf5a4f1eeda5a63ce7b77c7d23f461db3fcab0dd28e4e17cecb5c90d02c25",
)
OPRF_OUTPUTS = unhex(
    "527759c3d9366f277d8c6020418d96bb393ba2afb20ff90df23fb7708264e2f3"
    "ab9135e3bd69955851de4b1f9fe8a0973396719b7912ba9ee8aa7d0b5e24bcf6",
    "f4a74c9c592497375e796aa837e907b1a045d34306a749db9f34221f7e750cb4"
    "f2a6413a6bf6fa5e19ba6348eb673934a722a7ede2e7621306d18951e7cf2c73",
)

VRF_SEEDS = unhex(
    "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
    "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
    "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
)
VRF_MESSAGES = unhex("", "72", "af82")
VRF_PROOFS = unhex(
    "7d9c633ffeee27349264cf5c667579fc583b4bda63ab71d001f89c10003ab46f14adf9a3cd8b8412"
    "d9038531e865c341cafa73589b023d14311c331a9ad15ff2fb37831e00f0acaa6d73bc9997b06501",
    "47b327393ff2dd81336f8a2ef10339112401253b3c714eeda879f12c509072ef055b48372bb82efb"
    "dce8e10c8cb9a2f9d60e93908f93df1623ad78a86a028d6bc064dbfc75a6a57379ef855dc6733801",
    "926e895d308f5e328e7aa159c06eddbe56d06846abf5d98c2512235eaa57fdce35b46edfc655bc82"
    "8d44ad09d1150f31374e7ef73027e14760d42e77341fe05467bb286cc2c9d7fde29120a0b2320d04",
)
VRF_OUTPUTS = unhex(
    "9d574bf9b8302ec0fc1e21c3ec5368269527b87b462ce36dab2d14ccf80c53cc"
    "cf6758f058c5b1c856b116388152bbe509ee3b9ecfe63d93c3b4346c1fbc6c54",
    "38561d6b77b71d30eb97a062168ae12b667ce5c28caccdf76bc88e093e463598"
    "7cd96814ce55b4689b3dd2947f80e59aac7b7675f8083865b46c89b2ce9cc735",
    "121b7f9b9aaaa29099fc04a94ba52784d44eac976dd1a3cca458733be5cd090a"
    "7b5fbd148444f17f8daf1fb55cb04b1ae85a626e30a54b4b0f8abf4a43314a58",
)


@pytest.fixture(scope="module")
def page():
    text, names = (Path(__file__).parents[2] / "docs" / "protocols.md").read_text(encoding="utf-8"), {}
    for block in re.findall(r"^```python\n(.*?)^```", text, re.S | re.M):
        exec(block, names)
    return SimpleNamespace(**names)


def test_the_oprf_vectors(backend, page):
    key, blinds = page.derive_key(b"\xa3" * 32, b"test key"), scalars.decode(OPRF_BLIND).value
    assert key.tobytes() == OPRF_KEY
    assert to_bytes(page.blind(OPRF_INPUTS, blinds)) == OPRF_REQUESTS
    assert to_bytes(page.blind_evaluate(key, OPRF_REQUESTS)) == OPRF_ANSWERS
    assert to_bytes(page.finalize(OPRF_INPUTS, blinds, OPRF_ANSWERS)) == OPRF_OUTPUTS


def test_bad_oprf_rows_fail_alone(page):
    inputs = [None, bytes(2**16), b"a", b"b", OPRF_INPUTS[0]]
    answers = [*OPRF_ANSWERS, bytes(32), b"junk", OPRF_ANSWERS[0]]
    assert to_bytes(page.finalize(inputs, OPRF_BLIND, answers)) == [None] * 4 + OPRF_OUTPUTS[:1]


def test_the_ecvrf_vectors(backend, page):
    assert to_bytes(page.prove(VRF_SEEDS, VRF_MESSAGES)) == VRF_PROOFS
    assert to_bytes(page.verify(ed25519.public_key(VRF_SEEDS), VRF_MESSAGES, VRF_PROOFS)) == VRF_OUTPUTS


def test_bad_ecvrf_proofs_fail_alone(page):
    key, proof = ed25519.public_key(VRF_SEEDS[0]).tobytes(), VRF_PROOFS[0]
    unreduced = (int.from_bytes(proof[48:], "little") + L).to_bytes(32, "little")
    bad = [None, b"", proof[:79], proof + b"\0", proof[:48] + unreduced, b"\xff" * 48 + proof[48:]]
    bad += [proof[:at] + bytes([proof[at] ^ 1]) + proof[at + 1 :] for at in range(80)]
    outputs = page.verify([key] * (len(bad) + 1), b"", [*bad, proof])
    assert to_bytes(outputs) == [None] * len(bad) + VRF_OUTPUTS[:1]


def test_an_ecvrf_key_of_small_order_is_refused(page):
    """With the secret 0, anyone can make a proof that passes every other test."""
    k, zero, H = scalars.random(1), edwards25519.IDENTITY, page.hashed_point([TORSION[0]], b"")
    c = page.challenge(zero, H, zero, k * edwards25519.BASE, k * H)
    assert page.verify([TORSION[0]], b"", join(TORSION[0], c[:, :16], k)).ok.tolist() == [False]
