"""Columns of bytes to columns of text."""

from functools import partial
from typing import Any, overload

import numpy as np

from .._columns import MISSING, Run, arrow_array, binary, pieces
from .._types import ColumnLike, EncodingName, OneValue
from .codecs import checked_encoding, checked_prefix, encode_run


@overload
def encode(values: OneValue, encoding: EncodingName, *, prefix: str | None = None) -> str: ...  # type: ignore[overload-overlap]
@overload
def encode(values: ColumnLike, encoding: EncodingName, *, prefix: str | None = None) -> list[str | None]: ...
def encode(
    values: ColumnLike, encoding: EncodingName, *, prefix: str | None = None
) -> list[str | None] | str | None:
    """Write any column of bytes as a list of text that `decode` reads back. One value gives one `str`.

    Hex is in lower case, "base64" is padded and "base64url" is not, and "multibase" is base58 after a z.
    "bech32" needs the `prefix` that stands before its "1".
    A row gives None if it is missing, has failed in a `Checked`, or for "utf8" is not UTF-8. An unknown
    encoding raises ValueError, and so does a row of more than 256 KiB in base58 or multibase.

    >>> encode([b"yes?", b"", None], "base64")
    ['eWVzPw==', '', None]
    >>> encode(b"\\xc0\\xff\\xee", "hex")
    'c0ffee'
    >>> encode(b"", "bech32", prefix="a")
    'a12uel5l'
    """
    head = checked_prefix(prefix, checked_encoding(encoding))
    source = binary("values", values)
    texts: list[str | None] = []
    for _, run in pieces(source):
        texts += _as_strings(encode_run(run, encoding, head))
    return texts[0] if source.count is None else texts


def _as_strings(run: Run) -> list[str | None]:
    """Cut rows of UTF-8 that lie end to end."""
    data = run.data.tobytes()
    spans = zip(run.starts.tolist(), (run.starts + np.maximum(run.lengths, 0)).tolist(), strict=True)
    rows: list[str | None]
    if data.isascii():  # then characters and bytes have the same offsets
        text = data.decode()
        rows = [text[start:end] for start, end in spans]
    else:
        rows = [data[start:end].decode() for start, end in spans]
    for row in np.flatnonzero(run.lengths == MISSING).tolist():
        rows[row] = None
    return rows


def to_arrow(values: ColumnLike, encoding: EncodingName | None = None, *, prefix: str | None = None) -> Any:
    """Return any column of bytes as a pyarrow array: binary, or the text that `encode` would write.

    No Python object is made per row. A row is null where `encode` gives None, and one value gives one row.
    pandas and Polars take the result as a column. Needs the extra "tables".

    >>> to_arrow([b"yes", None], "hex").to_pylist()
    ['796573', None]
    """
    head = checked_prefix(prefix, encoding if encoding is None else checked_encoding(encoding))
    convert = None if encoding is None else partial(encode_run, encoding=encoding, prefix=head)
    return arrow_array(binary("values", values), convert, text=encoding is not None)
