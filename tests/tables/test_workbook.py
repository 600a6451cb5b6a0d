"""A roll in .xlsx gives what its author sees, or stops the run."""

import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from support.elections import HEADER, key, rejected, signed, table, vote, write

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


def rewritten(name, *changes):
    """A workbook with some patterns replaced in its XML."""
    with zipfile.ZipFile(name) as old, zipfile.ZipFile("s.xlsx", "w", zipfile.ZIP_DEFLATED) as new:
        for member in old.namelist():
            text = old.read(member)
            for pattern, replacement in changes:
                text = re.sub(pattern, replacement, text)
            new.writestr(member, text)
    return "s.xlsx"


def by_xlsxwriter(rows, more=None):
    """Unlike openpyxl, it escapes text as Excel does, and stores 0 as the result of each formula."""
    with xlsxwriter.Workbook("x.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        if more:
            more(sheet)
    return "x.xlsx"


ODD_XML = {
    "too small a size": [(rb'dimension ref="[^"]*"', b'dimension ref="A1:A2"')],
    "strict": [
        (rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006", rb"purl.oclc.org/ooxml/\1"),
    ],
    "odd styles": [(rb"<fill>.*?</fill>", b"<fill/>"), (rb'<family val="2" ?/>', b'<family val="34"/>')],
    "cells without places": [(rb' r="[A-Z]*[0-9]+"', b"")],
}


@pytest.mark.parametrize("name", ODD_XML)
def test_what_other_programs_write_is_read_alike(name):
    roll = rewritten(by_xlsxwriter([TOP, *ENTRIES]), *ODD_XML[name])
    assert ballots.tally(VOTES, roll=roll, duplicates="first").totals == {"a": 10, "b": 20}
    roll = rewritten(by_xlsxwriter([TOP, ENTRIES[0], [key(1), "bo", "=10*2"]]), *ODD_XML[name])
    with pytest.raises(ballots.BallotError, match="C3 is a formula"):
        ballots.tally(VOTES, roll=roll)


def test_escapes_are_undone_and_spaces_are_kept():
    rows = [signed(1, message) for message in ("two\r\nlines", "id_x0041_y", " a ", "\x01", "<&>")]
    assert ballots.verify(by_xlsxwriter([HEADER, *rows])).counts["valid"] == 5


def test_a_formula_gives_its_stored_result_and_may_run_on_below_the_table():
    def formulas(sheet):
        sheet.write_formula("C2", "=5*2", value=10)
        sheet.write_formula("C3", '=IF(A3="","",1)', value="nothing")

    roll = rewritten(by_xlsxwriter([TOP, ENTRIES[0]], formulas), (b"nothing", b""))
    assert ballots.tally(VOTES, roll=roll).totals == {"a": 10}


@pytest.mark.parametrize("write_book", [workbook, by_xlsxwriter])
def test_an_unused_column_of_formulas_without_results_stops_a_roll_that_has_no_weights(write_book):
    roll = write_book([["public_key", "shares"], [key(0), "=50*2"], [key(1), "=1+1"]])
    with pytest.raises(ballots.BallotError, match="B2 is a formula"):
        ballots.tally(VOTES, roll=roll)


def test_a_whole_merged_column_is_settled_without_visiting_its_cells():
    merge = b'</sheetData><mergeCells><mergeCell ref="%b"/></mergeCells>'
    name = workbook([TOP, ENTRIES[0], [key(1), "bo", 20]])
    roll = rewritten(name, (b"</sheetData>", merge % b"D1:XFD1048576"))
    assert ballots.tally(VOTES, roll=roll).totals == {"a": 10, "b": 20}
    with pytest.raises(ballots.BallotError, match="B3 is merged"):
        ballots.tally(VOTES, roll=rewritten(name, (b"</sheetData>", merge % b"B2:B1048576")))


def test_a_text_that_is_stored_once_and_fills_every_row_counts_for_the_limit(monkeypatch):
    monkeypatch.setattr("lanecurve._tables.packing._FREE_BYTES", 1 << 20)
    with pytest.raises(ballots.BallotError, match="unpacks to more than the limit"):
        ballots.verify(by_xlsxwriter([HEADER, *[["k", "x" * 32_000, "s"]] * 200]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: workbook([TOP, *ENTRIES], merged="B3:B4"), "B4 is merged"),
        (lambda: workbook([TOP, [key(0), "=A1", 1]]), "B2 is a formula"),
        (lambda: workbook([TOP, [key(0), "#REF!", 1]]), "B2 holds an error"),
        (lambda: workbook([TOP, ENTRIES[0], ["#N/A"]]), "A3 holds an error"),
        (lambda: workbook([TOP, ENTRIES[0], ["=Z9"]]), "A3 is a formula"),
        (lambda: by_xlsxwriter([TOP, [key(0), "a", "=2*5"]]), "C2 is a formula"),
        (lambda: by_xlsxwriter([TOP, *ENTRIES], lambda s: s.write("XFD1048576", 1)), "reaches to XFD1048576"),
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
