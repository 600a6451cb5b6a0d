"""Several questions a ballot: the file that asks them, and what each answer adds."""

import hashlib
import json
import pathlib
import re
import tracemalloc

import pytest
from support.elections import csv_text, key, signed, table, write

from lanecurve import ballots

SINGLE = {"name": "q", "type": "single", "options": ["a", "b", 3]}
APPROVAL = {"name": "q", "type": "approval", "options": ["a", "b", 3, "d"], "min": 2, "max": 3}
RANKED = {"name": "q", "type": "ranked", "options": ["a", "b", 3]}
SCORE = {"name": "q", "type": "score", "options": ["a", "b", 3], "max": 5}


def asked(*questions):
    return {"format_version": 1, "questions": list(questions)}


def motion(**fields):
    return SINGLE | {"motion": {"for": "a", "against": "b", **fields}}


def tally(question, messages, weights=None, **options):
    rows = [signed(voter, message) for voter, message in enumerate(messages)]
    entries = [[key(voter), weight] for voter, weight in enumerate(weights or [1] * len(rows))]
    roll = write("roll.csv", csv_text(entries, ["public_key", "weight"]))
    report = ballots.tally(table(rows), roll=roll, questions=asked(question), **options)
    assert (report.counts["counted"], report.totals) == (len(rows), {})
    return report.questions[question["name"]]


def answers(question, *texts, weights=None):
    return tally(question, [f'{{"q": {text}}}' for text in texts], weights)


@pytest.mark.parametrize("question", [SINGLE, APPROVAL, RANKED, SCORE], ids=lambda q: q["type"])
def test_blank_answers(question):
    texts = ["null", '""', "[]", "{}", "[ \n]", "{\t}"]
    result = tally(question, [*(f'{{"q": {text}}}' for text in texts), "{}", '{"Q": "a"}'])
    assert (result["answered"], result["blank"], result["spoiled"]) == (0, 8, 0)
    assert result["totals"] == dict.fromkeys(map(str, question["options"]), 0)


NEVER_GOOD = [
    "true",
    "false",
    "0",
    "3.0",
    '" "',
    '"A"',
    "[[]]",
    '[""]',
    '{"": 1}',
    '"' + "a" * 999 + '"',
]


@pytest.mark.parametrize(
    ("question", "texts"),
    [
        (SINGLE, ['["a"]', '{"a": 1}', '"a "', '"03"', '"a\\u0000"']),
        (
            APPROVAL,
            ['"a"', '["a"]', '["a", "a"]', '[3, "3"]', '["a", "b", 3, "d"]', '["a", "b", "?"]', '{"a": 1}'],
        ),
        (
            RANKED,
            [
                '"a"',
                '["a", "b", "a"]',
                '["a", "\\u0061"]',
                '["a", ["b"]]',
                '["a", "b", 3, "a"]',
                '[null, "a"]',
            ],
        ),
        (SCORE, ['["a"]', '{"a": 6}', '{"a": -1}', '{"a": 1.0}', '{"a": "1"}', '{"a": true}']),
        (SCORE, ['{"a": 1, "c": 1}', '{"a": 1, "b": 1, "3": 1, "4": 1}', '{"a": 18446744073709551617}']),
    ],
)
def test_spoiled_answers_add_nothing(question, texts):
    result = answers(question | {"mistakes": "spoil"}, *NEVER_GOOD, *texts)
    assert (result["answered"], result["blank"], result["spoiled"]) == (0, 0, len(NEVER_GOOD) + len(texts))
    assert not any(result["totals"].values())


def test_single():
    result = answers(SINGLE, '"b"', '"\\u0062"', "3", '"3"', "null", "4", weights=[1, 2, 10, 20, 100, 200])
    assert result == {
        "answered": 33,
        "blank": 100,
        "spoiled": 200,
        "spoiled_by": {"unknown_option": 200},
        "totals": {"a": 0, "b": 3, "3": 30},
        "outcome": None,
    }
    assert list(result["totals"]) == ["3", "b", "a"]


def test_approval():
    result = answers(APPROVAL, '["b", "a"]', '["a", 3, "d"]', weights=[1, 10])
    assert (result["answered"], result["totals"]) == (11, {"a": 11, "b": 1, "3": 10, "d": 10})


def test_ranked():
    result = answers(
        RANKED, '["b"]', '["a", 3, "b"]', '["a", "3", "b"]', '["b", "a"]', weights=[1, 10, 20, 100]
    )
    assert result["totals"] == {"a": 30, "b": 101, "3": 0}
    assert result["rankings"] == [[["b", "a"], 100], [["a", "3", "b"], 30], [["b"], 1]]
    assert result["pairwise"] == {"a": {"b": 30, "3": 130}, "b": {"a": 101, "3": 101}, "3": {"a": 0, "b": 30}}


