"""Ordinary mistakes get the right result or a clear error."""

import itertools

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from nacl.signing import SigningKey
from support.forms import matrix

from lanecurve import Checked, Messages, decode, ed25519


def test_a_signature_ending_in_zero_survives_an_s_array():
    signer = SigningKey(bytes(32))
    candidates = (signer.sign(b"%d" % i) for i in itertools.count())
    found = next(each for each in candidates if each.signature.endswith(b"\0"))
    keys, signatures = np.array([bytes(signer.verify_key)], "S32"), np.array([found.signature], "S64")
    assert ed25519.verify(keys, [found.message], signatures).tolist() == [True]
    for cut in (signatures[0], list(signatures)):
        with pytest.raises(TypeError, match=r"signatures.*trailing zero"):
            ed25519.verify(keys, [found.message], cut)


def test_an_unfilled_row_does_not_verify():
    texts = [b"%d" % i for i in range(40)]
    assert not ed25519.verify(np.zeros((40, 32), np.uint8), texts, np.zeros((40, 64), np.uint8)).any()


@pytest.mark.parametrize(
    "empty", [b"", [b""], np.empty((1, 0), np.uint8), Messages(b"", [0, 0]), pa.array([b""])]
)
def test_empty_messages(signed, empty):
    assert ed25519.sign(signed.seeds[:1], empty).tobytes() == signed.signatures[0]
    assert ed25519.verify(signed.keys[:1], empty, signed.signatures[:1]).tolist() == [True]


@pytest.mark.parametrize(
    "none",
    [
        [],
        (),
        Messages(b"", [0]),
        pa.chunked_array([], pa.binary()),
        pl.Series([], dtype=pl.Binary),
        pd.Series([]),
    ],
    ids=range(6),
)
def test_zero_rows_give_zero_rows(none):
    assert ed25519.verify(none, none, none).shape == (0,)
    assert ed25519.verify(np.empty((0, 32), np.uint8), b"", none).shape == (0,)
    assert ed25519.sign(none, none).shape == (0, 64)


@pytest.mark.parametrize("form", [lambda texts: texts[0], list, np.array, pd.Series, pl.Series, pa.array])
def test_hex_text_gets_a_pointer_to_decode(even, form):
    with pytest.raises(TypeError, match=r"public_keys.*lanecurve\.decode"):
        ed25519.verify(form([key.hex() for key in even.keys]), even.messages, even.signatures)


def test_hex_in_bytes_is_no_key(even):
    keys = [key.hex().encode() for key in even.keys]
    assert not ed25519.verify(keys, even.messages, even.signatures).any()
    with pytest.raises(ValueError, match=r"public_keys must have 32 bytes.*lanecurve\.decode"):
        ed25519.verify(np.array(keys), even.messages, even.signatures)
    with pytest.raises(ValueError, match="secret_keys"):  # 64 bytes, but not a seed and its public key
        ed25519.sign(even.seeds[0].hex().encode(), b"")


def test_secret_keys_of_64_bytes(even):
    secrets = [seed + key for seed, key in zip(even.seeds, even.keys, strict=True)]
    assert ed25519.sign(secrets, even.messages).tobytes() == b"".join(even.signatures)
    with pytest.raises(ValueError, match="row 10 has 32 bytes, expected 64 bytes, like the first row"):
        ed25519.sign([*secrets[:10], even.seeds[10]], even.messages)
    with pytest.raises(ValueError, match="secret_keys"):
        ed25519.sign([*secrets[:10], even.seeds[10] + even.keys[0]], even.messages)


WRONG_KEYS = {
    "int64": (lambda keys: matrix(keys).astype(np.int64), TypeError, "int64.*nothing is cast"),
    "int8": (lambda keys: matrix(keys).view(np.int8), TypeError, "int8"),
    "records": (lambda keys: np.zeros(11, [("key", "V32")]), TypeError, "dtype"),
    "transposed": (lambda keys: matrix(keys).T, ValueError, r"\(n, 32\).*\(32, 11\)"),
    "three axes": (lambda keys: matrix(keys)[None], ValueError, r"\(1, 11, 32\)"),
    "void on two axes": (lambda keys: np.zeros((11, 1), "V32"), ValueError, "one dimension"),
    "void of no width": (lambda keys: np.zeros(11, "V0"), ValueError, "got 0 bytes"),
    "narrow void": (lambda keys: np.zeros(11, "V31"), ValueError, "got 31 bytes"),
    "narrow arrow": (lambda keys: pa.nulls(11, pa.binary(31)), ValueError, "got 31 bytes"),
    "lists of integers": (lambda keys: matrix(keys).tolist(), TypeError, r"\[0\].*list"),
    "a number among them": (lambda keys: [*keys[:10], 1.5], TypeError, r"\[10\].*float"),
    "wide memoryview": (lambda keys: memoryview(keys[0]).cast("I"), TypeError, "format 'I'"),
    "wide memoryviews": (
        lambda keys: [memoryview(key * 4).cast("I") for key in keys],
        TypeError,
        "format 'I'",
    ),
    "object arrays": (lambda keys: [np.zeros(4, object)] * 11, TypeError, "object"),
    "None": (lambda keys: None, TypeError, "got None"),
    "set": (set, TypeError, "in order"),
    "dict": (dict.fromkeys, TypeError, "in order"),
    "KeyPairs": (lambda keys: ed25519.generate(11), TypeError, r"\.public_keys"),
    "key objects": (lambda keys: [SigningKey(key).verify_key for key in keys], TypeError, "load_public_keys"),
    "pandas table": (lambda keys: pd.DataFrame({"key": keys}), TypeError, "select a column"),
    "polars table": (lambda keys: pl.DataFrame({"key": keys}), TypeError, "select a column"),
    "arrow table": (lambda keys: pa.table({"key": keys}), TypeError, "select a column"),
    "pandas uint8": (lambda keys: pd.Series(matrix(keys)[0]), TypeError, "uint8"),
    "arrow uint8": (lambda keys: pa.array(matrix(keys)[0]), TypeError, "uint8"),
    "short flags": (lambda keys: Checked(keys, np.ones(3, bool)), ValueError, r"\.ok"),
    "one row": (lambda keys: keys[:1], ValueError, "has 1, messages has 11.*as bytes"),
    "too few": (lambda keys: keys[:10], ValueError, "has 10, messages has 11, signatures has 11"),
}


