"""The kernels of csrc/api/short.h, which do a whole call of a few rows in one step.

`read` checks and copies the user's own arguments, and `run` calls C. Here a Python call or an array costs a
few percent of a signature, so the code makes as few of each as it can.
"""

import dataclasses
import functools
import threading
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

from .._types import Checked, Verdict
from .buffers import aligned
from .extension import Backend, core, from_buffer, pointer_to

MOST_ROWS = 256  # LC_SHORT_ROWS
MOST_BYTES = 1 << 20  # of a column. Ctrl-C is not heard while they are hashed.

# In place of a width: rows of any lengths. A 1-D array is one key, but as messages it would be ambiguous.
_MESSAGES, _KEYS = -1, -2
_UINT8 = np.dtype(np.uint8)
_zeros = np.zeros

# The number of rows, or None if all values are single, and the columns as arguments for C.
Rows: TypeAlias = tuple[int | None, list[Any]]
_Bound: TypeAlias = tuple[Callable[..., int], Callable[[Any], Any], Any]
_Memory: TypeAlias = Literal["secret", "public", "work"]


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Kernel:
    name: str  # in lc_short
    columns: tuple[int, ...]  # the width of each
    width: int | None  # of the output's rows: 0 if there are none, and None if the first option gives it
    memory: tuple[_Memory, ...] = ()  # what it takes after the scratch
    failed: Any = None  # MOST_ROWS failed flags or verdicts, if it gives those
    scalars: tuple[Any, ...] = ()  # each possible one, since looking a NumPy scalar up beats making it


def _exchange(name: str, width: int) -> Kernel:
    return Kernel(name, (32, width), width, (), np.zeros(MOST_ROWS, np.bool_), (np.False_, np.True_))


def _verification(name: str, *memory: _Memory) -> Kernel:
    failed, codes = np.full(MOST_ROWS, Verdict.MISMATCH, np.uint8), np.arange(len(Verdict), dtype=np.uint8)
    return Kernel(name, (32, _MESSAGES, 64), 0, memory, failed, tuple(codes))


ED25519_PUBLIC_KEYS = Kernel("ed25519_public_keys", (32,), 32, ("secret",))
X25519_PUBLIC_KEYS = Kernel("x25519_public_keys", (32,), 32, ("secret",))
SIGN = Kernel("sign", (32, _MESSAGES), 64, ("secret",))
SIGN_WITH_PAIRS = Kernel("sign_with_pairs", (64, _MESSAGES), 64, ("secret",))
SIGN_WITH_SIGNER = Kernel("sign_with_signer", (96, _MESSAGES), 64, ("secret",))
EXCHANGES = {"x25519": _exchange("x25519", 32), "kummer": _exchange("kummer", 48)}
BOX_KEYS = _exchange("box_keys", 32)
VERIFY = _verification("verify_vartime", "public")
VERIFY_TOGETHER = _verification("verify_together_vartime", "public", "work")
COMBINE_SCALARS = Kernel("combine_scalars", (32, 32), 32)
MUL_BASE = Kernel("mul_base", (32,), 128, ("secret",))
SHA2 = Kernel("sha2", (_MESSAGES,), None)
BLAKE2B = Kernel("blake2b", (_KEYS, _MESSAGES), None)
HMAC = Kernel("hmac", (_KEYS, _MESSAGES), None)
HKDF = Kernel("hkdf", (_KEYS, _KEYS, _MESSAGES), None)


@functools.cache
def null() -> Any:
    """For an option that is left out."""
    return core().ffi.NULL


def read(kernel: Kernel, values: tuple[Any, ...]) -> Rows | None:
    """Return private copies of a value for each of the kernel's columns.

    Each must be `bytes`, a uint8 array or a list of `bytes`, small and well-formed. If not, return None.
    """
    count, longest = None, 0
    arguments: list[Any] = []
    for place, width in enumerate(kernel.columns):
        value = values[place]
        if type(value) is not bytes:
            if type(value) is np.ndarray and value.ndim == 1:
                if value.dtype != _UINT8 or width == _MESSAGES or len(value) > MOST_BYTES:
                    return None
                value = value.tobytes()
            else:
                rows = _read_column(value, width, arguments)
                if not rows or (count and rows != count):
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


def _read_column(value: object, width: int, arguments: list[Any]) -> int:
    """Add a column to the arguments and return its number of rows, or return 0 if it will not do."""
    if type(value) is np.ndarray and value.ndim == 2 and value.dtype == _UINT8:
        count, size = value.shape
        if count > MOST_ROWS or count * size > MOST_BYTES or (size != width and width > 0):
            return 0
        data = value.tobytes()
        arguments += (data, width) if width > 0 else (data, [size] * count, 0)
        return count if len(data) == count * size else 0  # another thread may have resized it
    if type(value) is list:
        rows = value[: MOST_ROWS + 1]  # a copy, which no other thread can change between the passes
        if len(rows) > MOST_ROWS or set(map(type, rows)) != {bytes}:
            return 0
        lengths = list(map(len, rows))
        if sum(lengths) > MOST_BYTES or (width > 0 and lengths.count(width) != len(rows)):
            return 0
        arguments += (b"".join(rows), width) if width > 0 else (b"".join(rows), lengths, 0)
        return len(rows)
    return 0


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
        return out if function(pointer(out), count or 1, *columns, *options) else None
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


# The commonest calls, on single `bytes`, have `read` and `run` written out. That saves a microsecond, which
# is up to a tenth of such a call. For any other values these return None.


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


class _Functions(dict[tuple[Backend, Kernel], _Bound]):
    """One thread's kernels, each given its memory on first use, with cffi's `from_buffer` and NULL."""

    def __init__(self) -> None:
        self._scratch: dict[Backend, Any] = {}

    def __missing__(self, key: tuple[Backend, Kernel]) -> _Bound:
        backend, kernel = key
        if backend not in self._scratch:
            self._scratch[backend] = pointer_to(aligned(backend._c.scratch_size))
        memory = [
            pointer_to(aligned(backend._c.work_size) if kind == "work" else backend._base(kind))
            for kind in kernel.memory
        ]
        function = functools.partial(
            getattr(backend._c.short_path, kernel.name), self._scratch[backend], *memory
        )
        return self.setdefault(key, (function, from_buffer(), null()))


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.functions = _Functions()


_PER_THREAD = _PerThread()


def forget() -> None:
    """Make every thread look up its kernels again."""
    global _PER_THREAD
    _PER_THREAD = _PerThread()
