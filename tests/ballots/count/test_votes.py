"""Reading votes, and choosing among a voter's ballots."""

import collections
import random
import sys

import pytest
from support.elections import HEADER, csv_text, forged, key, rejected, signed, table, vote, write

from lanecurve import ballots

ROLL = table([[key(i)] for i in range(8)], ["public_key"])
OUTSIDER = 50


def tally(rows, **options):
    return ballots.tally(table(rows), **{"roll": ROLL, **options})


def test_each_row_takes_the_first_category_that_applies(small_steps, backend):
    old = vote(1, "a", election="e", n=1)
    rows = [
        old,
        ["oops", *forged(signed(OUTSIDER, "?"))[1:]],
        forged(signed(OUTSIDER, "?")),
        signed(OUTSIDER, "?"),
        vote(2, False, election="other", n=1),
        vote(1, "b", election="e", n=2),
        old,
        vote(1, "c", election="other", n=3),
    ]
    report = tally(rows, election="e", duplicates="last", order_field="n")
    categories = [
        "malformed",
        "invalid",
        "ineligible",
        "unreadable_vote",
        "wrong_election",
        "replayed",
        "superseded",
    ]
    assert list(report.counts.items()) == [("rows", 8), *((name, 1) for name in categories), ("counted", 1)]
    assert rejected(report) == sorted(zip([2, 3, 4, 5, 8, 7, 1], categories, strict=True))
    assert report.totals == {"b": 1}
    assert report.rejects[0]["reason"] == "the voter's ballot in <source table> row 6 counts instead"
    assert report.rejects[5]["reason"] == "the voter already sent this message, in <source table> row 1"


def test_only_signed_bytes_are_believed():
    rows = [[*vote(1, "a", election="e", n=2), "z", "z", 1], [*vote(1, "b", election="e", n=1), "z", "z", 2]]
    source = write("a.csv", csv_text(rows, [*HEADER, "choice", "election", "n"]))
    assert ballots.tally(source, roll=None, election="e", duplicates="last", order_field="n").totals == {
        "a": 1
    }


def deep(levels):
    return b'{"choice": "a", "x": ' + b"[" * (levels - 1) + b"]" * (levels - 1) + b"}"


UNREADABLE = [
    *(b"", b"yes", b'"a"', b'[{"choice": "a"}]', b'{"choice": "a"', b'{"choice": "a"} x', b"{}"),
    *(b'\xef\xbb\xbf{"choice": "a"}', '{"choice": "a"}'.encode("utf-16"), b'{"choice": "\xff"}'),
    *(b'{"choice": "a", "choice": "a"}', b'{"choice": "a", "\\u0063hoice": "b"}'),
    *(b'{"choice": "a", "x": {"y": 1, "y": 2}}', b'{"choice": "a", "x": NaN}', b'{"Choice": "a"}'),
    *(b'{"choice": %b}' % value for value in (b"true", b"1.0", b"1e0", b'["a"]', b"{}")),
    *(deep(65), deep(200_000)),
]


def test_unreadable_votes():
    report = tally([signed(1, message) for message in [*UNREADABLE, b" " + deep(64) + b"\r\n"]])
    assert rejected(report) == [(row + 1, "unreadable_vote") for row in range(len(UNREADABLE))]
    assert report.totals == {"a": 1}


def test_the_order_must_be_an_integer():
    rows = [vote(1, "a"), *(vote(1, "a", n=n) for n in ("1", 1.0, True, None)), vote(1, "b", n=0)]
    report = tally(rows, order_field="n")
    assert (report.counts["unreadable_vote"], report.totals) == (5, {"b": 1})


def test_an_integer_and_its_digits_are_one_choice_and_nothing_else_merges():
    totals = tally([vote(i, choice) for i, choice in enumerate([1, "1", "01", "a", "A", "a ", ""])]).totals
    assert list(totals.items()) == [("1", 2), ("", 1), ("01", 1), ("A", 1), ("a", 1), ("a ", 1)]


def test_fields_can_be_renamed():
    rows = [vote(1, "a", pick="x", poll=7), vote(2, "a", pick="y", poll=8, election=7)]
    assert tally(rows, choice_field="pick", election_field="poll", election="7").totals == {"x": 1}


def test_under_an_election_a_missing_or_other_one_is_wrong():
    rows = [
        vote(0, "a"),
        *(vote(i, "a", election=e) for i, e in enumerate(["2", None, True, 1.0, [1], 1, "1"])),
    ]
    report = tally(rows, election=1)
    assert (report.counts["wrong_election"], report.totals) == (6, {"a": 2})


