"""Elections of any size, with ballots of 200 bytes."""

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from lanecurve import ed25519

MESSAGE_BYTES = 200
PARTIES = 7  # voter i chooses party i % PARTIES


def signed_ballots(n):
    """Arrays of keys, messages and signatures: n voters with one valid ballot each."""
    secrets, keys = ed25519.generate(n)
    heads = (
        b'{"election": "2026", "choice": "party-%d", "sequence": %d, "nonce": "' % (i % PARTIES, i)
        for i in range(n)
    )
    texts = b"".join(
        (head + key.tobytes().hex().encode() * 3)[: MESSAGE_BYTES - 2] + b'"}'
        for head, key in zip(heads, keys, strict=True)
    )
    messages = np.frombuffer(texts, np.uint8).reshape(n, MESSAGE_BYTES)
    return keys, messages, ed25519.sign(secrets, messages)


def _strings(data, n):
    offsets = np.linspace(0, len(data), n + 1, dtype=np.int64)
    return pa.Array.from_buffers(pa.large_string(), n, [None, pa.py_buffer(offsets), pa.py_buffer(data)])


def write_files(folder, keys, messages, signatures, repeats=1, formats=("csv", "parquet")):
    """Write ballots.csv and ballots.parquet, with keys and signatures in hex, and roll.csv."""
    n = len(keys)
    columns = {
        "public_key": keys.tobytes().hex().encode(),
        "message": messages.tobytes(),
        "signature": signatures.tobytes().hex().encode(),
    }
    table = pa.table({name: _strings(data, n) for name, data in columns.items()})
    writers = {
        "csv": pa.csv.write_csv,
        "parquet": lambda *args: pa.parquet.write_table(*args, row_group_size=n),
    }
    for suffix in formats:
        writers[suffix](pa.concat_tables([table] * repeats), str(folder / f"ballots.{suffix}"))
    pa.csv.write_csv(table.select(["public_key"]), str(folder / "roll.csv"))
