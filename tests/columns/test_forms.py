"""Every form of column gives what PyNaCl gives for the same rows."""

import mmap
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from nacl.signing import SigningKey
from support.forms import FIXED, RAGGED, matrix, messages, signed_rows

import lanecurve
from lanecurve import Checked, Messages, ed25519

ragged = pytest.mark.parametrize("form", RAGGED.values(), ids=RAGGED)


def check(rows, form):
    assert ed25519.sign(form(rows.seeds), form(rows.messages)).tobytes() == b"".join(rows.signatures)
    rows.signatures[2] = rows.signatures[3]
    verdicts = ed25519.verify(form(rows.keys), form(rows.messages), form(rows.signatures))
    assert verdicts.tolist() == [row != 2 for row in range(len(rows.keys))]


@ragged
def test_ragged_forms(signed, form):
    check(signed, form)


@pytest.mark.parametrize("form", FIXED.values(), ids=FIXED)
def test_fixed_forms(even, form):
    check(even, form)


@ragged
def test_a_bad_row_is_malformed_and_leaves_its_neighbours(signed, form):
    _, keys, texts, signatures = signed
    keys[1], keys[2], keys[12] = None, keys[2] + b"\0", b""
    texts[4] = None  # it was signed as empty, which missing is not
    signatures[6:8] = signatures[6][:63], signatures[6][63:] + signatures[7]  # the right bytes in all
    signatures[9] = None
    verdicts = ed25519.diagnose(form(keys), form(texts), form(signatures))
    assert verdicts.tolist() == [int(row in (1, 2, 4, 6, 7, 9, 12)) for row in range(13)]


@ragged
def test_signing_names_a_bad_row(signed, form):
    seeds, _, texts, _ = signed
    with pytest.raises(ValueError, match="messages: row 5 is missing"):
        ed25519.sign(seeds, form([*texts[:5], None, *texts[6:]]))
    with pytest.raises(ValueError, match="secret_keys: row 3 has 31 bytes"):
        ed25519.sign(form([*seeds[:3], seeds[3][:31], *seeds[4:]]), texts)
    with pytest.raises(ValueError, match="secret_keys: row 0 is missing"):
        ed25519.public_key(form([None, *seeds]))


@pytest.mark.parametrize(
    "single",
    [
        bytes,
        bytearray,
        memoryview,
        np.void,
        lambda value: memoryview(np.frombuffer(value, "u1").repeat(2))[::2],
    ],
)
def test_a_single_value_is_used_for_every_row(signed, single):
    seed, key, text, signature = (column[5] for column in signed)
    assert ed25519.verify(single(key), signed.messages, signed.signatures).nonzero()[0].tolist() == [5]
    expected = [SigningKey(seed).sign(text).signature for seed in signed.seeds]
    assert ed25519.sign(signed.seeds, single(text)).tobytes() == b"".join(expected)
    assert ed25519.sign(single(seed), single(text)).shape == (64,)
    verdict = ed25519.verify(np.frombuffer(key, np.uint8), single(text), single(signature))
    assert verdict.shape == ()
    assert verdict
    assert not ed25519.verify(single(key[:31]), signed.messages, signed.signatures).any()


def test_memory_maps(even, tmp_path):
    (tmp_path / "keys").write_bytes(b"".join(even.keys))
    keys = np.memmap(tmp_path / "keys", np.uint8, "r").reshape(-1, 32)
    data = mmap.mmap(-1, 24 * 11)
    data.write(b"".join(even.messages))
    assert (
        ed25519.verify(keys, Messages(data, range(0, 24 * 12, 24)), even.signatures).tolist() == [True] * 11
    )


def test_masked_rows_are_missing(even):
    keys = np.ma.array(matrix(even.keys))
    keys[3, 31] = np.ma.masked
    texts = np.ma.array(np.array(even.messages, "V24"), mask=np.arange(11) == 5)
    signatures = Checked(matrix(even.signatures), np.arange(11) != 7)
    assert ed25519.diagnose(keys, texts, signatures).tolist() == [int(row in (3, 5, 7)) for row in range(11)]
    assert ed25519.diagnose(list(keys), even.messages, even.signatures).nonzero()[0].tolist() == [3]


def test_a_failed_single_value_is_missing_from_every_row(signed):
    key, signature = signed.keys[0], signed.signatures[0]
    assert ed25519.verify([key], lanecurve.decode("", "hex"), signature).tolist() == [True]
    assert ed25519.verify([key], lanecurve.decode("?", "hex"), signature).tolist() == [False]
    assert ed25519.verify(Checked(key, np.False_), [b"", b""], signature).tolist() == [False, False]


@pytest.mark.parametrize(
    "nothing",
    [
        [None] * 11,
        pa.nulls(11),
        pl.Series([None] * 11),
        pd.Series([np.nan] * 11),
        pa.nulls(11, pa.binary(32)),
    ],
    ids=range(5),
)
def test_a_column_of_nothing_but_missing_rows(even, nothing):
    assert ed25519.diagnose(nothing, even.messages, even.signatures).tolist() == [1] * 11
    assert ed25519.diagnose(even.keys, nothing, even.signatures).tolist() == [1] * 11


def test_a_null_inside_a_list_of_bytes_is_a_missing_row(even):
    keys = [list(key) for key in even.keys]
    keys[1], keys[4][31] = None, None
    column = pa.array(keys, pa.list_(pa.uint8(), 32))
    assert ed25519.diagnose(column, even.messages, even.signatures).nonzero()[0].tolist() == [1, 4]


@pytest.mark.parametrize(
    "form", [list, messages, pa.array, RAGGED["polars shuffled"], RAGGED["bytearrays and NaN"]]
)
def test_messages_larger_than_a_piece(form):
    check(signed_rows([3, 4_300_000, 0, 2_200_000, 7, 2_100_000, 1]), form)


def test_the_inputs_are_left_alone(signed):
    keys = [None, bytearray(signed.keys[1]), b"short", *signed.keys[3:]]
    before = list(keys)
    ed25519.verify(keys, signed.messages, signed.signatures)
    assert all(a is b for a, b in zip(keys, before, strict=True))
    keys[1].append(0)  # no view of it is left behind


def test_no_table_library_is_imported_unless_used():
    script = """
import sys
sys.modules["pyarrow"] = None  # as if it were not installed
from lanecurve import decode, ed25519
keys = ed25519.generate(2)
signatures = ed25519.sign(keys.secret_keys, iter([b"a", b"b"]))
assert ed25519.load_public_keys(keys.public_keys).ok.all()
assert not {"pandas", "polars", "cryptography"} & set(sys.modules)
import polars
messages = decode(polars.Series(["61", "62"]), "hex")
assert ed25519.verify(polars.Series(list(map(bytes, keys.public_keys))), messages, signatures).all()
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