def test_without_an_election_different_ones_stop_the_run(small_steps):
    rows = [vote(0, "a"), vote(1, "a", election=1), *(vote(i, "a", election="1") for i in range(2, 7))]
    assert tally(rows).totals == {"a": 7}
    with pytest.raises(
        ballots.BallotError, match=r"'1' at .* row 2 and '2\\x1b' at .* row 15: give --election"
    ):
        tally([*rows, *rows, vote(7, "a", election="2\x1b")])


@pytest.mark.parametrize("duplicates", ["error", "first", "last"])
@pytest.mark.parametrize("order_field", [None, "n"])
def test_outsiders_forgeries_and_unreadable_ballots_neither_stop_nor_displace(duplicates, order_field):
    noise = [
        *(vote(OUTSIDER, choice, election=choice, n=1) for choice in "xyx"),
        *(forged(vote(1, "x", election="x", n=n)) for n in (0, 1, 2)),
        *(vote(1, False, election="x", n=n) for n in (0, 1, 2)),
    ]
    report = tally(
        [*noise, vote(1, "a", election="e", n=1), *noise], duplicates=duplicates, order_field=order_field
    )
    assert report.totals == {"a": 1}
    assert report.counts["replayed"] == report.counts["superseded"] == 0


def history(text):
    """One voter's ballots, each a choice and a digit for its order."""
    return [vote(1, word[0], n=int(word[1])) for word in text.split()]


@pytest.mark.parametrize(
    ("text", "duplicates", "order_field", "winner", "fates"),
    [
        ("a1 a1 a1", "error", None, "a", "-rr"),
        ("a1 b2 a1", "first", None, "a", "-sr"),
        ("a2 b1", "last", None, "b", "s-"),
        ("a1 a1 b2 b2", "last", None, "b", "sr-r"),
        ("a1 b2 a1", "last", "n", "b", "s-r"),
        ("a2 b1 c3", "first", "n", "b", "s-s"),
        ("a1 b1 c2", "last", "n", "c", "ss-"),
        ("a1 b2 c2", "first", "n", "a", "-ss"),
    ],
)
@pytest.mark.parametrize("roll", [ROLL, None], ids=["roll", "no roll"])
def test_which_ballot_counts(text, duplicates, order_field, winner, fates, roll):
    report = tally(history(text), duplicates=duplicates, order_field=order_field, roll=roll)
    assert report.totals == {winner: 1}
    assert [(row, fate[0]) for row, fate in rejected(report)] == [
        x for x in enumerate(fates, 1) if x[1] != "-"
    ]


@pytest.mark.parametrize(
    ("text", "duplicates", "order_field", "message"),
    [
        ("a1 b2", "error", None, "row 1 and .* row 2: .*--duplicates"),
        ("a1 a2", "error", "n", "--duplicates"),
        ("a1 b2 c2", "last", "n", "row 2 and .* row 3: .*tied for last"),
        ("a1 b1 c2", "first", "n", "tied for first"),
        ("a1 b2 a1", "last", None, "row 2 and .* row 3: .*a replay or a change of mind.*--order-field"),
    ],
)
@pytest.mark.parametrize("roll", [ROLL, None], ids=["roll", "no roll"])
def test_what_cannot_be_decided_stops_the_run(text, duplicates, order_field, message, roll):
    with pytest.raises(ballots.BallotError, match=f"key {key(1)} at .*{message}"):
        tally(history(text), duplicates=duplicates, order_field=order_field, roll=roll)


@pytest.mark.parametrize(
    ("text", "options", "winner", "fates"),
    [
        ("a1 b2 c2 d0", {"duplicates": "last", "order_field": "n", "ties": "first"}, "b", "s-ss"),
        ("a1 b2 c2 d0", {"duplicates": "last", "order_field": "n", "ties": "last"}, "c", "ss-s"),
        ("a1 b1 c2", {"duplicates": "first", "order_field": "n", "ties": "last"}, "b", "s-s"),
        ("a1 b1 a1", {"duplicates": "last", "order_field": "n", "ties": "last"}, "b", "s-r"),
        ("a1 b2 a1", {"duplicates": "last", "replays": "ignore"}, "b", "s-r"),
    ],
)
def test_an_option_lets_such_a_run_finish(text, options, winner, fates):
    with pytest.raises(ballots.BallotError, match=f"--{list(options)[-1]} {list(options.values())[-1]}"):
        tally(history(text), **dict(list(options.items())[:-1]))
    report = tally(history(text), **options)
    assert report.totals == {winner: 1}
    assert [(row, fate[0]) for row, fate in rejected(report)] == [
        x for x in enumerate(fates, 1) if x[1] != "-"
    ]


