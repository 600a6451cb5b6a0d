"""Decide which of a voter's ballots counts. Votes are known here by their index, which is file order."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lanecurve._types import Flags, Integers

from .._settings import VoteSettings


class UndecidableError(Exception):
    """Two votes of one voter that stop the run."""

    def __init__(self, first: int, second: int, why: str) -> None:
        self.first, self.second, self.why = first, second, why


@dataclass(frozen=True)
class Displaced:
    """Votes that do not count, and for each the one that takes its place."""

    votes: Integers
    by: Integers


def resolve(
    voters: NDArray[Any], digests: NDArray[np.bytes_], orders: Integers | None, settings: VoteSettings
) -> tuple[Displaced, Displaced]:
    """The replayed votes and the superseded ones."""
    policy = settings.duplicates
    votes, voter = _crowded(voters)
    original = _originals(votes, voter, digests)
    repeats = original != votes
    replayed = Displaced(votes[repeats], original[repeats])
    if policy == "last" and orders is None and settings.replays == "error":
        _stop_at(
            repeats[1:] & (original[1:] != original[:-1]),
            votes[:-1],
            votes[1:],
            "the second repeats an earlier message after a different one, which may be a replay or a change "
            "of mind; give --order-field to tell them apart, or --replays ignore",
        )
    del original
    votes, voter = votes[~repeats], voter[~repeats]
    if policy == "error":
        by_file_order = ". They go by file order, unless --order-field names a signed serial number or time"
        _stop_at(
            voter[1:] == voter[:-1],
            votes[:-1],
            votes[1:],
            "they differ; give --duplicates first or --duplicates last to choose between them"
            + (by_file_order if orders is None else ""),
        )
    # Put each voter's winning vote first. Unlike negation, inversion cannot overflow.
    rank = votes if orders is None else orders[votes]
    tie_rank = ~votes if settings.ties == "last" else votes
    votes = votes[np.lexsort((tie_rank, ~rank if policy == "last" else rank, voter))]
    wins = _starts(voter)
    if orders is not None and settings.ties == "error":
        rank = orders[votes]
        _stop_at(
            wins[:-1] & ~wins[1:] & (rank[1:] == rank[:-1]),
            votes[:-1],
            votes[1:],
            f"they differ but are tied for {policy} in --order-field; "
            "give --ties first or --ties last to choose by file order",
        )
    return replayed, Displaced(votes[~wins], votes[_heads(wins)][~wins])


def check_one_key_each(voters: NDArray[Any], key_places: Integers) -> None:
    """Stop where two keys of one voter both voted. They may be two people who share a name."""
    votes, voter = _crowded(voters)
    places = key_places[votes]
    _stop_at(
        (voter[1:] == voter[:-1]) & (places[1:] != places[:-1]),
        votes[:-1],
        votes[1:],
        "two different keys signed them; if these are two people, give them different names on the roll, "
        "and otherwise give --duplicates first or --duplicates last",
    )


def _starts(grouped: NDArray[Any]) -> Flags:
    """Where each stretch of equal values begins."""
    starts = np.ones(len(grouped), bool)
    starts[1:] = grouped[1:] != grouped[:-1]
    return starts


def _heads(starts: Flags) -> Integers:
    """For each item, where its stretch begins."""
    heads: Integers = np.maximum.accumulate(np.where(starts, np.arange(len(starts)), 0))
    return heads


def _crowded(voters: NDArray[Any]) -> tuple[Integers, Integers]:
    """The votes of those who sent several, by voter and then in file order, and a number for each voter."""
    if voters.dtype.kind == "i":  # numbers on the roll: most are ruled out without sorting
        votes = np.flatnonzero((np.bincount(voters) > 1)[voters])
    else:
        votes = np.arange(len(voters))
    votes = votes[voters[votes].argsort(kind="stable")]
    starts = _starts(voters[votes])
    crowded = ~(starts & np.roll(starts, -1))
    return votes[crowded], starts[crowded].cumsum()


def _originals(votes: Integers, voter: Integers, digests: NDArray[np.bytes_]) -> Integers:
    """For each vote, the earliest vote with the same voter and the same message."""
    order = np.lexsort((digests[votes], voter))
    grouped = votes[order]
    original = np.empty_like(votes)
    original[order] = grouped[_heads(_starts(voter) | _starts(digests[grouped]))]
    return original


def _stop_at(clash: Flags, firsts: Integers, seconds: Integers, why: str) -> None:
    """If any pair of `firsts` and `seconds` clashes, stop at the pair that ends first in the files."""
    if clash.any():
        earliest = seconds[clash].argmin()
        raise UndecidableError(int(firsts[clash][earliest]), int(seconds[clash][earliest]), why)
