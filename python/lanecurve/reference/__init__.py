"""The library's operations in plain Python, written to be read.

`ed25519`, `x25519`, `kummer`, `edwards25519`, `ristretto255` and `field` have the names, options and verdicts
of the fast modules, but take one value per call, as `bytes`, and compute with Python integers. `limbs`,
imported on request, shows how the fast code lays such integers out in SIMD lanes.

What is not curve arithmetic has no counterpart here: reading key files, and whatever the standard library
already does, such as `hashes` (`hashlib` and `hmac`), the arithmetic of `scalars` (`int`) and
`concatenate` (lists).

**Nothing here is constant time.** Learn from it and test against it, but give it no real secret.
"""

from lanecurve.reference import ed25519, edwards25519, field, kummer, ristretto255, scalars, x25519

__all__ = ["ed25519", "edwards25519", "field", "kummer", "ristretto255", "scalars", "x25519"]
