"""The tar, the hashes, the chain and order of events, and `previous`."""

import copy
import functools
import gzip
import io
import os
import tarfile

import pytest
from support.belenios import (
    PLAIN,
    RANKED,
    Held,
    at,
    compact,
    header,
    member,
    name_of,
    pack,
    problems,
    without,
)

from lanecurve import belenios
from lanecurve.ballots import BallotError

# Heights: 0 Setup, 1 and 2 Ballot, 3 EndBallots, 4 EncryptedTally, 5 Shuffle, 6 EndShuffles,
# 7 PartialDecryption, 8 Result.


@functools.cache
def _finished():
    return Held([RANKED]).cast(0, [[1, 2, 3]]).cast(0, [[3, 2, 1]]).finish()


def archive(length=9, **hooks):
    held = copy.copy(_finished())
    held.events, held.hooks = held.events[:length], hooks
    return held.archive()


def inserted(index, item):
    return lambda items: items.insert(index, item)


def again(index, source):
    return lambda items: items.insert(index, items[source])


def test_each_stage_is_valid_as_far_as_it_goes():
    audits = [belenios.audit(archive(length)) for length in range(1, 10)]
    assert [audit.stage for audit in audits] == ["voting"] * 3 + ["closed"] + ["tallying"] * 4 + ["result"]
    assert [audit.result for audit in audits] == [None] * 8 + [[[[3, 2, 1]]]]
    assert all(audit.valid for audit in audits)


STRAY = member(b"stray")
FAILED = [
    ({"Ballot": at("parent", to=name_of(b""))}, [(1, "parent is not the event before it")]),
    ({"EndBallots": without("parent")}, [(3, "parent is not the event before it")]),
    ({"Setup": lambda event: {"parent": name_of(b"")} | event}, [(0, "parent is not the event before it")]),
    ({"Result": at("height", to=9)}, [(9, "should have height 8")]),
    ({"Result": at("height", to="8")}, [(8, "not compact JSON")]),
    ({"Result": at("note", to="")}, [(8, "not compact JSON")]),
    ({"Result": lambda event: compact(event) + b"\n"}, [(8, "not compact JSON")]),
    ({"Result": without("payload")}, [(8, "the Result event has no payload")]),
    ({"Result": at("payload", to=name_of(b""))}, [(8, "the result is not among the data")]),
    ({"Ballot": without("payload")}, [(1, "the Ballot event has no payload")]),
    ({"events": at(3, to=("EndBallots", [b"{}"]))}, [(3, "the EndBallots event has a payload")]),
    ({"events": at(6, to=("EndShuffles", [b"{}"]))}, [(6, "the EndShuffles event has a payload")]),
    ({"members": without(6)}, [(1, "the ballot is not among the data")]),
    ({"members": lambda own: own[:6] + own[8:]}, [(2, "should have height 1"), (2, "parent is not")]),
    *(
        ({"members": inserted(at, STRAY)}, [(height, "no event refers")])
        for at, height in ((1, 0), (6, 1), (10, 3), (-1, 8))
    ),
    ({"members": again(6, 6)}, [(1, "no event refers to the data")]),
    (
        {"members": lambda own: own[:6] + [member(i) for i in range(7)] + own[6:]},
        [(1, "no event refers")] * 4,
    ),
    ({"members": lambda own: [*own, STRAY]}, [(8, "there is data after the result")]),
    ({"events": without(3)}, [(3, "EncryptedTally cannot follow Ballot")]),
    ({"events": without(6)}, [(6, "PartialDecryption cannot follow Shuffle")]),
    ({"events": again(2, 0)}, [(2, "Setup cannot follow Ballot")]),
    ({"events": again(4, 3)}, [(4, "EndBallots cannot follow EndBallots")]),
    ({"events": again(5, 4)}, [(5, "EncryptedTally cannot follow EncryptedTally")]),
    ({"events": again(7, 5)}, [(7, "Shuffle cannot follow EndShuffles")]),
    ({"events": again(9, 7)}, [(9, "PartialDecryption cannot follow Result")]),
    ({"events": again(9, 8)}, [(9, "Result cannot follow Result")]),
    ({"events": without(7)}, [(7, "Result cannot follow EndShuffles"), (7, "needs a valid partial")]),
    ({"events": lambda own: own[1:2]}, [(0, "Ballot cannot come before Setup"), (0, "cannot be checked")]),
]


@pytest.mark.parametrize(("hooks", "expected"), FAILED)
def test_a_break_in_the_chain_or_order(hooks, expected):
    found = problems(belenios.audit(archive(**hooks)))
    assert [height for height, _ in found] == [height for height, _ in expected], found
    assert all(words in reason for (_, reason), (_, words) in zip(found, expected, strict=True)), found


