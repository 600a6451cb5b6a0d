"""A wrong call raises, says what was wrong, and never shows a secret."""

import base64
import hashlib
import traceback

import numpy as np
import pytest
from support import ed25519_cases as cases

from lanecurve import ed25519

SEED = hashlib.sha256(b"a secret").digest()
VERIFIERS = pytest.mark.parametrize("function", [ed25519.verify, ed25519.diagnose, ed25519.require_valid])
ROWS_OR_NONE = pytest.mark.parametrize("count", [2, 0])

WRONG_VARIANTS = [
    ({"variant": "prehash"}, ValueError, "variant.*ph-digest.*prehash"),
    ({"variant": None}, TypeError, "variant"),
    ({"context": b"c"}, ValueError, "context"),
    ({"variant": "ctx"}, ValueError, "context.*1 to 255"),
    ({"variant": "ctx", "context": bytes(256)}, ValueError, "context.*256"),
    ({"variant": "ph", "context": bytes(256)}, ValueError, "context.*256"),
    ({"variant": "ph-digest", "context": bytes(256)}, ValueError, "context.*256"),
    ({"variant": "ctx", "context": "text"}, TypeError, "context.*str"),
    ({"variant": "ctx", "context": 5}, TypeError, "context.*int"),
    ({"variant": "ctx", "context": [b"a", b"b"]}, TypeError, "context.*list"),
]
WRONG_RULES = [
    ({"rules": "STRICT"}, ValueError, "rules.*zip215.*STRICT"),
    ({"rules": None}, TypeError, "rules"),
    ({"method": "batch"}, ValueError, "method.*each.*batch"),
]


@VERIFIERS
@ROWS_OR_NONE
def test_wrong_options_to_verify(function, count):
    for options, error, words in WRONG_VARIANTS + WRONG_RULES:
        with pytest.raises(error, match=words):
            function(*cases.arrays(cases.honest(count)), **options)


@ROWS_OR_NONE
def test_wrong_options_to_sign(count):
    for options, error, words in WRONG_VARIANTS:
        with pytest.raises(error, match=words):
            ed25519.sign(SEED, [b"yes"] * count, **options)


@VERIFIERS
def test_a_column_of_one_row_does_not_stretch(function):
    keys, messages, signatures = cases.arrays(cases.honest(3))
    with pytest.raises(ValueError, match="public_keys"):
        function(keys[:1], messages, signatures)


@VERIFIERS
def test_keys_and_signatures_in_each_others_place(function):
    with pytest.raises(ValueError, match=r"public_keys.*32.*64"):
        function(*reversed(cases.arrays(cases.honest(3))))


def test_signing_needs_every_message():
    with pytest.raises(ValueError, match=r"messages.*1"):
        ed25519.sign(SEED, [b"yes", None])
    with pytest.raises(ValueError, match=r"messages.*64"):
        ed25519.sign(SEED, [bytes(64), bytes(63)], variant="ph-digest")
    with pytest.raises(ValueError, match="messages"):
        ed25519.sign([SEED], [b"yes", b"no"])


@pytest.mark.parametrize(("n", "error"), [(-1, ValueError), (2.0, TypeError), ("2", TypeError)])
def test_generate_needs_a_count(n, error):
    with pytest.raises(error, match="n must"):
        ed25519.generate(n)


def shows(text, secret):
    start = secret[:4]
    spellings = [start.hex(), start.hex().upper(), repr(start)[2:-1], base64.b64encode(secret)[:6].decode()]
    spellings.append("".join(map(str, start)))
    punctuation = str.maketrans("", "", "\\, \n")  # of lists, arrays and a repr inside a repr
    return any(spelling.translate(punctuation) in text.translate(punctuation) for spelling in spellings)


@pytest.mark.parametrize(
    "spell", [bytes.hex, repr, list, lambda s: np.frombuffer(s, np.uint8), base64.b64encode]
)
def test_a_leak_would_be_seen(spell):
    assert shows(f"oops: {spell(SEED)!r}", SEED)


MISTAKES = {
    "short": lambda: ed25519.public_key(SEED[:31]),
    "long in a list": lambda: ed25519.sign([SEED, SEED + b"\0"], b"yes"),
    "missing": lambda: ed25519.public_key([SEED, None]),
    "wrong half": lambda: ed25519.sign(SEED + SEED, b"yes"),
    "wrong half in a list": lambda: ed25519.public_key([SEED + SEED]),
    "hex": lambda: ed25519.public_key(SEED.hex()),
    "hex as bytes": lambda: ed25519.public_key(SEED.hex().encode()),
    "base64 in a list": lambda: ed25519.public_key([base64.b64encode(SEED).decode()]),
    "integers": lambda: ed25519.public_key(np.array([list(SEED)])),
    "S array": lambda: ed25519.public_key(np.array([SEED])),
    "as the variant": lambda: ed25519.sign(SEED, b"yes", variant=SEED),
    "as the context": lambda: ed25519.sign(SEED, b"yes", context=SEED),
    "as the count": lambda: ed25519.generate(SEED),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_no_error_shows_a_secret(mistake):
    with pytest.raises((TypeError, ValueError)) as caught:
        MISTAKES[mistake]()
    text = "".join(traceback.format_exception(caught.value)) + repr(caught.value)
    assert not shows(text, SEED)


def test_key_pairs_do_not_show_their_secrets():
    pairs = ed25519.generate(1)
    pairs.secret_keys[0] = list(SEED)
    assert not shows(f"{pairs} {pairs!r} {[pairs]}", SEED)
