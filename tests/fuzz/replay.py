"""Hold the inputs that the fuzzer kept to the standard library: replay.py CORPUS_FOLDER.

The targets in C find faults of memory and contradictions. They cannot know the right answer, but their corpus
reaches nearly every branch, so it is a good set of inputs on which to ask an independent parser.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.texts import ENCODERS, decoded, json_verdict

from lanecurve import decode
from lanecurve._columns import run_of
from lanecurve._text import json


def differences(texts):
    scanned = json.scan(run_of(texts), objects_only=False)
    for row, text in enumerate(texts):
        fault, value = json_verdict(text)
        # In a text with several faults, the scanner names the first that it meets.
        if bool(fault) != bool(scanned.faults[row]) or (not fault and value != scanned.roots.python(row)):
            yield "JSON", text
    for encoding in ENCODERS:
        rows = zip(texts, decode(texts, encoding).value, strict=True)
        yield from ((encoding, text) for text, row in rows if row != decoded(text, encoding))


def main(folder):
    texts = [path.read_bytes() for path in sorted(Path(folder).rglob("*")) if path.is_file()]
    found = list(differences(texts))
    for name, text in found[:10]:
        print(f"{name} differs on {text!r}")
    print(f"{len(texts)} inputs replayed, {len(found)} differences")
    return 1 if found or not texts else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
