"""Turn what the stages found into plain data."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lanecurve._jobs import printable, quoted
from lanecurve._version import __version__

from .._archive import Stage
from .._ballots import CATEGORIES, COUNTED, INVALID, Count
from .._problems import AuditLog
from .._setup import Homomorphic, Lists, Question, Setup, total_of
from .._spelling import fingerprint_of
from .._tally import Tally
from .audit import FORMAT_VERSION, Audit


@dataclass(frozen=True)
class Audited:
    stage: Stage
    last_event: bytes  # its digest, or empty if no event could be read
    setup: Setup
    count: Count
    tally: Tally
    log: AuditLog


def audit_of(audited: Audited, inputs: list[dict[str, Any]], trackers: list[str]) -> Audit:
    setup, count, log = audited.setup, audited.count, audited.log
    refused = np.flatnonzero(count.categories == INVALID).tolist()
    problems = log.problems + [(int(count.records["height"][row]), count.reason(row)) for row in refused]
    problems.sort(key=lambda problem: problem[0])
    invalid, superseded, counted = np.bincount(count.categories, minlength=len(CATEGORIES)).tolist()
    digests = {tracker: _digest(tracker) for tracker in trackers}
    mistyped = [
        printable(f"{quoted(tracker)} is not a tracker, which is 43 characters of base64.")
        for tracker, digest in digests.items()
        if digest is None
    ]
    # An audit that ends without every part of the setup has a problem that says so. This is a second lock.
    valid = not problems and all(
        part is not None for part in (setup.election, setup.trustees, setup.credentials)
    )
    return Audit(
        version=__version__,
        valid=valid,
        stage=audited.stage,
        fingerprint=setup.election.fingerprint if setup.election else None,
        ballots=len(count.records),
        invalid=invalid,
        superseded=superseded,
        counted=counted,
        weight=total_of(setup.credentials.weights[count.voters()]) if setup.credentials else 0,
        result=audited.tally.result if valid else None,
        problems=[{"height": height, "reason": reason} for height, reason in problems],
        found=_found(count, digests),
        notes=log.notes + mistyped,
        election=_election(setup),
        fingerprints=_fingerprints(audited),
        inputs=inputs,
    )


def rejects_of(count: Count) -> Iterator[dict[str, Any]]:
    """A record for each ballot that is not counted."""
    for row in np.flatnonzero(count.categories != COUNTED):
        yield {
            "format_version": FORMAT_VERSION,
            "height": int(count.records["height"][row]),
            "tracker": fingerprint_of(digest)
            if any(digest := count.records["digest"][row].tobytes())
            else None,
            "category": CATEGORIES[count.categories[row]],
            "reason": count.reason(int(row)),
        }


def _digest(tracker: str) -> bytes | None:
    """A tracker as Belenios shows it, or padded, or in the alphabet of URLs, or in hex as in file names."""
    text = tracker.strip()
    if re.fullmatch("[0-9a-fA-F]{64}", text):
        return bytes.fromhex(text)
    text = text.removesuffix("=").replace("-", "+").replace("_", "/")
    if not re.fullmatch("[0-9a-zA-Z+/]{43}", text):
        return None
    digest = base64.b64decode(text + "=")
    return digest if fingerprint_of(digest) == text else None


def _found(count: Count, digests: dict[str, bytes | None]) -> dict[str, str]:
    """Where a ballot was copied, its tracker gives the fate of the original."""
    wanted = {digest: -1 for digest in digests.values() if digest is not None and any(digest)}
    if wanted:
        for row in np.flatnonzero(
            np.isin(count.records["digest"].view("S32"), np.array(list(wanted), "S32"))
        ):
            digest = count.records["digest"][row].tobytes()
            wanted[digest] = max(wanted[digest], int(count.categories[row]))
    names = (*CATEGORIES, "absent")
    return {tracker: names[wanted.get(digest or b"", -1)] for tracker, digest in digests.items()}


def _election(setup: Setup) -> dict[str, Any] | None:
    if setup.election is None:
        return None
    return {
        "name": setup.election.name,
        "uuid": setup.election.uuid,
        "voters": len(setup.credentials.keys) if setup.credentials else None,
        "total_weight": total_of(setup.credentials.weights) if setup.credentials else None,
        "trustees": [
            {"threshold": threshold, "size": len(owners)}
            for threshold, owners in (setup.trustees.quorums if setup.trustees else [])
        ],
        "questions": [_question(question) for question in setup.election.questions],
    }


def _question(question: Question) -> dict[str, Any]:
    if isinstance(question, Lists):
        return {"type": "Lists", "question": question.text, "answers": question.lists}
    common = {"question": question.text, "answers": question.answers}
    if isinstance(question, Homomorphic):
        return {
            "type": "Homomorphic",
            **common,
            "blank": question.blank,
            "min": question.least,
            "max": question.most,
        }
    return {"type": "NonHomomorphic", **common}


def _fingerprints(audited: Audited) -> dict[str, Any]:
    """What an auditor compares with the election's page."""
    credentials, trustees = audited.setup.credentials, audited.setup.trustees
    return {
        "credentials": fingerprint_of(credentials.digest) if credentials else None,
        "trustees": trustees.key_fingerprints if trustees else [],
        "certificates": trustees.certificate_fingerprints if trustees else [],
        "encrypted_tally": audited.tally.fingerprint,
        "shuffles": audited.tally.shuffle_fingerprints,
        "last_event": fingerprint_of(audited.last_event) if audited.last_event else None,
    }
