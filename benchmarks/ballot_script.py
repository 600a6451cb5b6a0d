"""The count that an auditor would otherwise write, on the csv module and PyNaCl.

python benchmarks/ballot_script.py BALLOTS ROLL
"""

import csv
import json
import sys
from collections import Counter

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey


def plain_tally(ballots, roll):
    """Each voter's first valid ballot counts. A damaged row would stop the script."""
    with open(roll, newline="") as file:
        weights = {
            bytes.fromhex(row["public_key"]): int(row.get("weight", 1)) for row in csv.DictReader(file)
        }
    totals = Counter()
    with open(ballots, newline="", encoding="utf-8") as file:
        rows = csv.reader(file)
        next(rows)
        for key, message, signature in rows:
            key = bytes.fromhex(key)
            try:
                VerifyKey(key).verify(message.encode(), bytes.fromhex(signature))
            except BadSignatureError:
                continue
            if key in weights:
                totals[json.loads(message)["choice"]] += weights.pop(key)
    return dict(totals)


if __name__ == "__main__":
    print(json.dumps({"totals": plain_tally(*sys.argv[1:])}))