@pytest.mark.parametrize(("form", "error", "words"), WRONG_KEYS.values(), ids=WRONG_KEYS)
def test_a_wrong_call_names_the_argument(even, form, error, words):
    with pytest.raises(error, match=f"public_keys.*{words}"):
        ed25519.verify(form(even.keys), even.messages, even.signatures)


@pytest.mark.parametrize("form", [np.array, pd.Series, pl.Series, pa.array, lambda rows: None])
def test_a_decoder_says_that_it_takes_text(form):
    with pytest.raises(TypeError, match=r"texts.* must .*(text or|str,) bytes"):
        decode(form([1]), "hex")


def test_forms_that_mislead_are_refused(even):
    with pytest.raises(TypeError, match="messages cannot be an S array"):
        ed25519.verify(even.keys, np.array(even.messages), even.signatures)
    with pytest.raises(TypeError, match="secret_keys cannot be an S array"):
        ed25519.public_key(np.array(even.seeds))
    with pytest.raises(TypeError, match="messages is a 1-D uint8 array"):
        ed25519.sign(even.seeds, np.zeros(11, np.uint8))


@pytest.mark.parametrize("spoil", [str, lambda text: text.encode()[:50], lambda text: np.array([text])])
@pytest.mark.parametrize("wrap", [lambda value: value, lambda value: [bytes(32), value]])
def test_no_error_shows_a_secret(even, spoil, wrap):
    secret = even.seeds[0].hex()
    with pytest.raises((TypeError, ValueError), match=r"secret_keys.*lanecurve\.decode") as caught:
        ed25519.public_key(wrap(spoil(secret)))
    assert secret[:8] not in str(caught.value)


def test_digests_must_be_64_bytes(even):
    seed, key, digest = even.seeds[0], even.keys[0], bytes(64)
    signature = ed25519.sign(seed, digest, variant="ph-digest")
    verdicts = ed25519.diagnose(key, [digest, digest + b"\0", b"", None], signature, variant="ph-digest")
    assert verdicts.tolist() == [0, 1, 1, 1]
    with pytest.raises(ValueError, match="row 1 has 63 bytes, expected 64"):
        ed25519.sign(seed, [digest, digest[1:]], variant="ph-digest")
    with pytest.raises(ValueError, match="messages must have 64 bytes a row"):
        ed25519.sign(seed, np.zeros((2, 32), np.uint8), variant="ph-digest")


def test_an_array_of_secrets_names_both_widths():
    with pytest.raises(ValueError, match="secret_keys must have 32 or 64 bytes a row"):
        ed25519.public_key(np.zeros((2, 33), np.uint8))


def _damaged(kind, *words):
    """Two rows over 20 bytes, with their offsets or views overwritten."""
    array = pa.array([b"", bytes(20)], kind)
    np.frombuffer(array.buffers()[1], np.int32)[: len(words)] = words
    return array


@pytest.mark.parametrize(
    "make",
    [
        lambda: _damaged(pa.binary(), 0, 1000, 20),
        lambda: _damaged(pa.binary(), 0, -5, 20),
        lambda: _damaged(pa.binary(), 0, 0, 1000),  # past the buffer, whose size only pyarrow knows
        lambda: _damaged(pa.binary_view(), 0, 0, 0, 0, 13, 0, 0, 8),
        lambda: _damaged(pa.binary_view(), 0, 0, 0, 0, 13, 0, 1, 0),
        lambda: _damaged(pa.binary_view(), 0, 0, 0, 0, 13, 0, -1, 0),
        lambda: _damaged(pa.binary_view(), 0, 0, 0, 0, -1, 0, 0, 0),
        lambda: pa.DictionaryArray.from_arrays([0, 1], [b"a"], safe=False),
        lambda: pa.DictionaryArray.from_arrays([0, -1], [b"a"], safe=False),
    ],
)
def test_damaged_arrow_data_is_refused(even, make):
    with pytest.raises(ValueError, match="messages is damaged"):
        ed25519.verify(even.keys[0], make(), even.signatures[0])


@pytest.mark.parametrize("read", [ed25519.load_secret_keys, ed25519.load_public_keys, ed25519.public_key])
def test_a_path_in_place_of_a_key_asks_for_its_contents(read, tmp_path):
    for items in tmp_path, [tmp_path]:
        with pytest.raises(TypeError, match="pass the file's contents"):
            read(items)
