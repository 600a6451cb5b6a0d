"""A roll in .xlsx gives what its author sees, or stops the run."""

import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from support.elections import HEADER, key, rejected, table, vote, write

from lanecurve import ballots

VOTES = table([vote(0, "a"), vote(1, "b"), vote(2, "b")])
TOP = ["Public Key", "Voter", "Weight"]
ENTRIES = [[key(0), "ann", 10.0], [key(1), 7, 20], [key(2), "7", "20"]]


def workbook(*sheets, merged=None):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if merged:
        sheet.merge_cells(merged)
    book.save("r.xlsx")
    return "r.xlsx"


def only_a_broken_index():
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w") as archive:
        archive.writestr("xl/workbook.xml", "<")
    return sink.getvalue()


@pytest.mark.parametrize(
    "sheets",
    [
        [[TOP, *ENTRIES]],
        [[["Members"], [], [None, *TOP], [], *([None, *entry, "=1/0"] for entry in ENTRIES), [" "]]],
        [[["Notes"], ["Ask the clerk", 5]], [TOP, *ENTRIES]],
    ],
)
def test_titles_empty_rows_and_notes_change_nothing(sheets):
    assert ballots.tally(VOTES, roll=workbook(*sheets), duplicates="first").totals == {"a": 10, "b": 20}


def test_a_sheet_may_be_a_list_of_keys_or_have_voters_without_names():
    assert ballots.tally(VOTES, roll=workbook([[key(0)], [key(2)]])).totals == {"a": 1, "b": 1}
    assert ballots.tally(VOTES, roll=workbook([TOP[:2], [key(1)], [key(2), None]])).totals == {"b": 2}


def test_a_sheet_that_understates_its_size_loses_no_row():
    with zipfile.ZipFile(workbook([TOP, *ENTRIES])) as old, zipfile.ZipFile("s.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb'dimension ref="[^"]*"', b'dimension ref="A1:A2"', old.read(name)))
    assert ballots.tally(VOTES, roll="s.xlsx", duplicates="first").totals == {"a": 10, "b": 20}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: workbook([TOP, *ENTRIES], merged="B3:B4"), "B4 is merged"),
        (lambda: workbook([TOP, [key(0), "=A1", 1]]), "B2 is a formula"),
        (lambda: workbook([TOP, [key(0), "#REF!", 1]]), "B2 holds an error"),
        (lambda: workbook([TOP, [key(0), "a", 1.5]]), r"line 2.*'1\.5'"),
        (lambda: workbook([TOP, [key(0), "a", None]]), "line 2.*weight"),
        (lambda: workbook([TOP, [key(0), "a", True]]), "line 2.*wrong type"),
        (lambda: workbook([TOP, [key(0), 1234567890123450, 1]]), "may have lost digits"),
        (lambda: workbook([ENTRIES[0], TOP, ENTRIES[1]]), "above the header"),
        (lambda: workbook(ENTRIES), "needs a header"),
        (lambda: workbook([TOP, ENTRIES[0]], [TOP, ENTRIES[1]]), "sheets .* could each"),
        (lambda: workbook([TOP, ENTRIES[0]], ENTRIES[1:]), "sheets .* could each"),
        (lambda: workbook([["key"], ["oops"]]), "no column 'public_key' among 'key'"),
        (lambda: workbook([]), "empty"),
        (lambda: write("r.xlsx", only_a_broken_index()), "workbook is cut off or damaged"),
        (lambda: write("r.xlsx", Path(workbook([TOP, *ENTRIES])).read_bytes()[:-99]), "damaged"),
    ],
)
def test_a_doubtful_workbook_stops_the_run(make, message):
    with pytest.raises(ballots.BallotError, match=message):
        ballots.tally(VOTES, roll=make())


@pytest.mark.parametrize("top", [[HEADER], []])
def test_ballots_may_be_in_a_workbook_too(top):
    report = ballots.verify(workbook([*top, vote(0, "a"), [key(1), 5, "x"]]), no_header=not top)
    assert (report.counts["valid"], rejected(report, "row", "line")) == (1, [(2, 2 + len(top))])


def test_a_senders_text_that_became_a_formula_or_an_error_costs_only_its_row():
    rows = [HEADER, ["#N/A", "x", "#REF!"], [key(1), "=1+1", vote(1, "a")[2]], vote(0, "a")]
    assert rejected(ballots.verify(workbook(rows))) == [(1, "malformed"), (2, "invalid")]


def test_ballots_without_a_header_name_the_option():
    with pytest.raises(ballots.BallotError, match="give --no-header"):
        ballots.verify(workbook([vote(0, "a")]))
