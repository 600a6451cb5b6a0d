"""Encodings of bytes as text, and the containers that keys come in."""
