"""The proof that a shuffle holds the same votes as its input: CheckShuffleProof, from CHVote 1.3.2.

The names are the specification's, with the group written additively.
"""

import hashlib

import numpy as np

from lanecurve import edwards25519, hashes, scalars
from lanecurve._types import Bytes
from lanecurve.edwards25519 import BASE, Points, concatenate, double_mul_vartime, msm_vartime

from .._documents import Nodes
from .._problems import ensure
from .._setup import Election
from .._spelling import challenge, challenges, each_with_comma, spelt
from .ciphertexts import Ciphertexts


def generators(count: int) -> Points:
    """GetGenerator for -1 to count - 1: points between which nobody knows a logarithm.

    The specification aborts if one is 0, B or an earlier one. They depend on no input, and that would take
    a collision of SHA-256.
    """
    digests = (hashlib.sha256(b"ggen|%d" % i).digest() for i in range(-1, count))
    candidates = [int.from_bytes(digest, "big") >> 2 for digest in digests]
    encodings, waiting, step = np.zeros((count + 1, 32), np.uint8), np.arange(count + 1), 0
    while len(waiting):
        tried = b"".join((candidates[row] + step).to_bytes(32, "little") for row in waiting.tolist())
        encodings[waiting] = np.frombuffer(tried, np.uint8).reshape(-1, 32)
        waiting, step = waiting[~edwards25519.decode(encodings[waiting], subgroup=False).ok], step + 1
    return edwards25519.clear_cofactor(edwards25519.decode(encodings, subgroup=False).value)


def _challenges(count: int, *text: bytes | Bytes) -> Bytes:
    """GetNIZKPChallenges."""
    seed = hashlib.sha256()
    for part in text:
        seed.update(bytes(part))
    digests = hashes.sha256([b"%d" % i for i in range(count)])
    numbers = np.frombuffer(digests.tobytes().hex().encode(), np.uint8).reshape(count, 64)
    return challenges(seed.hexdigest().encode(), numbers)


def _product(values: Bytes) -> Bytes:
    values = np.concatenate([scalars.from_ints([1]), values])
    while (pairs := len(values) // 2) > 0:
        values = np.concatenate([scalars.mul(values[:pairs], values[pairs : 2 * pairs]), values[2 * pairs :]])
    product: Bytes = values[0]
    return product


def check_shuffle(
    election: Election, before: Ciphertexts, after: Ciphertexts, proof: Nodes, independent: Points
) -> None:
    """`independent` is `generators` for as many as there are ciphertexts."""
    n, key = before.size, election.key.points[0]
    commitments, responses, permutation, chain = proof.items(4).each("part")
    *t_first, t_fourth, t_chain = commitments.items(5).each("part")
    t = Nodes.together(proof, [*t_first, t_fourth.items(2)]).elements()
    *s_first, s_chain, s_permuted = responses.items(6).each("part")
    s1, s2, s3, s4 = Nodes.together(proof, s_first).scalars()
    s_hat, s_prime = s_chain.items(n).scalars(), s_permuted.items(n).scalars()
    t_hat, c_all, c_hat = (nodes.items(n).elements() for nodes in (t_chain, permutation, chain))

    context = f"|{election.fingerprint}|".encode()
    pairs = [ciphertexts.encodings().reshape(-1, 32) for ciphertexts in (before, after)]
    str_c = [each_with_comma(encodings) for encodings in (*pairs, c_all.encodings)]
    str_t = [each_with_comma(t.encodings), each_with_comma(t_hat.encodings)]
    str_y = [*str_c, each_with_comma(c_hat.encodings), spelt(election.key.encodings)]
    u = _challenges(n, b"shuffle-challenges", context, *str_c)
    minus_c = scalars.from_ints(-challenge(b"shuffle-challenge", context, *str_t, *str_y))

    h, h_all = independent[0], independent[1:]
    links = concatenate([h, c_hat.points])
    c_bar = edwards25519.sum(c_all.points) - edwards25519.sum(h_all)
    c_last = links[n] - edwards25519.mul(_product(u), h)

    def opened(claimed: Points, s: Bytes, base: Points) -> Points:
        return double_mul_vartime(minus_c, claimed, s, base)

    t1, t2, t3, t41, t42 = t.points
    t_hat_again = double_mul_vartime(minus_c, c_hat.points, s_prime, links[:n]) + edwards25519.mul_base(s_hat)
    holds = {
        "t1": t1 == opened(c_bar, s1, BASE),
        "t2": t2 == opened(c_last, s2, BASE),
        "t3": t3 == opened(msm_vartime(u, c_all.points), s3, BASE) + msm_vartime(s_prime, h_all),
        "t4,1": t41
        == opened(msm_vartime(u, before.beta.points), s4, -key) + msm_vartime(s_prime, after.beta.points),
        "t4,2": t42
        == opened(msm_vartime(u, before.alpha.points), s4, -BASE) + msm_vartime(s_prime, after.alpha.points),
        "the chain": (t_hat.points == t_hat_again).all(),
    }
    wrong = "; ".join(name for name, same in holds.items() if not same)
    ensure(not wrong, f"{proof.place} does not hold, in the equations for {wrong}")
