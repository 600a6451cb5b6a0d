"""The third stage: each ballot's form, credential, signature and proofs, and which ballots count."""

from .box import CATEGORIES, COUNTED, INVALID, Box, Count
from .check import BallotRules, batches, check_batch

__all__ = ["CATEGORIES", "COUNTED", "INVALID", "BallotRules", "Box", "Count", "batches", "check_batch"]
