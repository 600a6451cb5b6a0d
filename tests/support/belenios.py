"""Hold a small Belenios election from the specification, with a hook wherever somebody could cheat.

A hook runs before its document is signed or hashed, so everything made later fits the change, and only the
check under test can object. .ci/belenios shows that the official tool accepts these archives.
"""

import base64
import hashlib
import itertools
import json
import math
import random

from lanecurve import edwards25519 as group
from lanecurve import scalars
from lanecurve.edwards25519 import BASE, IDENTITY

L = 2**252 + 27742317777372353535851937790883648493
P = 2**255 - 19
ORDER_TWO = group.decode((P - 1).to_bytes(32, "little"), subgroup=False).value
UUID = "Hc3XkQw7ZpTn4e"

PLAIN = {"answers": ["Park", "Pool", "Path"], "min": 1, "max": 2, "question": "Projects"}
BLANK = {"answers": ["Oak", "Elm"], "blank": True, "min": 1, "max": 1, "question": "Chair"}
LISTS = {"type": "Lists", "value": {"answers": [["North", "N1", "N2"], ["South", "S1"]], "question": "Board"}}
RANKED = {"type": "NonHomomorphic", "value": {"answers": ["Hill", "Quay", "Mill"], "question": "Sites"}}


def compact(value):
    if isinstance(value, bytes):
        return value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode(errors="backslashreplace")


def name_of(value):
    return hashlib.sha256(compact(value)).hexdigest()


def tracker(value):
    return base64.b64encode(bytes.fromhex(name_of(value))).decode().rstrip("=")


def hashed(text):
    return int(name_of(text.encode()), 16) % L


def spelt(*points):
    return ",".join(point.encode()[::-1].tobytes().hex() for point in points)


def read(text):
    return group.decode(bytes.fromhex(text)[::-1], subgroup=False).value


def combine(a, p, b=0, q=BASE):
    return group.double_mul_vartime(scalars.from_ints(a), p, scalars.from_ints(b), q)


def times(k, point=None):
    return group.mul_base(scalars.from_ints(k)) if point is None else combine(k, point)


def first_point(number, *, subgroup):
    """The first encoding from this number up that decodes."""
    decoded = (group.decode(n.to_bytes(32, "little"), subgroup=subgroup) for n in itertools.count(number))
    return next(point for point, ok in decoded if ok)


def flat(nested):
    return [leaf for part in nested for leaf in flat(part)] if isinstance(nested, list) else [nested]


def shaped(function, *nested):
    if isinstance(nested[0], list):
        return [shaped(function, *parts) for parts in zip(*nested, strict=True)]
    return function(*nested)


def header(name, size, kind=b"0"):
    block = bytearray(512)
    fields = {0: name.encode(), 100: b"0000644", 108: b"0" * 7, 116: b"0" * 7, 124: b"%011o" % size}
    for at, field in (fields | {136: b"15313522411", 148: b" " * 8, 156: kind}).items():
        block[at : at + len(field)] = field
    block[148:156] = b"%06o\0 " % sum(block)
    return bytes(block)


def pack(members):
    return b"".join(header(name, len(data)) + data + bytes(-len(data) % 512) for name, data in members)


def member(value, kind="data"):
    return [f"{name_of(value)}.{kind}.json", compact(value)]


class Ciphertext:
    """With what its maker knows: the randomness, and the number inside."""

    def __init__(self, alpha=IDENTITY, beta=IDENTITY, r=0, m=0):
        self.alpha, self.beta, self.r, self.m = alpha, beta, r, m

    def __add__(self, other):
        return Ciphertext(
            self.alpha + other.alpha, self.beta + other.beta, self.r + other.r, self.m + other.m
        )

    def __rmul__(self, k):
        return Ciphertext(times(k, self.alpha), times(k, self.beta), k * self.r, k * self.m)

    def __str__(self):
        return spelt(self.alpha, self.beta)

    def json(self):
        return {"alpha": spelt(self.alpha), "beta": spelt(self.beta)}


def total(ciphertexts):
    return sum(ciphertexts, Ciphertext())


