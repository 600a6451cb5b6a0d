"""What lies between `lanecurve.ed25519` and the kernels.

`signing` makes keys and signatures. For verdicts, `verifying` hashes a chunk of rows into a `batch`, and
hands that to a method: `each`, which decides row by row, or `auto`, which tries one `equation` for all the
rows and has `search` look for the bad ones. Small calls go to `few` instead, and `prepared` holds tables for
known keys.
"""

from .prepared import PreparedKeys, prepare
from .signing import public_keys, sign
from .variants import Variant
from .verifying import CHUNK, diagnose

__all__ = ["CHUNK", "PreparedKeys", "Variant", "diagnose", "prepare", "public_keys", "sign"]
