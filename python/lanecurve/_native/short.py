"""The kernels of csrc/api/short.h, which do a whole call of a few rows in one step.

`read` checks and copies the user's own arguments, and `run` calls C. Here a Python call or an array costs a
few percent of a signature, so the code makes as few of each as it can.
"""

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from .._types import Checked
from .buffers import aligned
from .extension import Backend, constant, core, from_buffer, pointer_to
from .short_kernels import MESSAGES, MOST_ROWS, MOST_VERIFIED_ROWS, VERIFY, Kernel, Memory

MOST_BYTES = 1 << 20  # of a column. Ctrl-C is not heard while they are hashed.

_UINT8, _BOOL = np.dtype(np.uint8), np.dtype(np.bool_)
_ndarray, _zeros = np.ndarray, np.zeros
_ROW_OF = [np.array([verdict]) for verdict in VERIFY.scalars]

# The number of rows, or None if all values are single, and the columns as arguments for C.
Rows: TypeAlias = tuple[int | None, list[Any]]
_Bound: TypeAlias = tuple[Callable[..., int], Callable[[Any], Any], Any]


@functools.cache
def null() -> Any:
    """For an option that is left out."""
    return core().ffi.NULL


def read(kernel: Kernel, values: Sequence[Any], many: bool = False) -> Rows | None:
    """Return private copies of a value for each of the kernel's columns.

    Each must be `bytes`, a uint8 array or a list of `bytes`, small and well-formed. If not, return None.
    Only verification can take `many` rows.
    """
    count, longest, most = None, 0, MOST_VERIFIED_ROWS if many else MOST_ROWS
    arguments: list[Any] = []
    for place, width in enumerate(kernel.columns):
        value = values[place]
        if type(value) is _ndarray:
            shape = value.shape
            if value.dtype is not _UINT8 and value.dtype != _UINT8:  # `is` is the quicker
                return None
            if len(shape) == 2:
                rows, size = shape
                if not 0 < rows <= most or rows != (count or rows) or rows * size > MOST_BYTES:
                    return None
                count, value = rows, value.tobytes()
                if len(value) != rows * size or 0 < width != size:  # another thread may have resized it
                    return None
                arguments += (value, width) if width > 0 else (value, [size] * rows, 0)
                continue
            if len(shape) != 1 or width == MESSAGES or shape[0] > MOST_BYTES:
                return None
            value = value.tobytes()
        elif type(value) is not bytes:
            rows = _read_list(value, width, most, arguments) if type(value) is list else 0
            if not rows or rows != (count or rows):
                return None
            count = rows
            continue
        size = len(value)
        if size == width:
            arguments += value, 0
        elif width < 0:
            arguments += value, null(), size
            longest = size if size > longest else longest
        else:
            return None
    return (count, arguments) if longest * (count or 1) <= MOST_BYTES else None


def _read_list(value: list[Any], width: int, most: int, arguments: list[Any]) -> int:
    """Add a column to the arguments and return its number of rows, or return 0 if it will not do."""
    rows = value[: most + 1]  # a copy, which no other thread can change between the passes
    if len(rows) > most or set(map(type, rows)) != {bytes}:
        return 0
    lengths = list(map(len, rows))
    if sum(lengths) > MOST_BYTES or (width > 0 and lengths.count(width) != len(rows)):
        return 0
    arguments += (b"".join(rows), width) if width > 0 else (b"".join(rows), lengths, 0)
    return len(rows)


def run(backend: Backend, kernel: Kernel, rows: Rows, options: tuple[Any, ...]) -> Any:
    """Return the kernel's rows, its verdicts, or a `Checked` of rows and flags; or None if it declines.

    `rows` must come from `read`, for a kernel with the same columns. The outputs are new for each call,
    since a signal handler may make another call before they are returned.
    """
    count, columns = rows
    function, pointer, nothing = _PER_THREAD.functions[backend, kernel]
    width = kernel.width
    if not kernel.scalars:
        width = width or options[0]
        out = _zeros(width if count is None else (count, width), _UINT8)
        return out if function(pointer(out), count or 1, *columns, *kernel.padding, *options) else None
    codes = None if count is None else kernel.failed[:count].copy()
    place = nothing if count is None else pointer(codes)
    if width:
        out = _zeros(width if count is None else (count, width), _UINT8)
        status = function(pointer(out), place, count or 1, *columns, *options)
    else:
        status = function(place, count or 1, *columns, *options)
    if not status:
        return None
    if count is None:
        codes = kernel.scalars[status - 1]
    return tuple.__new__(Checked, (out, codes)) if width else codes  # quicker than Checked(...)


# The commonest calls have `read` and `run` written out. That saves 1 to 4 microseconds, which is up to a
# tenth of such a call. For any other values these return None.


