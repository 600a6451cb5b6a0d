"""The third stage: each ballot's form, credential, signature and proofs, and which ballots count."""

from .box import CATEGORIES, COUNTED, INVALID, Box, Count
from .check import Job, batches, check_batch

__all__ = ["CATEGORIES", "COUNTED", "INVALID", "Box", "Count", "Job", "batches", "check_batch"]
