"""The CSV reader against Python's `csv`, and against every single damage to a small file."""

import base64
import contextlib
import csv
import io
import itertools
import json
import random
import re

import pytest
from support.elections import HEADER, MIXED_COUNTS, csv_text, key, mixed, rejected, signed, write

from lanecurve import ballots
from lanecurve._tables import Fault, Holds, Schema, TableError, Wanted, values_of
from lanecurve._tables.csv import read_csv

COLUMNS = tuple(
    Wanted(place, name, holds=Holds.BYTES if name == "message" else Holds.ENCODED)
    for place, name in enumerate(HEADER)
)
DATA_ROW = re.compile(rb"[0-9a-f]{65}")
TOP = ",".join(HEADER) + "\n"


def rows_read(text, cut=1 << 20, **options):
    """Each row's line, and its three cells or the reason why it has none. The header comes in one piece."""
    data = text.encode()
    chunks = [data[:40], *(data[at : at + cut] for at in range(40, len(data), cut))]
    found = []
    for block in read_csv(iter(chunks), Schema(COLUMNS, DATA_ROW, **options), "csv"):
        cells = zip(*(values_of(block.cells[column.key]) for column in COLUMNS), strict=True)
        for line, reason, row in zip(block.lines, block.reasons, cells, strict=True):
            found.append((line, Fault(reason) if reason else [cell.decode() for cell in row]))
    return found


def cells_read(text, *cut, **options):
    return [row for _, row in rows_read(text, *cut, **options)]


@pytest.mark.parametrize("seed", range(24))
def test_what_the_csv_module_writes_is_read_back_however_it_arrives(seed):
    chance = random.Random(seed)
    delimiter, ending = ",;\t|§"[seed % 5], ["\r\n", "\n", "\r"][seed % 3]
    letters = ["a", "é", " ", '"', '""', "\n", "\r", "\r\n", "\\", delimiter, "\x1f", "0" * 17]
    # The writer leaves a CR or an LF unquoted if it is not the line end. At the edge of a row that is lossy.
    rows = [
        ["k" + a, b, c + "s"]
        for a, b, c in (
            ["".join(chance.choices(letters, k=chance.choice([0, 1, 2, 5, 40]))) for _ in HEADER]
            for _ in range(60)
        )
    ]
    quoting = csv.QUOTE_ALL if seed % 4 == 0 else csv.QUOTE_MINIMAL
    text = csv_text(rows, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    whole = rows_read(text, delimiter=delimiter, line_breaks="quoted")
    assert [row for _, row in whole] == rows
    for cut in (1, 7, 100):
        assert rows_read(text, cut, delimiter=delimiter, line_breaks="quoted") == whole


def test_quotes_and_line_ends_are_read_back_from_every_place_in_sixteen_bytes():
    rows = [
        ["k", "a" * before + '"' * quotes + "b" * between + last + "c" * 40, "s"]
        for before, quotes, between in itertools.product(range(18), (0, 1, 2, 3, 8, 9), range(18))
        for last in ('"', "\n", "\r\n", "")
    ]
    text = csv_text(rows, quoting=csv.QUOTE_ALL)
    for cut in (997, 1 << 20):
        assert cells_read(text, cut, line_breaks="quoted") == rows


def by_the_csv_module(text):
    """None if it refuses the text."""
    try:
        rows = [row for row in csv.reader(io.StringIO(text, newline=""), strict=True) if any(row)]
    except csv.Error:
        return None
    return [row if len(row) == 3 else Fault.SHORT_ROW if len(row) < 3 else Fault.LONG_ROW for row in rows]


def test_every_short_text_is_read_as_the_csv_module_reads_it_or_stops():
    alike = 0
    for letters in itertools.product(["a", ",", '"', "\n", '","', "\r\n"], repeat=4):
        text = "".join(letters)
        expected = by_the_csv_module(text)
        try:
            found = cells_read(TOP + text, line_breaks="quoted")
        except TableError:
            assert expected is None or 'a"' in text, text  # the module takes a quote inside a cell as text
        else:
            assert found == expected, text
            alike += 1
    assert alike > 400


MESSAGES = {
    "plain": ["yes", "no", "", "maybe so"],
    "json": ['{"a": "b", "c": 1}', "x", '""', ",x"],
    "lines": ['\n{"a": 1}\n', "a,b,c\nd,e,f", '",\n"', ",\n"],
}
DAMAGE = ['"', ",", "\n", "\r", "x", '",', ',"', ""]


def single_damage(line, ending):
    """Every insertion, replacement, deletion and cut, but in the middle of a key or a signature."""
    for at in range(len(line) + 1):
        if not (len(set(line[max(at - 2, 0) : at + 2]) & set('",\n')) or at in (0, 9, len(line))):
            continue
        yield line[:at] + ending
        for text, dropped in itertools.product(DAMAGE, (0, 1)):
            yield line[:at] + text + line[at + dropped :] + ending


def check_single_damage(kind, order, quoting, ending, line_breaks):
    rows = [signed(i, message) for i, message in enumerate(MESSAGES[kind])]
    dialect = {"quoting": quoting, "lineterminator": ending}
    top, *lines = (csv_text([[row[i] for i in order]], None, **dialect) for row in [HEADER, *rows])
    assert cells_read(top + "".join(lines), line_breaks=line_breaks) == rows
    finished = 0
    for place, line in enumerate(lines):
        for damaged in set(single_damage(line.removesuffix(ending), ending)):
            text = "".join([top, *lines[:place], damaged, *lines[place + 1 :]])
            try:
                found = cells_read(text, line_breaks=line_breaks)
            except TableError as error:
                if line_breaks == "never" or "--line-breaks" not in str(error):
                    raise
                continue
            finished += 1
            assert all(found.count(row) == 1 for row in rows[:place] + rows[place + 1 :]), text
    assert finished


@pytest.mark.parametrize("kind", MESSAGES)
def test_after_one_damage_every_other_row_is_read_or_the_run_stops(kind):
    check_single_damage(kind, (0, 1, 2), csv.QUOTE_MINIMAL, "\r\n", None)


@pytest.mark.slow
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("order", "ending"), [((0, 1, 2), "\n"), ((1, 0, 2), "\r\n"), ((0, 2, 1), "\r\n")])
@pytest.mark.parametrize(
    ("kind", "line_breaks"), [*itertools.product(MESSAGES, [None]), ("plain", "never"), ("json", "never")]
)
def test_the_same_in_other_dialects(kind, order, quoting, ending, line_breaks):
    check_single_damage(kind, order, quoting, ending, line_breaks)


