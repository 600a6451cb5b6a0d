"""--html: one page to publish, which Jupyter shows too."""

import hashlib
import html.parser
import json
import os
import pathlib
import pickle
import shlex
import subprocess

import pytest
from support.election_model import ASKED, OPTIONS, ROLL_COLUMNS, random_election
from support.elections import csv_text, jsonl_text, key, signed, table, vote, write
from support.profiles import held, ranked

from lanecurve import ballots, encode
from lanecurve.cli import main

HOSTILE = "<script>x</script><img src=x>\"'&amp;{{7*7}}\u202e\x1b"
CHAIR = ASKED | {"questions": ASKED["questions"][:1]}
TAGS = "html head meta title style body div h1 h2 h3 h4 p dl dt dd section"
TAGS += " table thead tbody tfoot tr th td bdi span br code pre ol li"


class Page(html.parser.HTMLParser):
    """The tags, the attributes, the text of each table row, and the text of each <pre>."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.rows, self.blocks, self.text = set(), set(), [], [], ""
        self._starts = {}
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= set(attributes)
        self._starts[tag] = len(self.text)
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        self.text += data

    def handle_endtag(self, tag):
        if tag in ("td", "th", "pre"):
            (self.blocks if tag == "pre" else self.rows[-1]).append(self.text[self._starts[tag] :].strip())


def read(name):
    return pathlib.Path(name).read_text(encoding="utf-8")


def test_the_page_shows_the_result_the_turnout_the_rows_and_the_hashes():
    roll = write(
        "roll.csv",
        csv_text([[key(i), i + 1, "NS"[i // 3]] for i in range(4)], ["public_key", "weight", "ward"]),
    )
    source = write("b.csv", csv_text([vote(0, "tea"), vote(2, "茶"), vote(2, "茶"), ["x"]]))
    report = ballots.tally(source, roll=roll, by="ward", smallest_group=1, html="page.html")
    page = Page(read("page.html"))
    for row in ["茶", "3", "75.0%"], ["tea", "1", "25.0%"], ["N", "3", "2", "66.7%", "4"], ["All rows", "4"]:
        assert row in page.rows
    assert {("style", "width: 100.0%"), ("style", "width: 33.3%")} <= page.attributes
    shown = {row[0].replace(" ", "_"): row[-1] for row in page.rows}
    assert all(shown[name] == str(count) for name, count in report.counts.items() if name != "rows")
    assert "Turnout50.0%" in page.text
    assert all(
        hashlib.sha256(pathlib.Path(name).read_bytes()).hexdigest() in page.text for name in (source, roll)
    )
    in_jupyter = Page(report._repr_html_())
    assert (in_jupyter.rows, in_jupyter.tags & {"html", "head", "body"}) == (page.rows, set())


@pytest.mark.parametrize("with_questions", [False, True])
def test_no_text_becomes_markup_and_nothing_is_fetched(with_questions):
    tag = "<{}>" if os.name == "posix" else "&{};"  # Windows allows no < in a name
    roll = write(f"{tag.format('r')}.csv", csv_text([[key(1), HOSTILE]], ["public_key", HOSTILE]))
    message = json.dumps({"election": HOSTILE, "choice": HOSTILE + "\ud800", "q": [HOSTILE]})
    question = {"name": HOSTILE, "field": "q", "type": "ranked", "options": [HOSTILE, "\ud800"]}
    question |= {"text": HOSTILE, "seats": 1, "method": "stv"}
    motion = {"name": "m", "field": "choice", "type": "single", "options": [1, 2, HOSTILE]}
    motion |= {"motion": {"for": 1, "against": 2}}
    write(f"box/.{tag.format('i')}.txt", "")
    write(f"box/{tag.format('b')}.csv", csv_text([signed(1, message), ["x"]]))
    questions = {"format_version": 1, "questions": [question, motion]} if with_questions else None
    report = ballots.tally(
        "box", roll=roll, by=HOSTILE, election=HOSTILE, questions=questions, html="page.html"
    )
    assert report.counts["counted"] == 1
    assert "\x1b" not in str(report)
    for source in read("page.html"), report._repr_html_():
        page = Page(source)
        assert page.tags <= set(TAGS.split())
        allowed = {"lang", "charset", "http-equiv", "content", "name", "class", "style", "scope", "colspan"}
        assert {name for name, _ in page.attributes} <= allowed
        assert HOSTILE[:-2] + r"\u202e\x1b" in page.text
        assert not any(text in source for text in ("url(", "@import", "\u202e", "\x1b"))


def test_the_page_names_no_voter():
    roll = table([[key(1), "Ann Smith"], [key(2), "ann smith"]], ["public_key", "voter"])
    report = ballots.tally(
        table([vote(1, "a")]), roll=roll, find=["Ann Smith", "Al Smith"], exact_names=True, html="page.html"
    )
    assert "Smith" in report._repr_html_()
    assert "Smith" not in read("page.html")
    assert key(1) not in read("page.html")


@pytest.mark.parametrize(
    "options",
    [
        {
            **OPTIONS,
            "roll": "the roll.csv",
            "questions": "q.json",
            "rules": "zip215",
            "weight_column": "weight",
        },
        {"roll": None, "election_field": None, "duplicates": "last", "replays": "ignore", "delimiter": ","},
        {"roll": "the roll.csv", "no_weights": True, "election": "-e", "line_breaks": "quoted"},
    ],
)
def test_the_command_on_the_page_repeats_the_count(options):
    roll, cast = random_election(1)
    write("the roll.csv", csv_text(roll, ROLL_COLUMNS))
    write("-box/it's.csv", csv_text([row for row, _ in cast]))
    write("q.json", json.dumps(ASKED))
    report = ballots.tally("./-box", html="page.html", **options)
    program, *words = shlex.split(Page(read("page.html")).blocks[0])
    assert (program, main([*words, "--report", "again.json", "--html", "again.html"])) == ("lanecurve", 1)
    assert (json.loads(read("again.json")), read("again.html")) == (report.to_dict(), read("page.html"))


def test_questions_given_as_a_dict_are_on_the_page():
    ballots.tally(table([signed(1, '{"chair": "Oak"}')]), roll=None, questions=CHAIR, html="page.html")
    assert json.loads(Page(read("page.html")).blocks[1]) == CHAIR


def test_verify_has_a_page_too():
    ballots.verify(table([signed(1, "a"), ["x", "", ""]]), html="page.html")
    assert "Rows2\nValid1\nRejected1" in Page(read("page.html")).text


def test_too_many_groups_are_summed_up(monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._report.groups._GROUPS_ON_PAGE", 3)
    monkeypatch.setattr("lanecurve.ballots._report.groups._GROUP_BARS_ON_PAGE", 1)
    roll = table([[key(i), i] for i in range(60)], ["public_key", "ward"])
    report = ballots.tally(table([vote(i, "a") for i in range(4)]), roll=roll, by="ward", smallest_group=1)
    assert "also has 57 more groups and each group's totals" in Page(report._repr_html_()).text
    assert "and 10 more. " in str(report)


@pytest.mark.posix
@pytest.mark.parametrize("glue", ["\n", "\t1", "'\\n\r", "\u202e\x85é"])
def test_a_shell_reads_the_command_as_it_was_given(glue):
    rows = [[key(1), "x", "y", signed(1, f"x{glue}y")[2]]]
    source = write("b.jsonl", jsonl_text(rows, ["public_key", "a", "b", "signature"]))
    report = ballots.verify(source, message_template=f"{{a}}{glue}{{b}}")
    assert report.counts["valid"] == 1
    script = "printf '%s\\0' " + Page(report._repr_html_()).blocks[0]
    words = subprocess.check_output(["bash"], input=script.encode()).decode().split("\0")
    assert words == ["lanecurve", "verify", source, "--message-template", f"{{a}}{glue}{{b}}", ""]


@pytest.mark.parametrize("encoding", ["base58", "base64", "multibase"])
def test_the_command_gives_the_one_signer_in_a_form_that_it_reads(encoding):
    source = write("b.csv", csv_text([signed(1, "x")[1:]], ["message", "signature"]))
    signer = "f" + key(1) if encoding == "multibase" else encode(bytes.fromhex(key(1)), encoding)
    report = ballots.verify(source, public_key=signer, key_encoding=encoding)
    assert main(shlex.split(Page(report._repr_html_()).blocks[0])[1:]) == 0


def test_the_page_says_what_the_command_cannot_name():
    rolls = [write(f"{voter}.txt", key(voter)) for voter in range(2)]
    page = Page(ballots.tally(table([vote(1, "a")]), roll=rolls)._repr_html_())
    assert page.blocks[0] == "lanecurve tally '<source table>' --roll 0.txt --roll 1.txt"
    assert "was in memory" in page.text


@pytest.mark.parametrize(("name", "heading"), [("a", "1. a"), ("a" * 80, "1")])
def test_long_names_stand_above_the_head_to_head_table(name, heading):
    question = {"name": "q", "type": "ranked", "options": [name, "b"]}
    source = table([signed(1, json.dumps({"q": [name]}))])
    report = ballots.tally(source, roll=None, questions={"format_version": 1, "questions": [question]})
    assert [heading, "", "1"] in Page(report._repr_html_()).rows


@pytest.mark.parametrize(("weights", "opening"), [([1, 1], "Answered 1"), ([2, 0], "By weight: answered 2")])
def test_weights_are_not_passed_off_as_ballots(weights, opening):
    roll = table([[key(i), weight] for i, weight in enumerate(weights)], ["public_key", "weight"])
    report = ballots.tally(table([signed(0, '{"chair": "Oak"}')]), roll=roll, questions=CHAIR)
    assert f"{opening}, blank 0, spoiled 0." in Page(report._repr_html_()).text


def both_forms(report):
    """The words of the page from its title on, and those of the summary."""
    page = Page(report._repr_html_().replace("</p>", "</p> ")).text.split("Election result")[1]
    return " ".join(page.split()), " ".join(str(report).split())


MOTION = {"type": "single", "options": ["abstain", "no", "yes"], "text": "That we\nmove."}
MOTION |= {"motion": {"for": "yes", "against": "no", "at_least": "2/3"}}


def test_a_motion_leads_in_words_and_its_shares_leave_out_abstentions():
    report = held(MOTION, [("yes", 40), ("no", 20), ("abstain", 30)], absent=10, quorum="1/2")
    for text in both_forms(report):
        assert text.startswith("The quorum is met: a weight of 90 of 100 took part, and at least 1/2 was")
        assert "That we move. The motion passed, with 40 for and 20 against. It needed at least 2/3" in text
        assert "Abstentions: abstain 30." in text
    assert ["yes", "40", "66.7%"] in Page(report._repr_html_()).rows


def test_without_a_quorum_nothing_is_said_to_pass():
    for text in both_forms(held(MOTION, [("yes", 1)], absent=10, quorum="1/2")):
        assert text.startswith("The quorum is not met, so nothing is decided")
        assert "passed" not in text


def test_the_rounds_of_stv_come_before_the_first_preferences():
    report = ranked("stv", "ABC", 2, [("AC", 60), ("B", 25), ("C", 15)])
    for text in both_forms(report):
        assert text.startswith("q Elected: A, C.")
        assert "The quota is 34." in text
        assert text.index("Surplus transferred: A. Elected: C.") < text.index("60.0%")
        assert "The calling script checked the signatures" in text
    rows = Page(report._repr_html_()).rows
    assert ["C", "15.00000", "40.99980"] in rows
    assert ["Non-transferable", "0.00000", "0.00020"] in rows


@pytest.mark.parametrize(
    ("method", "seats", "profile", "words"),
    [
        ("most", 2, {"A": 2, "B": 1, "C": 1}, "A. 1 seat is not filled. A lot must choose among the tied"),
        ("schulze", 2, {"A": 1, "B": 1, "C": 1, "D": 1}, "2 seats are not filled. A lot must choose"),
        ("stv", 1, {"A": 1, "B": 1}, "which of the tied options is excluded: A, B."),
        ("stv", 1, {"A": 1, "B": 1}, "Tied, but a lot could not change the outcome: C, D. Excluded: C."),
        ("stv", 1, {"A": 2, "B": 1, "C": 1}, "Elected below the quota, as no other option is left: A."),
        ("stv", 3, {"AC": 9, "BD": 9}, "whose surplus is transferred first: A, B."),
    ],
)
def test_a_tie_is_told(method, seats, profile, words):
    assert all(
        words in text
        for text in both_forms(ranked(method, "ABCDE"[: 4 + (seats > 2)], seats, profile.items()))
    )


def test_weights_show_their_decimals():
    scores = {"type": "score", "options": ["A", "B"], "min": -1, "max": 1}
    report = held(scores, [({"A": 1}, "1234.5"), ({"B": -1}, "0.05")], absent="1", weight_decimals=2)
    assert Page(report._repr_html_()).rows[1:3] == [["A", "1,234.50"], ["B", "-0.05"]]
    assert all("A weight of 1,234.55 was cast, of 1,235.55" in text for text in both_forms(report))
    question = {"type": "ranked", "options": list("ABC"), "seats": 2, "method": "stv"}
    report = held(question, [(["A", "C"], "0.6"), (["B"], "0.25"), (["C"], "0.15")], weight_decimals=2)
    assert all("The quota is 0.34." in text and "0.4099980" in text for text in both_forms(report))


def wards(choices, **options):
    """A ward of one voter, one of six, one of seven and one where nobody votes."""
    names = ["Isle"] + ["North"] * 6 + ["South"] * 7 + ["West"]
    roll = table(
        [[key(i), 1 + (i == 0), name] for i, name in enumerate(names)], ["public_key", "weight", "ward"]
    )
    return ballots.tally(table([vote(i, c) for i, c in enumerate(choices)]), roll=roll, by="ward", **options)


@pytest.mark.parametrize("questions", [None, [{"name": "choice", "type": "single", "options": list("abc")}]])
def test_the_page_is_the_same_however_the_pool_shares_its_votes(questions):
    options = {"questions": questions and {"format_version": 1, "questions": questions}}
    one, other = (
        wards([*pool, *"c" * 7], **options) for pool in (["a", *"bb", *[None] * 4], ["b", *"aa", *[None] * 4])
    )
    assert one.pooled == ["Isle", "North"]
    assert one.groups["Isle"] != other.groups["Isle"]
    assert one._repr_html_() == other._repr_html_()
    rows = Page(one._repr_html_()).rows
    assert ["Isle + North", "7", "7", "100.0%", "8"] in rows
    assert ["West", "1", "0", "0.0%", "0"] in rows
    assert ["a", "2", "50.0%"] in rows


def test_too_few_ballots_in_all_show_in_no_group():
    report = wards("ab")
    assert (report.pooled, Page(report._repr_html_()).rows.count(["Choice", "Total", "Share"])) == (
        ["Isle", "North"],
        1,
    )
    assert wards("ab", smallest_group=1).pooled == []


def test_a_report_from_before_pooling_is_pooled_too():
    report = pickle.loads(pickle.dumps(wards("abbbbbbccccccc")))
    del report._result["pooled"], report._result["blank"], report._run["options"]["smallest_group"]
    for group in report.groups.values():
        del group["blank"]
    assert ["Isle + North", "7", "7", "100.0%", "8"] in Page(report._repr_html_()).rows


def test_the_terminal_says_when_its_groups_are_not_for_publishing():
    roll = table([[key(i), "north" if i else "isle"] for i in range(6)], ["public_key", "ward"])
    rows = table([vote(i, "a") for i in range(6)])
    assert "Publish the page" in str(ballots.tally(rows, roll=roll, by="ward"))
    assert "Publish the page" not in str(ballots.tally(rows, roll=roll, by="ward", smallest_group=1))
