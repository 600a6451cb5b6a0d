"""Each check of the setup, against an archive in which everything else was made to fit."""

import pytest
from support.belenios import (
    LISTS,
    ORDER_TWO,
    PLAIN,
    Held,
    L,
    at,
    compact,
    moved,
    name_of,
    plus,
    problems,
    spelt,
    without,
)

from lanecurve import belenios
from lanecurve.ballots import BallotError
from lanecurve.edwards25519 import BASE, IDENTITY


def audit(questions=(PLAIN,), **options):
    return belenios.audit(Held(list(questions), **options).archive())


def shared(**hooks):
    """Trustee 1 is single, and any two of 2, 3 and 4 can decrypt."""
    return {"pedersen": (2, 3), **hooks}


def in_set(*path, to):
    return shared(threshold_set=at(*path, to=to))


def unchanged(_):
    return None


def with_opposite(trustees):
    """One more trustee, whose secret cancels the first."""
    held = Held([])
    key = spelt(-held.key)
    trustees.append(
        ["Single", {"pok": held.schnorr(f"pok|Ed25519|{key}|", -held.secrets[0]), "public_key": key}]
    )


FAILED = [
    ({"key": lambda key: key + BASE}, "the election's public key is not the sum of the trustees' keys"),
    (shared(key=lambda key: key + BASE), "the election's public key is not the sum"),
    ({"trustees": at(0, 1, "pok", "response", to=plus(1))}, "trustee 1: the proof of knowledge"),
    ({"trustees": at(0, 1, "pok", "response", to=plus(L))}, "response is not a decimal number below"),
    ({"trustees": without(0, 1, "pok")}, "pok is missing"),
    ({"trustees": at(0, 1, "weight", to=2)}, "has a field that the specification does not give"),
    ({"trustees": lambda own: own[0][1].update(signature=own[0][1]["pok"])}, "but no certificate"),
    ({"trustees": at(0, to=lambda entry: [*entry, 1])}, "entry 1 has 3 elements, not 2"),
    ({"trustees": lambda _: b"[["}, "the list of trustees is not JSON"),
    ({"singles": 0}, "there are no trustees"),
    (
        {"trustee_key": lambda key: key + ORDER_TWO, "key": lambda key: key + ORDER_TWO, "even": True},
        "entry 1, public_key is not a point of the group",
    ),
    (in_set("verification_keys", 1, "pok", "response", to=plus(1)), "trustee 3: the proof of knowledge"),
    (shared(share=lambda share: share + 1), "trustee 2: the verification key does not follow"),
    (
        in_set("verification_keys", 2, "signature", "response", to=plus(1)),
        "trustee 4: the verification key's sig",
    ),
    (shared(threshold_set=without("verification_keys", 0, "signature")), "signature is missing"),
    (in_set("verification_keys", 0, "signature", to=None), "signature is not an object"),
    (in_set("signatures", to=None), "signatures is not an array"),
    ({"trustees": at(0, 1, "name", to=None)}, "name is not a string"),
    (shared(certs=at(1, "signature", "response", to=plus(1))), "trustee 3: the certificate's signature"),
    *(
        (shared(cert=at("context", name, to=value)), "trustee 2: the certificate is for another")
        for name, value in {"group": "BELENIOS-2048", "size": 4, "threshold": 3, "index": 2}.items()
    ),
    (shared(cert=without("context")), "context is missing"),
    (shared(cert=at("encryption", to=moved(ORDER_TWO))), "encryption is not a point"),
    (shared(cert=at("verification", to=moved(ORDER_TWO)), even=True), "verification is not a point"),
    (in_set("coefexps", 0, "signature", "response", to=plus(1)), "trustee 2: the polynomial's signature"),
    (shared(coefexps=lambda own: [*own, "0" * 63 + "1"]), "coefexps has 3 elements, not 2"),
    (shared(coefexps=at(1, to=moved(ORDER_TWO))), "coefexps is not a point"),
    (in_set("signatures", 2, "response", to=plus(1)), "trustee 4: the signature over all the certificates"),
    (shared(threshold_set=without("signatures")), "signatures is missing"),
    (shared(threshold_set=without("signatures", 2)), "signatures has 2 elements, not 3"),
    (shared(threshold_set=without("verification_keys", 2)), "verification_keys has 2 elements, not 3"),
    (shared(threshold_set=without("coefexps", 2)), "coefexps has 2 elements, not 3"),
    ({"pedersen": (4, 3)}, "has a threshold of 4 for 3 trustees"),
    (in_set("threshold", to=0), "has a threshold of 0"),
    ({"credential": lambda point: point + ORDER_TWO}, "credential 1 is not a point of the group"),
    ({"credentials": at(1, to="z" * 64)}, "credential 2 is not a point"),
    ({"credentials": at(1, to=lambda own: own[1:])}, "credential 2 is not a point"),
    ({"credentials": lambda own: [*own, own[0]]}, "credential 4 repeats an earlier one"),
    ({"credentials": lambda own: [*own, own[0].upper() + ",5"]}, "credential 4 repeats an earlier one"),
    *(
        ({"credentials": at(2, to=("{}" + weight).format)}, "credential 3 has a weight that is no whole")
        for weight in (",", ",-1", ",1.5", ";1", "1", ",1,name", f",{L}")
    ),
    ({"credentials": at(0, to=10**70)}, "the list of credentials is not a string"),
    ({"credentials": lambda _: [0] * 1000}, "has elements that are too short"),
    ({"certificate": at("uuid", to="Hc3XkQw7ZpTn4f")}, "is for another election or list"),
    ({"certificate": at("voter_list_length", to=4)}, "is for another election or list"),
    ({"certificate": at("public_creds_hash", to=name_of([]))}, "is for another election or list"),
    ({"certificate": at("verification_key", to=moved())}, "the signature of the credentials' certificate"),
    (
        {"certificate": unchanged, "signed_certificate": at("encryption_key", to=moved())},
        "the signature of the credentials' certificate",
    ),
    ({"certificate": at("encryption_key", to=moved(ORDER_TWO))}, "encryption_key is not a point"),
    ({"certificate": at("verification_key", to=moved(ORDER_TWO)), "even": True}, "key is not a point"),
    ({"certificate": at("extra", to=1)}, "certificate has a field that"),
    (shared(cert=at("extra", to=1)), "number 1 has a field that"),
    (in_set("extra", to=1), "entry 2 has a field that"),
    (in_set("threshold", to="2"), "threshold is not an integer"),
    ({"election": at("public_key", to=moved(ORDER_TWO))}, "public_key is not a point of the group"),
    ({"election": at("uuid", to="Hc3XkQw7ZpTn40")}, "uuid is not 14 or more Base58"),
    ({"election": at("uuid", to="Hc3XkQw7ZpTn4")}, "uuid is not 14 or more Base58"),
    ({"election": at("questions", 0, "type", to=None)}, "question 1, type is not a string"),
    ({"election": at("questions", 0, "blank", to=None)}, "blank is not true or false"),
    ({"election": at("questions", 0, to={"type": None, "value": PLAIN})}, "type is not a string"),
    ({"election": at("questions", 0, "type", to="Homomorphic")}, "question 1, value is missing"),
    ({"election": at("questions", 0, "answers", 1, to=None)}, "answers is not a string"),
    ({"election": at("administrator", to=None)}, "administrator is not a string"),
    ({"election": at("credential_authority", to=[])}, "credential_authority is not a string"),
    ({"setup": at("credentials_certificate", to=None)}, "credentials_certificate is not a string"),
    ({"election": without("description")}, "description is missing"),
    ({"election": at("questions", 0, "min", to=3)}, "question 1 does not have 0 <= min <= max"),
    ({"election": at("questions", 0, "min", to=-1)}, "question 1 does not have 0 <= min <= max"),
    ({"election": at("questions", 0, "max", to=2.0)}, "question 1, max is not an integer"),
    ({"election": at("questions", 0, "max", to=2**70)}, "question 1, max is not a small integer"),
    ({"election": at("questions", 0, "blank", to=1)}, "blank is not true or false"),
    (
        {"election": at("questions", 0, to=LISTS | {"value": {"answers": [[]], "question": ""}})},
        "without a name",
    ),
    ({"election": lambda own: compact(own)[:-1] + b',"name":"Other"}'}, "the election repeats a field"),
    ({"election": lambda own: compact(own).replace(b"Sample", b"\xff")}, "the election is not UTF-8"),
    ({"setup": at("extra", to=1)}, "the setup data has a field that"),
    ({"setup": at("credentials", to=name_of([]))}, "the list of credentials is not among the data"),
]


