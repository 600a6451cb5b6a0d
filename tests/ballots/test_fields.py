"""Messages that are parsed in bulk give just what they give one by one."""

import random

import pyarrow as pa
import pytest

from lanecurve.ballots._count import fields as _fields
from lanecurve.ballots._read.json import Fault, read_object

NAMES = ["choice", "n", "élection"]
EXAMPLES = [
    b'{"choice": "a", "n": 12, "x": 1.5}',
    b'{"x":{"choice":"inner","y":[1,2]},"choice":7,"z":[{"n":null}]}',
    '\n{\n "élection": "é\\u00e9\\n\\/",\n "choice": "2020-01-01",\n "": []\n}\n'.encode(),
    b'{"other": true}',
]
PIECES = [
    *(bytes([byte]) for byte in b'"\\{}[]:, \n\t\r\0\x1f\x7f\xff\xc3-+.e019'),
    *(b"\\u0000", b"\\ud800", b"\\ud83d\\ude00", b"\\uffff", b"\\x", b"\xed\xa0\x80", b"\xef\xbb\xbf"),
    *(b"9" * 17, b"9" * 19, b"1e999", b"-0", b"NaN", b"true", b"null", b'"choice": 1,', b',"n":2', b"{}"),
]


def assert_same(messages):
    faults, columns = _fields.read_fields(pa.array(messages, pa.large_binary()), NAMES)
    for row, message in enumerate(messages):
        expected = read_object(message)
        if not isinstance(expected, Fault):
            expected = [expected.get(name) for name in NAMES]
        found = [columns[name].values[columns[name].codes[row]] for name in NAMES]
        assert repr(faults.get(row) or found) == repr(expected), message


@pytest.mark.parametrize("example", EXAMPLES)
def test_like_messages_are_parsed_in_bulk(monkeypatch, example):
    alone = []
    monkeypatch.setattr(_fields, "read_object", lambda message: alone.append(message) or read_object(message))
    assert_same([example] * 100)
    assert len(alone) == 1


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_small_change_to_the_example(example):
    changes = [
        example[:at] + piece + example[at + cut :]
        for at in range(len(example) + 1)
        for piece in [b"", *PIECES]
        for cut in (0, 1)
    ]
    assert_same([example, *changes, example])


@pytest.mark.parametrize(
    "odd",
    [
        b"?",
        b'{"choice": null}',
        b'{"choice": ["a", "b"], "n": [[1], [2]]}',
        b'{"\\ud800": 1, "choice": "a"}',
        b'{"\\u0063hoice": "a"}',
        b'{"choice": 100000000000000000000}',
        b'{"x": ' + b"[" * 60 + b"]" * 60 + b"}",
        b"{" + b",".join(b'"%d": 1' % i for i in range(300)) + b"}",
    ],
    ids=range(8),
)
def test_a_message_that_makes_no_template(odd):
    assert_same([odd, *random.Random(1).choices([odd, *EXAMPLES], k=150)])
