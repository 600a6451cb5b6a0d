"""A user's program, which runs and passes the type checkers, but for each line that ends in "wrong"."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from typing_extensions import assert_type

import lanecurve

secret_keys, public_keys = lanecurve.ed25519.generate(3)
votes = lanecurve.join(b"vote", [b"1", b"2", b"3"], public_keys, separator=b":")
assert_type(votes, lanecurve.Messages)
signatures = lanecurve.ed25519.sign(secret_keys, votes)

for backend in lanecurve.backends():
    with lanecurve.options(backend=backend, threads=1):
        valid = lanecurve.ed25519.verify(public_keys, votes, signatures, rules="zip215", method="each")
        assert_type(valid, NDArray[np.bool_])
        assert valid.all()
assert_type(lanecurve.ed25519.diagnose(public_keys, votes, signatures), NDArray[np.uint8])

key, vote, signature = bytes(public_keys[0]), lanecurve.join(b"vote", b"1"), bytes(signatures[0])
assert_type(vote, bytes)
assert type(assert_type(lanecurve.ed25519.verify(key, vote, signature), np.bool_)) is np.bool_
assert type(assert_type(lanecurve.ed25519.diagnose(key, vote, signature), np.uint8)) is np.uint8
assert_type(lanecurve.ed25519.verify(key, votes, signatures), NDArray[np.bool_])

texts = assert_type(lanecurve.encode(public_keys, "base64url"), list[str | None])
assert type(assert_type(lanecurve.encode(key, "hex"), str)) is str
keys = lanecurve.decode(texts, "base64url", width=32)
assert_type(lanecurve.to_bytes(keys.take(keys.ok)), list[bytes | None])
tagged: lanecurve.Checked = lanecurve.join(b"key", keys)
assert_type(lanecurve.hashes.sha256(votes), NDArray[np.uint8])

scalar = bytes(lanecurve.scalars.from_ints(7))
assert type(assert_type(lanecurve.scalars.to_ints(scalar), int)) is int
assert_type(lanecurve.scalars.to_ints([scalar]), list[int])
assert_type(lanecurve.edwards25519.mul_base(scalar), lanecurve.edwards25519.Points)
assert_type(lanecurve.ristretto255.mul_base(scalar), lanecurve.ristretto255.Points)
a = assert_type(lanecurve.scalars.random(3), lanecurve.scalars.Scalars)
assert_type(-(2 * a + a * a - 1) / a, lanecurve.scalars.Scalars)
points = assert_type(a * lanecurve.ristretto255.BASE, lanecurve.ristretto255.Points)
assert_type(2 * points, lanecurve.ristretto255.Points)
assert_type(lanecurve.ristretto255.equals_vartime(points, [(1, points)]) & a.ok, NDArray[np.bool_])
assert_type(lanecurve.x25519.exchange(secret_keys, public_keys), lanecurve.Checked)
assert_type(lanecurve.kummer.generate(1).public_keys, NDArray[np.uint8])
assert callable(lanecurve.bench.run)
assert callable(lanecurve.belenios.audit)
assert callable(lanecurve.reference.ed25519.verify)

if TYPE_CHECKING:
    report = lanecurve.ballots.tally("ballots.csv", roll="roll.csv", duplicates="last", order_field="sent")
    assert_type(report, lanecurve.ballots.Report)

    lanecurve.ed25519.verify(public_keys, votes, signatures, rules="zip125")  # wrong
    lanecurve.ed25519.verify(key, vote, signature, method="batch")  # wrong
    lanecurve.ed25519.diagnose(key, vote, signature, rule="strict")  # wrong
    lanecurve.ed25519.require_valid(key, vote, signature, rules="Strict")  # wrong
    lanecurve.ed25519.sign(secret_keys, votes, variant="prehash")  # wrong
    lanecurve.decode(texts, "base-64")  # wrong
    lanecurve.encode(key, "hexadecimal")  # wrong
    lanecurve.to_arrow(keys, "utf-16")  # wrong
    lanecurve.join(keys, votes, separator=":")  # wrong
    lanecurve.options(backend="avx")  # wrong
    lanecurve.ed25591.generate(1)  # wrong
    lanecurve.ballots.verify("ballots.csv", key_colum="key")  # wrong
    lanecurve.ballots.verify("ballots.csv", rules="zip125")  # wrong
    lanecurve.ballots.tally("ballots.csv", roll="roll.csv", duplicates="latest")  # wrong
    lanecurve.ballots.tally("ballots.csv")  # wrong
