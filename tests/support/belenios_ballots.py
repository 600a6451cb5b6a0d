"""Signed Belenios ballots that fail exactly one check, and odd ones that pass them all."""

import copy
import functools

from support.belenios import (
    BLANK,
    LISTS,
    ORDER_TWO,
    PLAIN,
    RANKED,
    Ciphertext,
    Held,
    L,
    P,
    at,
    compact,
    moved,
    plus,
    tracker,
    without,
)

GOOD = {"plain": [1, 0, 0], "blank": [0, 1, 0], "lists": [[1, 0, 1], [0, 0]], "ranked": [2, 1, 3]}
QUESTIONS = {"plain": PLAIN, "blank": BLANK, "lists": LISTS, "ranked": RANKED}
FORM = "not compact JSON with exactly the fields"
SCALAR, POINT = "a scalar is not a decimal number below", "a point is not in the group"


@functools.cache
def _with_one_vote(kind):
    return Held([QUESTIONS[kind]]).cast(0, [GOOD[kind]])


def election(kind):
    held = copy.copy(_with_one_vote(kind))
    held.events, held.last, held.hooks, held.random = list(held.events), {}, {}, copy.copy(held.random)
    return held


def answer(*path, to):
    return {"unsigned": at("answers", 0, *path, to=to)}


def text(old, new):
    return {"ballot": lambda ballot: compact(ballot).replace(old, new, 1)}


def with_torsion(half):
    return {"ciphertext": lambda one: setattr(one, half, getattr(one, half) + ORDER_TWO)}


def last_again(items):
    return [*items, items[-1]]


