"""From rows to verdicts: decode the cells of blocks, gather them into batches, and verify those."""

from .ballots import Ballots, Batcher, ballot_schema, decoded
from .causes import likely_cause, sample_of
from .spellings import keys_of, signer_key, trusted_keys

__all__ = [
    "Ballots",
    "Batcher",
    "ballot_schema",
    "decoded",
    "keys_of",
    "likely_cause",
    "sample_of",
    "signer_key",
    "trusted_keys",
]