def test_a_ballot_after_the_close_is_invalid():
    late = ("Ballot", [copy.copy(_finished()).ballot(1, [[1, 1, 1]])[0]])
    for height, last in ((4, "EndBallots"), (9, "Result")):
        audit = belenios.audit(archive(events=inserted(height, late)))
        assert problems(audit) == [(height, f"the event Ballot cannot follow {last}")]
        assert (audit.invalid, audit.superseded, audit.counted) == (1, 1, 1)


def test_every_member_must_have_the_hash_in_its_name():
    """A space after a document changes nothing else. An event's name is used by nothing else."""

    def spoilt(own):
        name, content = own
        return ("0" * 64 + name[64:], content) if "event" in name else (name, content + b" ")

    with tarfile.open(fileobj=io.BytesIO(archive())) as tar:
        count = len(tar.getmembers())
    for index in range(1, count):
        found = problems(belenios.audit(archive(members=at(index, to=spoilt))))
        assert "does not have the hash in its name" in found[0][1]


@pytest.mark.parametrize("kind", [b"EndBallots", b"Result", b"Recount"])
def test_a_damaged_event_does_not_close_the_election(kind):
    audit = belenios.audit(archive(3, members=at(7, 1, to=lambda own: own.replace(b"Ballot", kind))))
    assert problems(audit)[0] == (1, "the event does not have the hash in its name")
    assert (audit.stage, audit.counted) == ("voting", 1)


@pytest.mark.parametrize("length", range(1, 10))
def test_a_damaged_event_leaves_the_stage_as_it_was(length):
    audit = belenios.audit(archive(length, members=at(-1, 0, to=lambda name: "0" * 64 + name[64:])))
    assert problems(audit) == [(length - 1, "the event does not have the hash in its name")]
    assert audit.stage == belenios.audit(archive(max(length - 1, 1))).stage
    assert audit.ballots == min(length - 1, 2)


def test_a_damaged_event_does_not_set_the_height():
    audit = belenios.audit(archive(3).replace(b'"height":1', b'"height":7', 1))
    assert [height for height, _ in problems(audit)] == [1, 2]  # the next event names the true one as parent


HUGE = 2**24 + 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda _: b'"' * HUGE, "not compact JSON"),
        (lambda _: b"[" * HUGE, "not compact JSON"),
        (lambda own: own + b" " * HUGE, "not compact JSON"),
        (lambda own: b"[" * HUGE + own, "not"),
        (lambda own: own.replace(b'uuid":"', b'uuid":"' + b"a" * HUGE), "another election's uuid"),
        (lambda own: own.replace(b'alpha":"', b'alpha":"' + b"a" * HUGE), "a point is not"),
        (lambda own: own.replace(b'response":"', b'response":"' + b"9" * HUGE, 1), "a scalar is not"),
        (lambda own: own.replace(b'response":"', b'response":"' + b"0" * HUGE, 1), "hash of another ballot"),
    ],
)
def test_a_huge_bad_ballot_is_only_invalid(change, words):
    audit = belenios.audit(archive(3, events=at(1, to=lambda own: ("Ballot", [change(own[1][0])]))))
    ((height, reason),) = problems(audit)
    assert (height, words in reason, audit.counted) == (1, True, 1), reason


def test_a_huge_good_ballot_counts():
    padded = at("answers", 0, "proof", "response", to=lambda own: "0" * HUGE + own)
    held = Held([RANKED]).cast(0, [[1, 2, 3]], unsigned=padded).finish()
    assert belenios.audit(held.archive()).result == [[[1, 2, 3]]]


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda _: b"", "not a Belenios archive"),
        (gzip.compress, "not a Belenios archive"),
        (lambda own: own[1024:], "not a Belenios archive"),
        *(
            (lambda own, end=end: own[:end], "ends inside a member")
            for end in (200, 600, 1025, 1600, -1, -512)
        ),
        (lambda own: own[:1024], "ends before its first event"),
        (lambda own: own[:-1024], "ends before the event of its last data"),
        (lambda own: own + b"x", "ends inside a member"),
        (lambda own: own + bytes(512) + own[1024:], "more after the blocks that end"),
        (lambda own: own + own, "'BELENIOS' is neither data nor an event"),
        (lambda own: own + pack([("../../escape", b"x")]), "'../../escape' is neither"),
        (lambda own: own + header(STRAY[0], 0, b"2"), "does not start a plain file's tar header"),
        (lambda own: flipped(own, 1024 + 101), "byte 1,024 does not start a plain file's tar header"),
        (lambda own: flipped(own, len(own) - 1), "padding after byte"),
        (lambda own: own + header(STRAY[0], 2**30 + 1), "larger than 1,073,741,824 bytes"),
        (lambda own: own + header(STRAY[0], 2**30), "ends inside a member"),
        (lambda own: own + pack([member(b" " * 4097, "event")]), "larger than 4,096 bytes"),
    ],
)
def test_what_is_no_whole_archive_stops_the_audit(change, words):
    with pytest.raises(BallotError, match=words):
        belenios.audit(change(archive()))


