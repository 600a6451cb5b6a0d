"""Opening NaCl's boxes and sealed boxes.

A box is a tag of 16 bytes and then the ciphertext. A sealed box has the sender's one-time public key in front
of those, and its nonce is the BLAKE2b of that key and the recipient's.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from .. import _columns, _native
from .._columns import MISSING, Column, MessageColumn, Run, Spans
from .._engine import Chunk, Worker, chunked
from .._messages import Messages
from .._types import Bytes, Checked, Flags, Integers
from .digests import long_values
from .key_exchange import secret_column

_CHUNK = 512
_KEY_BYTES, _NONCE_BYTES, _TAG_BYTES = 32, 24, 16


class _Addressed(NamedTuple):
    """Some boxes, with their senders' keys and their nonces. A single key or nonce serves them all."""

    senders: Bytes
    nonces: Bytes
    boxes: Spans


# Finds the senders and nonces of some rows. It takes (worker, first, last, secret keys, boxes as given).
_Addresser: TypeAlias = Callable[[Worker, int, int, Bytes, Spans], _Addressed]


def open_boxes(secret_keys: object, public_keys: object, nonces: object, boxes: object) -> Checked:
    own = secret_column("secret_keys", secret_keys)
    beside = _columns.untrusted("public_keys", public_keys, 32), _columns.untrusted("nonces", nonces, 24)
    column = long_values("boxes", boxes, required=False)

    def from_columns(_worker: Worker, first: int, last: int, _secrets: Bytes, given: Spans) -> _Addressed:
        sender_rows, nonce_rows = (other.rows(first, last) for other in beside)
        for present in (sender_rows.present, nonce_rows.present):
            if present is not None:  # an empty box has no tag, so it fails
                given = given._replace(lengths=given.lengths * present)
        return _Addressed(sender_rows.data, nonce_rows.data, given)

    return _open(_columns.common_count(own, *beside, column), own, column, from_columns)


def open_sealed(secret_keys: object, boxes: object) -> Checked:
    own, column = secret_column("secret_keys", secret_keys), long_values("boxes", boxes, required=False)
    return _open(_columns.common_count(own, column), own, column, _from_seals)


def _from_seals(worker: Worker, first: int, last: int, secrets: Bytes, sealed: Spans) -> _Addressed:
    senders, boxes = _split(sealed, _KEY_BYTES)
    recipients = _native.exchange.x25519_public_keys(worker, secrets)
    both_keys = np.concatenate(np.broadcast_arrays(senders, recipients), axis=1)
    no_keys = _spans_of(np.empty((last - first, 0), np.uint8))
    return _Addressed(
        senders, _native.hashes.blake2b(worker, no_keys, _spans_of(both_keys), _NONCE_BYTES), boxes
    )


def _spans_of(rows: Bytes) -> Spans:
    count, width = rows.shape
    return Spans(
        rows.ravel(), np.arange(count, dtype=np.int64) * width, np.full(count, width, np.int64), None
    )


def _split(rows: Spans, width: int) -> tuple[Bytes, Spans]:
    """Return the first `width` bytes of each row, and the rest. A shorter row has an empty rest."""
    taken = np.minimum(rows.lengths, width)
    fronts = _columns.fitted(Run(rows.data, rows.starts, taken), width)
    return fronts, Spans(rows.data, rows.starts + taken, rows.lengths - taken, None)


def _open(count: int | None, own: Column, boxes: MessageColumn, address: _Addresser) -> Checked:
    texts: dict[int, Bytes] = {}
    sizes, ok = _open_chunk(count, own, boxes, address, texts)
    data = np.concatenate([np.empty(0, np.uint8), *(texts[first] for first in sorted(texts))])
    opened = Messages._of(Run(data, _columns.end_to_end(sizes)[0], np.where(ok, sizes, MISSING), True))
    return Checked(opened[0], ok[0]) if count is None else Checked(opened, ok)


@chunked(_CHUNK)
def _open_chunk(
    chunk: Chunk, own: Column, boxes: MessageColumn, address: _Addresser, texts: dict[int, Bytes]
) -> tuple[Integers, Flags]:
    """Return each text's size and flag. The texts of each piece go into `texts`, under its first row."""
    sizes, ok = np.zeros(chunk.size, np.int64), np.zeros(chunk.size, np.bool_)
    # The boxes are private copies, so that the bytes that are decrypted are those whose tag was checked.
    for first, last, given in boxes.spans(chunk.start, chunk.stop, private=True):
        rows, secrets = slice(first - chunk.start, last - chunk.start), own.rows(first, last).data
        texts[first], sizes[rows], ok[rows] = _open_rows(
            chunk, secrets, address(chunk, first, last, secrets, given)
        )
    return sizes, ok


def _open_rows(worker: Worker, secrets: Bytes, addressed: _Addressed) -> tuple[Bytes, Integers, Flags]:
    """Return the texts end to end, with zeros for a box that fails, and each one's size and flag."""
    senders, nonces, boxes = addressed
    keys, accepted = _native.exchange.box_keys(worker, secrets, senders)
    tags, ciphertexts = _split(boxes, _TAG_BYTES)
    texts, authentic = _native.hashes.open_secretboxes(worker, keys, nonces, tags, ciphertexts)
    return texts, ciphertexts.lengths, authentic & accepted & (boxes.lengths >= _TAG_BYTES)