def test_score():
    result = answers(SCORE, '{"a": 5, "3": 0}', '{"b": 2, "a": 1}', '{"a": -0}', weights=[1, 10, 100])
    assert (result["answered"], result["totals"]) == (111, {"a": 15, "b": 20, "3": 0})


@pytest.mark.parametrize("bound", [127, 128, 32767, 32768, 2**31, 10**18])
@pytest.mark.parametrize("weight", [1, 2**40 + 1, 10**30 + 1])
def test_scores_are_exact(bound, weight):
    texts = [json.dumps({"a": bound, "b": -bound})] * 11
    totals = answers(SCORE | {"min": -bound, "max": bound}, *texts, weights=[weight] * 11)["totals"]
    assert totals == {"a": 11 * weight * bound, "3": 0, "b": -11 * weight * bound}
    assert {type(total) for total in totals.values()} == {int}


@pytest.mark.parametrize("count", [127, 128, 300])
@pytest.mark.parametrize("kind", ["approval", "ranked"])
def test_many_options(kind, count):
    options = [f"o{i}" for i in range(count)]
    result = answers({"name": "q", "type": kind, "options": options}, json.dumps(options[::-1]), '["o1"]')
    expected = dict.fromkeys(options, int(kind == "approval")) | {
        options[-1]: 1,
        "o1": 1 + (kind == "approval"),
    }
    assert (result["answered"], result["totals"]) == (2, expected)


def test_a_field_is_a_dotted_path_but_a_member_of_that_very_name_wins():
    messages = [
        '{"x": {"y": "a"}}',
        '{"x.y": "b", "x": {"y": "a"}}',
        '{"x": "a"}',
        '{"x": [{"y": "a"}]}',
        '{"q": 3}',
    ]
    result = tally(SINGLE | {"field": "x.y"}, messages)
    assert (result["blank"], result["totals"]) == (3, {"a": 1, "b": 1, "3": 0})


def test_the_winning_ballot_replaces_every_answer():
    questions = asked(SINGLE, SINGLE | {"name": "r"})
    rows = [signed(1, '{"q": "a", "r": "a"}'), signed(1, '{"q": null, "r": "?"}'), signed(1, '{"q": "b"')]
    report = ballots.tally(table(rows), roll=None, questions=questions, duplicates="last")
    assert [r["category"] for r in report.rejects] == ["superseded", "unreadable_vote"]
    assert [(q["answered"], q["blank"], q["spoiled"]) for q in report.questions.values()] == [
        (0, 1, 0),
        (0, 0, 1),
    ]


def test_no_countable_ballot_still_lists_every_option():
    report = ballots.tally(table([signed(1, "?")]), roll=None, questions=asked(RANKED))
    assert (report.questions["q"]["totals"], report.questions["q"]["rankings"]) == (
        {"a": 0, "b": 0, "3": 0},
        [],
    )


def fate(question, answer):
    """The cause that spoils one answer, or "blank", or else its ranking or its totals."""
    result = answers(question, json.dumps(answer))
    if result["answered"]:
        totals = {option: total for option, total in result["totals"].items() if total}
        return result["rankings"][0][0] if "rankings" in result else totals
    return "blank" if result["blank"] else next(iter(result["spoiled_by"]))


EQUAL = RANKED | {"equal_ranks": True}


