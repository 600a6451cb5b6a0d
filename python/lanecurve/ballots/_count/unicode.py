"""One spelling for each name: an accented letter may be typed as one character or as two."""

import re
import unicodedata

# Unicode's "stream-safe" limit. No language needs more, and Python takes quadratic time to order them.
_MOST_ACCENTS_IN_A_ROW = 30


def nfc(name: str) -> str:
    """The name in Unicode's form NFC. One with a longer run of accents than the limit stays as it is."""
    if name.isascii():
        return name
    if len(name) > _MOST_ACCENTS_IN_A_ROW:
        accents = "".join(c for c in set(name) if unicodedata.combining(unicodedata.normalize("NFD", c)[0]))
        if accents and re.search(f"[{accents}]{{{_MOST_ACCENTS_IN_A_ROW + 1}}}", name):
            return name
    return unicodedata.normalize("NFC", name)
