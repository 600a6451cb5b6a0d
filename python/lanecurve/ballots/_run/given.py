"""The rows of `ballots.count`: columns that the caller has read and verified, as steps of a run."""

import json
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from lanecurve import _columns
from lanecurve._checks import byte_view, describe, is_missing
from lanecurve._columns import MISSING, Run, Source, packed
from lanecurve._jobs import cluster_map, thread_map
from lanecurve._tables import MAX_ROW_BYTES, Block, Input
from lanecurve._types import Flags

from .._reasons import Reason, Role
from .._settings import CountCall
from .._verify import Ballots, keys_of
from .steps import Advanced, Finished, Step

_BATCH_ROWS = 1 << 15
_MOST_BATCHES_AT_ONCE = 4

_Examine = Callable[[Ballots], Any]


class GivenRows:
    """It stands in for `Reading`, with one input."""

    def __init__(self, call: CountCall) -> None:
        self._keys = _columns.texts("public_keys", call.public_keys, _columns.Reading(binary=(32,)))
        if self._keys.width is not None and not self._keys.textual:
            _columns.untrusted("public_keys", call.public_keys, 32)  # raises for an array of another width
        self._votes = _vote_texts(call.votes)
        flags = _flags(call.valid)
        lengths = {
            "public_keys": self._keys.count,
            "votes": self._votes.count,
            "valid": len(flags) if flags.ndim else None,
        }
        self._valid = np.broadcast_to(flags, _common_length(lengths))
        self._key_encoding, self._scheduler = call.key_encoding, call.scheduler
        self.inputs = [Input("<votes>", table=self._valid)]

    def close(self) -> None:
        """Nothing is open."""

    def steps(self, examine: _Examine) -> Generator[Step, None, None]:
        if self._scheduler is None:
            results = thread_map(examine, self._tasks(), _MOST_BATCHES_AT_ONCE)
        else:
            results = cluster_map(self._scheduler, examine, self._tasks())
        with closing(results):
            yield from results
        yield Finished(None)

    def _tasks(self) -> Iterator[Callable[[_Examine], Step]]:
        count, done = len(self._valid), 0
        for first in range(0, count, _BATCH_ROWS):
            for keys in self._keys.runs(first, min(first + _BATCH_ROWS, count)):
                start = done
                for votes in self._votes.runs(start, start + len(keys.lengths)):
                    end = done + len(votes.lengths)
                    their_keys = keys.part(slice(done - start, end - start))
                    batch = self._ballots(their_keys, votes, self._valid[done:end])
                    yield partial(_examined, batch, end / count)
                    done = end

    def _ballots(self, key_cells: Run, votes: Run, valid: Flags) -> Ballots:
        binary = frozenset() if self._keys.textual else frozenset({Role.PUBLIC_KEY})
        block = Block.of({Role.PUBLIC_KEY: key_cells, Role.MESSAGE: votes}, binary)
        block.refuse_missing(Role.PUBLIC_KEY)
        keys, has_key = keys_of(block, self._key_encoding)
        block.refuse(~valid, Reason.REFUSED_BY_CALLER)  # a script may well have no vote for such a row
        block.refuse_missing(Role.MESSAGE)
        block.refuse(votes.lengths > MAX_ROW_BYTES, Reason.TOO_LARGE)
        messages = packed(votes._replace(lengths=np.where(block.reasons, MISSING, votes.lengths)))
        no_signatures = np.empty((len(block), 0), np.uint8)
        return Ballots(keys, has_key, messages, no_signatures, block.lines, block.reasons, block.details)


def _examined(batch: Ballots, share: float, examine: _Examine) -> Step:
    return Advanced(examine(batch), share)


def _common_length(lengths: Mapping[str, int | None]) -> int:
    """None stands for a single value, which fills every row."""
    columns = {name: length for name, length in lengths.items() if length is not None}
    if len(set(columns.values())) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in columns.items())
        raise ValueError(f"columns must have the same number of rows, but {found}")
    return max(columns.values(), default=1)


def _flags(valid: Any) -> Flags:
    """Only bools will do. Among the codes of `ed25519.diagnose` it is 0 that means valid."""
    flags = np.fromiter(valid, object) if isinstance(valid, Iterator | list | tuple) else np.asarray(valid)
    if flags.dtype == object and set(map(type, flags.flat)) <= {bool, np.bool_}:
        flags = flags.astype(bool)
    if flags.dtype != np.bool_ or flags.ndim > 1 or is_missing(valid):
        raise TypeError(
            "valid must have True or False for each row, with none missing, as ed25519.verify gives them; "
            f"got {describe(valid)}"
        )
    return flags


def _vote_texts(votes: Any) -> Source:
    if isinstance(votes, Mapping):
        votes = _as_text(votes)
    # A struct column is how Arrow, Polars and pandas store dicts.
    if str(getattr(votes, "type", getattr(votes, "dtype", ""))).lower().startswith("struct"):
        votes = votes.to_pylist() if hasattr(votes, "to_pylist") else votes.to_list()
    return _columns.texts("votes", votes, _columns.Reading(_as_text))


def _as_text(vote: object) -> object:
    """A Python value as JSON. Text, bytes and a missing row stay as they are."""
    if type(vote) is not dict and (isinstance(vote, str | bytes) or is_missing(vote) or byte_view(vote)):
        return vote
    try:
        return _ENCODER.encode(vote)
    except (TypeError, ValueError, RecursionError) as error:
        # This is no JSON, so the row is unreadable. If nearly all are, the report's note quotes it.
        return f"<{error}>"


def _plain_value(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, np.generic | np.ndarray) and value.dtype.kind in "biufUO":
        return value.tolist()
    raise TypeError(f"JSON has no {type(value).__name__}")


# Fields are sorted, so that equal dicts are one message, whose second copy is a replay.
_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=_plain_value)
