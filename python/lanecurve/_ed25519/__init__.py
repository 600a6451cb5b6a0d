"""What lies between `lanecurve.ed25519` and the kernels.

signing.py     keys and signatures
signer.py      one secret key, expanded once
verifying.py   hashes each chunk of rows into a `Batch` (batch.py), and hands that to a method
each.py        the method that decides row by row
auto.py        the method that tries one equation for all the rows
few.py         verification on the short path, for small calls
prepared.py    tables for known keys
rules.py, variants.py   what the options `rules` and `variant` choose
"""

from .prepared import PreparedKeys, prepare
from .signer import Signer
from .signing import public_keys, secret_column, sign
from .variants import Variant
from .verifying import CHUNK, are_valid, diagnose

__all__ = [
    "CHUNK",
    "PreparedKeys",
    "Signer",
    "Variant",
    "are_valid",
    "diagnose",
    "prepare",
    "public_keys",
    "secret_column",
    "sign",
]
