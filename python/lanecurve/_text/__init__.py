"""Untrusted text: encodings of bytes, JSON, and the containers that keys come in."""

from . import json

__all__ = ["json"]
