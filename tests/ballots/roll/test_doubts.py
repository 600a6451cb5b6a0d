"""Where another reading of a roll could change the count, the run stops and names the way out."""

import datetime
import decimal
import hashlib
import json
import random
import re
import string

import pandas as pd
import pyarrow as pa
import pytest
from support.elections import csv_text, key, parquet_bytes, table, vote, write
from support.rolls import FORMS

import lanecurve
from lanecurve import ballots
from lanecurve.ballots._roll.likeness import first_alike, likeness_of

KEYS = [key(i) for i in range(4)]
VOTES = table([vote(i, choice) for i, choice in enumerate("abbb")])
ONE_EACH = {"a": 1, "b": 3}

every_form = pytest.mark.parametrize("form", FORMS)


def roll(form="csv", **columns):
    return FORMS[form]({"public_key": KEYS, **columns}, "r")


def totals(roll, **options):
    return ballots.tally(VOTES, roll=roll, **options).totals


def stop(roll, **options):
    with pytest.raises(ballots.BallotError) as caught:
        ballots.tally(VOTES, roll=roll, **options)
    return str(caught.value)


@every_form
def test_unused_numbers_may_be_weights(form):
    source = roll(form, Anteile=[70, 1, 2, 3])
    assert re.search("row 1.*--weight-column 'Anteile', or --no-weights", stop(source))
    assert totals(source, weight_column="Anteile") == {"a": 70, "b": 6}
    assert totals(source, no_weights=True) == ONE_EACH


@every_form
def test_a_shared_value_may_be_a_voter(form):
    source = roll(form, contact=["cy", "bo", "di", "bo"])
    assert re.search("row 2.*row 4.*--voter-column 'contact'.*--voter-column public_key", stop(source))
    assert totals(source, voter_column="contact", duplicates="first") == {"a": 1, "b": 2}
    assert totals(source, voter_column="public_key") == ONE_EACH


@every_form
def test_columns_that_cannot_change_the_count(form):
    harmless = {
        "Weights": list("wxyz"),
        "voter_id": ["m1", "m2", "m3", "m4"],
        "year": [2026] * 4,
        "remark": [None, "moved", None, None],
        "nothing": [None] * 4,
    }
    report = ballots.tally(VOTES, roll=roll(form, **harmless))
    assert (report.totals, report.notes) == (ONE_EACH, ballots.tally(VOTES, roll=roll(form)).notes)
    complete = roll(form, voter=list("ABCD"), weight=[9, 1, 1, 1], new_weight=[1, 2, 3, 4], town=list("NNSS"))
    assert totals(complete) == {"a": 9, "b": 3}


NUMBERS = [
    *("7", "-7", "+7", "007", " 7 ", "7.5", "7,5", ".5", "7.", "1e3", "1.2E+15", "1/3", "2 1/2", "2\xbd"),
    *(
        "1,250",
        "1.250,50",
        "1 250",
        "1\xa0250,5",
        "1\u202f250",
        "1'250.-",
        "1\u2019250",
        "12,34,567",
        "1_000",
    ),
    *("7%", "7,5 %", "$7", "-$1,250.00", "(7)", "($7)", "7 €", "£7", "R$ 7", "EUR 7", "7 CHF", "kr. 7", "7k"),
    *("7 shares", "85 m²", "=7", "'7", "\uff17", "\u0667\u066b\u0665", "\u096d", "\u22127"),
]
WORDS = ["m7", "M-007", "7b", "2026-01-07", "7.1.2026", "1/7/2026", "12:30", "7 High St", "555-0107", "true"]


@pytest.mark.parametrize("text", NUMBERS + WORDS)
def test_what_counts_as_a_number(text):
    source = roll(voter=list("ABCD"), x=[text, "", "", ""])
    assert "--weight-column" in stop(source) if text in NUMBERS else totals(source) == ONE_EACH


@pytest.mark.parametrize(
    ("cells", "stops"),
    [
        (["5", "6", "7", "none yet"], True),
        (["5", "6", "x", "y"], False),
        (["5", "N/A", "-", "NULL"], True),
        (["5", "5", "5", ""], True),
        (["5", " 5", "5 ", "5"], False),
    ],
)
def test_most_filled_cells_must_be_numbers_and_the_rows_must_differ(cells, stops):
    source = roll(voter=list("ABCD"), x=cells)
    assert "--weight-column" in stop(source) if stops else totals(source) == ONE_EACH