@pytest.mark.parametrize("size", [512, 700, 5000])
def test_members_may_straddle_the_reads(monkeypatch, size):
    whole = belenios.audit(archive())
    monkeypatch.setattr("lanecurve.belenios._archive.members._READ_BYTES", size)
    assert belenios.audit(archive()) == whole
    assert belenios.audit(archive() + bytes(10240)).valid


@pytest.mark.parametrize("format", [tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT])
def test_an_archive_that_another_program_packed_again(format):
    packed = io.BytesIO(b"ignored")
    packed.seek(7)
    with (
        tarfile.open(fileobj=io.BytesIO(archive())) as old,
        tarfile.open(fileobj=packed, mode="w", format=format) as new,
    ):
        for entry in old:
            new.addfile(entry, old.extractfile(entry))
    packed.seek(7)
    assert belenios.audit(packed).result == [[[3, 2, 1]]]


def test_a_file_that_changes_during_the_audit():
    class Changing(io.BytesIO):
        def read(self, size):
            return super().read(size) if size >= 2**20 else bytes(size)

    with pytest.raises(BallotError, match="changed during the audit"):
        belenios.audit(Changing(archive()))


def test_wrong_sources(tmp_path):
    with pytest.raises(BallotError, match=r"missing\.bel: No such file"):
        belenios.audit(tmp_path / "missing.bel")
    with pytest.raises(TypeError, match="archive must be a path, bytes or a binary file, got int"):
        belenios.audit(0)
    with pytest.raises(TypeError, match="find must be"):
        belenios.audit(archive(), find=[b"tracker"])
    reading, writing = os.pipe()
    with (
        open(reading, "rb") as pipe,
        open(writing, "wb"),
        pytest.raises(BallotError, match="save the archive"),
    ):
        belenios.audit(pipe)


def test_an_archive_continues_its_earlier_copies():
    for length in (1, 2, 5, 9):
        assert belenios.audit(archive(), previous=archive(length)).result == [[[3, 2, 1]]]


def test_only_the_previous_copy_shows_a_dropped_ballot():
    dropped = archive(events=without(1))
    assert belenios.audit(dropped).valid
    audit = belenios.audit(dropped, previous=archive(2))
    assert problems(audit) == [(1, "the archive differs here from the previous archive <previous>")]
    assert (audit.stage, audit.counted) == ("result", 1)
    assert problems(belenios.audit(archive(2), previous=archive(3))) == [
        (2, "the archive ends before this event of the previous archive <previous>")
    ]
    assert problems(belenios.audit(archive(), previous=Held([PLAIN]).archive()))[0][0] == 0


@pytest.mark.parametrize("place", range(3))
def test_every_previous_copy_is_checked(place):
    copies = [archive(1), io.BytesIO(archive(1))]
    copies.insert(place, archive(2))
    audit = belenios.audit(archive(events=without(1)), previous=iter(copies))
    assert problems(audit) == [
        (1, f"the archive differs here from the previous archive <previous {place + 1}>")
    ]
    assert len(audit.inputs) == 4


def test_one_previous_copy_in_each_form(tmp_path):
    (path := tmp_path / "old.bel").write_bytes(old := archive(2))
    for copy_given in (path, str(path), bytearray(old), memoryview(old), io.BytesIO(old), [old]):
        assert [own["bytes"] for own in belenios.audit(archive(), previous=copy_given).inputs[1:]] == [
            len(old)
        ]
    assert len(belenios.audit(archive(), previous=[]).inputs) == 1
    with pytest.raises(TypeError, match="previous must be a path"):
        belenios.audit(archive(), previous=7)


def test_version_4_is_not_audited():
    draft = archive(1, Setup=at("type", to=["Setup"]))
    with pytest.raises(BallotError, match=r"<archive>: .* version 4"):
        belenios.audit(draft)
    with pytest.raises(BallotError, match=r"<previous>: .* version 4"):
        belenios.audit(archive(), previous=draft)
    # Only the first event tells the version. Later, the same spelling is damage.
    assert "not compact JSON" in problems(belenios.audit(archive(Result=at("type", to=["Result"]))))[0][1]


def test_a_damaged_previous_copy_stops_the_audit():
    with pytest.raises(BallotError, match="<previous>: the archive ends inside a member"):
        belenios.audit(archive(), previous=archive(2)[:-1])
    with pytest.raises(BallotError, match="<previous>: at height 8"):  # after the two have parted
        belenios.audit(archive(1), previous=archive(Result=without("parent")))
    with pytest.raises(BallotError, match="<previous>: at height 1, the event's parent"):
        belenios.audit(archive(), previous=archive(2, Ballot=without("parent")))
