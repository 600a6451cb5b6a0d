"""Every row of a damaged file is accounted for, or the run stops."""

import csv
import gzip
import io
import json
import random

import pyarrow as pa
import pytest
from support.elections import (
    HEADER,
    csv_text,
    jsonl_text,
    key,
    parquet_bytes,
    rejected,
    signed,
    vote,
    write,
    zstd,
)

from lanecurve import ballots

LIMIT = 16 << 20
K, M, S = signed(1, "yes")
GOOD = f"{K},{M},{S}\n"
GOOD_JSON = jsonl_text([[K, M, S]])
TOP = ",".join(HEADER) + "\n"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"{K},{M}", "fewer than the table's 3 fields"),
        (f"{K},{M},{S},", "more than the table's 3 fields"),
        ("x," * 100, "more than the table's 3 fields"),
        (f"{K},\udcff,{S}", "message is not valid UTF-8"),
        (f"{K[:-1]}\udcff,{M},{S}", "public key does not decode"),
        (f",{M},{S}", "public key does not decode"),
        (f"{K},{M},{S}00", "signature does not decode"),
        (f'{K},"{M},{S}', "quote is not closed"),
        (f'{K},"{M}"x,{S}', "text follows a closing quote"),
        ('"', "quote is not closed"),
        ("\0\0\0", "fewer"),
        (TOP[:-1], "public key does not decode"),
    ],
    ids=range(12),
)
@pytest.mark.parametrize(
    "neighbour",
    [GOOD, csv_text([vote(2, "a")], None), csv_text([[K, M, S]], None, quoting=csv.QUOTE_ALL)],
    ids=["plain", "json", "quoted"],
)
def test_a_bad_line_costs_only_itself(line, reason, neighbour):
    for before in (0, 2, 4):
        report = ballots.verify(
            write("a.csv", TOP + neighbour * before + line + "\n" + neighbour * (4 - before))
        )
        assert report.counts == {"rows": 5, "valid": 4, "invalid": 0, "malformed": 1}
        assert rejected(report, "row", "line") == [(before + 1, before + 2)]
        assert reason in report.rejects[0]["reason"]


def test_lines_count_titles_blanks_and_quoted_breaks_but_rows_do_not():
    text = (
        "sep=,\nTitle\n"
        + TOP
        + csv_text([signed(1, "a\nb\rc\r\nd")], None)
        + "\n,,\nshort\n"
        + GOOD
        + "short"
    )
    assert rejected(ballots.verify(write("a.csv", text)), "row", "line") == [(2, 9), (4, 11)]


JOINED_ROWS = {
    "far apart": (TOP + f'{K},"no,{S}\n' + GOOD * 2 + ",".join(signed(2, 'a 5"')) + "\n" + GOOD, 4),
    "neighbours": (TOP + f'{K},"yes,{S}\n{K},yes",{S}\n' + GOOD, 1),
    "in an unread column": (f'{TOP[:-1]},note\n{GOOD[:-1]},"oops\n{GOOD[:-1]},fine\n{GOOD[:-1]},5"\n', 2),
    "in the key": (TOP + f'"{GOOD}{K}",{M},{S}\n' + GOOD, 1),
    "in the signature": (TOP + f'{K},{M},"{S}\n{GOOD[:-1]}"\n' + GOOD, 1),
    "after a cut": (TOP + f'{K},"cu\n' + ",".join(signed(2, '5"')) + "\n", 1),
}


@pytest.mark.parametrize("name", JOINED_ROWS)
def test_rows_that_stray_quotes_may_have_joined_stop_the_run(small_blocks, name):
    text, valid = JOINED_ROWS[name]
    with pytest.raises(ballots.BallotError, match=r"a\.csv: line 2: .*--line-breaks"):
        ballots.verify(write("a.csv", text))
    counts = ballots.verify("a.csv", line_breaks="never").counts
    assert (counts["rows"], counts["valid"]) == (text.count("\n") - 1, valid)


