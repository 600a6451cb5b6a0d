"""The trustees' partial decryptions, and the plaintexts that they give together."""

import math

import numpy as np

from lanecurve import edwards25519, scalars
from lanecurve.edwards25519 import Points

from .._documents import Nodes
from .._problems import ensure
from .._setup import Election, Trustees
from .._spelling import Elements, L, challenges, listed, schnorr_commitments, spelt
from .ciphertexts import Ciphertexts, by_question


def check_partial_decryption(
    election: Election, tally: list[Ciphertexts], key: Elements, document: Nodes
) -> Points:
    """Return the decryption factors, each of which is proved to be the trustee's secret times an alpha."""
    factor_nodes, proof_nodes = (
        Nodes.together(part, by_question(part, election.questions, tally))
        for part in document.fields("decryption_factors", "decryption_proofs")
    )
    factors, (challenge, response) = factor_nodes.elements().points, proof_nodes.proofs()
    alphas = edwards25519.concatenate(ciphertexts.alpha.points for ciphertexts in tally)
    commitments = [
        schnorr_commitments(challenge, response, key.points[0]),
        edwards25519.double_mul_vartime(response, alphas, challenge, factors).encode(),
    ]
    prefix = f"decrypt|{election.fingerprint}|".encode() + spelt(key.encodings).tobytes() + b"|"
    wrong = np.count_nonzero(
        (challenges(prefix, listed(np.stack(commitments, axis=1))) != challenge).any(axis=1)
    )
    ensure(not wrong, f"{document.place} does not hold for {wrong:,} of {len(factors):,} ciphertexts")
    return factors


def _lagrange(index: int, indices: list[int]) -> int:
    others = [k for k in indices if k != index]
    return math.prod(others) * pow(math.prod(k - index for k in others), -1, L) % L


def plaintexts(tally: list[Ciphertexts], trustees: Trustees, factors: dict[int, Points]) -> list[Points]:
    """Subtract every quorum's factor from the betas. Any `threshold` of its trustees give the same factor."""
    sizes = [ciphertexts.size for ciphertexts in tally]
    points = edwards25519.concatenate(ciphertexts.beta.points for ciphertexts in tally)
    for quorum in trustees.quorums:
        threshold, owners = quorum
        indices = [index for index, owner in enumerate(owners, 1) if owner in factors][:threshold]
        ensure(len(indices) == threshold, f"the result needs a valid partial decryption from {quorum}")
        for index in indices:
            own = factors[owners[index - 1]]
            points -= (
                own if threshold == 1 else edwards25519.mul(scalars.from_ints(_lagrange(index, indices)), own)
            )
    return [points[end - size : end] for size, end in zip(sizes, np.cumsum(sizes).tolist(), strict=True)]