@pytest.mark.parametrize(
    ("cells", "stops"),
    [
        ([0.5, 1.5, 2.5, None], True),
        ([1e20, 2e20, 3e-9, float("nan")], True),
        ([decimal.Decimal(n) / 4 for n in range(4)], True),
        (pa.array([1, 2, 1, 2], pa.uint8()).dictionary_encode(), True),
        ([True, False, True, True], False),
        ([datetime.date(2026, 1, day) for day in range(1, 5)], False),
        ([datetime.datetime(2026, 1, day) for day in range(1, 5)], False),
        ([b"\xff", b"\xfe", b"\x81", b"\x00"], False),
    ],
)
def test_typed_columns(cells, stops):
    source = roll("parquet", voter=list("ABCD"), x=cells)
    assert "--weight-column" in stop(source) if stops else totals(source) == ONE_EACH


@pytest.mark.parametrize("form", ["jsonl", "json", "parquet", "arrow", "pyarrow", "pandas", "polars"])
def test_nested_fields_are_columns(form):
    members = [{"holds": {"n": n}, "mail": mail} for n, mail in zip([70, 1, 1, 3], "wxxz", strict=True)]
    source = roll(form, member=members)
    assert re.search(r"--weight-column 'member.holds.n'.*'member.mail'.*--voter-column", stop(source))
    chosen = {"weight_column": "member.holds.n", "voter_column": "member.mail", "duplicates": "last"}
    assert totals(source, **chosen) == {"a": 70, "b": 4}


def test_one_message_names_every_column_in_doubt():
    frame = pd.DataFrame({"public_key": KEYS, "shares": [70, 1, 2, 3], "town": list("NNSS")})
    said = stop(write("r.csv", frame.to_csv()))
    assert re.search("'column 1', 'shares'.*--weight-column.*--voter-column 'town'", said)
    assert totals("r.csv", weight_column="shares", by="town") == {"a": 70, "b": 6}


def test_two_columns_whose_headings_differ_only_in_case():
    assert "--weight-column 'n'" in stop(roll(N=list("wxyz"), n=[9, 1, 2, 3]))
    assert totals(roll(N=["x"] * 4, n=["y"] * 4)) == ONE_EACH
    assert "--voter-column" in stop(roll("jsonl", mail=["w", None, "y", "z"], Mail=[None, "w", None, None]))


def test_an_unused_column_needs_no_encoding():
    def saved(*cells):
        return write("r.csv", csv_text(zip(KEYS, cells, strict=True), ["public_key", "x"]).encode("cp1252"))

    assert totals(saved("Zoë", "Zoé", "Zoe", "Åsa")) == ONE_EACH
    assert "--voter-column" in stop(saved("Zoë", "ZOË\xa0", "Zoe", "Åsa"))
    assert "--weight-column" in stop(saved("1\xa0250 €", "7 €", "8 €", "9 €"))


def test_a_column_of_voters_without_any_name_is_not_in_use():
    source = roll(voter=[""] * 4, weight=[1] * 4, mail=list("wxxz"))
    assert "--voter-column 'mail'" in stop(source)


def test_the_columns_weight_and_by_are_not_unused():
    source = roll(Weight=[5, 5, 1, 1], ward=[1, 1, 2, 2], shares=[7, 1, 2, 3])
    assert totals(source, no_weights=True, by="ward") == ONE_EACH
    assert totals(source, weight_column="shares", by="ward") == {"a": 7, "b": 6}


def test_a_key_shares_nothing_with_itself():
    rows = [*zip(KEYS, "wxyz", strict=True), [KEYS[0].upper(), "w"]]
    source = write("r.csv", csv_text(rows, ["public_key", "name"]))
    assert totals(source) == totals(source, voter_column="Public Key") == ONE_EACH


@pytest.mark.parametrize("empty", ["", " ", "\xa0", "NULL", "\\N"])
def test_empty_cells_share_nothing(empty):
    assert totals(roll(x=["w", empty, empty, "z"])) == ONE_EACH
    assert "--voter-column" in stop(roll(x=["w", empty, "w", "w"]))


