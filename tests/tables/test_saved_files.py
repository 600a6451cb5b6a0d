"""Files as people save them give the clean file's result, and ambiguous ones say what settles them."""

import base64
import csv
import gzip
import json
import re

import pytest
from support.elections import (
    HEADER,
    MIXED_COUNTS,
    MIXED_REJECTS,
    csv_text,
    forged,
    jsonl_text,
    key,
    mixed,
    parquet_bytes,
    rejected,
    signed,
    signer,
    write,
    zstd,
)

import lanecurve
from lanecurve import ballots

ROWS = mixed()
CLEAN = csv_text(ROWS)
LINES = jsonl_text(ROWS)


def recoded(encode):
    return csv_text([[encode(bytes.fromhex(k)), m, encode(bytes.fromhex(s))] for k, m, s in ROWS])


def base58(data):
    return lanecurve.encode(data, "base58")


SAVED = {
    "clean.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "bom-quoted.csv": csv_text(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16be.csv": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf32.csv": CLEAN.encode("utf-32"),
    "excel-unicode.txt": csv_text(ROWS, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "crlf.csv": csv_text(ROWS, lineterminator="\r\n"),
    "crcrlf.csv": csv_text(ROWS, lineterminator="\r\r\n"),
    "cr.csv": csv_text(ROWS, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no-last-newline.csv": CLEAN[:-1],
    "semicolons.csv": csv_text(ROWS, delimiter=";"),
    "tabs.tsv": csv_text(ROWS, delimiter="\t"),
    "tabs.csv": csv_text(ROWS, delimiter="\t"),
    "bars.csv": csv_text(ROWS, delimiter="|"),
    "sep.csv": "\ufeffsep=^\r\n" + csv_text(ROWS, delimiter="^"),
    "spaced.csv": csv_text(ROWS, delimiter="\1", quoting=csv.QUOTE_ALL).replace("\1", ", "),
    "spaced-header.csv": csv_text(ROWS, ["public_key", " message", " signature"]),
    "header-case.csv": csv_text(ROWS, ["PUBLIC KEY", "Message ", "Signature"]),
    "header-hyphen.csv": csv_text(ROWS, ["Public-Key", "message", "signature"]),
    "title.csv": 'Ballots; 2026, "final\n\nexported,message,\n' + CLEAN,
    "title-with-id.csv": f"Election,{'ab' * 32}\n" + CLEAN,
    "blank-rows.csv": "\n,,\n"
    + csv_text([*ROWS[:2], [], ["", "", ""], [" "], *ROWS[2:]])
    + '"","",""\n,\n\n',
    "columns.csv": csv_text(
        [["é", s, m, "", k] for k, m, s in ROWS], ["n", "signature", "message", "", "public_key"]
    ),
    "many-columns.csv": csv_text([row + [""] * 600 for row in ROWS], HEADER + [f"c{i}" for i in range(600)]),
    "latin1-elsewhere.csv": csv_text([[*row, "\udce9"] for row in ROWS], [*HEADER, "nam\udce9"]),
    "upper-hex.csv": recoded(lambda b: b.hex().upper()),
    "0x.csv": recoded(lambda b: " 0x" + b.hex()),
    "base64.csv": recoded(lambda b: base64.b64encode(b).decode()),
    "unpadded.csv": recoded(lambda b: base64.b64encode(b).decode().rstrip("=")),
    "urlsafe.csv": recoded(lambda b: base64.urlsafe_b64encode(b).decode().rstrip("=")),
    "both.csv": recoded(lambda b: b.hex() if b[0] % 2 else base64.b64encode(b).decode()),
    "a.csv.gz": gzip.compress(CLEAN.encode()),
    "members.csv.gz": gzip.compress(CLEAN[:99].encode()) + gzip.compress(CLEAN[99:].encode()),
    "a.csv.zst": zstd(CLEAN.encode()),
    "frames.csv.zst": zstd(CLEAN[:99].encode()) + zstd(CLEAN[99:].encode()),
    "gzip-unnamed": gzip.compress(CLEAN.encode("utf-16")),
    "clean.jsonl": LINES,
    "unnamed-lines": LINES,
    "windows.ndjson": ("\n" + LINES + " \n").replace("\n", "\r\n").encode("utf-16"),
    "names.jsonl": jsonl_text([[7, *row[::-1]] for row in ROWS], ["n", "Signature", "MESSAGE", "public-key"]),
    "a.jsonl.zst": zstd(LINES.encode("utf-8-sig")),
    "clean.parquet": parquet_bytes(ROWS),
    "groups-unnamed": parquet_bytes(ROWS, row_group_size=2, use_dictionary=False, compression="zstd"),
    "a.parquet.gz": gzip.compress(parquet_bytes(ROWS)),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_file_gives_the_clean_result(name):
    report = ballots.verify(write(name, SAVED[name]))
    assert (report.counts, rejected(report)) == (MIXED_COUNTS, MIXED_REJECTS)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "content",
    [CLEAN + CLEAN.partition("\n")[2] * 4, LINES * 5, parquet_bytes(ROWS * 5, row_group_size=4)],
    ids=["csv", "jsonl", "parquet"],
)
def test_result_is_independent_of_blocks_threads_and_back_end(small_blocks, backend, threads, content):
    with lanecurve.options(threads=threads):
        report = ballots.verify(write("ballots", content))
    assert report.counts == {name: 5 * count for name, count in MIXED_COUNTS.items()}
    assert rejected(report) == [(6 * i + row, category) for i in range(5) for row, category in MIXED_REJECTS]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (
            csv_text(ROWS, ["pk", "Signed text", "sig"]),
            {"key_column": "pk", "message_column": "signed_text", "signature_column": "SIG"},
        ),
        (csv_text(ROWS, None), {"no_header": True}),
        (
            csv_text([[s, "", k, m] for k, m, s in ROWS], None, delimiter=";"),
            {
                "no_header": True,
                "key_column": 3,
                "message_column": "4",
                "signature_column": 1,
                "delimiter": ";",
            },
        ),
        (csv_text(ROWS, delimiter=":"), {"delimiter": ":"}),
        (csv_text(ROWS, delimiter="§"), {"delimiter": "§"}),
        (csv_text(ROWS, delimiter="\t"), {"delimiter": "\\t"}),
        (csv_text(ROWS, delimiter="\t"), {"format": "tsv"}),
        (LINES, {"format": "jsonl"}),
        (csv_text([[*row, "x"] for row in ROWS], [*HEADER, "Message"]), {"message_column": "message"}),
        (recoded(base58), {"key_encoding": "base58", "signature_encoding": "base58"}),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_options_settle_how_a_file_is_read(content, options):
    report = ballots.verify(write("a.csv", content), **options)
    assert (report.counts, rejected(report)) == (MIXED_COUNTS, MIXED_REJECTS)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (csv_text(ROWS, None), {}, "--no-header"),
        (
            csv_text(ROWS, ["pk", "message", "signature"]),
            {},
            "'public_key' among 'pk'.*--key-column.*--public-key",
        ),
        (csv_text(ROWS, ["public_key", "text", "signature"]), {}, "--message-column"),
        (jsonl_text(ROWS, ["public_key", "message", "sig"]), {}, "'sig'.*--signature-column"),
        (parquet_bytes(ROWS), {"signature_column": "sig"}, "no column 'sig'"),
        (csv_text(ROWS, delimiter=":"), {}, "--delimiter"),
        (
            csv_text([[*r, ""] for r in ROWS], [*HEADER, "Message"]),
            {},
            "'message' and 'Message'.*--message-column",
        ),
        (csv_text([[*r, ""] for r in ROWS], [*HEADER, "message"]), {"message_column": "message"}, "rename"),
        (csv_text([ROWS[0], HEADER, ROWS[1]], None), {}, "line 1 looks like a data row"),
        (CLEAN.encode("utf-16-le"), {}, "UTF-16 without a byte-order mark"),
        (LINES.encode("utf-16-be"), {}, "UTF-16 without a byte-order mark"),
        (csv_text(ROWS, None), {"no_header": True, "signature_column": 9}, "no row has 9 fields"),
        (CLEAN, {"no_header": True, "key_column": "public_key"}, "--key-column must be a number"),
        (CLEAN, {"no_header": True, "key_column": 0}, "--key-column must be a number from 1"),
        (LINES, {"no_header": True, "format": "jsonl"}, "--no-header does not apply"),
        (
            json.dumps([dict(zip(HEADER, ROWS[0], strict=True))], indent=1),
            {"format": "jsonl"},
            "--format json",
        ),
        (b"\xd0\xcf\x11\xe0 and so on", {}, "save it as .xlsx"),
        (CLEAN, {"rules": "lax"}, "--rules must be one of"),
        (CLEAN, {"delimiter": '"'}, "--delimiter must be"),
        (CLEAN, {"delimiter": ""}, "--delimiter must be"),
        (CLEAN, {"public_key": "ab" * 16}, "--public-key is not"),
        (CLEAN, {"public_key": key(0), "key_column": "k"}, "not both"),
        ("", {}, "has no bytes"),
        (gzip.compress(b""), {}, "has no bytes"),
        ("\n", {}, "no rows"),
        (csv_text([["", "", ""]]), {}, "no rows"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_what_cannot_be_read_names_the_cause_and_the_option(content, options, message):
    with pytest.raises(ballots.BallotError, match=message):
        ballots.verify(write("ballots", content), **options)


SEED = bytes(range(140, 172))


@pytest.mark.parametrize(
    "content",
    [f"{key(0)},{SEED.hex()}", f"{key(0)}\n{key(1)};{SEED.hex()}", str(list(SEED)), b"a," + SEED],
    ids=range(4),
)
def test_no_error_shows_what_could_be_a_secret_key(content):
    votes, name = write("a.csv", CLEAN), write("secret", content)
    for run in (lambda: ballots.verify(name), lambda: ballots.tally(votes, roll=name)):
        with pytest.raises(ballots.BallotError) as caught:
            run()
        assert not re.search(f"{SEED.hex()[20:28]}|141|x8d|\ufffd", str(caught.value))


def test_one_signer_in_every_spelling():
    rows = [signed(1, "a\nb")[1:], forged(signed(1, "c\nd"))[1:], signed(2, "e")[1:]]
    raw = bytes.fromhex(key(1))
    ssh = "ssh-ed25519 " + base64.b64encode(b"\0\0\0\x0bssh-ed25519\0\0\0\x20" + raw).decode()
    write("a.csv", csv_text(rows, HEADER[1:]))
    for spelling in (key(1), base64.b64encode(raw).decode(), ssh, raw, signer(1).verify_key):
        report = ballots.verify("a.csv", public_key=spelling)
        assert rejected(report) == [(2, "invalid"), (3, "invalid")]
        assert report.to_dict()["options"]["public_key"] == key(1)
    assert (
        ballots.verify(write("b.csv", csv_text(rows, None)), public_key=raw, no_header=True).counts["valid"]
        == 1
    )


VERBATIM = [
    "",
    " ",
    " a ",
    "0012",
    "12e4",
    "NA",
    "null",
    "true",
    "e\u0301",
    "\ufeffa",
    "\uff01",
    "a\r\nb",
    "a\rb",
    "\n",
    '"',
    '""',
    "\\",
    "a\0b",
    '{"a" : 1.0}',
    "#",
]


@pytest.mark.parametrize("form", ["csv", "message first", "message last", "jsonl", "parquet"])
def test_messages_are_read_verbatim(form):
    rows = [signed(1, message) for message in VERBATIM]
    order = {"message first": (1, 0, 2), "message last": (0, 2, 1)}.get(form, (0, 1, 2))

    def line(row):  # Python 3.10's writer refuses a zero byte
        return (
            ",".join(
                '"' + row[i].replace('"', '""') + '"' if set(row[i]) & set('"\r\n') else row[i] for i in order
            )
            + "\r\n"
        )

    content = {"jsonl": jsonl_text(rows), "parquet": parquet_bytes(rows)}.get(form)
    report = ballots.verify(write("a", content or "".join(map(line, [HEADER, *rows]))))
    assert (report.counts["valid"], report.rejects) == (len(rows), [])


def test_a_message_that_starts_like_a_byte_order_mark_keeps_it():
    k, m, s = signed(1, "\ufeffa")
    assert ballots.verify(write("a.csv", f"message,public_key,signature\n{m},{k},{s}\n")).counts["valid"] == 1


def test_unquoted_json_in_a_tsv_keeps_its_quotes():
    rows = [HEADER, signed(1, '{"a": "5\\" disk"}'), signed(2, '{"b": ""}')]
    assert ballots.verify(write("a.tsv", "".join("\t".join(row) + "\n" for row in rows))).counts["valid"] == 2


def test_hex_that_looks_like_numbers_is_hex():
    rows = [[key(1), text, signed(1, bytes.fromhex(text))[2]] for text in ("0012", "12e4", "00", "")]
    assert ballots.verify(write("a.csv", csv_text(rows)), message_encoding="hex").counts["valid"] == 4


@pytest.mark.parametrize("content", [jsonl_text, parquet_bytes])
def test_an_empty_message_is_not_a_missing_one(content):
    k, _, s = signed(1, "")
    report = ballots.verify(write("a", content([[k, "", s], [k, None, s]])))
    assert rejected(report, "row", "category", "reason") == [(2, "malformed", "the message is missing")]