@pytest.mark.parametrize(("options", "words"), FAILED)
def test_one_check_fails(options, words):
    ((height, reason),) = problems(audit(**options))
    assert (height, words in reason) == (0, True), reason


@pytest.mark.parametrize(("stripped", "others"), [(False, []), (True, ["signatures is missing"])])
def test_a_threshold_set_without_its_signatures_is_never_valid(stripped, others):
    """The tally is right, and is checked, so there is no other problem."""

    def strip(value):
        for key in value["verification_keys"]:
            del key["signature"]
        if stripped:
            del value["signatures"]

    held = Held([PLAIN], **shared(threshold_set=strip)).cast(0, [[1, 0, 0]]).finish()
    expected = others + [f"trustee {i}: the verification key's signature is missing" for i in (2, 3, 4)]
    for (height, reason), words in zip(problems(belenios.audit(held.archive())), expected, strict=True):
        assert (height, words in reason) == (0, True), reason


UNFINISHED = [
    (shared(old=True), "trustees 2 to 4 shared their key as before Belenios 2.5.1"),
    ({"election": at("version", to=2)}, "version 2; only version 1"),
    ({"election": without("version")}, "no version"),
    ({"election": at("version", to=2), "setup": at("extra", to=1)}, "version 2"),
    ({"election": at("group", to="BELENIOS-2048")}, "group 'BELENIOS-2048'; only Ed25519"),
    ({"election": at("questions", 0, to={"type": "Essay\x1b", "value": {}})}, r"type 'Essay\\x1b'"),
    ({"trustees": at(0, 0, to="Shamir")}, "kind 'Shamir'"),
    ({"header": at("version", to=2)}, "the archive has version 2"),
    ({"header": without("timestamp")}, "timestamp is missing"),
    ({"Setup": at("type", to="Recount")}, "the type Recount"),
    ({"election": at("uuid", to="a" * 257)}, "uuid has more than 256 characters"),
    ({"election": at("uuid", to="a" * 2**23)}, "uuid has more than 256 characters"),
    ({"weights": [L - 1, 1]}, "the weights add up to the group's order"),
    ({"election": at("questions", 0, "max", to=10**18)}, "10,000 allowed totals"),
    ({"questions": [PLAIN | {"answers": [""] * 5001}] * 2}, "10,000 answers"),
    ({"questions": [LISTS | {"value": {"answers": [[""]] * 1001, "question": ""}}]}, "1,000 lists"),
    ({"questions": [PLAIN] * 1001}, "questions has more than 1,000 elements"),
    ({"trustees": lambda own: own * 1001}, "more than 1,000 elements"),
    (in_set("certs", to=[0] * 1000), "more than 1,000 trustees"),
    ({"election": at("description", to="x" * 2**24)}, "the election is larger than"),
    ({"trustees": lambda _: b"[" * 65 + b"]" * 65}, "nested more than 64 deep"),
]


