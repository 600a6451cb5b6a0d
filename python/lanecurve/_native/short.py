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

# The number of rows, or None if all values are single, and the columns as arguments for C.
Rows: TypeAlias = tuple[int | None, list[Any]]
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
            arguments += value, [size], 0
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
        arguments += (data, width) if width > 0 else (data, [size] * count, 1)
        return count if len(data) == count * size else 0  # another thread may have resized it
    if type(value) is list:
        rows = value[: MOST_ROWS + 1]  # a copy, which no other thread can change between the passes
        if len(rows) > MOST_ROWS or set(map(type, rows)) != {bytes}:
            return 0
        lengths = list(map(len, rows))
        if sum(lengths) > MOST_BYTES or (width > 0 and lengths.count(width) != len(rows)):
            return 0
        arguments += (b"".join(rows), width) if width > 0 else (b"".join(rows), lengths, 1)
        return len(rows)
    return 0


def run(backend: Backend, kernel: Kernel, rows: Rows, options: tuple[Any, ...]) -> Any:
    """Return the kernel's rows, its verdicts, or a `Checked` of rows and flags; or None if it declines.

    `rows` must come from `read`, for a kernel with the same columns. The outputs are new for each call,
    since a signal handler may make another call before they are returned.
    """
    count, columns = rows
    function = _PER_THREAD.functions.get((backend, kernel)) or _PER_THREAD.bind(backend, kernel)
    pointer, width = from_buffer(), options[0] if kernel.width is None else kernel.width
    out = codes = None
    outputs = []
    if width:
        out = np.zeros(width if count is None else (count, width), _UINT8)
        outputs.append(pointer(out))
    if kernel.scalars:
        codes = None if count is None else kernel.failed[:count].copy()
        outputs.append(null() if count is None else pointer(codes))
    status = function(*outputs, count or 1, *columns, *options)
    if not status:
        return None
    if not kernel.scalars:
        return out
    if count is None:
        codes = kernel.scalars[status - 1]
    return codes if out is None else tuple.__new__(Checked, (out, codes))  # quicker than Checked(...)


class _Functions(threading.local):
    """One thread's kernels, each already given its memory."""

    def __init__(self) -> None:
        self.functions: dict[tuple[Backend, Kernel], Callable[..., int]] = {}
        self._scratch: dict[Backend, Any] = {}

    def bind(self, backend: Backend, kernel: Kernel) -> Callable[..., int]:
        if backend not in self._scratch:
            self._scratch[backend] = pointer_to(aligned(backend._c.scratch_size))
        memory = [
            pointer_to(aligned(backend._c.work_size) if kind == "work" else backend._base(kind))
            for kind in kernel.memory
        ]
        function = functools.partial(
            getattr(backend._c.short_path, kernel.name), self._scratch[backend], *memory
        )
        self.functions[backend, kernel] = function
        return function


_PER_THREAD = _Functions()


def forget() -> None:
    """Make every thread look up its kernels again."""
    global _PER_THREAD
    _PER_THREAD = _Functions()