@pytest.mark.parametrize(
    ("question", "answer", "spoil", "skip", "truncate"),
    [
        (RANKED, ["a", None, None], ["a"], ["a"], ["a"]),
        (RANKED, [None, None], "blank", "blank", "blank"),
        (RANKED, ["a", None, "b"], "skipped_rank", ["a", "b"], ["a"]),
        (RANKED, [None, "b"], "skipped_rank", ["b"], "skipped_rank"),
        (RANKED, ["a", "a", "b", "b", 3], "repeated_option", ["a", "b", "3"], ["a"]),
        (RANKED, ["a", "?", "b"], "unknown_option", ["a", "b"], ["a"]),
        (RANKED, ["?"], "unknown_option", "unknown_option", "unknown_option"),
        (RANKED, ["a", ["b"], 3], "equal_rank", ["a", "3"], ["a"]),
        (RANKED, "a", "wrong_type", "wrong_type", "wrong_type"),
        (RANKED, ["a"] + [None] * 1002, ["a"], ["a"], ["a"]),
        (RANKED, ["a"] + [None] * 1003, "too_many", "too_many", "too_many"),
        (RANKED | {"min": 2}, ["a", "?", "b"], "unknown_option", ["a", "b"], "too_few"),
        (RANKED | {"max": 2}, ["a", "b", 3], "too_many", "too_many", "too_many"),
        (EQUAL, [[3, None, "a"], ["b"], []], *[[["a", "3"], "b"]] * 3),
        (EQUAL, [3, ["a", "?"], "b"], "unknown_option", ["3", "a", "b"], ["3"]),
        (EQUAL, [3, [], "b"], "skipped_rank", ["3", "b"], ["3"]),
        (EQUAL, [[["a"]], "b"], "wrong_type", ["b"], "wrong_type"),
        (EQUAL, [["a"] * 600] * 2, "too_many", "too_many", "too_many"),
        (APPROVAL, ["a", None, "b"], {"a": 1, "b": 1}, {"a": 1, "b": 1}, None),
        (APPROVAL, ["a", "a"], "repeated_option", "too_few", None),
        (APPROVAL, ["?", "a", "b", "d"], "unknown_option", {"a": 1, "b": 1, "d": 1}, None),
        (SCORE, {"a": None}, "blank", "blank", None),
        (SCORE, {"a": 5, "b": None, "?": None}, {"a": 5}, {"a": 5}, None),
        (SCORE | {"max_sum": 5}, {"a": 5, "b": 6}, "bad_score", {"a": 5}, None),
        (SCORE | {"max_sum": 5}, {"a": 5, "b": 1}, "too_many_points", "too_many_points", None),
        (SINGLE, "?", "unknown_option", "unknown_option", None),
    ],
)
def test_each_rule_for_mistakes(question, answer, spoil, skip, truncate):
    for rule, expected in {"spoil": spoil, "skip": skip, "truncate": truncate}.items():
        assert expected is None or fate(question | {"mistakes": rule}, answer) == expected, rule


def test_a_sum_of_points_does_not_overflow():
    question = SCORE | {"options": list(range(19)), "max": 10**18, "max_sum": 10**18}
    assert fate(question, dict.fromkeys(range(19), 10**18) | {0: 2**64 - 18 * 10**18}) == "too_many_points"


def test_an_equal_rank_is_no_first_preference_and_no_win():
    result = answers(EQUAL, '[["b", "a"]]', '[["a", "b"]]', '[3, ["a", "b"]]', weights=[1, 10, 100])
    assert result["totals"] == {"3": 100, "a": 0, "b": 0}
    assert result["rankings"] == [[["3", ["a", "b"]], 100], [[["a", "b"]], 11]]
    assert result["pairwise"]["a"] == {"b": 0, "3": 11}


@pytest.mark.parametrize("option", ["Zo\xeb", "Zoe\u0308"])
def test_options_are_compared_and_reported_in_nfc(option):
    names = ["Zoe\u0308", "Zo\xeb"]
    assert [fate(SINGLE | {"options": [option]}, name) for name in names] == [{"Zo\xeb": 1}] * 2
    assert fate(RANKED | {"options": [option]}, names) == "repeated_option"
    assert fate(SCORE | {"options": [option]}, dict.fromkeys(names, 1)) == "repeated_option"
    assert fate(SINGLE | {"options": ["\u0390"]}, "\u1fbe\u0308\u0301") == {"\u0390": 1}  # shrinks most


def test_a_field_that_no_counted_ballot_has_stops_the_run(small_steps):
    rows = [signed(1, '{"q": "a"}'), signed(1, '{"Q": "a"}'), signed(2, "{}")]
    with pytest.raises(ballots.BallotError, match=r"no counted ballot has the field 'q'.*drop the question"):
        ballots.tally(table(rows), roll=None, questions=asked(SINGLE), duplicates="last")
    assert tally(SINGLE, ["{}"] * 9 + ['{"q": null}'])["blank"] == 10


@pytest.mark.parametrize(("spoiled", "good", "stops"), [(9, 0, False), (10, 89, True), (10, 90, False)])
def test_many_spoiled_answers_stop_the_run_whatever_their_weight(spoiled, good, stops):
    texts = ['"?"'] * spoiled + ['"a"'] * good + ["null"] * 20
    weights = [0 if stops else 1000] * spoiled + [1] * (good + 20)
    if stops:
        with pytest.raises(ballots.BallotError, match=r'10 of 99 answers .* "mistakes": "spoil"'):
            answers(SINGLE, *texts, weights=weights)
    question = SINGLE | {"mistakes": "spoil"} if stops else SINGLE
    assert answers(question, *texts, weights=weights)["answered"] == good