@pytest.mark.parametrize("sign", [signed, lambda voter, message: [K, message, S]])
def test_a_message_that_holds_rows_is_one_row_once_the_option_says_so(small_blocks, sign):
    write("a.csv", csv_text([sign(2, "see:\n" + GOOD * 9), [K, M, S]]))
    with pytest.raises(ballots.BallotError, match="--line-breaks quoted"):
        ballots.verify("a.csv")
    counts = ballots.verify("a.csv", line_breaks="quoted").counts
    assert (counts["rows"], counts["valid"]) == (2, 1 + (sign is signed))


@pytest.mark.parametrize("line", [f'{K},"{M},{S}', f'{K},"{M}"x,{S}', f'{K},5" disk,{S}', f'{K},{M},"{S}'])
@pytest.mark.parametrize("after", ["", GOOD])
def test_a_quote_that_breaks_rfc_4180_stops_a_run_that_asks_for_it(line, after):
    with pytest.raises(ballots.BallotError, match=r"line 3: .*--line-breaks never"):
        ballots.verify(write("a.csv", f"{TOP}{GOOD}{line}\n{after}"), line_breaks="quoted")


@pytest.mark.parametrize("seed", range(4))
def test_random_well_formed_files_read_as_the_csv_module_reads_them(small_blocks, seed):
    chance = random.Random(seed)
    messages = [
        "".join(chance.choices('a,;"\n\r\t é\\', k=chance.choice([0, 1, 3, 9, 900]))) for _ in range(60)
    ]
    rows = [signed(i % 3, message) for i, message in enumerate(messages)]
    text = csv_text(rows, delimiter=",;\t,"[seed], lineterminator="\r\n")
    assert list(csv.reader(io.StringIO(text, newline=""), delimiter=",;\t,"[seed]))[1:] == rows
    report = ballots.verify(write("a.csv", text))
    assert (report.counts["rows"], report.rejects) == (60, [])


@pytest.mark.parametrize("seed", range(8))
def test_random_damage_never_loses_an_undamaged_line(small_blocks, seed):
    chance = random.Random(seed)
    lines = [
        csv_text([signed(i % 3, chance.choice(["a", "b,c", '{"d": "e"}'][: 1 + seed % 3]))], None)[:-1]
        for i in range(50)
    ]
    damaged = chance.sample(range(50), 15)
    for i in damaged:
        at = chance.choice([0, 65, 66, 67, len(lines[i]), chance.randrange(len(lines[i]))])
        lines[i] = (
            lines[i][:at] + chance.choice(['"', '"', '",', ',"']) + chance.choice([lines[i][at:]] * 3 + ["x"])
        )
    report = ballots.verify(write("a.csv", TOP + "\n".join(lines)), line_breaks="never")
    assert report.counts["rows"] == 50
    assert {reject["line"] - 2 for reject in report.rejects} <= set(damaged)


def test_bad_utf16_fails_only_its_row():
    text = (TOP + f"{K},\ud800,{S}\n" + GOOD + GOOD[:-1]).encode("utf-16", "surrogatepass")
    assert rejected(ballots.verify(write("a.csv", text[:-1]))) == [(1, "malformed"), (3, "malformed")]


def nested(depth):
    return GOOD_JSON[:-2] + ', "x": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (GOOD_JSON[:90], "not one whole JSON object"),
        (GOOD_JSON[:-1] * 2, "not one whole JSON object"),
        ("[1]", "not one whole JSON object"),
        (GOOD_JSON[:-2] + ', "x": nan}', "not one whole JSON object"),
        (GOOD_JSON[:-2] + ', "message": "no"}', "repeats a field"),
        (GOOD_JSON[:-2] + ', "Message": "no"}', "repeats a field"),
        (GOOD_JSON[:-1].replace("yes", "\udcff"), "line is not valid UTF-8"),
        (GOOD_JSON[:-1].replace("yes", "\\ud800"), "message is not valid UTF-8"),
        (GOOD_JSON[:-1].replace('"yes"', '{"choice": 1}'), "message is a value of the wrong type"),
        (GOOD_JSON[:-1].replace('"yes"', "12"), "wrong type"),
        (json.dumps({"public_key": K, "message": M}), "signature is missing"),
        (nested(65), "more than 64 deep"),
        ("[" * 1_000_000, "more than 64 deep"),
    ],
    ids=range(13),
)
def test_a_bad_json_line_costs_only_itself(line, reason):
    report = ballots.verify(write("a.jsonl", f"{line}\n{GOOD_JSON}\n{GOOD_JSON}{line}"))
    assert report.counts == {"rows": 4, "valid": 2, "invalid": 0, "malformed": 2}
    assert rejected(report, "row", "line") == [(1, 1), (4, 5)]
    assert reason in report.rejects[0]["reason"]


