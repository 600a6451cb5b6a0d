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
    "[null]",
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
                '["a", null]',
            ],
        ),
        (SCORE, ['["a"]', '{"a": 6}', '{"a": -1}', '{"a": 1.0}', '{"a": "1"}', '{"a": true}', '{"a": null}']),
        (SCORE, ['{"a": 1, "c": 1}', '{"a": 1, "b": 1, "3": 1, "4": 1}', '{"a": 18446744073709551617}']),
    ],
)
def test_spoiled_answers_add_nothing(question, texts):
    result = answers(question, *NEVER_GOOD, *texts)
    assert (result["answered"], result["blank"], result["spoiled"]) == (0, 0, len(NEVER_GOOD) + len(texts))
    assert not any(result["totals"].values())


def test_single():
    result = answers(SINGLE, '"b"', '"\\u0062"', "3", '"3"', "null", "4", weights=[1, 2, 10, 20, 100, 200])
    assert result == {"answered": 33, "blank": 100, "spoiled": 200, "totals": {"a": 0, "b": 3, "3": 30}}
    assert list(result["totals"]) == ["3", "b", "a"]


def test_approval():
    result = answers(APPROVAL, '["b", "a"]', '["a", 3, "d"]', weights=[1, 10])
    assert result == {"answered": 11, "blank": 0, "spoiled": 0, "totals": {"a": 11, "b": 1, "3": 10, "d": 10}}


def test_ranked():
    result = answers(
        RANKED, '["b"]', '["a", 3, "b"]', '["a", "3", "b"]', '["b", "a"]', weights=[1, 10, 20, 100]
    )
    assert result["totals"] == {"a": 30, "b": 101, "3": 0}
    assert result["rankings"] == [[["b", "a"], 100], [["a", "3", "b"], 30], [["b"], 1]]
    assert result["pairwise"] == {"a": {"b": 30, "3": 130}, "b": {"a": 101, "3": 101}, "3": {"a": 0, "b": 30}}


def test_score():
    result = answers(SCORE, '{"a": 5, "3": 0}', '{"b": 2, "a": 1}', '{"a": -0}', weights=[1, 10, 100])
    assert result == {"answered": 111, "blank": 0, "spoiled": 0, "totals": {"a": 15, "b": 20, "3": 0}}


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
    rows = [signed(1, '{"q": "a", "r": "a"}'), signed(1, '{"r": "?"}'), signed(1, '{"q": "b"')]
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


@pytest.mark.parametrize(("message", "word"), [('{"other": "a"}', "blank"), ('{"q": "A"}', "spoiled")])
def test_a_question_that_nearly_nobody_answers_gets_a_warning(message, word):
    report = ballots.tally(table([signed(i, message) for i in range(2)]), roll=None, questions=asked(SINGLE))
    assert f"Nearly every answer to 'q' is {word}" in str(report)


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
        ([SINGLE], "expected an object with format_version, questions, got an array"),
        ({"questions": [SINGLE]}, "the field 'format_version' is missing"),
        (asked(SINGLE) | {"format_version": 2}, "format_version is 2, and this lanecurve reads 1"),
        (asked(SINGLE) | {"format_version": True}, "format_version is true"),
        (asked(SINGLE) | {"title": ""}, "the field 'title' is not one of"),
        (asked(), "questions must be an array that is not empty"),
        (asked(*[SINGLE] * 1001), "there are 1,001 questions, past the limit of 1,000"),
        (asked(SINGLE, "r"), "questions[1]: expected an object"),
        (asked(SINGLE, RANKED), "questions[1] ('q'): an earlier question has this name"),
        (asked({"name": "q", "type": "single"}), "questions[0] ('q'): the field 'options' is missing"),
        (asked(SINGLE | {"name": ""}), "name must be a string that is not empty"),
        (asked(SINGLE | {"field": None}), "field must be a string that is not empty, got null"),
        (
            asked(SINGLE | {"type": "Single"}),
            "type must be one of single, approval, ranked, score, got 'Single'",
        ),
        (asked(SINGLE | {"feild": "x"}), "the field 'feild' is not one of"),
        (asked(SINGLE | {"max": 1}), "the field 'max' is not one of name, type, options, field"),
        (asked(RANKED | {"min": 1}), "the field 'min' is not one of"),
        (asked(SINGLE | {"options": "ab"}), "options must be an array"),
        (asked(SINGLE | {"options": ["a", ""]}), "options[1] must be a name or an integer, got ''"),
        (asked(SINGLE | {"options": [True]}), "options[0] must be a name or an integer, got true"),
        (asked(SINGLE | {"options": [1, "a", "1"]}), "options[2] repeats '1'"),
        (asked(RANKED | {"options": list(range(1001))}), "past the limit of 1,000"),
        (asked(APPROVAL | {"min": 5}), "min must be an integer from 0 to 4, got 5"),
        (asked(APPROVAL | {"max": 1}), "max must be an integer from 2"),
        (asked(APPROVAL | {"max": 2.0}), "got 2.0"),
        (asked(SINGLE | {"type": "score"}), "a score question needs the field 'max'"),
        (asked(SCORE | {"min": 6}), "max must be an integer from 6"),
        (asked(SCORE | {"max": 10**100}), "got a huge number"),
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
        ({"questions": [SINGLE]}, TypeError, "a path or a dict"),
        ({"questions": asked(SINGLE), "choice_field": "c"}, ballots.BallotError, "not both"),
    ],
)
def test_a_wrong_call(options, error, message):
    with pytest.raises(error, match=message):
        ballots.tally("never read", roll=None, **options)


@pytest.mark.parametrize(("typed", "warned"), [("b", False), ("b ", True)])
def test_an_option_that_the_ballots_spell_otherwise_gets_a_warning(typed, warned):
    source = table([signed(i, json.dumps({"q": "aab?"[i % 4]})) for i in range(12)])
    report = ballots.tally(source, roll=None, questions=asked({**SINGLE, "options": ["a", typed]}))
    assert (f"spoiled, and '{typed}' has a total of 0" in str(report)) == warned