@pytest.mark.parametrize(
    ("threads", "form"), [(1, "csv"), (3, "jsonl"), pytest.param(3, "pyarrow", marks=pytest.mark.slow)]
)
def test_doubts_across_blocks(small_blocks, threads, form):
    def long_roll(values):
        return FORMS[form]({"public_key": [key(i) for i in range(60)], "x": values}, "r")

    names = [f"m{i}" for i in range(60)]
    with lanecurve.options(threads=threads):
        assert totals(long_roll(names)) == totals(long_roll(["same"] * 60)) == ONE_EACH
        assert re.search(r"row 3\b.*row 60\b.*--voter-column", stop(long_roll([*names[:59], "M-02"])))
        for last in "other", None:
            assert "--voter-column" in stop(long_roll(["same"] * 59 + [last]))
        assert re.search(r"row 60\b.*--weight-column", stop(long_roll([None] * 59 + [5])))


def test_the_values_kept_are_bounded(small_blocks, monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._roll.unused._MOST_VALUES", 7)
    assert totals(roll(x=list("wxyz"), same=["s"] * 4)) == ONE_EACH
    source = roll(x=list("wxyz"), y=list("wxyz"))
    assert re.search("limit of 7 .*--voter-column public_key", stop(source))
    assert totals(source, voter_column="public_key") == ONE_EACH


NEARLY_ONE = [
    ("bo@x.org", "Bo@X.org"),
    ("Éa", "éa"),
    ("Straße", "STRASSE"),
    ("Iş\u0131k İnan", "IŞIK inan"),
    ("Ann", "\uff21nn"),
    ("\uff76\uff9e", "\u30ac"),
    ("St. Mary", "St Mary"),
    ("O'Neil", "O\u2019Neil"),
    ("Mary-Ann", "Mary Ann"),
    ("a.b", "ab"),
    ("0042", "42"),
    ("M-007", "m7"),
    ("2026-007", "2026/7"),
    ("123-045", "123045"),
    ("00", "0"),
    ("4217.0", "4217"),
    ("\uff10\uff17", "7"),
]
TWO = [("Zoë", "Zoe"), ("10", "1"), ("101", "11"), ("m0", "m"), ("Żak", "Zak"), ("कम", "काम")]


@pytest.mark.parametrize("pair", NEARLY_ONE + TWO)
@pytest.mark.parametrize(
    "column", ["voter", *(pytest.param(c, marks=pytest.mark.slow) for c in ("ward", "unused"))]
)
def test_names_that_are_nearly_one(pair, column):
    source = roll(**{column: [pair[0], "x", pair[1], "y"]})
    options = {"no_weights": True, "by": "ward" if column == "ward" else None}
    if pair in NEARLY_ONE:
        flag = "--voter-column" if column == "unused" else "--exact-names"
        assert re.search(rf"row 1 \(line 2\).*row 3 \(line 4\).*{flag}", stop(source, **options))
    assert totals(source, exact_names=pair in NEARLY_ONE, **options) == ONE_EACH


def test_groups_and_unused_values_may_be_nearly_one_too():
    source = roll(ward=["Ward 02", "x", "ward-2", "y"])
    assert re.search("groups 'Ward 02'.*'ward-2'.*--exact-names", stop(source, by="ward"))
    assert "--voter-column 'ward'" in stop(source)
    assert totals(source, by="ward", exact_names=True) == totals(source, exact_names=True) == ONE_EACH


def test_exact_names_are_still_tidied():
    names = ["Zoë Lee", "x", " Zoe\u0308\xa0Lee", "y"]
    assert totals(roll(voter=names), exact_names=True, duplicates="first") == {"a": 1, "b": 2}
    assert "--voter-column" in stop(roll(name=names), exact_names=True)


def test_groups_that_differ_in_an_invisible_character_are_nearly_one():
    assert "--exact-names" in stop(roll(ward=["North", "North\u200b", "S", "S"]), by="ward")


def test_likeness_against_regular_expressions():
    def forms(name):
        def bare(text):
            return re.sub(f"[ {re.escape(string.punctuation)}]", "", text)

        def short(text):
            return re.sub("(?<![0-9])0+(?=[0-9])", "", text)

        return {short(bare(name.lower())), bare(short(name.lower()))}

    chance = random.Random(20)
    for _ in range(300):
        names = ["".join(chance.choices("0001aA-", k=chance.randint(1, 5))) for _ in range(2)]
        found = first_alike(likeness_of("".join(f"{name}\n" for name in names).encode(), exact=False))
        assert found == ((0, 1) if forms(names[0]) & forms(names[1]) else None), names


@every_form
def test_a_key_listed_twice_with_weights(form):
    source = FORMS[form]({"public_key": [*KEYS, KEYS[1]], "weight": [7, 1, 2, 3, 1]}, "r")
    assert re.search("row 2.*row 5.*listed twice", stop(source))
    assert totals(source, no_weights=True) == ONE_EACH


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("column", ["voter", "weight"])
@pytest.mark.parametrize("form", ["csv", "jsonl", "parquet"])
def test_the_files_of_a_roll_have_the_same_columns(form, column, order):
    having = FORMS[form]({"public_key": KEYS[:2], column: [1, 2]}, "having")
    lacking = FORMS[form]({"public_key": KEYS[2:]}, "lacking")
    assert re.search(f"having.* has the column '{column}', but lacking", stop([having, lacking][::order]))
    assert totals([having, lacking], no_weights=True, voter_column="public_key") == ONE_EACH


def test_a_value_shared_across_files():
    files = [
        FORMS["csv"]({"public_key": KEYS[:2], "E-Mail": ["w", "x"]}, "one"),
        FORMS["jsonl"]({"public_key": KEYS[2:], "email": ["y", "w"]}, "other"),
    ]
    assert re.search(r"one.csv row 1.*other.jsonl row 2.*--voter-column 'E-Mail'", stop(files))
    assert totals(files, voter_column="E-Mail", duplicates="first") == {"a": 1, "b": 2}


def test_some_json_entries_without_a_weight():
    source = roll("jsonl", weight=[5, 1, None, 1])
    assert re.search(r"row 3 \(line 3\): the weight is missing.*--no-weights", stop(source))


def test_folders_below_the_roll_are_columns():
    for shares, keys in (70, KEYS[:1]), (2, KEYS[1:]):
        write(f"weight=0/r/shares={shares}/part.parquet", parquet_bytes(pa.table({"public_key": keys})))
    assert "--weight-column 'shares'" in stop("weight=0/r")
    assert totals("weight=0/r", weight_column="shares") == {"a": 70, "b": 6}


def test_a_named_index_is_a_column_and_an_unnamed_one_is_not():
    frame = pd.DataFrame({"public_key": KEYS, "weight": [7, 1, 2, 3]}, index=[5, 5, 9, 8])
    assert totals(frame.set_index("weight")) == totals(frame) == {"a": 7, "b": 6}
    assert totals(frame[["public_key"]]) == ONE_EACH


@pytest.mark.parametrize("heading", ["weight", "voter", "shares"])
def test_formulas_that_were_never_calculated(heading):
    frame = pd.DataFrame({"public_key": KEYS, heading: ["=70+0", "=1+0", "=2+0", "=3+0"]})
    for engine in "xlsxwriter", "openpyxl":
        frame.to_excel("r.xlsx", index=False, engine=engine)
        assert "formula" in stop("r.xlsx")


def test_a_list_of_web_keys_has_nothing_but_keys():
    def listed(**more):
        spelt = lanecurve.encode([bytes.fromhex(k) for k in KEYS], "base64url")
        keys = [{"kty": "OKP", "crv": "Ed25519", "x": x.rstrip("="), "kid": "k", **more} for x in spelt]
        return write("r.txt", "\n".join(map(json.dumps, keys)))

    assert totals(listed()) == ONE_EACH
    assert "header" in stop(listed(shares=5))


@pytest.mark.parametrize("heading", ["voter", "weight", "ward", "unused"])
def test_no_error_quotes_a_secret_key(heading):
    seed = hashlib.sha256(b"seed").hexdigest()
    source = roll(**{heading: [seed, seed.upper(), "1", "2"]})
    assert seed[:16] not in stop(source, by="ward" if heading == "ward" else None).lower()
