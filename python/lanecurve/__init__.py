"""Batch elliptic-curve cryptography for NumPy, one operation per SIMD lane."""
