"""What each kernel of csrc/api/short.h takes and gives."""

import dataclasses
from typing import Any, Literal, TypeAlias

import numpy as np

from .._types import Verdict

MOST_ROWS = 256  # LC_SHORT_ROWS
MOST_VERIFIED_ROWS = 2048  # LC_SHORT_VERIFY_ROWS
POINT = 128  # the size of an lc_point

# In place of a width: rows of any lengths. A 1-D array is one key, but as messages it would be ambiguous.
MESSAGES, KEYS = -1, -2

Memory: TypeAlias = Literal["secret", "public", "work"] | None


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Kernel:
    name: str  # in lc_short
    columns: tuple[int, ...]  # the width of each
    width: int | None  # of the output's rows: 0 if there are none, and None if the first option gives it
    memory: tuple[Memory, ...] = ()  # what it takes after the scratch; None is NULL
    failed: Any = None  # a failed flag or verdict for each row that it can take, if it gives those
    scalars: tuple[Any, ...] = ()  # each possible one, since looking a NumPy scalar up beats making it
    operation: str | None = None  # the enumerator that it takes after the memory
    padding: tuple[Any, ...] = ()  # for the columns that the operation leaves unread
    most_rows: int = MOST_ROWS


def _exchange(name: str, width: int) -> Kernel:
    return Kernel(name, (32, width), width, (), np.zeros(MOST_ROWS, np.bool_), (np.False_, np.True_))


def _verification(name: str, *memory: Memory) -> Kernel:
    failed = np.full(MOST_VERIFIED_ROWS, Verdict.MISMATCH, np.uint8)
    return Kernel(name, (32, MESSAGES, 64), 0, memory, failed, tuple(np.arange(len(Verdict), dtype=np.uint8)))


def _group(
    operation: str, columns: tuple[int, ...], width: int, base: Memory = None, name: str = "group"
) -> Kernel:
    padding = (b"", 0) * (4 - len(columns))
    return Kernel(name, columns, width, (base,), operation=f"LC_{operation.upper()}", padding=padding)


def _vartime(operation: str, columns: tuple[int, ...], width: int, base: Memory = None) -> Kernel:
    return _group(operation, columns, width, base, "group_vartime")


def _product(kernel: Kernel) -> Kernel:
    """From about a dozen rows, the general path may be quicker with a table or with threads."""
    return dataclasses.replace(kernel, most_rows=8)


ED25519_PUBLIC_KEYS = Kernel("ed25519_public_keys", (32,), 32, ("secret",))
X25519_PUBLIC_KEYS = Kernel("x25519_public_keys", (32,), 32, ("secret",))
SIGN = Kernel("sign", (32, MESSAGES), 64, ("secret",))
SIGN_WITH_PAIRS = Kernel("sign_with_pairs", (64, MESSAGES), 64, ("secret",))
SIGN_WITH_SIGNER = Kernel("sign_with_signer", (96, MESSAGES), 64, ("secret",))
EXCHANGES = {"x25519": _exchange("x25519", 32), "kummer": _exchange("kummer", 48)}
BOX_KEYS = _exchange("box_keys", 32)
VERIFY = _verification("verify_vartime", "public")
VERIFY_TOGETHER = _verification("verify_together_vartime", "public", "work")
SHA2 = Kernel("sha2", (MESSAGES,), None)
BLAKE2B = Kernel("blake2b", (KEYS, MESSAGES), None)
HMAC = Kernel("hmac", (KEYS, MESSAGES), None)
HKDF = Kernel("hkdf", (KEYS, KEYS, MESSAGES), None)

CONVERT_PUBLIC_KEYS = _vartime("convert_public_keys", (32,), 32)
CONVERT_SECRET_KEYS = [_group("convert_secret_keys", (width,), 32) for width in (32, 64)]

COMBINE_SCALARS = {name: _group(name, (32, 32), 32) for name in ("add", "subtract", "multiply")}
INVERT = _group("invert", (32,), 32)
SUM_SCALARS = _group("sum_scalars", (32,), 32)
DECODE_SCALARS = _group("decode_scalars", (32,), 32)
REDUCE = [_group(f"reduce_{width}", (width,), 32) for width in (64, 32)]

_GROUPS = ("edwards25519", "ristretto255")
DECODE = {name: _vartime(f"decode_{name}", (32,), POINT) for name in _GROUPS}
ENCODE = {name: _group(f"encode_{name}", (POINT,), 32) for name in _GROUPS}
EQUAL = {name: _group(f"equal_{name}", (POINT, POINT), 1) for name in _GROUPS}
ADD_POINTS = _group("add_points", (POINT, POINT), POINT)
SUBTRACT_POINTS = _group("subtract_points", (POINT, POINT), POINT)
TIMES_EIGHT = _group("times_eight", (POINT,), POINT)
SUM_POINTS = _group("sum_points", (POINT,), POINT)
SELECT_POINTS = _group("select_points", (1, POINT, POINT), POINT)
IS_TORSION_FREE = _group("is_torsion_free", (POINT,), 1)
FROM_UNIFORM = _group("from_uniform", (64,), POINT)
MUL_BASE = _group("mul_base", (32,), POINT, "secret")
MUL_POINTS = _product(_group("mul_points", (32, POINT), POINT))
DOUBLE_MUL_BASE = _product(_vartime("double_mul_base", (32, 32, POINT), POINT, "public"))
DOUBLE_MUL = _product(_vartime("double_mul", (32, 32, POINT, POINT), POINT))
