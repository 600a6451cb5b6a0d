"""The quick proof that a whole block of CSV is regular never says more than the pattern does."""

import itertools
import random

import pytest

from lanecurve.ballots._arrow import cut
from lanecurve.ballots._read import csv as _csv
from lanecurve.ballots._read.csv import regular as _regular
from lanecurve.ballots._read.csv.layout import Layout

ALPHABET = [b"a", b",", b'"', b"\n", b"\r", b"\xef", b"\0"]


def proved(text, width):
    lines, layout = cut(text, _csv._line_offsets(text, b"\n")), Layout(b",", width, {})
    quick = _regular._all_by_the_book(text, len(lines), layout)
    assert not quick or _regular._matching(lines, layout).all(), text
    return quick


@pytest.mark.parametrize("width", [1, 2, 3])
def test_every_short_text(width):
    texts = (b"".join(text) + b"\n" for n in range(6) for text in itertools.product(ALPHABET, repeat=n))
    assert sum(proved(text, width) for text in texts) > 50


def test_sound_blocks_are_proved_and_damaged_ones_only_if_still_sound():
    chance, outcomes = random.Random(7), set()
    fields = [b"", b"ab", b'""', b'"a,b"', b'"a""b"', b'""""', b'"\xef"', b"a\xef"]
    for _ in range(3000):
        width, end = chance.randint(1, 4), chance.choice([b"\n", b"\r\n"])
        text = b"".join(b",".join(chance.choices(fields, k=width)) + end for _ in range(chance.randint(1, 4)))
        assert proved(text, width), text
        for _ in range(3):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(ALPHABET) + text[at + chance.randint(0, 1) :]
            outcomes.add(proved(text, width))
    assert outcomes == {True, False}


def test_a_line_feed_ends_no_record_where_lines_end_in_carriage_returns():
    text = b"a,b\r\nc,d\n"
    lines = cut(text, _csv._line_offsets(text, b"\r"))
    assert _regular.whole_records(text, lines, b"\r", Layout(b",", 2, {})).tolist() == [True, False]