def test_json_may_be_64_deep_and_brackets_in_strings_do_not_count():
    text = nested(64) + "\n" + jsonl_text([signed(1, '\\"' + "[{" * 100 + "\\")])
    assert ballots.verify(write("a.jsonl", text)).counts["valid"] == 2


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv.gz", gzip.compress((TOP + GOOD * 9).encode())),
        ("a.jsonl.gz", gzip.compress((GOOD_JSON * 9).encode())),
        ("a.csv.zst", zstd((TOP + GOOD * 9).encode())),
        ("a.parquet", parquet_bytes([[K, M, S]])),
    ],
    ids=["gzip", "gzip jsonl", "zstd", "parquet"],
)
def test_a_cut_off_file_stops_the_run(name, data):
    write("whole.csv", TOP + GOOD)
    for size in {*range(12), *range(0, len(data), 41), *range(len(data) - 12, len(data))}:
        with pytest.raises(ballots.BallotError, match=f"{name}: .*cut off"):
            ballots.verify(["whole.csv", write(name, data[:size])])


def test_checksums_are_checked():
    packed = bytearray(gzip.compress((TOP + GOOD).encode()))
    packed[-6] ^= 1
    pages = parquet_bytes([[K, M, S]], compression="none", write_page_checksum=True, write_statistics=False)
    for data in (bytes(packed), pages.replace(b"yes", b"yet")):
        with pytest.raises(ballots.BallotError, match="damaged"):
            ballots.verify(write("a", data))


def padded(size):
    """A valid line of `size` bytes, and its line end."""
    return ",".join(signed(1, "a" * (size - 194))) + "\r\n"


def test_the_row_limit_is_exact():
    report = ballots.verify(write("a.csv", TOP + padded(LIMIT) + f"{K},{'a' * (LIMIT - 193)},{S}\n" + GOOD))
    assert rejected(report, "line", "category", "reason") == [
        (3, "malformed", "the row is larger than 16 MiB")
    ]
    assert report.counts["valid"] == 2


@pytest.mark.parametrize(
    "content",
    [
        lambda: TOP + GOOD + f'{K},"' + "a" * 2 * LIMIT + f'",{S}\n' + GOOD,
        lambda: TOP + GOOD + " " * (LIMIT + 2**21) + GOOD + GOOD,
        lambda: TOP + GOOD + f'{K},"' + "a line, and more\n" * (LIMIT // 14) + f'",{S}\n' + GOOD,
        lambda: GOOD_JSON + jsonl_text([[K, "a" * LIMIT, S]]) + GOOD_JSON,
        lambda: parquet_bytes([[K, M, S], [K, "a" * LIMIT, S], [K, M, S]]),
    ],
    ids=["line", "spaces", "quoted lines", "jsonl", "parquet"],
)
def test_a_row_past_the_limit_is_one_malformed_row(content):
    report = ballots.verify(write("a", content()))
    assert rejected(report, "row", "reason") == [(2, "the row is larger than 16 MiB")]
    assert report.counts["valid"] == 2


@pytest.mark.slow
def test_an_unclosed_quote_above_more_than_the_limit_loses_nothing():
    count = LIMIT // len(GOOD) + 9000
    with pytest.raises(ballots.BallotError, match=r"line 2: .*--line-breaks"):
        ballots.verify(write("a.csv", TOP + f'{K},"no,{S}\n' + GOOD * count))
    report = ballots.verify("a.csv", line_breaks="never")
    assert (report.counts["valid"], rejected(report, "line")) == (count, [(2,)])


def test_bad_text_in_a_parquet_string_fails_only_its_row():
    messages = pa.array([b"\xff", b"yes"]).view(pa.string())
    data = parquet_bytes(pa.table([[key(1)] * 2, messages, [S] * 2], HEADER))
    assert rejected(ballots.verify(write("a", data)), "row", "line", "category") == [(1, None, "malformed")]
