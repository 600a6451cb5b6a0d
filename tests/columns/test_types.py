import pickle
from types import SimpleNamespace

import numpy as np
import pytest

from lanecurve import Checked, InvalidSignature, Messages, decode, ed25519


def test_messages_index_like_a_list():
    rows = [b"a", b"", None, b"bcd\0"]
    messages = decode(rows, "utf8").value
    assert (len(messages), list(messages), messages[-1], messages[np.int8(0)]) == (4, rows, b"bcd\0", b"a")
    for part in (slice(1, 3), slice(None, None, -2), slice(9, None)):
        assert list(messages[part]) == rows[part]
    assert list(messages[np.array([True, False, False, True])]) == list(messages[[0, 3]]) == [b"a", b"bcd\0"]
    for outside in (4, -5):
        with pytest.raises(IndexError):
            messages[outside]
    assert repr(messages) == "<Messages: 4 rows, 1 missing>"
    assert list(pickle.loads(pickle.dumps(messages[::-1]))) == rows[::-1]


def test_a_pickle_holds_only_its_own_rows():
    assert b"secret" not in pickle.dumps(Messages(b"public secret", [0, 6]))


def test_messages_share_the_data_and_copy_the_offsets():
    data, offsets = bytearray(b"yesno"), np.array([0, 3, 5])
    messages = Messages(data, offsets)
    data[0], offsets[2] = ord("Y"), 1000
    assert list(messages) == [b"Yes", b"no"]
    with pytest.raises(BufferError):
        data.clear()


@pytest.mark.parametrize(
    ("data", "offsets", "error", "words"),
    [
        (b"abc", [0, 2, 1, 3], ValueError, r"backwards: offsets\[1\]"),
        (b"abc", np.array([0, 2, 1], np.uint8), ValueError, "backwards"),
        (b"abc", [0, 4], ValueError, "within the 3 bytes"),
        (b"abc", [-1, 2], ValueError, "within the 3 bytes"),
        (b"abc", np.array([0, 2**64 - 1], np.uint64), ValueError, "within the 3 bytes"),
        (b"abc", [], ValueError, r"n \+ 1"),
        (b"abc", [[0, 1]], ValueError, r"n \+ 1"),
        (b"abc", [0.0, 1.5], TypeError, "integers"),
        (b"abc", [False, True], TypeError, "integers"),
        ("abc", [0, 1], TypeError, "got str"),
        (np.zeros(3, np.int64), [0, 1], TypeError, "int64"),
        (np.zeros(6, np.uint8)[::2], [0, 1], ValueError, "contiguous"),
    ],
)
def test_messages_refuse(data, offsets, error, words):
    with pytest.raises(error, match=words):
        Messages(data, offsets)


def test_checked_has_no_truth_and_results_hide_their_values():
    checked = Checked(np.full((2, 3), 171, np.uint8), np.array([True, False]))
    with pytest.raises(TypeError, match=r"\.ok"):
        bool(checked)
    assert str(checked) == "Checked(value=<uint8 array of shape (2, 3)>, ok=<1 of 2>)"
    assert repr(decode("secret", "utf8")) == "Checked(value=<bytes>, ok=<1 of 1>)"
    outline = "<uint8 array of shape (1, 32)>"
    assert repr(ed25519.generate(1)) == f"KeyPairs(secret_keys={outline}, public_keys={outline})"


def test_invalid_signature_is_short_and_survives_pickling(signed):
    with pytest.raises(InvalidSignature) as caught:
        ed25519.require_valid(
            [*signed.keys[:2], None, *signed.keys[2:12]], signed.messages, signed.signatures
        )
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, ValueError)
    assert (error.rows.tolist(), error.verdicts.tolist()) == (list(range(2, 13)), [1] + [6] * 10)
    assert str(error).startswith("11 invalid signatures: row 2 (MALFORMED), row 3 (MISMATCH)")
    assert str(error).endswith("row 6 (MISMATCH) and 6 more")


def test_messages_refuse_an_index_of_two_dimensions():
    with pytest.raises(IndexError, match="one dimension"):
        Messages(b"ab", [0, 1, 2])[np.zeros((1, 1), int)]


def test_a_pickle_in_a_later_format_is_refused():
    rebuild, (version, *rest) = Messages(b"a", [0, 1]).__reduce__()
    with pytest.raises(ValueError, match="needs a newer lanecurve"):
        rebuild(version + 1, *rest)


def test_a_notebook_does_not_show_the_values():
    for result in (decode("secret", "utf8"), ed25519.generate(1)):
        shown = []
        result._repr_pretty_(SimpleNamespace(text=shown.append), False)
        assert shown == [repr(result)]


def test_invalid_signature_needs_a_verdict_for_each_row():
    with pytest.raises(ValueError, match="each of 2 rows, got 1"):
        InvalidSignature([0, 1], [6])
