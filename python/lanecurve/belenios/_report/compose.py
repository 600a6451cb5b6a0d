"""Turn what the stages found into plain data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lanecurve._version import __version__

from .._archive import Stage
from .._ballots import CATEGORIES, COUNTED, INVALID, Count
from .._outcome import outcomes_of
from .._problems import AuditLog
from .._setup import Homomorphic, Lists, Method, Question, Setup, total_of
from .._spelling import fingerprint_of
from .._tally import Tally
from .audit import FORMAT_VERSION, Audit
from .trackers import find, notes_on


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
    # A part of the setup that could not be read already has a problem. The second test is only a safeguard.
    valid = not problems and all(
        part is not None for part in (setup.election, setup.trustees, setup.credentials)
    )
    result = audited.tally.result if valid else None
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
        result=result,
        outcomes=outcomes_of(setup.election.questions if setup.election else [], result),
        problems=[{"height": height, "reason": reason} for height, reason in problems],
        found=find(count, trackers),
        notes=log.notes + notes_on(trackers),
        election=_election(setup),
        fingerprints=_fingerprints(audited),
        inputs=inputs,
    )


def rejects_of(count: Count) -> Iterator[dict[str, Any]]:
    """A record for each ballot that is not counted."""
    for row in np.flatnonzero(count.categories != COUNTED):
        digest = count.records["digest"][row].tobytes()  # zeros if the event names no ballot
        yield {
            "format_version": FORMAT_VERSION,
            "height": int(count.records["height"][row]),
            "tracker": fingerprint_of(digest) if any(digest) else None,
            "category": CATEGORIES[count.categories[row]],
            "reason": count.reason(int(row)),
        }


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
    return {"type": "NonHomomorphic", **common, **_method(question.method)}


def _method(method: Method | None) -> dict[str, Any]:
    if method is None:
        return {"method": None}
    described = {"method": method.name, "blank": method.blank}
    if method.name == "STV":
        return described | {"seats": method.seats}
    if method.name == "MajorityJudgment":
        return described | {"grades": list(method.grades)}
    return described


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
