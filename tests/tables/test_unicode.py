"""Bytes become UTF-8 by their byte-order mark, or by the encoding that was given."""

import pytest

from lanecurve._text import as_utf8, utf8_chunks

TEXT = "a\ufeffé\U0001f5f3\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_mark_names_the_encoding_wherever_the_chunks_end(encoding):
    data = f"\ufeff{TEXT}".encode(encoding)
    assert as_utf8(data) == TEXT.encode()
    for cut in range(4, len(data)):
        assert b"".join(utf8_chunks([data[:cut], data[cut:]], "cp1252")) == TEXT.encode()


def test_without_a_mark_nothing_is_guessed():
    data = "key".encode("utf-16-le")
    assert (as_utf8(data), as_utf8(b"")) == (data, b"")
    assert b"".join(utf8_chunks([data], "utf-16-le")) == b"key"


def test_bad_text_stays_bad():
    assert b"".join(utf8_chunks([b"\xe9\x81a"], "cp1252")) == "é\ud800a".encode(errors="surrogatepass")