# The question, the vote if it is not a good one, the hooks, and words of the one reason.
FALSE_CLAIMS = [
    ("plain", [2, 0, 0], {}, "that choice 1 is 0 or 1"),
    ("plain", [1, 1, -1], {}, "that choice 3 is 0 or 1"),
    ("plain", [1, 1, 1], {}, "that from 1 to 2 answers are chosen"),
    ("plain", [0, 0, 0], {}, "that from 1 to 2 answers are chosen"),
    ("blank", [0, 2, -1], {}, "that choice 2 is 0 or 1"),
    ("blank", [1, 1, 0], {}, "that a blank vote chooses nothing"),
    ("blank", [0, 0, 0], {}, "or the vote is blank"),
    ("blank", [0, 1, 1], {}, "or the vote is blank"),
    ("lists", [[1, 2, 0], [0, 0]], {}, "that choice 2 of list 1 is 0 or 1"),
    ("lists", [[1, 1, 0], [1, 1]], {}, "that one list is chosen"),
    ("lists", [[1, 1, 0], [0, 1]], {}, "that list 2 is chosen or none of its candidates is"),
    ("lists", [[1, 0, 0], [0, 0]], {}, "that some candidate is chosen"),
    ("lists", None, answer("nonzero_proof", "response", 0, to=plus(1)), "that some candidate is chosen"),
    ("lists", None, answer("nonzero_proof", "response", 1, to=plus(1)), "that some candidate is chosen"),
    ("lists", [[1, 0, 0], [0, 0]], {"nonzero_torsion": None}, POINT),
    ("ranked", None, answer("proof", "response", to=plus(1)), "that the voter encrypted the answer"),
    ("ranked", None, answer("choices", "beta", to=moved()), "that the voter encrypted the answer"),
    ("ranked", None, with_torsion("beta"), POINT),
    ("ranked", None, with_torsion("alpha"), POINT),
    ("plain", None, with_torsion("alpha"), POINT),
    ("plain", None, with_torsion("beta"), POINT),
    ("plain", None, answer("overall_proof", 0, "response", to=plus(L)), SCALAR),
    ("plain", None, answer("individual_proofs", 2, 1, "challenge", to=plus(L)), SCALAR),
    ("plain", None, answer("overall_proof", 1, "response", to=plus(2**256)), SCALAR),
    ("plain", None, {"ballot": at("signature", "proof", "response", to=plus(L))}, SCALAR),
    (
        "plain",
        None,
        {"ballot": at("signature", "proof", "response", to=plus(1))},
        "the signature does not hold",
    ),
    ("plain", None, {"digest": lambda _: tracker(b"another")}, "over the hash of another ballot"),
    ("plain", None, {"digest": lambda digest: digest + "="}, "over the hash of another ballot"),
    ("plain", None, {"unsigned": at("election_uuid", to="Hc3XkQw7ZpTn4f")}, "another election's uuid"),
    ("plain", None, {"unsigned": at("election_hash", to=tracker(b""))}, "another election's fingerprint"),
    ("plain", None, {"context": lambda own: own[:44] + "0" * 63 + "1"}, "that choice 1 is 0 or 1"),
    ("ranked", None, {"context": lambda own: tracker(b"") + own[43:]}, "that the voter encrypted"),
    ("plain", None, answer("individual_proofs", to=lambda proofs: proofs[:-1]), FORM),
    ("plain", None, answer("individual_proofs", to=last_again), FORM),
    ("plain", None, answer("overall_proof", to=last_again), FORM),
    ("plain", [1, 0], {}, FORM),
    ("plain", [1, 0, 0, 0], {}, FORM),
    ("blank", None, {"unsigned": without("answers", 0, "blank_proof")}, FORM),
    ("plain", None, answer("blank_proof", to=[]), FORM),
    ("lists", None, answer("list_proofs", to=lambda proofs: proofs[:-1]), FORM),
    ("lists", [[1, 1], [0, 0, 0]], {}, FORM),
    ("plain", None, {"unsigned": at("answers", to=last_again)}, FORM),
    ("plain", None, {"unsigned": at("answers", to=[])}, FORM),
    ("plain", None, {"ballot": without("signature")}, FORM),
]
# The reference knows no list of credentials, and reads any spelling that Python's json does.
WRONG_IN_CONTEXT = [
    ("plain", None, {"secret": lambda secret: secret + 1}, "the credential is not on the list"),
    ("plain", None, {"unsigned": at("credential", to=str.upper)}, "the credential is not on the list"),
    ("plain", None, {"ballot": at("signature", "proof", "response", to="0{}".format)}, "leading zero"),
    ("plain", None, {"ballot": at("signature", "proof", "challenge", to="0{}".format)}, "leading zero"),
    ("plain", None, {"unsigned": at("extra", to="")}, FORM),
    ("plain", None, {"ballot": at("signature", "extra", to=1)}, FORM),
    ("plain", None, answer("overall_proof", 0, "response", to=int), FORM),
    ("plain", None, text(b'"proof":', b'"proof": '), FORM),
    ("plain", None, text(b'"proof":', b'"proog":'), FORM),
    ("plain", None, text(b'"}}}', b'"}}}\n'), FORM),
    ("plain", None, text(b'"}}}', b'"}}]'), "not a JSON object"),
    ("plain", None, {"ballot": lambda _: b""}, "not a JSON object"),
    ("plain", None, {"ballot": lambda _: b"[" * 100_000}, "not"),
    *(
        ("plain", None, answer("overall_proof", 0, "response", to=to), SCALAR)
        for to in ("", "+1", "-0", "0x1", "1 ")
    ),
    *(
        ("ranked", None, answer("choices", "beta", to=to), POINT)
        for to in ("", "0x{}".format, lambda own: own[1:], f"{2:064x}", f"{P + 1:064x}", f"{2**255 + 1:064x}")
    ),
]
ONLY_THE_TOOL_ACCEPTS = [
    ("plain", None, answer("extra", to=1), FORM),
    ("plain", None, answer("choices", 0, to=lambda one: dict(reversed(one.items()))), FORM),
    ("plain", None, answer("overall_proof", 0, "response", to="+{}".format), SCALAR),
    ("plain", None, answer("overall_proof", 0, "response", to=lambda own: hex(int(own))), SCALAR),
]
ALLOWED = [
    ("plain", [0, 1, 1], {}),
    ("blank", [1, 0, 0], {}),
    ("lists", [[0, 0, 0], [1, 1]], {}),
    ("plain", None, answer("overall_proof", 0, "response", to=("0" * 5000 + "{}").format)),
    ("plain", None, answer("choices", 1, "alpha", to=str.upper)),
    ("plain", [0, 1, 0], {"ciphertext": lambda _: Ciphertext()}),  # no randomness: both halves are neutral
    ("ranked", None, answer("choices", "beta", to=str.upper)),
]