def test_the_stop_gives_the_commonest_causes_among_the_counted(small_steps):
    rankings = [["Old"]] * 20 + [["a", "a"]] * 3 + [["Ash"]] * 6 + [["b", "Elm\x1b"]] * 2
    rows = [signed(voter % 11, json.dumps({"q": r, "n": voter})) for voter, r in enumerate(rankings)]
    causes = r"8 by a name that is no option (such as 'Ash', 'Elm\x1b'); 3 by an option named twice."
    with pytest.raises(ballots.BallotError, match=re.escape(causes)):
        ballots.tally(table(rows), roll=None, questions=asked(RANKED), duplicates="last")


def test_the_commonest_unknown_name_goes_by_ballots_and_not_by_spellings():
    rankings = [[f"x{name}", other] for name in range(9) for other in "ab"] + [["Ash"]] * 3
    with pytest.raises(ballots.BallotError, match="such as 'Ash', 'x0', 'x1'"):
        answers(RANKED, *map(json.dumps, rankings))


def test_huge_answers_take_no_more_memory_than_a_few_copies():
    size = 1 << 20
    texts = [
        "[" + "0," * (size // 2) + "0]",
        "[" + "[]," * (size // 3) + "0]",
        '"' + "\\n" * (size // 2) + '"',
    ]
    source = table([signed(voter, f'{{"q": {text}}}') for voter, text in enumerate(texts * 2)])
    questions = asked(*(q | {"name": q["type"], "field": "q"} for q in (SINGLE, APPROVAL, RANKED, SCORE)))
    peaks = []
    for run in lambda: ballots.verify(source), lambda: ballots.tally(source, roll=None, questions=questions):
        tracemalloc.start()
        report = run()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert [result["spoiled"] for result in report.questions.values()] == [6] * 4
    assert peaks[1] - peaks[0] < 6 * size


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_recorded_with_its_hash_and_is_no_ballot(encoding):
    document = asked(SINGLE | {"options": ["é"]})
    data = json.dumps(document, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    write("box/b.csv", csv_text([signed(1, '{"q": "é"}')]))
    report = ballots.tally("box", roll=None, questions=pathlib.Path(write("box/q.json", data))).to_dict()
    assert (report["questions"]["q"]["totals"], report["options"]["questions"]) == ({"é": 1}, document)
    assert report["questions_file"] == {
        "file": str(pathlib.Path("box/q.json")),
        "sha256": hashlib.sha256(data).hexdigest(),
    }
    with pytest.raises(ballots.BallotError, match=r"would overwrite the input box/q\.json"):
        ballots.tally("box", roll=None, questions="box/q.json", report="box/q.json")


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([SINGLE], "expected object, got array"),
        ({"questions": [SINGLE]}, "the field 'format_version' is missing"),
        ({"format_version": 2, "new": 1}, "this lanecurve reads only format_version 1"),
        (asked(SINGLE) | {"format_version": True}, "format_version: expected integer, got boolean"),
        (asked(SINGLE) | {"title": ""}, "the field 'title' is not one of format_version, questions, quorum"),
        (asked(SINGLE) | {"quorum": 0.25}, "quorum: expected string, got decimal"),
        (asked(SINGLE) | {"quorum": "25%"}, 'quorum must be a fraction of at most 1, such as "2/3"'),
        (asked(SINGLE) | {"quorum": "0/0"}, "quorum must be a fraction"),
        (asked(), "questions: expected array of length >= 1"),
        (asked(*[SINGLE] * 1001), "questions: expected array of length <= 1000"),
        (asked(SINGLE, "r"), "questions[1]: expected object, got string"),
        (asked(SINGLE, RANKED), "questions[1] ('q'): an earlier question has this name"),
        (asked({"name": "q", "type": "single"}), "questions[0] ('q'): the field 'options' is missing"),
        (asked(SINGLE | {"name": ""}), "name: expected string of length >= 1"),
        (asked(SINGLE | {"field": None}), "field: expected string, got null"),
        (asked(SINGLE | {"type": "Single"}), "type must be one of single, approval, ranked, score"),
        (asked(SINGLE | {"type": "\ud800"}), "lone surrogate"),
        (asked(SINGLE | {"type": "unknown field - at `$.x`"}), "type must be one of"),
        (asked(SINGLE | {"feild": "x"}), "the field 'feild' is not one of name, type"),
        (asked(SINGLE | {"a` - at `$.b": "x"}), "is not one of name, type"),
        (asked(SINGLE | {"max": 1}), "the field 'max' is only for questions of type approval, ranked, score"),
        (asked(SINGLE | {"options": "ab"}), "options: expected array, got string"),
        (asked(SINGLE | {"options": ["a", ""]}), "options[1]: expected string of length >= 1"),
        (asked(SINGLE | {"options": [True]}), "options[0]: expected integer or string, got boolean"),
        (asked(SINGLE | {"options": [1, "a", "1"]}), "options[2] repeats '1'"),
        (asked(SINGLE | {"options": ["\xe9", "e\u0301"]}), "options[1] repeats"),
        (asked(RANKED | {"options": list(range(1001))}), "past the limit of 1,000"),
        (
            asked(*({"name": str(i), "type": "ranked", "options": list(range(1000))} for i in range(200))),
            "199,800,000 pairs of options, past the limit",
        ),
        (asked(APPROVAL | {"min": 5}), "min must be from 0 to the number of options, 4"),
        (asked(APPROVAL | {"max": 1}), "max must be at least 2"),
        (asked(APPROVAL | {"max": 2.0}), "max: expected integer, got decimal"),
        (asked(APPROVAL | {"max_sum": 2}), "the field 'max_sum' is only for questions of type score"),
        (asked(APPROVAL | {"mistakes": "truncate"}), "only a ranking can be truncated"),
        (asked(APPROVAL | {"mistakes": "Skip"}), "mistakes must be one of spoil, skip, truncate"),
        (asked(SINGLE | {"type": "score"}), "a score question needs the field 'max'"),
        (asked(SCORE | {"min": 6}), "max must be at least min, which is 6"),
        (asked(SCORE | {"max": 10**100}), "max: expected integer <= 1000000000000000000"),
        (asked(SCORE | {"min": 1, "max_sum": 0}), "max_sum must be at least min, which is 1"),
        (asked(SINGLE | {"seats": 0}), "seats must be from 1 to the number of options, 3"),
        (asked(SINGLE | {"seats": 4}), "seats must be from 1"),
        (asked(SINGLE | {"seats": 1, "method": "stv"}), "'method' is only for questions of type ranked"),
        (asked(RANKED | {"seats": 1}), "needs a method: most, stv or schulze"),
        (asked(RANKED | {"method": "stv"}), "a method needs the field 'seats'"),
        (asked(RANKED | {"seats": 1, "method": "irv"}), "method must be one of most, stv, schulze"),
        (asked(RANKED | {"seats": 1, "method": "stv", "equal_ranks": True}), "stv have no equal ranks"),
        (asked(motion() | {"seats": 1}), "give seats or motion, not both"),
        (asked(motion() | {"type": "approval"}), "'motion' is only for questions of type single"),
        (asked(SINGLE | {"motion": {"against": "a"}}), "('q'): motion: the field 'for' is missing"),
        (asked(motion(against="B")), "motion: 'B' is not one of the question's options"),
        (asked(motion(against="a")), "must be different options"),
        (asked(motion(atleast="2/3")), "'atleast' is not one of for, against, at_least, more_than"),
        (asked(motion(at_least="2/3", more_than="1/2")), "give at_least or more_than, not both"),
        (asked(motion(at_least="3/2")), "at_least must be a fraction of at most 1"),
        (asked(motion(more_than="1/1")), "for unanimity"),
        (b'{"format_version": 1,\n"questions": [,]}', "not JSON at line 2"),
        (b'{"format_version": 1, "format_version": 1}', "repeats a field"),
        (b'{\n"\xe9": 1}', "line 2 is not UTF-8"),
        (b"", "not JSON"),
        (b" " * (5 << 20), "past the limit of 4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_the_place(document, message):
    name = write("q.json", document if isinstance(document, bytes) else json.dumps(document))
    with pytest.raises(ballots.BallotError, match=f"^--questions q.json: .*{re.escape(message)}"):
        ballots.tally("never read", roll=None, questions=name)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (
            {"questions": asked(SINGLE | {"options": {"a"}})},
            ballots.BallotError,
            "what a JSON file could hold",
        ),
        ({"questions": "absent.json"}, ballots.BallotError, "--questions absent.json: No such file"),
        ({"questions": asked(SINGLE) | {"quorum": "1/2"}}, ballots.BallotError, "need a --roll"),
        ({"questions": [SINGLE]}, TypeError, "a path or a dict"),
        ({"questions": asked(SINGLE), "choice_field": "c"}, ballots.BallotError, "not both"),
    ],
)
def test_a_wrong_call(options, error, message):
    with pytest.raises(error, match=message):
        ballots.tally(table([signed(1, "{}")]), roll=None, **options)