def public_key_bytes(backend: Backend, kernel: Kernel, secret: bytes) -> Any:
    if len(secret) != 32:
        return None
    function, pointer, _ = _PER_THREAD.functions[backend, kernel]
    out = _zeros(32, _UINT8)
    return out if function(pointer(out), 1, secret, 0) else None


def sign_bytes(backend: Backend, kernel: Kernel, secret: object, message: object, domain: bytes) -> Any:
    if type(secret) is not bytes or type(message) is not bytes:
        return None
    if len(secret) != kernel.columns[0] or len(message) > MOST_BYTES:
        return None
    function, pointer, nothing = _PER_THREAD.functions[backend, kernel]
    out = _zeros(64, _UINT8)
    status = function(pointer(out), 1, secret, 0, message, nothing, len(message), domain, len(domain))
    return out if status else None


def exchange_bytes(backend: Backend, kernel: Kernel, secret: object, peer: object, seed: bytes) -> Any:
    if type(secret) is not bytes or type(peer) is not bytes or len(secret) != 32 or len(peer) != kernel.width:
        return None
    function, pointer, nothing = _PER_THREAD.functions[backend, kernel]
    out = _zeros(len(peer), _UINT8)
    status = function(pointer(out), nothing, 1, secret, 0, peer, 0, seed)
    return tuple.__new__(Checked, (out, kernel.scalars[status - 1])) if status else None


def exchange_rows(backend: Backend, kernel: Kernel, secrets: Any, peers: Any, seed: bytes) -> Any:
    """The same for two arrays of several rows."""
    if type(secrets) is not _ndarray or type(peers) is not _ndarray:
        return None
    count, width = secrets.size // 32, kernel.columns[1]
    if not 1 < count <= MOST_ROWS or secrets.shape != (count, 32) or peers.shape != (count, width):
        return None
    if not secrets.dtype is peers.dtype is _UINT8:
        return None
    secrets, peers = secrets.tobytes(), peers.tobytes()
    if len(secrets) != count * 32 or len(peers) != count * width:  # another thread may have resized them
        return None
    function, pointer, _ = _PER_THREAD.functions[backend, kernel]
    out, ok = _zeros((count, width), _UINT8), _zeros(count, _BOOL)
    status = function(pointer(out), pointer(ok), count, secrets, 32, peers, width, seed)
    return tuple.__new__(Checked, (out, ok)) if status else None


def verify_bytes(
    backend: Backend, key: object, message: object, signature: object, domain: bytes, rules: int
) -> Any:
    if type(key) is not bytes or type(message) is not bytes or type(signature) is not bytes:
        return None
    if len(key) != 32 or len(signature) != 64 or len(message) > MOST_BYTES:
        return None
    function, _, nothing = _PER_THREAD.functions[backend, VERIFY]
    status = function(
        nothing, 1, key, 0, message, nothing, len(message), signature, 0, domain, len(domain), rules, nothing
    )
    return VERIFY.scalars[status - 1] if status else None


def verify_row(backend: Backend, keys: Any, messages: Any, signatures: Any, domain: bytes, rules: int) -> Any:
    """The same for arrays of one row."""
    if type(keys) is not _ndarray or type(messages) is not _ndarray or type(signatures) is not _ndarray:
        return None
    size = messages.size
    if keys.shape != (1, 32) or signatures.shape != (1, 64) or messages.shape != (1, size):
        return None
    if not keys.dtype is messages.dtype is signatures.dtype is _UINT8 or size > MOST_BYTES:
        return None
    verdict = verify_bytes(backend, keys.tobytes(), messages.tobytes(), signatures.tobytes(), domain, rules)
    return None if verdict is None else _ROW_OF[verdict].copy()


class _Functions(dict[tuple[Backend, Kernel], _Bound]):
    """One thread's kernels, each given its memory on first use, with cffi's `from_buffer` and NULL."""

    def __init__(self) -> None:
        self._scratch: dict[Backend, Any] = {}

    def __missing__(self, key: tuple[Backend, Kernel]) -> _Bound:
        backend, kernel = key
        if backend not in self._scratch:
            self._scratch[backend] = pointer_to(aligned(backend._c.scratch_size))
        first = [
            backend._address,
            self._scratch[backend],
            *(_memory(backend, kind) for kind in kernel.memory),
        ]
        if kernel.operation:
            first.append(constant(kernel.operation))
        function = functools.partial(getattr(core().lib, f"lc_short_path__{kernel.name}"), *first)
        return self.setdefault(key, (function, from_buffer(), null()))


def _memory(backend: Backend, kind: Memory) -> Any:
    if kind is None:
        return null()
    return pointer_to(aligned(backend._c.work_size) if kind == "work" else backend._base(kind))


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.functions = _Functions()


_PER_THREAD = _PerThread()


def forget() -> None:
    """Make every thread look up its kernels again."""
    global _PER_THREAD
    _PER_THREAD = _PerThread()
