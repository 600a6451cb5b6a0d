"""What it costs to get rows in: decoding text, loading keys, and lists or Arrow against arrays."""

import base64

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import lanecurve
from lanecurve import ed25519

TEXT_ROWS = 200_000
SIGNED_ROWS = 20_000
COLUMNS = {"list": list, "pyarrow": pa.array, "polars": pl.Series}
ENCODERS = {"hex": bytes.hex, "base64": lambda key: base64.b64encode(key).decode()}
DER = bytes.fromhex("302a300506032b6570032100")
PEM = b"-----BEGIN PUBLIC KEY-----\n%b\n-----END PUBLIC KEY-----\n"
SSH = b"\0\0\0\x0bssh-ed25519\0\0\0\x20"
KEY_FORMATS = {
    "raw": bytes,
    "der": lambda key: DER + key,
    "pem": lambda key: PEM % base64.b64encode(DER + key),
    "openssh": lambda key: b"ssh-ed25519 %b voter" % base64.b64encode(SSH + key),
}


def random_rows(count, width):
    return np.random.default_rng(width).integers(0, 256, (count, width), np.uint8)


@pytest.fixture(scope="module")
def keys():
    return list(map(bytes, random_rows(TEXT_ROWS, 32)))


@pytest.fixture(scope="module")
def signed():
    pairs, messages = ed25519.generate(SIGNED_ROWS), random_rows(SIGNED_ROWS, 64)
    return pairs.secret_keys, pairs.public_keys, messages, ed25519.sign(pairs.secret_keys, messages)


def timed(benchmark, group, rows, function, *arguments, **keywords):
    benchmark.group = group
    with lanecurve.options(threads=1):
        result = benchmark.pedantic(function, arguments, keywords, rounds=7, warmup_rounds=1)
    if benchmark.stats:
        benchmark.extra_info["microseconds_per_row"] = benchmark.stats["min"] / rows * 1e6
    return result


@pytest.mark.parametrize("column", COLUMNS)
@pytest.mark.parametrize("quality", ["clean", "spoiled"])
@pytest.mark.parametrize("encoding", ENCODERS)
def test_decode(benchmark, keys, encoding, quality, column):
    texts = list(map(ENCODERS[encoding], keys))
    spoiled = range(0, TEXT_ROWS, 100) if quality == "spoiled" else ()
    for turn, row in enumerate(spoiled):
        texts[row] = [None, texts[row][:-3], "!" + texts[row][1:], "é" + texts[row][1:]][turn % 4]
    group = f"decode {TEXT_ROWS:,} keys"
    result = timed(benchmark, group, TEXT_ROWS, lanecurve.decode, COLUMNS[column](texts), encoding, width=32)
    assert np.flatnonzero(~result.ok).tolist() == list(spoiled)


@pytest.mark.parametrize("layout", KEY_FORMATS)
def test_load_public_keys(benchmark, keys, layout):
    items = pa.array(map(KEY_FORMATS[layout], keys), pa.binary())
    result = timed(benchmark, f"load {TEXT_ROWS:,} keys", TEXT_ROWS, ed25519.load_public_keys, items)
    assert result.value.tobytes() == b"".join(keys)


def held_as(column, *arrays):
    return arrays if column == "array" else [COLUMNS[column](list(map(bytes, array))) for array in arrays]


@pytest.mark.parametrize("column", ["array", *COLUMNS])
def test_verify_from(benchmark, signed, column):
    group = f"verify {SIGNED_ROWS:,} rows, by form"
    assert timed(benchmark, group, SIGNED_ROWS, ed25519.verify, *held_as(column, *signed[1:])).all()


@pytest.mark.parametrize("column", ["array", *COLUMNS])
def test_sign_from(benchmark, signed, column):
    secret_keys, _, messages, signatures = signed
    group = f"sign {SIGNED_ROWS:,} rows, by form"
    result = timed(benchmark, group, SIGNED_ROWS, ed25519.sign, *held_as(column, secret_keys, messages))
    assert np.array_equal(result, signatures)