def test_without_an_election_field_no_ballot_names_an_election():
    rows = [vote(0, "a"), vote(1, "a", election="x"), vote(2, "a", election=["y"])]
    with pytest.raises(ballots.BallotError, match=r"'x' at .* row 2 and '\[.y.\]' at .*--no-election-field"):
        tally(rows)
    assert tally(rows, election_field=None).totals == {"a": 3}
    with pytest.raises(ballots.BallotError, match="not both"):
        tally(rows, election_field=None, election="x")


@pytest.mark.parametrize("option", ["choice_field", "election_field", "order_field"])
def test_a_field_is_named_by_a_string(option):
    with pytest.raises(TypeError, match=f"{option} must be a string"):
        tally([vote(0, "a")], **{option: 1})


def test_a_dot_in_an_options_field_is_no_path():
    rows = [signed(1, '{"a.b": "x"}'), signed(2, '{"a": {"b": "y"}}')]
    assert tally(rows, choice_field="a.b").totals == {"x": 1}


def test_long_integers_do_not_depend_on_the_interpreter():
    digits = "9" * 4300
    rows = [
        signed(1, f'{{"choice": {digits}, "n": {digits}}}'),
        signed(1, f'{{"choice": -0, "n": {digits[1:]}}}'),
    ]
    rows += [signed(2, f'{{"choice": -0, "n": -{digits}}}'), signed(3, f'{{"choice": "a", "n": 1{digits}}}')]
    before = sys.get_int_max_str_digits()
    try:
        for limit in 0, 640:
            sys.set_int_max_str_digits(limit)
            assert tally(rows, duplicates="last", order_field="n").totals == {"0": 1, digits: 1}
    finally:
        sys.set_int_max_str_digits(before)


