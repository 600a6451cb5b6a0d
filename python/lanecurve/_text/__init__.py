"""Untrusted text: encodings of bytes, JSON, and the containers that keys come in.

`decode`, `encode`, `join`, `to_arrow` and the two `load_` functions are public, and take any column. The
others are for the file readers: they take a `Run`, and do their work in C without the GIL.
"""

from . import json
from .codecs import ENCODINGS, decode_fixed, decode_run, encode_run, is_utf8
from .containers import plain_text
from .decoding import decode
from .encoding import encode, to_arrow
from .joining import join
from .keys import load_public_keys, public_keys
from .secret_keys import load_secret_keys
from .showing import could_be_secret, printable, quoted
from .unicode import as_utf8, utf8_chunks

__all__ = [
    "ENCODINGS",
    "as_utf8",
    "could_be_secret",
    "decode",
    "decode_fixed",
    "decode_run",
    "encode",
    "encode_run",
    "is_utf8",
    "join",
    "json",
    "load_public_keys",
    "load_secret_keys",
    "plain_text",
    "printable",
    "public_keys",
    "quoted",
    "to_arrow",
    "utf8_chunks",
]