class Held:
    """An election, step by step. A hook changes or replaces the first value that is made under its name.

    With `even`, every challenge is even, so that proofs hold for points with a part of order two.
    """

    def __init__(
        self, questions, weights=(1, 1, 1), *, singles=1, pedersen=None, old=False, even=False, **hooks
    ):
        self.random, self.hooks, self.even = random.Random(16), hooks, even
        self.questions, self.weights, self.events, self.last = questions, weights, [], {}
        self.secrets, self.key = [], IDENTITY
        trustees = [self._single() for _ in range(singles)]
        trustees += [self._pedersen(*pedersen, old)] if pedersen else []
        self.voters = [self.scalar() for _ in weights]
        self.credentials = [self.made("credential", times(secret)) for secret in self.voters]
        self.key = self.made("key", self.key)
        self.election = {"version": 1, "description": "", "name": "Sample", "group": "Ed25519"}
        self.election |= {
            "public_key": spelt(self.key),
            "questions": json.loads(compact(questions)),
            "uuid": UUID,
        }
        is_weighted = set(weights) != {1}
        listed = [spelt(c) + f",{w}" * is_weighted for c, w in zip(self.credentials, weights, strict=True)]
        parts = {"election": self.election, "trustees": trustees, "credentials": listed}
        parts = {name: self.made(name, part) for name, part in parts.items()}
        self.fingerprint = tracker(parts["election"])
        if "certificate" in hooks:
            parts["credentials_certificate"] = self._certificate(parts["credentials"])
        self.add(
            "Setup", *parts.values(), self.made("setup", {name: name_of(p) for name, p in parts.items()})
        )

    def made(self, name, value):
        changed = self.hooks.pop(name, lambda _: None)(value)
        return value if changed is None else changed

    def add(self, kind, *data):
        """The last of the data is the payload."""
        self.events.append((kind, list(data)))
        return self

    def scalar(self):
        return self.random.randrange(L)

    def archive(self):
        members, last = (
            [["BELENIOS", compact(self.made("header", {"version": 1, "timestamp": "1798219017"}))]],
            {},
        )
        for height, (kind, data) in enumerate(self.made("events", list(self.events))):
            event = last | {"height": height, "type": kind} | ({"payload": name_of(data[-1])} if data else {})
            event = self.made(kind, event)
            members += [*map(member, data), member(event, "event")]
            last = {"parent": name_of(event)}
        members = self.made("members", members)
        assert not self.hooks, "a hook never ran"
        return pack(members)

    # ---- Proofs ----

    def schnorr(self, prefix, secret, *other_bases):
        while True:
            w = self.scalar()
            c = hashed(prefix + spelt(times(w), *(times(w, base) for base in other_bases)))
            if not (self.even and c % 2):
                return {"challenge": str(c), "response": str((w - c * secret) % L)}

    def one_of(self, prefix, cases):
        """A proof that some ciphertext holds its number. If none does, it is made as if the first did."""
        true = next((i for i, (ciphertext, m) in enumerate(cases) if ciphertext.m == m), 0)
        while True:
            pairs = [[self.scalar() * (i != true), self.scalar()] for i in range(len(cases))]
            commitments = []
            for (c, r), (ciphertext, m) in zip(pairs, cases, strict=True):
                shifted = ciphertext.beta - times(m) if m else ciphertext.beta
                commitments += [combine(c, ciphertext.alpha, r), combine(c, shifted, r, self.key)]
            c = (hashed(prefix + spelt(*commitments)) - sum(c for c, _ in pairs)) % L
            pairs[true] = [c, (pairs[true][1] - c * cases[true][0].r) % L]
            if not (self.even and c % 2):
                return [{"challenge": str(c), "response": str(r)} for c, r in pairs]

    def signed(self, secret, message):
        return {"message": message, "signature": self.schnorr(f"sigmsg|{message}|", secret)}

    # ---- Setup ----

    def _trustee_key(self, secret):
        self.secrets.append(secret)
        key = self.made("trustee_key", times(secret))
        return {"pok": self.schnorr(f"pok|Ed25519|{spelt(key)}|", secret), "public_key": spelt(key)}

    def _single(self):
        entry = self._trustee_key(self.scalar())
        self.key += read(entry["public_key"])
        return ["Single", entry]

    def _pedersen(self, threshold, size, old):
        signers, certs, signed, agreements, keys = [self.scalar() for _ in range(size)], [], [], [], []
        for index, signer in enumerate(signers, 1):
            context = {"group": "Ed25519", "size": size, "threshold": threshold, "index": index}
            cert = {"context": context} if not old else {}
            cert |= {"verification": spelt(times(signer)), "encryption": spelt(times(self.scalar()))}
            certs.append(self.signed(signer, compact(self.made("cert", cert)).decode()))
        certs = self.made("certs", certs)
        polynomials = [[self.scalar() for _ in range(threshold)] for _ in signers]
        for signer, polynomial in zip(signers, polynomials, strict=True):
            exponents = {"coefexps": self.made("coefexps", [spelt(times(a)) for a in polynomial])}
            signed.append(self.signed(signer, compact(exponents).decode()))
            agreements.append(
                self.signed(signer, "certs_sig|" + compact({"certs": certs} | exponents).decode())
            )
            self.key += times(polynomial[0])
        for index, signer in enumerate(signers, 1):
            share = sum(a * index**k for polynomial in polynomials for k, a in enumerate(polynomial))
            keys.append(key := self._trustee_key(self.made("share", share % L)))
            key |= {} if old else {"signature": self.signed(signer, key["public_key"])["signature"]}
        value = {"threshold": threshold, "certs": certs, "coefexps": signed}
        value |= {} if old else {"signatures": [agreement["signature"] for agreement in agreements]}
        return ["Pedersen", self.made("threshold_set", value | {"verification_keys": keys})]

    def _certificate(self, listed):
        secret = self.scalar()
        claims = {"uuid": UUID, "voter_list_length": len(listed), "public_creds_hash": name_of(listed)}
        claims |= {"verification_key": spelt(times(secret)), "encryption_key": spelt(times(self.scalar()))}
        claims = self.made("certificate", claims)
        return self.made("signed_certificate", claims | {"signature": self.signed(secret, name_of(claims))})

    # ---- Ballots ----

    def encrypt(self, m, point=None):
        r = self.scalar()
        beta = combine(r, self.key, m) if point is None else times(r, self.key) + point
        return self.made("ciphertext", Ciphertext(times(r), beta, r, m))

    def _answer(self, question, vote, voter):
        kind = question.get("type")
        if kind == "NonHomomorphic":
            one = self.encrypt(vote, first_point(int.from_bytes(bytes(vote), "big") << 14, subgroup=True))
            proof = self.schnorr(f"raweg|{voter}|{spelt(self.key)},{one}|", one.r)
            return one, {"choices": one.json(), "proof": proof}
        choices = shaped(self.encrypt, vote)
        s = f"{voter}|{','.join(map(str, flat(choices)))}"

        def among(context, ciphertext, numbers):
            return self.one_of(f"prove|{context}|{ciphertext}|", [(ciphertext, m) for m in numbers])

        answer = {"choices": shaped(Ciphertext.json, choices)}
        answer["individual_proofs"] = shaped(lambda one: among(voter, one, (0, 1)), choices)
        if kind == "Lists":
            answer["overall_proof"] = among(s, total(own[0] for own in choices), (1,))[0]
            cases = [[(own[0], 1), (total(own[1:]), 0)] for own in choices]
            answer["list_proofs"] = [self.one_of(f"lproof|{s}|", own) for own in cases]
            answer["nonzero_proof"] = self._nonzero(s, total(flat([own[1:] for own in choices])))
        elif question.get("blank"):
            blank, rest = choices[0], total(choices[1:])
            allowed = [(rest, m) for m in range(question["min"], question["max"] + 1)]
            answer["overall_proof"] = self.one_of(f"bproof1|{s}|", [(blank, 1), *allowed])
            answer["blank_proof"] = self.one_of(f"bproof0|{s}|", [(blank, 0), (rest, 0)])
        else:
            answer["overall_proof"] = among(s, total(choices), range(question["min"], question["max"] + 1))
        return choices, answer

    def _nonzero(self, context, ciphertext):
        while True:
            s, w1, w2 = self.scalar(), self.scalar(), self.scalar()
            sent = combine(s, ciphertext.beta, -s * ciphertext.r, self.key)
            if "nonzero_torsion" in self.hooks:
                sent += ORDER_TWO
            commitments = combine(w1, ciphertext.alpha, w2), combine(w1, ciphertext.beta, w2, self.key)
            c = hashed(f"nonzero|{context}|{spelt(sent, *commitments)}")
            if not (self.even and c % 2):
                self.hooks.pop("nonzero_torsion", None)
                responses = [str((w1 - s * c) % L), str((w2 + s * ciphertext.r * c) % L)]
                return {"commitment": spelt(sent), "challenge": str(c), "response": responses}

    def ballot(self, voter, votes, **hooks):
        """The ballot's bytes, and its ciphertexts."""
        self.hooks |= hooks
        secret = self.made("secret", self.voters[voter])
        credential = spelt(self.credentials[voter] if secret == self.voters[voter] else times(secret))
        context = self.made("context", f"{self.fingerprint}|{credential}")
        made = [self._answer(*pair, context) for pair in zip(self.questions, votes, strict=True)]
        ballot = {"election_uuid": UUID, "election_hash": self.fingerprint, "credential": credential}
        ballot = self.made("unsigned", ballot | {"answers": [answer for _, answer in made]})
        digest = self.made("digest", tracker(ballot))
        ballot |= {"signature": {"hash": digest, "proof": self.schnorr(f"sig|{digest}|", secret)}}
        return compact(self.made("ballot", ballot)), [choices for choices, _ in made]

    def cast(self, voter, votes, **hooks):
        ballot, self.last[voter] = self.ballot(voter, votes, **hooks)
        return self.add("Ballot", ballot)

    # ---- The tally ----

    def close(self):
        counted = self.made("counted", [(self.weights[voter], own) for voter, own in self.last.items()])
        self.tally = []
        for index, question in enumerate(self.questions):
            own = [choices[index] for _, choices in counted]
            if question.get("type") == "NonHomomorphic":
                self.tally.append(
                    sorted(own, key=lambda one: one.alpha.encode().tobytes())
                )  # as Belenios does
                continue
            names = question.get("value", question)["answers"]
            sums = shaped(lambda _: Ciphertext(), [None] * question.get("blank", 0) + names)
            for (weight, _), choices in zip(counted, own, strict=True):
                sums = shaped(
                    lambda a, b, weight=weight: a + (b if weight == 1 else weight * b), sums, choices
                )
            self.tally.append(sums)
        published = self.made("tally", shaped(Ciphertext.json, self.made("sums", self.tally)))
        weight = sum(self.weights[voter] for voter in self.last)
        sized = {
            "num_tallied": len(self.last),
            "total_weight": written(weight),
            "encrypted_tally": name_of(published),
        }
        return self.add("EndBallots").add("EncryptedTally", published, self.made("sized", sized))

    def _owned(self, kind, owner, document):
        return self.add(
            kind, document, self.made(f"{kind}_owner", {"owner": owner, "payload": name_of(document)})
        )

    def shuffle(self, owner):
        document = {"ciphertexts": [], "proofs": []}
        for index, question in enumerate(self.questions):
            if question.get("type") == "NonHomomorphic":
                self.tally[index], proof = self._shuffled(self.tally[index])
                document["ciphertexts"].append(shaped(Ciphertext.json, self.tally[index]))
                document["proofs"].append(proof)
        return self._owned("Shuffle", owner, self.made("shuffle", document))

    def _shuffled(self, before):
        """GenShuffle and GenShuffleProof."""
        n = len(before)
        order = self.random.sample(range(n), n)
        fresh, r, r_hat, w_hat, w_prime = ([self.scalar() for _ in range(n)] for _ in range(5))
        w1, w2, w3, w4 = (self.scalar() for _ in range(4))
        moved = [(before[j], fresh[j]) for j in order]
        after = self.made(
            "shuffled",
            [Ciphertext(e.alpha + times(k), e.beta + times(k, self.key), 0, e.m) for e, k in moved],
        )
        h, *hs = (
            times(8, first_point(int(name_of(b"ggen|%d" % i), 16) >> 2, subgroup=False)) for i in range(-1, n)
        )
        commitment = [times(r[j]) + hs[order.index(j)] for j in range(n)]

        def listing(points):
            return "".join(f"{spelt(point)}," for point in points)

        str_c = "".join(f"{e}," for e in before + after) + listing(commitment)
        seed = name_of(f"shuffle-challenges|{self.fingerprint}|{str_c}".encode())
        u = [hashed(seed + name_of(b"%d" % i)) for i in range(n)]
        u_prime, chain = [u[j] for j in order], [h]
        for k, challenge in zip(r_hat, u_prime, strict=True):
            chain.append(combine(challenge, chain[-1], k))

        def masked(start, points):
            return sum(map(times, w_prime, points), start)

        t = [times(w1), times(w2), masked(times(w3), hs)]
        t += [
            masked(times(-w4, self.key), [e.beta for e in after]),
            masked(times(-w4), [e.alpha for e in after]),
        ]
        t = self.made(
            "t", t + [combine(w, link, k) for w, link, k in zip(w_prime, chain[:-1], w_hat, strict=True)]
        )
        c = hashed(
            f"shuffle-challenge|{self.fingerprint}|{listing(t)}{str_c}{listing(chain[1:])}{spelt(self.key)}"
        )
        v = [math.prod(u_prime[i + 1 :]) for i in range(n)]

        def response(w, *factors):
            return str((w + c * sum(map(math.prod, zip(*factors, strict=True)))) % L)

        s = [response(w1, r), response(w2, r_hat, v), response(w3, r, u), response(w4, fresh, u)]
        s += [
            [response(w, [k]) for w, k in zip(*pair, strict=True)]
            for pair in ((w_hat, r_hat), (w_prime, u_prime))
        ]
        return after, [
            shaped(spelt, [*t[:3], t[3:5], t[5:]]),
            s,
            shaped(spelt, commitment),
            shaped(spelt, chain[1:]),
        ]

    def decrypt(self, owner):
        secret = self.made("decryption_secret", self.secrets[owner - 1])
        prefix = f"decrypt|{self.fingerprint}|{spelt(times(self.secrets[owner - 1]))}|"
        factors = shaped(lambda e: spelt(self.made("factor", times(secret, e.alpha))), self.tally)
        proofs = shaped(lambda e: self.schnorr(prefix, secret, e.alpha), self.tally)
        document = {"decryption_factors": factors, "decryption_proofs": proofs}
        return self._owned("PartialDecryption", owner, self.made("decryption", document))

    def publish(self):
        self.result = shaped(lambda e: e.m, self.tally)
        return self.add("Result", self.made("result", {"result": shaped(written, self.result)}))

    def finish(self, owners=None):
        self.close()
        if any(question.get("type") == "NonHomomorphic" for question in self.questions):
            self.shuffle(1).add("EndShuffles")
        for owner in owners or range(1, len(self.secrets) + 1):
            self.decrypt(owner)
        return self.publish()


def written(weight):
    return weight if weight < 2**30 else str(weight)


# ---- Changes, for hooks ----


def at(*path, to):
    """A hook that replaces one value of a document with `to`, or with what `to` makes of it."""

    def hook(document):
        for step in path[:-1]:
            document = document[step]
        document[path[-1]] = to(document[path[-1]]) if callable(to) else to

    return hook


def without(*path):
    def hook(document):
        for step in path[:-1]:
            document = document[step]
        del document[path[-1]]

    return hook


def plus(amount):
    return lambda scalar: str(int(scalar) + amount)


def moved(by=BASE):
    return lambda point: spelt(read(point) + by)


def problems(audit):
    """The heights and reasons of an audit that must not be valid."""
    assert (audit.valid, audit.result) == (False, None)
    assert audit.ballots == audit.invalid + audit.superseded + audit.counted
    return [(problem["height"], problem["reason"]) for problem in audit.problems]
