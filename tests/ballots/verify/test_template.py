"""Signed bytes that are built from several columns."""

import json

import pandas as pd
import pyarrow as pa
import pytest
from support.elections import csv_text, key, parquet_bytes, rejected, signed, table, write

from lanecurve import ballots

NAMES = ["public_key", "sent", "Text", "signature"]
TEMPLATE = "{{{sent}}}é{text}{sent}"


def row(sent, text, signed_as=None):
    return [key(1), sent, text, signed(1, signed_as or f"{{{sent}}}é{text}{sent}")[2]]


ROWS = [row(1700, 'a "b"\n{c}'), row(-5, ""), row(2**63 - 1, "é"), row(1, "x", "other")]


@pytest.mark.parametrize(
    "source",
    [
        lambda: write("a.csv", csv_text(ROWS, NAMES)),
        lambda: write("a.json", json.dumps(table(ROWS, NAMES).to_pylist())),
        lambda: write("a.parquet", parquet_bytes(table(ROWS, NAMES))),
        lambda: pd.DataFrame(ROWS, columns=NAMES, dtype=object),
    ],
)
def test_text_and_integers_go_in_as_written(small_blocks, source):
    report = ballots.verify(source(), message_template=TEMPLATE)
    assert (report.counts["valid"], rejected(report)) == (3, [(4, "invalid")])


@pytest.mark.parametrize("value", ["1.0", "1e3", "true", "null", "[1]", '{"a": 1}'])
def test_any_other_json_value_makes_its_row_malformed(value):
    def line(sent):
        k, _, s = signed(1, sent)
        return f'{{"public_key": "{k}", "sent": {sent}, "signature": "{s}"}}\n'

    report = ballots.verify(
        write("a.jsonl", line("-0") + line(value) + line("9" * 99)), message_template="{sent}"
    )
    assert (report.counts["valid"], rejected(report)) == (2, [(2, "malformed")])
    assert "--message-template" in report.rejects[0]["reason"]


@pytest.mark.parametrize("value", [1.0, True, [1], None])
def test_so_does_any_other_typed_value(value):
    k, _, s = signed(1, "1")
    for make in (pa.table, pd.DataFrame):
        rows = make({"public_key": [k], "sent": [value], "signature": [s]})
        assert rejected(ballots.verify(rows, message_template="{sent}")) == [(1, "malformed")]


def test_the_result_is_decoded_and_columns_may_be_numbers():
    k, _, s = signed(1, b"\x01\xff" + bytes.fromhex(key(1)))
    options = {"no_header": True, "signature_column": 3, "message_encoding": "hex"}
    assert (
        ballots.verify(write("a.csv", f"{k},ff,{s}"), message_template="01{2}{1}", **options).counts["valid"]
        == 1
    )


def test_a_message_past_the_limit_is_malformed():
    rows = table([row(1, "x" * (9 << 20))], NAMES)
    assert "larger than" in ballots.verify(rows, message_template="{text}{text}").rejects[0]["reason"]


@pytest.mark.parametrize(
    ("template", "options", "message"),
    [
        ("{sent", {}, "lone { at character 1"),
        ("{sent}}", {}, "lone } at character 7"),
        ("{}", {}, "lone {"),
        ("{{sent}}", {}, "names no column"),
        ("{absent}", {}, "no column 'absent'.*--message-template"),
        ("{sent!r}", {}, "no column 'sent!r'"),
        ("{sent}", {"no_header": True}, "takes numbers"),
    ],
)
def test_a_bad_template_names_its_fault(template, options, message):
    with pytest.raises(ballots.BallotError, match=message):
        ballots.verify(write("a.csv", csv_text(ROWS, NAMES)), message_template=template, **options)
