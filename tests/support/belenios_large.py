"""A large finished Belenios election, made quickly: every logarithm is known, so each point is kB."""

import itertools

from support.belenios import UUID, Ciphertext, Held, L, combine, compact, hashed, times, tracker

from lanecurve import edwards25519, scalars

QUESTION = {"answers": list("abcde"), "min": 0, "max": 2, "question": "Choose up to two"}

_STEP = 512


def _spellings(logarithms):
    encodings = edwards25519.mul_base(scalars.from_ints(logarithms)).encode()
    return encodings[:, ::-1].tobytes().hex(" ", 32).split()


def _together(ballots):
    """Run generators that yield logarithms and are sent their points' spellings, until each yields bytes."""
    wishes = [next(ballot) for ballot in ballots]
    while not isinstance(wishes[0], bytes):
        points = iter(_spellings([logarithm for wish in wishes for logarithm in wish]))
        wishes = [
            b.send(list(itertools.islice(points, len(wish)))) for b, wish in zip(ballots, wishes, strict=True)
        ]
    return wishes


def _ballot(held, voter, rs, vote):
    (x,), secret, w = held.secrets, held.voters[voter], held.scalar()
    claims = [(r, m, range(2)) for r, m in zip(rs, vote, strict=True)] + [(sum(rs), sum(vote), range(3))]
    credential, commitment, *points = yield [secret, w, *(k for r, m, _ in claims for k in (r, x * r + m))]
    pairs = [",".join(points[i : i + 2]) for i in range(0, len(points), 2)]
    contexts = [f"{held.fingerprint}|{credential}"] * len(vote)
    contexts.append(f"{contexts[0]}|{','.join(pairs[:-1])}")
    proofs = []
    for (r, m, numbers), context, pair in zip(claims, contexts, pairs, strict=True):
        branches = [[held.scalar(), held.scalar()] for _ in numbers]
        points = yield [
            k for n, (c, s) in enumerate(branches) for k in (s + c * r, x * (s + c * r) + c * (m - n))
        ]
        gap = hashed(f"prove|{context}|{pair}|{','.join(points)}") - sum(c for c, _ in branches)
        branches[m] = branches[m][0] + gap, branches[m][1] - gap * r
        proofs.append([{"challenge": str(c % L), "response": str(s % L)} for c, s in branches])
    choices = [{"alpha": pair[:64], "beta": pair[65:]} for pair in pairs[:-1]]
    ballot = {"election_uuid": UUID, "election_hash": held.fingerprint, "credential": credential}
    ballot["answers"] = [{"choices": choices, "individual_proofs": proofs[:-1], "overall_proof": proofs[-1]}]
    c = hashed(f"sig|{(digest := tracker(ballot))}|{commitment}")
    proof = {"challenge": str(c), "response": str((w - c * secret) % L)}
    yield compact(ballot | {"signature": {"hash": digest, "proof": proof}})


def large_election(ballots, voters):
    """The archive and its result. Voters take turns, so with fewer voters than ballots they vote again."""
    held, last = Held([QUESTION], [1] * voters), {}
    for start in range(0, ballots, _STEP):
        making = []
        for turn in range(start, min(start + _STEP, ballots)):
            chosen = held.random.sample(range(5), turn % 3)
            own = last[turn % voters] = (
                [held.scalar() for _ in range(5)],
                [int(i in chosen) for i in range(5)],
            )
            making.append(_ballot(held, turn % voters, *own))
        for ballot in _together(making):
            held.add("Ballot", ballot)
    rs, counts = ([sum(own[part][i] for own in last.values()) for i in range(5)] for part in (0, 1))
    sums = [Ciphertext(times(r), combine(r, held.key, m), r, m) for r, m in zip(rs, counts, strict=True)]
    held.last, held.hooks = last, {"counted": lambda _: [(1, [sums])]}
    return held.finish().archive(), [counts]