@pytest.mark.parametrize(("options", "words"), UNFINISHED)
def test_what_cannot_be_checked_stops_the_audit(options, words):
    with pytest.raises(BallotError, match=words):
        audit(**options)


@pytest.mark.parametrize(
    "options",
    [
        shared(),
        {"singles": 0, "pedersen": (1, 1)},
        {"certificate": unchanged},
        {"weights": []},
        {"weights": [0, 2**200]},
        {"trustees": at(0, 1, "name", to="The server")},
        {"election": lambda own: own | {"administrator": "A", "language": ["fr", "ltr"]}},
        {"election": at("questions", 0, to={"type": "Homomorphic", "value": PLAIN, "extra": [1]})},
        {"header": at("timestamp", to=int)},
    ],
)
def test_a_sound_setup(options):
    result = audit(**options)
    assert (result.valid, result.notes, result.stage, result.ballots) == (True, [], "voting", 0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"trustees": with_opposite, "key": lambda _: IDENTITY}, "anyone can read every ballot"),
        ({"credential": lambda _: IDENTITY}, "anyone can vote with it"),
    ],
)
def test_a_weak_setup_is_valid_with_a_note(options, words):
    result = audit(**options)
    assert (result.valid, [words in note for note in result.notes]) == (True, [True])


def test_ballots_are_still_checked_beside_a_bad_trustee():
    held = Held([PLAIN], trustees=lambda _: b"{}").cast(0, [[1, 0, 0]]).cast(1, [[1, 1, 1]])
    result = belenios.audit(held.finish().archive())
    assert (result.counted, result.invalid) == (1, 1)
    assert problems(result)[-1] == (6, "the event cannot be checked without the list of trustees")


def test_no_ballot_counts_without_an_election():
    held = Held([PLAIN], election=at("public_key", to=spelt(ORDER_TWO))).cast(0, [[1, 0, 0]])
    result = belenios.audit(held.finish().archive())
    assert [height for height, _ in problems(result)] == [0, 1, 3, 4, 5]
    assert (result.fingerprint, result.invalid, result.counted, result.weight) == (None, 1, 0, 0)
    assert "NOT VALID" in repr(result)
    assert "NOT VALID" in result._repr_html_()
