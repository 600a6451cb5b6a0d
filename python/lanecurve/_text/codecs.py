"""Text encodings, each decoding a whole run of rows at once. A row that fails comes back missing."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .._columns.runs import MISSING, Run, copy_rows, end_to_end, packed, rows_with, take_rows, windows
from .._types import Bytes, Flags, Integers

# An alphabet is a list of ranges of characters: the first, the last, and the value of the first.
_Alphabet = tuple[tuple[str, str, int], ...]
_HEX = (("0", "9", 0), ("a", "f", 10), ("A", "F", 10))
_ALPHANUMERIC = (("A", "Z", 0), ("a", "z", 26), ("0", "9", 52))
_BASE64 = (*_ALPHANUMERIC, ("+", "+", 62), ("/", "/", 63))
_BASE64URL = (*_ALPHANUMERIC, ("-", "-", 62), ("_", "_", 63))
_BASE58 = (("1", "9", 0), ("A", "H", 9), ("J", "N", 17), ("P", "Z", 22), ("a", "k", 33), ("m", "z", 44))
_FOREIGN = 0xFF
_TRIM_ROUNDS = 16  # longer stretches of white space are stripped row by row
_BASE58_GROUP = 10  # 58^10 < 2^63


def _at(run: Run, places: Integers) -> Bytes:
    """Return the byte at each place, or junk for a place outside the data."""
    return run.data.take(places, mode="clip") if len(run.data) else np.zeros(len(places), np.uint8)


def _is_space(characters: Bytes) -> Flags:
    spaces: Flags = (characters == ord(" ")) | (characters - np.uint8(9) < 5)  # or tab, LF, VT, FF, CR
    return spaces


def trimmed(run: Run) -> Run:
    """Drop ASCII white space from both ends of each row."""
    starts, lengths = run.starts, run.lengths
    for _ in range(_TRIM_ROUNDS):
        front = _is_space(_at(run, starts)) & (lengths > 0)
        back = _is_space(_at(run, starts + lengths - 1)) & (lengths > front)
        if not (front.any() or back.any()):
            break
        starts, lengths = starts + front, lengths - front - back
    else:
        for row in np.flatnonzero(front | back):
            text = run.data[starts[row] :][: lengths[row]].tobytes().lstrip()
            starts[row] += lengths[row] - len(text)
            lengths[row] = len(text.rstrip())
    return run._replace(starts=starts, lengths=lengths)


def _laid_out(run: Run, zero: int, group: int, size: int | None) -> Run:
    """Copy the rows, filling each up with `zero` to whole groups. With `size`, other lengths fail."""
    if size is None:
        starts, total = end_to_end((run.lengths + group - 1) & -group)
        data = np.full(total, zero, np.uint8)
        copy_rows(data, starts, run)
        return Run(data, starts, np.maximum(run.lengths, MISSING))
    count, stride, fits = len(run.lengths), (size + group - 1) & -group, run.lengths == size
    data = np.full(count * stride, zero, np.uint8)
    if size and fits.any():
        windows(data, size)[::stride] = windows(run.data, size)[run.starts * fits]
    return Run(data, np.arange(count, dtype=np.int64) * stride, np.where(fits, np.int64(size), MISSING))


def _digits(run: Run, alphabet: _Alphabet, group: int, size: int | None = None) -> Run:
    """Return the value of each character, in whole groups (a power of two). A foreign one fails its row."""
    run = _laid_out(run, ord(alphabet[0][0]), group, size)
    characters, total = run.data, len(run.data)
    # Arithmetic on whole arrays is quicker than a table, and what is decoded may be a secret.
    values = np.full(total, _FOREIGN, np.uint8)
    place, inside = np.empty(total, np.uint8), np.empty(total, np.bool_)
    for first, last, value in alphabet:
        if first == last:
            np.equal(characters, np.uint8(ord(first)), out=inside)
            np.multiply(inside.view(np.uint8), np.uint8(value + 1), out=place)
        else:
            np.subtract(characters, np.uint8(ord(first)), out=place)
            np.less_equal(place, np.uint8(ord(last) - ord(first)), out=inside)
            place += np.uint8(value + 1)
            place *= inside.view(np.uint8)
        values += place  # the 1 added above cancels _FOREIGN, modulo 256
    digits = run._replace(data=values)
    digits.lengths[rows_with(digits, np.equal(values, np.uint8(_FOREIGN), out=inside))] = MISSING
    return digits


def _only(run: Run, good: Flags) -> Run:
    return run._replace(lengths=np.where(good, run.lengths, MISSING))


def _hex(run: Run, width: int | None) -> Run:
    run = trimmed(run)
    prefixed = (
        (run.lengths >= 2) & (_at(run, run.starts) == ord("0")) & (_at(run, run.starts + 1) | 32 == ord("x"))
    )
    run = Run(run.data, run.starts + 2 * prefixed, run.lengths - 2 * prefixed)
    digits = _digits(_only(run, run.lengths & 1 == 0), _HEX, 2, None if width is None else 2 * width)
    pairs = digits.data.view("<u2")
    # Shifting keeps MISSING as it is.
    return Run((pairs * np.uint16(0x1001) >> 8).astype(np.uint8), digits.starts >> 1, digits.lengths >> 1)


def _base64(alphabet: _Alphabet, run: Run, width: int | None) -> Run:
    run = trimmed(run)
    ends = run.starts + run.lengths
    # Padding is optional, but must fill the last group exactly. Any other "=" is a foreign character.
    one = (run.lengths > 0) & (run.lengths & 3 == 0) & (_at(run, ends - 1) == ord("="))
    lengths = run.lengths - one - (one & (_at(run, ends - 2) == ord("=")))
    size = None if width is None else (4 * width + 2) // 3
    digits = _digits(_only(run._replace(lengths=lengths), lengths & 3 != 1), alphabet, 4, size)
    pairs = digits.data.view("<u2")
    halves = pairs * np.uint16(0x4001)  # the first digit's low bits, above the second digit
    halves >>= 8
    pairs &= 0x3C
    pairs *= np.uint16(64)
    pairs |= halves
    groups = pairs.view("<u4")  # the first 12 bits of a group in the low half, the last 12 in the high
    data = np.empty(3 * len(groups), np.uint8)
    data[0::3], data[1::3], data[2::3] = groups >> 4, groups << 4 | groups >> 24, groups >> 16
    decoded = Run(data, (digits.starts >> 2) * 3, digits.lengths * 3 >> 2)
    # The bits left over in the last character must be zero, or several texts would give one value.
    return _only(decoded, (lengths & 3 == 0) | (_at(decoded, decoded.starts + decoded.lengths) == 0))


def _base58(run: Run, width: int | None) -> Run:
    run = trimmed(run)
    if width is not None:  # long rows are slow, so spare those that cannot fit
        run = _only(run, run.lengths <= 2 * width)
    digits = _digits(run, _BASE58, 1)
    values = np.full(len(digits.lengths), b"", object)
    for length in np.unique(digits.lengths[digits.lengths > 0]).tolist():
        rows = np.flatnonzero(digits.lengths == length)
        values[rows] = _from_base58(take_rows(digits.data, digits.starts[rows], length))
    lengths = np.fromiter(map(len, values), np.int64, len(values))
    decoded = Run(np.frombuffer(b"".join(values), np.uint8), end_to_end(lengths)[0], lengths)
    return _only(decoded, digits.lengths != MISSING)


def _from_base58(digits: Bytes) -> Bytes:
    """Return an object array of bytes for rows of digits. Each leading zero digit stands for a zero byte."""
    count, length = digits.shape
    zeros = np.where(digits.any(axis=1), (digits != 0).argmax(axis=1), length)
    groups = np.pad(digits, ((0, 0), (-length % _BASE58_GROUP, 0))).reshape(count, -1, _BASE58_GROUP)
    numbers = (groups @ 58 ** np.arange(_BASE58_GROUP, dtype=np.int64)[::-1]).astype(object)
    base = 58**_BASE58_GROUP
    while numbers.shape[1] > 1:  # join neighbours, so that a long row does not take quadratic time
        odd = numbers.shape[1] % 2
        joined = numbers[:, odd::2] * np.array(base, object) + numbers[:, odd + 1 :: 2]
        numbers = np.hstack([numbers[:, :odd], joined])
        base = base * base if numbers.shape[1] > 1 else 0
    pairs = zip(numbers[:, 0].tolist(), zeros.tolist(), strict=True)
    return np.array([n.to_bytes(lead + (n.bit_length() + 7) // 8, "big") for n, lead in pairs], object)


def _is_utf8(data: Bytes) -> bool:
    try:
        str(data.data, "utf-8")
    except UnicodeDecodeError:
        return False
    return True


def _utf8(run: Run, width: int | None) -> Run:
    run = packed(run)
    if run.data.max(initial=0) < 0x80:
        return run
    # If the whole is sound and no row starts inside a character, every row is sound.
    if _is_utf8(run.data) and not (_at(run, run.starts[run.lengths > 0]) & 0xC0 == 0x80).any():
        return run
    good = np.ones(len(run.lengths), np.bool_)
    for row in np.unique(rows_with(run, run.data >= 0x80)):
        good[row] = _is_utf8(run.data[run.starts[row] :][: run.lengths[row]])
    return _only(run, good)


# The width is that of the rows wanted, if known. A codec may use it to fail other rows early.
CODECS: dict[str, Callable[[Run, int | None], Run]] = {
    "hex": _hex,
    "base64": partial(_base64, _BASE64),
    "base64url": partial(_base64, _BASE64URL),
    "base58": _base58,
    "utf8": _utf8,
}
