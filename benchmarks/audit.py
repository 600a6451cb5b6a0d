"""The audit of docs/encrypted-ballots.md beside the same audit on PyNaCl, on one thread.

    python benchmarks/audit.py [--ballots 100000] [--peer-ballots 1000] [--rounds 3]

PyNaCl works a row at a time, so its rate is taken on the first few ballots. The two take turns, and the best
round of each counts, in processor time.
"""

import argparse
import hashlib
import re
import time
from pathlib import Path
from types import SimpleNamespace

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

import lanecurve

PAGE = Path(__file__).parent.parent / "docs" / "encrypted-ballots.md"
IDENTITY = (1).to_bytes(32, "little")
BASE = sodium.crypto_scalarmult_ed25519_base_noclamp((1).to_bytes(32, "little"))

add, mul = sodium.crypto_core_ed25519_add, sodium.crypto_scalarmult_ed25519_noclamp


def example(block=0):
    """The functions that one of the page's blocks of code defines."""
    namespace = {}
    exec(
        re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M)[block], namespace
    )
    return SimpleNamespace(**namespace)


def proof_holds(page, key, voter, alpha, beta, c0, r0, c1, r1):
    """libsodium tests the subgroup in every product, so the points need no test of their own."""
    if any(sodium.crypto_core_ed25519_scalar_reduce(s + bytes(32)) != s for s in (c0, r0, c1, r1)):
        return False
    statement = b"b" + key + alpha + beta
    try:
        for c, r, masked in (c0, r0, beta), (c1, r1, sodium.crypto_core_ed25519_sub(beta, BASE)):
            statement += add(sodium.crypto_scalarmult_ed25519_base_noclamp(r), mul(c, alpha))
            statement += add(mul(r, key), mul(c, masked))
    except CryptoError:  # also for a zero scalar or the identity, which no random ballot has
        return False
    challenge = sodium.crypto_core_ed25519_scalar_reduce(
        hashlib.sha512(page.ELECTION + statement + voter).digest()
    )
    return challenge == sodium.crypto_core_ed25519_scalar_add(c0, c1)


def pynacl_audit(page, key, voters, ballots):
    bad, total = [], [IDENTITY, IDENTITY]
    for voter, ballot in zip(voters, ballots, strict=True):
        if proof_holds(page, key, voter, *ballot):
            total = [add(total[0], ballot[0]), add(total[1], ballot[1])]
        else:
            bad.append(voter)
    return bad, total


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--ballots", type=int, default=100_000)
    parser.add_argument("--peer-ballots", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    count, few = options.ballots, min(options.peer_ballots, options.ballots)
    if few < 5 or options.rounds < 1:
        parser.error("it takes at least 5 ballots and 1 round")

    page = example()
    key, voters, ballots = page.election(count)
    peer = page, key.encode().tobytes(), voters[:few], [list(map(bytes, ballot)) for ballot in ballots[:few]]
    bad, total = page.audit(key, voters[:few], ballots[:few])
    if pynacl_audit(*peer) != (bad, [point.encode().tobytes() for point in total]):
        raise SystemExit("the two audits disagree")

    with lanecurve.options(threads=1):
        rounds = [
            (seconds(page.audit, key, voters, ballots) / count, seconds(pynacl_audit, *peer) / few)
            for _ in range(options.rounds)
        ]
    ours, theirs = map(min, zip(*rounds, strict=True))
    for name, rows, each in ("lanecurve", count, ours), ("PyNaCl", few, theirs):
        print(f"{name:10} {rows:8,} ballots {each * 1e6:8.1f} us each {1 / each:8,.0f} a second")
    print(f"{theirs / ours:.1f} times PyNaCl's rate")


if __name__ == "__main__":
    main()