def test_a_quote_left_over_below_a_row_of_several_lines_stops_the_run():
    """The first row has lost a quote, and takes the start of the second for its own end."""
    k1, (k2, _, s2) = key(1), signed(2, "")
    text = f'message,public_key,signature\nx,"{k1}\n""",\n""",{k2},{s2}\n'
    with pytest.raises(TableError, match=r"line 2: .*--line-breaks"):
        cells_read(text)


@pytest.mark.parametrize("endings", list(itertools.product(["\n", "\r", "\r\n", "\r\r\n"], repeat=3)))
def test_line_ends_may_be_mixed(endings):
    rows = [signed(i, message) for i, message in enumerate(["a", "b,c", "", "d"] * 2)]
    lines = [csv_text([row], None)[:-1] for row in [HEADER, *rows]]
    text = "".join(line + ending for line, ending in zip(lines, [endings[0], *endings[1:] * 4], strict=True))
    for cut in (50, 1000):
        assert rows_read(text, cut) == list(enumerate(rows, 2))


@pytest.mark.parametrize("quoted", [False, True])
@pytest.mark.parametrize("filler", ["a", '""', "a\n", ", "])
def test_a_huge_row_is_one_row_wherever_it_is_cut(monkeypatch, quoted, filler):
    monkeypatch.setattr("lanecurve._tables.csv.MAX_ROW_BYTES", 300)
    cell = f'"{filler * 900}"' if quoted or filler != "a" else filler * 900
    good = signed(1, "yes")
    text = f"{TOP}k,{cell},s\n{','.join(good)}\nk,{cell}"
    second = 3 + cell.count("\n")
    for cut, line_breaks in itertools.product((1, 16, 333, 9999), (None, "quoted")):
        found = rows_read(text + ",s", cut, line_breaks=line_breaks)
        assert found == [(2, Fault.TOO_LARGE), (second, good), (second + 1, Fault.TOO_LARGE)]


def test_a_space_after_each_delimiter_is_judged_row_by_row():
    text = 'public_key, message, signature\nk, a,b, s\nk, "c, d", s\nk, e,s\nk,"f, g, h",s\n'
    assert [row[1] for row in cells_read(text)] == ["a,b", "c, d", " e", "f, g, h"]


