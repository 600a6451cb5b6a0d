"""The fourth stage: the encrypted tally, its shuffles, the trustees' partial decryptions and the result."""

from .follow import Expected, Tally

__all__ = ["Expected", "Tally"]
