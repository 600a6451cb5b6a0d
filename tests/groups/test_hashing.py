import gzip
import json
import random

import numpy as np
import pytest
from support import sodium, vectors

import lanecurve
from lanecurve import Checked, _columns, _native, edwards25519, ristretto255, scalars, to_bytes
from lanecurve._engine import pinned_worker
from lanecurve.reference import _curve, _field, _hashing
from lanecurve.reference import edwards25519 as edwards_model
from lanecurve.reference import ristretto255 as ristretto_model
from lanecurve.reference import scalars as scalars_model

DST = b"lanecurve-tests"


def as_bytes(result):
    return to_bytes(result if isinstance(result, scalars.Scalars) else encoded(result))


def encoded(points):
    return getattr(lanecurve, points._group).encode(points)


FUNCTIONS = {
    "edwards": (edwards25519.hash_to_group, edwards_model.hash_to_group),
    "nonuniform": (edwards25519.encode_to_group, edwards_model.encode_to_group),
    "ristretto": (ristretto255.hash_to_group, ristretto_model.hash_to_group),
    "scalar": (scalars.hash_to_scalar, scalars_model.hash_to_scalar),
}


def modelled(name, message, dst=DST):
    result = FUNCTIONS[name][1](message, dst=dst)
    return result if name == "scalar" else result.encode()


def standard(name):
    return json.loads(gzip.decompress(vectors.path(f"standards/rfc9380-{name}.json.gz").read_bytes()))


def expanded(messages, dst, size):
    ((_, _, spans),) = _columns.messages("messages", messages).spans(0, len(messages))
    with pinned_worker() as worker:
        return to_bytes(_native.points.expand_messages(worker, spans, dst, size))


@pytest.mark.parametrize(("name", "suite"), [("edwards", "ro"), ("nonuniform", "nu")])
def test_the_vectors_of_edwards25519(backend, name, suite):
    file = standard(f"edwards25519-{suite}")
    messages, dst = [case["msg"].encode() for case in file["vectors"]], file["dst"].encode()
    points = [(int(case["P"]["x"], 16), int(case["P"]["y"], 16)) for case in file["vectors"]]
    expected = [(y | x % 2 << 255).to_bytes(32, "little") for x, y in points]
    assert len(expected) == 5
    assert as_bytes(FUNCTIONS[name][0](messages, dst=dst)) == expected
    assert [modelled(name, message, dst) for message in messages] == expected


def test_the_vectors_of_the_expander(backend):
    file = standard("expand-sha512")
    assert len(file["tests"]) == 10
    for case in file["tests"]:
        message, dst, size = case["msg"].encode(), file["DST"].encode(), int(case["len_in_bytes"], 16)
        assert expanded([message], dst, size)[0].hex() == case["uniform_bytes"]
        assert _hashing.expand(message, dst, size).hex() == case["uniform_bytes"]


def test_every_length_of_message_and_tag(backend):
    data = random.Random(1).randbytes(300)
    messages = [data[:size] for size in range(300)]
    assert expanded(messages, DST, 96) == [_hashing.expand(message, DST, 96) for message in messages]
    for size in range(1, 260):
        found = scalars.hash_to_scalar([b"", b"abc"], dst=data[:size])
        assert to_bytes(found) == [modelled("scalar", message, data[:size]) for message in (b"", b"abc")]


def test_ristretto255_against_libsodium(backend):
    messages = [bytes(size) for size in range(19)]
    expected = [sodium.from_uniform_bytes(_hashing.expand(message, DST, 64)) for message in messages]
    assert as_bytes(ristretto255.hash_to_group(messages, dst=DST)) == expected


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_failed_row_in_every_lane_and_tail(backend, name):
    messages = [b"message %d" % i for i in range(9)]
    expected = [modelled(name, message) for message in messages]
    for size in range(1, 10):
        ok = np.arange(size) != size * 5 % 9
        found = FUNCTIONS[name][0](Checked(messages[:size], ok), dst=DST)
        assert as_bytes(found) == [row if good else None for row, good in zip(expected, ok, strict=False)]
    assert as_bytes(FUNCTIONS[name][0]([None, messages[1]], dst=DST)) == [None, expected[1]]
    assert as_bytes(FUNCTIONS[name][0](messages[0], dst=bytearray(DST))) == expected[0]
    assert len(FUNCTIONS[name][0]([], dst=DST)) == 0


def test_field_elements_that_no_message_is_known_to_give(backend):
    numbers = [0, 1, _field.P, _field.P - 1, _field.SQRT_MINUS_ONE, 2**192 - 1, 2**192, 2**255, 2**384 - 1]
    halves = [number.to_bytes(48, "big") for number in numbers]
    for seeds in (halves, [a + b for a in halves[:4] for b in halves]):
        with pinned_worker() as worker:
            rows = np.frombuffer(b"".join(seeds), np.uint8).reshape(len(seeds), -1)
            points = edwards25519.Points._of(len(seeds), _native.points.points_by_elligator(worker, rows))
        assert as_bytes(points) == [_curve.encode(_hashing.to_edwards(seed)) for seed in seeds]


def test_many_chunks_on_threads():
    messages = [b"%d" % i for i in range(5000)]
    messages[2500] = bytes(5 << 20)
    with lanecurve.options(threads=3):
        points = edwards25519.hash_to_group(messages, dst=DST)
    for row in (0, 1666, 2499, 2500, 2501, 4999):
        assert as_bytes(points[row]) == modelled("edwards", messages[row])


@pytest.mark.parametrize("name", FUNCTIONS)
def test_wrong_calls(name):
    function = FUNCTIONS[name][0]
    for dst in ("text", None, [b"a"]):
        with pytest.raises(TypeError, match="dst must be bytes"):
            function([b"a"], dst=dst)
    with pytest.raises(ValueError, match="dst must not be empty"):
        function([b"a"], dst=b"")
    with pytest.raises(TypeError, match="messages"):
        function(["text"], dst=DST)