def test_spaces_in_the_header_do_not_open_a_senders_quoted_cell():
    rows = [["k", " a", "b, c\nd, e, f\n"], ["k", " a", 'b, "'], signed(1, "yes")]
    text = "public_key, message, signature\n" + csv_text(rows, None)
    for cut, line_breaks in itertools.product((1, 999), (None, "quoted")):
        assert cells_read(text, cut, line_breaks=line_breaks) == rows
    assert cells_read('public_key, message, signature\nk, {"a":1,"b":2}, s') == [["k", '{"a":1,"b":2}', "s"]]


def test_line_breaks_never_leaves_the_rolls_cells_whole():
    roll = write("r.csv", f'public_key,address\n{key(0)},"1 High St\nLeeds"\n')
    votes = write("a.csv", csv_text([signed(0, '{"choice": "a"}')]))
    assert ballots.tally(votes, roll=roll, line_breaks="never").totals == {"a": 1}
    write("r.csv", f'public_key,voter\n{key(0)},"Al\n{key(1)},Bo"\n')
    with pytest.raises(ballots.BallotError, match=r"r\.csv: line 2: .*needs mending$"):
        ballots.tally(votes, roll=roll, line_breaks="never")


def headerless_counts(text, delimiter, **options):
    """Any delimiter but the comma must be given."""
    if delimiter != ",":
        with pytest.raises(ballots.BallotError, match="give --delimiter"):
            ballots.verify(write("a.csv", text), no_header=True, **options)
        options["delimiter"] = delimiter
    return ballots.verify(write("a.csv", text), no_header=True, **options).counts


HOSTILE = [
    "a;b;c|d|e\tf\tg",
    "\n" + "a;b;c\n" * 150,
    "\n" + f"a,b,{'A' * 90},d\n" * 150,
    "\r" * 150 + "x",
    "PAR1",
    "BZh91AY&SY",
    "PK\x03\x04",
    "P*M\x18",
    "a\0" * 20,
    '{"public_key": 1}',
    "public_key,message,signature",
    "x" * (1 << 20),
]


@pytest.mark.parametrize("message", HOSTILE, ids=range(len(HOSTILE)))
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2)])
@pytest.mark.parametrize("delimiter", ",;")
def test_without_a_header_the_first_sender_chooses_nothing(message, order, delimiter):
    # Python 3.10's writer refuses a zero byte.
    rows = [[row[i].replace("\0", "\1") for i in order] for row in [signed(9, message), *mixed()]]
    text = csv_text(rows, None, delimiter=delimiter, lineterminator="\r\n")
    text = text.replace("\r\n", "\n").replace("\1", "\0")
    columns = {"key_column": order.index(0) + 1, "message_column": order.index(1) + 1}
    counts = headerless_counts(text, delimiter, **columns)
    assert counts == MIXED_COUNTS | {"rows": 7, "valid": 5}


LIKE_A_ROW = "a,b," + "A" * 86
HOSTILE_ROWS = [
    ["sep=a", "", ""],
    ["sep=,", "", ""],
    [LIKE_A_ROW, f"\n{LIKE_A_ROW}" * 150, "x"],
    [LIKE_A_ROW, f"\n{LIKE_A_ROW}" * 15_000, "x"],
    [LIKE_A_ROW.replace(",", ";"), f"\n{LIKE_A_ROW}".replace(",", ";") * 150, "x"],
    [LIKE_A_ROW + " " * (1 << 20), "x", "y"],
    ["k", "m", "s" + "\rx" * 150],
    ["k", "m", "s" + "\r" * 300_000 + "x"],
]


@pytest.mark.parametrize("row", HOSTILE_ROWS, ids=range(len(HOSTILE_ROWS)))
@pytest.mark.parametrize("delimiter", ",;")
def test_without_a_header_the_first_senders_three_cells_choose_nothing(row, delimiter):
    rows = [[cell.replace("\r", "\1") for cell in row], *(signed(i, "yes") for i in range(5))]
    # Before Python 3.13, the writer leaves a CR unquoted if lines end in LF.
    text = csv_text([[*row, ""] for row in rows], None, delimiter=delimiter).replace("\1", "\r")
    counts = headerless_counts(text, delimiter)
    assert counts == {"rows": 6, "valid": 5, "invalid": 0, "malformed": 1}


