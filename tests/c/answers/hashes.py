"""The entry points of lc_hashes."""

import hashlib
import random

from .ed25519 import messages
from .program import Output

# Around the ends of the blocks of both hashes, and of the room for their padding.
LENGTHS = (0, 1, 55, 56, 63, 64, 65, 700, 111, 112, 119, 120, 127, 128, 129, 239, 240)


def write(p):
    rng = random.Random("hashes")
    for batch in p.batches([rng.randbytes(length) for length in LENGTHS], 53):
        texts = messages(p, batch)
        sha256, sha512 = (
            b"".join(hashlib.new(name, text).digest() for text in batch) for name in ("sha256", "sha512")
        )
        p.call("hashes.sha512", Output(sha512), texts, len(batch))
        for features in (0, "lc_cpu_features()"):  # without and with any SHA instructions
            p.call("hashes.sha256", Output(sha256), texts, len(batch), features)
