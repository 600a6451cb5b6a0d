"""SHA-256 and SHA-512 against `hashlib`."""

import hashlib
import random

import numpy as np
import pytest

import lanecurve
from lanecurve import hashes

MOST_WAYS = 16  # messages that any back end hashes at once
DATA = random.Random("hashes").randbytes(2**16)


def check(name, messages, column=None):
    digests = getattr(hashes, name)(messages if column is None else column)
    assert (digests.dtype, digests.shape) == (np.uint8, (len(messages), hashlib.new(name).digest_size))
    assert digests.tobytes() == b"".join(hashlib.new(name, message).digest() for message in messages)


def test_every_length_in_every_lane(on_every_path):
    # Rows of one length start and end together, so each run of them fills the lanes afresh. It takes 48 rows
    # to do that for 16 lanes and for 3 streams.
    check(on_every_path, [DATA[row:][:length] for length in range(301) for row in range(3 * MOST_WAYS)])


def test_every_count_of_mixed_lengths(on_every_path):
    rng = random.Random(on_every_path)
    for count in range(2 * MOST_WAYS + 3):
        check(on_every_path, [rng.randbytes(rng.randrange(600)) for _ in range(count)])


def test_a_long_message_in_every_lane(on_every_path):
    short = [DATA[row : 2 * row] for row in range(3 * MOST_WAYS)]
    for lane in range(MOST_WAYS + 1):
        check(on_every_path, [*short[:lane], DATA[lane:9000], *short[lane:]])


def test_a_message_too_long_for_one_piece(name):
    check(name, [b"before", DATA * 257, b"after"])


def test_chunks_and_threads(name):
    with lanecurve.options(threads=3):
        check(name, [DATA[row % 999 :][: 900 - row % 70] for row in range(9001)])
        check(name, [DATA * 20, DATA * 21, b"", DATA * 22])  # more threads than vectors of rows


def test_forms_of_column(name):
    rows = np.frombuffer(DATA[:700], np.uint8).reshape(10, 70)
    for column in (rows, np.asfortranarray(rows), rows[::-2, 3:40], rows[:, :0], rows[:0]):
        check(name, [row.tobytes() for row in column], column)
    check(name, [b"yes", b"", b"no"], lanecurve.Messages(b"yesno", [0, 3, 3, 5]))


@pytest.mark.parametrize("message", [b"", b"abc", bytearray(b"abc"), memoryview(b"abcdef")[::2]])
def test_a_single_value_has_no_row_axis(name, message):
    assert getattr(hashes, name)(message).tolist() == list(hashlib.new(name, bytes(message)).digest())