def test_senders_who_fill_the_first_rows_cannot_hide_the_others():
    write("a.csv", csv_text([[LIKE_A_ROW + ",", "x", "y"]] * 100 + [signed(1, "yes")], None, delimiter=";"))
    with pytest.raises(ballots.BallotError, match="give --delimiter ';'"):
        ballots.verify("a.csv", no_header=True)
    assert ballots.verify("a.csv", no_header=True, delimiter=";").counts["valid"] == 1


@pytest.mark.parametrize("delimiter", ";|\t")
@pytest.mark.parametrize("message", ["a", "a,b", "a,b,c", '{"a": 1, "b": 2, "c": 3}', "a,b,c\nd,e,f"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_without_a_header_another_delimiter_stops_the_run_whatever_commas_it_has(delimiter, message, quoting):
    text = csv_text([signed(i, message) for i in range(3)], None, delimiter=delimiter, quoting=quoting)
    with pytest.raises(ballots.BallotError, match=r"--delimiter|--line-breaks"):
        ballots.verify(write("a.csv", text), no_header=True)
    assert ballots.verify("a.csv", no_header=True, delimiter=delimiter).counts["valid"] == 3


def test_without_a_header_odd_messages_and_damaged_rows_do_not_stop_the_run():
    rows = [signed(i, f"yes|{'ab' * 64};") for i in range(3)] + [[key(9), "a", "\n" * 60_000 + "!"]]
    assert rejected(ballots.verify(write("a.csv", csv_text(rows, None)), no_header=True)) == [
        (4, "malformed")
    ]
    text = csv_text([["cut"], *(signed(i, "a;b;c") for i in range(3))], None)
    assert rejected(ballots.verify(write("a.csv", text), no_header=True)) == [(1, "malformed")]


@pytest.mark.parametrize(("others", "heading"), [(25_000, "c"), (25_000, "c" * 150)], ids=["short", "long"])
def test_the_wanted_columns_may_come_after_thousands_of_others(others, heading):
    text = csv_text([[""] * others + signed(1, "a")], [*(f"{heading}{i}" for i in range(others)), *HEADER])
    assert ballots.verify(write("a.csv", text)).counts["valid"] == 1


def test_a_header_past_the_limit_of_columns_is_refused_as_such():
    with pytest.raises(ballots.BallotError, match="limit of 250,000 columns"):
        ballots.verify(write("a.csv", "c," * 250_000 + TOP))


def test_a_first_row_that_hides_the_tables_shape_is_named(monkeypatch):
    monkeypatch.setattr("lanecurve._tables.csv.headerless._MOST_BYTES_SEARCHED", 1 << 20)
    text = csv_text([["k", "\n" + "x" * (9 << 20), "s"], signed(1, "yes")], None)
    with pytest.raises(ballots.BallotError, match="line 1: the first row is too large"):
        ballots.verify(write("a.csv", text), no_header=True)


@pytest.mark.parametrize(("extra", "ending"), [([], "\r\n"), (["time", "place"], "\n")])
def test_after_one_damage_to_the_header_every_row_is_read_or_the_run_stops(extra, ending):
    rows, top = [signed(i, "yes") for i in range(3)], ",".join(HEADER + extra) + ending
    places = [0, *(at for at, letter in enumerate(top) if letter in ",\n"), len(top) - 3]
    finished, body = 0, csv_text([row + extra for row in rows], None, lineterminator=ending)
    for at, text, dropped in itertools.product(places, DAMAGE, (0, 1)):
        damaged = top[:at] + text + top[at + dropped :] + body
        with contextlib.suppress(TableError):
            found = cells_read(damaged)
            joined = at + dropped == len(top)  # then the damage is at the start of the first row
            assert all(row in found for row in rows[joined:]), damaged
            finished += 1
    assert finished


def test_without_a_header_the_delimiter_is_the_comma_or_in_a_tsv_file_the_tab():
    rows = [signed(i, "a;b;c,d,e") for i in range(3)]
    for name, delimiter in (("a.csv", ","), ("a.tsv", "\t")):
        text = csv_text(rows, None, delimiter=delimiter)
        assert ballots.verify(write(name, text), no_header=True).counts["valid"] == 3
    write("b.csv", csv_text([signed(i, "c,d,e") for i in range(3)], None, delimiter=";"))
    with pytest.raises(ballots.BallotError, match="give --delimiter"):
        ballots.verify("b.csv", no_header=True)
    assert ballots.verify("b.csv", no_header=True, delimiter=";").counts["valid"] == 3


@pytest.mark.parametrize("above", [lambda row: row, lambda row: row[::-1], lambda row: [";".join(row)]])
def test_a_ballot_above_the_header_stops_the_run_in_any_layout(above):
    text = csv_text([["Title"], above(signed(1, "a")), ["time", *HEADER], ["12:00", *signed(2, "b")]], None)
    with pytest.raises(ballots.BallotError, match=r"line 2 .* above the header on line 3"):
        ballots.verify(write("a.csv", text))


def ssh(voter):
    blob = b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + bytes.fromhex(key(voter))
    return "ssh-ed25519 " + base64.b64encode(blob).decode()


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("r.txt", f"{ssh(1)} b@h,b,100"),
        ("r.txt", f"{ssh(1)} b@h\t100"),
        ("r.txt", f"{ssh(1)} b@h, 100"),
        ("r.txt", f"{ssh(1)};b"),
        ("r.csv", f"{ssh(1)} b@h, bo"),
        ("r.txt", f"{key(1)},100"),
        ("r.txt", '{"kty": "OKP", "crv": "Ed25519", "x": "' + "A" * 43 + '", "weight": 100}'),
    ],
)
@pytest.mark.parametrize("before", ["", ssh(0) + "\n"])
def test_a_list_of_keys_with_further_cells_needs_a_header(name, line, before):
    with pytest.raises(ballots.BallotError, match="needs a header"):
        ballots.tally(write("a.csv", csv_text(mixed())), roll=write(name, before + line))


