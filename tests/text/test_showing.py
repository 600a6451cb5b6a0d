"""A message quotes ordinary text, and nothing that could be a secret key."""

import base64
import json
import random

import pytest
from support.texts import to_base58, to_bech32

from lanecurve._text import quoted

SPELLINGS = {
    "raw": bytes,
    "raw as text": lambda seed: seed.decode(errors="surrogateescape"),
    "hex": bytes.hex,
    "hex with colons": lambda seed: seed.hex(":"),
    "hex in groups": lambda seed: seed.hex(" ", 4),
    "an array of C": lambda seed: ", ".join(map(hex, seed)),
    "hex after a label": lambda seed: f"my secret key, which nobody may see, is 0x{seed.hex()}",
    "base64": base64.b64encode,
    "base64url": lambda seed: base64.urlsafe_b64encode(seed).rstrip(b"="),
    "base58": to_base58,
    "bech32": to_bech32,
    "repr": repr,
    "numbers": lambda seed: json.dumps(list(seed)),
    "numbers by NumPy": lambda seed: "[" + " ".join(f"{byte:3}" for byte in seed) + "]",
    "a decimal": lambda seed: str(int.from_bytes(seed, "little")),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_no_spelling_of_a_key_is_quoted(spell):
    rng = random.Random(1)
    assert {quoted(spell(rng.randbytes(32))) for _ in range(300)} == {
        "(not shown, as it could be a secret key)"
    }


def test_ordinary_text_is_quoted():
    for text in "1,250.5", "number_of_shares_held_on_the_record_date_by_the_member", "Zoë van der Berg " * 4:
        assert quoted(text) == quoted(text.encode()) == f"'{text}'"
    assert quoted("word " * 99) == f"'{'word ' * 16}...'"
    assert quoted(b"Zo\xeb") == r"'Zo\xeb'"
