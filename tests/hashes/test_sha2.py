"""`hashes` against `hashlib`."""

import hashlib
import random

import numpy as np
import pytest

import lanecurve
from lanecurve import _native, hashes

MOST_WAYS = 16  # messages that any back end hashes at once
DATA = random.Random("hashes").randbytes(2**16)


@pytest.fixture(params=["sha256", "sha512"])
def name(request):
    return request.param


@pytest.fixture(params=["sha256", "sha256 without SHA instructions", "sha512"])
def on_every_path(request, backend, monkeypatch):
    """The name of a hash."""
    if "without" in request.param:
        monkeypatch.setattr(_native.hashes, "cpu_features", lambda: 0)
    return request.param.split()[0]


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


def test_failed_rows_stay_failed(name, backend):
    messages = [None if row % 7 == 2 else DATA[row : row + 40] for row in range(5000)]
    passed = np.arange(len(messages)) % 3 > 0
    digests, ok = getattr(hashes, name)(lanecurve.Checked(messages, passed))
    kept = [row for row, message in enumerate(messages) if message and passed[row]]
    assert ok.nonzero()[0].tolist() == kept
    assert digests[ok].tobytes() == b"".join(hashlib.new(name, messages[row]).digest() for row in kept)
    assert (digests[~ok] == 0xFF).all()


def test_a_single_checked_value(name):
    function = getattr(hashes, name)
    digest, ok = function(lanecurve.decode("616263", "hex"))
    assert (digest.tobytes(), ok.shape, bool(ok)) == (hashlib.new(name, b"abc").digest(), (), True)
    assert not function(lanecurve.decode("oops", "hex")).ok


def test_wrong_calls(name):
    for messages, error, words in [
        ([b"a"] * 5000 + [None], ValueError, "messages: row 5000 is missing"),
        ([None, b"a"], ValueError, "messages: row 0 is missing"),
        ("text", TypeError, "decode"),
        ([b"a", "text"], TypeError, r"messages\[1\]"),
        (np.array([b"a", b"bc"]), TypeError, "S array"),
        (np.zeros(3, np.uint8), TypeError, "one message or a byte for each row"),
    ]:
        with pytest.raises(error, match=words):
            getattr(hashes, name)(messages)