def test_a_roll_may_be_pem_blocks_or_jwks_one_after_another():
    def pem(voter):
        der = base64.b64encode(bytes.fromhex("302a300506032b6570032100" + key(voter))).decode()
        return f"-----BEGIN PUBLIC KEY-----\n{der}\n-----END PUBLIC KEY-----\n"

    def jwk(voter):
        x = base64.urlsafe_b64encode(bytes.fromhex(key(voter))).decode().rstrip("=")
        return json.dumps({"kty": "OKP", "crv": "Ed25519", "x": x}) + "\n"

    write("a.csv", csv_text([signed(i, '{"choice": "a"}') for i in range(4)]))
    joined, indented = pem(0).strip() + pem(1) + key(3), f" {pem(0)}\t{pem(1)}{pem(3)}".replace("\n", " \r\n")
    for text in (f"{pem(0)}\n{pem(1)}{key(3)}", joined, indented, jwk(0) + jwk(1) + key(3)):
        assert rejected(ballots.tally("a.csv", roll=write("r", text))) == [(3, "ineligible")]
    with pytest.raises(ballots.BallotError, match=r"row 2 \(line 4\)"):
        ballots.tally("a.csv", roll=write("r", f"{pem(0)}oops\n{pem(1)}"))
    with pytest.raises(ballots.BallotError, match=r"row 3 \(line 6\)"):
        ballots.tally("a.csv", roll=write("r", f"{pem(0).strip()}{pem(1)}oops\n"))


def test_blocks_of_blank_lines_above_the_header_count_as_lines(small_blocks):
    report = ballots.verify(write("a.csv", "\r\n" * 3001 + TOP + "short"))
    assert rejected(report, "row", "line") == [(1, 3003)]


@pytest.mark.parametrize("top", [TOP, TOP.replace(",", ", ")])
def test_a_huge_row_that_ends_in_the_other_line_end_costs_no_later_row_or_stops(monkeypatch, top):
    monkeypatch.setattr("lanecurve._tables.csv.MAX_ROW_BYTES", 300)
    good = signed(1, "yes")
    text = f"{top}{'k' * 900},m,s\n{','.join(good)}\nk,{'m' * 900},s\r{','.join(good)}\r{','.join(good)}\r"
    assert cells_read(text) == [Fault.TOO_LARGE, good, Fault.TOO_LARGE, good, good]
    with pytest.raises(TableError, match=r"line 4: .* mixes CR and LF"):
        cells_read(text, 16)


def test_a_roll_in_another_encoding_than_the_given_one_names_the_option():
    with pytest.raises(ballots.BallotError, match="not in utf-16: check the encoding"):
        ballots.tally(write("a.csv", csv_text(mixed())), roll=write("r", key(0)), roll_encoding="utf-16")
