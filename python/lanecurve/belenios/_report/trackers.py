"""Looking for ballots by their trackers, without publishing a secret that was typed in place of one."""

import base64
import hashlib
import re

import numpy as np

from .._ballots import CATEGORIES, Count
from .._spelling import fingerprint_of

ABSENT = "absent"


def digest_of(tracker: str) -> bytes | None:
    """A tracker as Belenios shows it, or padded, or in the alphabet of URLs, or in hex as in file names."""
    text = tracker.strip()
    if re.fullmatch("[0-9a-fA-F]{64}", text):
        return bytes.fromhex(text)
    text = text.removesuffix("=").replace("-", "+").replace("_", "/")
    if not re.fullmatch("[0-9a-zA-Z+/]{43}", text):
        return None
    digest = base64.b64decode(text + "=")
    return digest if fingerprint_of(digest) == text else None


def find(count: Count, trackers: list[str]) -> dict[str, str]:
    """What became of each tracker's ballot. Where a ballot was copied, this is the original's category."""
    digests = {tracker: digest_of(tracker) for tracker in trackers}
    # A digest of zeros stands for a Ballot event that names no ballot.
    wanted = [digest for digest in digests.values() if digest is not None and any(digest)]
    if not wanted:
        return dict.fromkeys(trackers, ABSENT)
    rows = np.flatnonzero(np.isin(count.records["digest"].view("S32"), np.array(wanted, "S32")))
    # Copies are invalid, which sorts first, so the original's category is the one that stays.
    rows = rows[count.categories[rows].argsort()]
    fates = {count.records["digest"][row].tobytes(): CATEGORIES[count.categories[row]] for row in rows}
    return {tracker: fates.get(digest, ABSENT) for tracker, digest in digests.items()}


def notes_on(trackers: list[str]) -> list[str]:
    return [
        f"Value {number} of --find is not a tracker, which is 43 characters of base64. It may be a secret, "
        "so only its SHA-256 is shown."
        for number, tracker in enumerate(trackers, 1)
        if digest_of(tracker) is None
    ]


def without_secrets(found: dict[str, str], *, to_publish: bool) -> dict[str, str]:
    """`found`, with the SHA-256 in place of each value that may be a secret.

    A value that is not a tracker may be a voter's credential, and is never shown. One that names no ballot
    may be some other key of 32 bytes. Whoever typed it sees it, but files and pages do not.
    """

    def shown(typed: str, fate: str) -> str:
        if fate == ABSENT and (to_publish or digest_of(typed) is None):
            return "sha256:" + hashlib.sha256(typed.encode(errors="surrogatepass")).hexdigest()
        return typed

    return {shown(typed, fate): fate for typed, fate in found.items()}