def test_a_null_choice_is_a_blank_ballot_that_replaces_an_earlier_one():
    roll = table([[key(i), 10**i, "NS"[i // 2]] for i in range(3)], ["public_key", "weight", "ward"])
    rows = [vote(0, "a"), vote(0, None), vote(1, None), vote(1, ""), vote(2, None)]
    report = tally(rows, roll=roll, duplicates="last", by="ward")
    assert (report.totals, report.blank, report.counts["counted"]) == ({"": 10}, 101, 3)
    assert report.groups["N"] == {"counted": 2, "weight": 11, "totals": {"": 10}, "blank": 1}
    assert "Blank, and left out of the percentages: 101." in str(report)
    assert "A weight of 111 was cast" in str(report)
    with pytest.raises(ballots.BallotError, match="--duplicates"):
        tally(rows)


def test_choices_are_compared_and_reported_in_nfc(small_steps):
    choices = ["Zoe\u0308", "Zo\xeb", "\u212b", "A\u030a", "\u1112\u1161\u11ab" * 20, "\ud55c" * 20, "\ufb01"]
    totals = tally([vote(voter, choice) for voter, choice in enumerate(choices)]).totals
    assert totals == {"Zo\xeb": 2, "\xc5": 2, "\ud55c" * 20: 2, "\ufb01": 1}


@pytest.mark.parametrize("accents", ["\u0301\u0316", "\u0f73\u0f71"])
def test_a_huge_run_of_accents_is_left_as_it_is(accents):
    """Putting these in order would take hours."""
    choice = "a" + accents * 500_000
    assert list(tally([vote(0, choice)]).totals) == [choice]


def test_a_named_election_field_must_be_in_a_counted_ballot(small_steps):
    rows = [vote(0, "a", poll="x"), vote(0, "b"), vote(1, "b"), vote(OUTSIDER, "a", poll="x")]
    assert tally(rows, election_field="poll", duplicates="first").totals == {"a": 1, "b": 1}
    assert tally(rows[3:], election_field="poll").totals == {}
    assert tally(rows[:1], election_field="poll", election="y").totals == {}
    for options in {"election_field": "poll"}, {"election_field": "pol", "election": "x"}:
        with pytest.raises(
            ballots.BallotError, match=r"no counted ballot has the field 'poll?': mend --elec"
        ):
            tally(rows, duplicates="last", **options)


@pytest.mark.parametrize(
    ("row", "options", "advice"),
    [
        (vote(OUTSIDER, "a"), {}, "not on the roll. Check --roll"),
        (
            signed(1, '{"pick": "a", "n": 1}'),
            {},
            "has the fields 'pick', 'n'. Try --choice-field, or --questions",
        ),
        (vote(1, "a", seq=1), {"order_field": "n"}, "'seq'. Check --order-field"),
        (vote(1, "a", poll="e"), {"election": "e"}, "'poll'. Try --election-field"),
        (vote(1, "a", election="E"), {"election": "e"}, "such as 'E'. Check --election"),
        (signed(1, "yes\x1b"), {}, "not a JSON object. One is 'yes\\x1b'"),
    ],
)
def test_the_cause_is_named_when_nearly_every_ballot_is_refused(row, options, advice):
    good = vote(2, "a", election="e", n=1)
    assert advice in str(tally([good, *[row] * 9], **options))
    assert "Nearly every" not in str(tally([good, *[row] * 3], **options))


def test_a_voters_keys_share_one_ballot():
    roll = table([[key(1), "ann"], [key(2), "ann"]], ["public_key", "voter"])
    with pytest.raises(ballots.BallotError, match="voter 'ann'"):
        tally([vote(1, "a"), vote(2, "b")], roll=roll)
    assert tally([vote(1, "a"), vote(2, "b")], roll=roll, duplicates="last").totals == {"b": 1}


def test_two_keys_of_one_voter_stop_the_run_even_if_they_vote_alike(small_steps):
    roll = table([[key(1), "ann"], [key(2), "ann"], [key(3), "bo"]], ["public_key", "voter"])
    one_key = [vote(1, "a"), vote(3, "a"), forged(vote(2, "a")), vote(3, "a"), vote(1, "a")]
    assert tally(one_key, roll=roll).totals == {"a": 2}
    both = [*one_key, vote(2, "a")]
    with pytest.raises(ballots.BallotError, match=r"'ann' at .* row 5 and .* row 6: two diff.*--duplicates"):
        tally(both, roll=roll)
    for duplicates in "first", "last":
        report = tally(both, roll=roll, duplicates=duplicates)
        assert (report.totals, report.counts["replayed"]) == ({"a": 2}, 3)


def test_file_order_is_the_order_of_the_arguments():
    one, two = (write(f"{choice}.csv", csv_text([vote(1, choice)])) for choice in "ab")
    assert ballots.tally([one, two], roll=None, duplicates="last").totals == {"b": 1}
    assert ballots.tally([two, one], roll=None, duplicates="last").totals == {"a": 1}


def test_no_countable_ballot_is_a_result_too():
    report = tally([vote(OUTSIDER, "a", n=1)], duplicates="last", order_field="n")
    assert (report.totals, report.counts["ineligible"]) == ({}, 1)
    assert "ineligible" in str(report)


def model(cast, duplicates, ordered):
    """The rules for a voter's ballots, one row at a time. None where the run must stop."""
    fates, totals = {}, collections.Counter()
    for voter in {voter for voter, _ in cast}:
        sent, distinct = [(row, b) for row, (v, b) in enumerate(cast, 1) if v == voter], {}
        for i, (row, ballot) in enumerate(sent):
            if ballot not in distinct:
                distinct[ballot] = row
            elif duplicates == "last" and not ordered and sent[i - 1][1] != ballot:
                return None
            else:
                fates[row] = "replayed"
        ranks = {ballot: ballot[1] if ordered else row for ballot, row in distinct.items()}
        best = (max if duplicates == "last" else min)(ranks.values())
        winners = [ballot for ballot in distinct if duplicates == "error" or ranks[ballot] == best]
        if len(winners) > 1:
            return None
        totals[winners[0][0]] += 1
        fates.update((row, "superseded") for ballot, row in distinct.items() if ballot != winners[0])
    return sorted(fates.items()), dict(totals)


@pytest.mark.parametrize("duplicates", ["error", "first", "last"])
@pytest.mark.parametrize("ordered", [False, True])
def test_random_histories_against_a_model(small_steps, duplicates, ordered):
    chance = random.Random(f"{duplicates}{ordered}")
    orders = [-(2**70), -(2**63), -1, 0, 2**53, 2**53 + 1, 2**63 - 1, 2**63, 2**70]
    finished = 0
    for _ in range(25):
        pool = [(chance.randrange(4), (chance.choice("ab"), chance.choice(orders))) for _ in range(7)]
        cast = chance.choices(pool, k=chance.randrange(1, 14))
        rows = [vote(voter, choice, n=n) for voter, (choice, n) in cast]
        try:
            report = tally(rows, duplicates=duplicates, order_field="n" if ordered else None, roll=None)
            result = rejected(report), report.totals
            finished += 1
        except ballots.BallotError:
            result = None
        assert result == model(cast, duplicates, ordered)
    assert finished >= 3


def test_the_advice_on_second_ballots_says_what_orders_them():
    rows = table([vote(0, "a", n=2), vote(0, "b", n=1)])
    with pytest.raises(ballots.BallotError, match=r"--duplicates last.*file order, unless --order-field"):
        ballots.tally(rows, roll=None)
    with pytest.raises(ballots.BallotError, match=r"to choose between them$"):
        ballots.tally(rows, roll=None, order_field="n")
