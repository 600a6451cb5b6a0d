"""A refused peer's row holds fresh random bytes, so a caller who forgets `ok` gives nothing away."""

import os

import numpy as np
import pytest

import lanecurve
from lanecurve import kummer, reference, x25519

SECRET = bytes(range(2, 34))

pytestmark = pytest.mark.parametrize(
    ("scheme", "name"), [(x25519, "exchange"), (x25519, "box_keys"), (kummer, "exchange")]
)


def bad_peers(good):
    return [bytes(len(good)), (1).to_bytes(len(good), "little"), good[:-1], None]


def assert_random(rows, width):
    """With 64 rows or more, chance fails this less than once in 2^50 runs."""
    rows = np.array([list(bytes(row)) for row in rows], np.uint8)
    assert len(rows) >= 64
    assert rows.shape[1] == width
    assert len(np.unique(rows, axis=0)) == len(rows)
    bits = np.unpackbits(rows, axis=1)
    assert (bits.any(axis=0) & ~bits.all(axis=0)).all()


def test_in_every_lane_and_tail(scheme, name, backend):
    function, good = getattr(scheme, name), scheme.public_key(SECRET).tobytes()
    expected, refused = function(SECRET, good).value, []
    for count in range(1, 18):
        for at in range(count):
            peers = [good] * count
            peers[at] = bad_peers(good)[(count + at) % 4]
            values, ok = function(SECRET, peers)
            assert np.flatnonzero(~ok).tolist() == [at]
            assert (values[ok] == expected).all()
            refused.append(values[at])
    assert_random(refused, len(good))


def test_one_bad_peer_gives_each_row_and_call_other_bytes(scheme, name, backend):
    function, good = getattr(scheme, name), scheme.public_key(SECRET).tobytes()
    zeros = bytes(len(good))
    results = [
        function(SECRET, [zeros] * 600),
        function([SECRET] * 9, zeros),
        function([SECRET] * 9, good[:-1]),
        function(SECRET, lanecurve.Checked([good] * 9, np.zeros(9, bool))),
    ]
    assert not any(result.ok.any() for result in results)
    assert_random([row for result in results for row in result.value], len(good))


def test_single_calls(scheme, name, backend):
    good = scheme.public_key(SECRET).tobytes()
    results = [getattr(scheme, name)(SECRET, peer) for peer in bad_peers(good)[:3] * 22]
    assert not any(result.ok for result in results)
    assert_random([result.value for result in results], len(good))


@pytest.mark.posix
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_repeats_no_bytes_of_its_parent(scheme, name):
    zeros = bytes(len(scheme.public_key(SECRET)))

    def refused():
        return getattr(scheme, name)(SECRET, zeros).value.tobytes()

    for _ in range(2):  # at least once, seeds are left over when the process forks
        refused()
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            try:
                os.write(writing, refused())
            finally:
                os._exit(0)
        os.close(writing)
        os.waitpid(child, 0)
        with open(reading, "rb") as pipe:
            theirs = pipe.read()
        assert len(theirs) == len(zeros)
        assert theirs != refused()


def test_the_reference(scheme, name):
    good = scheme.public_key(SECRET).tobytes()
    function = getattr(getattr(reference, scheme.__name__.rpartition(".")[2]), name)
    results = [function(SECRET, peer) for peer in bad_peers(good) * 16]
    assert not any(result.ok for result in results)
    assert_random([result.value for result in results], len(good))
