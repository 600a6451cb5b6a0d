"""The audit of docs/encrypted-ballots.md beside the same audit on PyNaCl, on one thread.

    python benchmarks/audit.py [--ballots 100000] [--peer-ballots 1000] [--rounds 3]

PyNaCl works a row at a time, so its rate is taken on the first few ballots. The two take turns, and the best
round of each counts, in processor time.
"""

import argparse
import re
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from lanecurve import bench, ed25519, scalars
from lanecurve.reference.scalars import hash_to_scalar  # three calls of hashlib

PAGE = Path(__file__).parent.parent / "docs" / "encrypted-ballots.md"
IDENTITY = (1).to_bytes(32, "little")
BASE = sodium.crypto_scalarmult_ed25519_base_noclamp((1).to_bytes(32, "little"))

add, mul = sodium.crypto_core_ed25519_add, sodium.crypto_scalarmult_ed25519_noclamp


def example():
    """The functions that the page defines, in its first two blocks of code."""
    namespace = {}
    for block in re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M)[:2]:
        exec(block, namespace)
    return SimpleNamespace(**namespace)


def is_valid(page, key, ballot):
    """libsodium tests the subgroup in every product, so the points need no test of their own."""
    voter, alpha, beta, u0, v0, u1, v1, c0, r0, r1 = (ballot[at : at + 32] for at in range(0, 320, 32))
    if any(sodium.crypto_core_ed25519_scalar_reduce(s + bytes(32)) != s for s in (c0, r0, r1)):
        return False
    challenge = hash_to_scalar(key + ballot[:224], dst=page.ELECTION + b"ballot")
    c1 = sodium.crypto_core_ed25519_scalar_sub(challenge, c0)
    try:
        sodium.crypto_sign_open(ballot[320:] + ballot[:320], voter)
        branches = (u0, v0, c0, r0, beta), (u1, v1, c1, r1, sodium.crypto_core_ed25519_sub(beta, BASE))
        return all(
            u == add(sodium.crypto_scalarmult_ed25519_base_noclamp(r), mul(c, alpha))
            and v == add(mul(r, key), mul(c, masked))
            for u, v, c, r, masked in branches
        )
    except CryptoError:  # also for a zero scalar or the identity, which no random ballot has
        return False


def pynacl_audit(page, path, key, roll):
    """As the page's `audit`, for a file whose lines are all hex."""
    counted, total, waiting = [], [IDENTITY, IDENTITY], set(map(bytes, roll))
    for line, ballot in enumerate(map(bytes.fromhex, Path(path).read_text(encoding="ascii").splitlines())):
        if len(ballot) == 384 and ballot[:32] in waiting and is_valid(page, key, ballot):
            waiting.remove(ballot[:32])
            counted.append(line)
            total = [add(total[0], ballot[32:64]), add(total[1], ballot[64:96])]
    return counted, total


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--ballots", type=int, default=100_000)
    parser.add_argument("--peer-ballots", type=int, default=1000)
    options = parser.parse_args()
    count, few = options.ballots, min(options.peer_ballots, options.ballots)
    if few < 5:
        parser.error("it takes at least 5 ballots")

    page = example()
    key, (secret_keys, roll) = scalars.random(1)[0] * page.B, ed25519.generate(count)
    votes = np.random.default_rng().integers(0, 2, count)
    votes[1] = 2  # a ballot whose proof fails
    lines, whole, part = page.cast(key, secret_keys, votes), folder / "all.txt", folder / "few.txt"
    whole.write_text("\n".join(lines), encoding="ascii")
    part.write_text("\n".join(lines[:few]), encoding="ascii")
    peer = page, part, key.encode().tobytes(), roll[:few]
    counted, total = page.audit(part, key, roll)
    if pynacl_audit(*peer) != (counted.tolist(), [point.encode().tobytes() for point in total]):
        raise SystemExit("the two audits disagree")

    audits = {"lanecurve": lambda: page.audit(whole, key, roll), "PyNaCl": lambda: pynacl_audit(*peer)}
    ours, theirs = (record["fastest"] / 1e6 for record in bench.race(audits, rows=1))
    ours, theirs = ours / count, theirs / few
    for name, rows, each in ("lanecurve", count, ours), ("PyNaCl", few, theirs):
        print(f"{name:10} {rows:8,} ballots {each * 1e6:8.1f} us each {1 / each:8,.0f} a second")
    print(f"{theirs / ours:.1f} times PyNaCl's rate")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
