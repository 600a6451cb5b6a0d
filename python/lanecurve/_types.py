"""The types that the public functions take, return and raise. Pickles name this module."""

from enum import IntEnum
from typing import Any, Literal, NamedTuple, NoReturn, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._checks import chosen_rows, listed, require

Bytes: TypeAlias = NDArray[np.uint8]
Flags: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]

# A call whose arguments are all `OneValue` gives one result; any other gives a row for each row.
OneValue: TypeAlias = bytes | bytearray | memoryview
ColumnLike: TypeAlias = object  # a column in any form, or one value: the form is recognised at run time

RulesName: TypeAlias = Literal["strict", "openssl", "rfc8032", "zip215"]
MethodName: TypeAlias = Literal["auto", "each"]
VariantName: TypeAlias = Literal["pure", "ctx", "ph", "ph-digest"]
ByteEncodingName: TypeAlias = Literal["hex", "base64", "base64url", "base58", "multibase", "bech32"]
EncodingName: TypeAlias = Literal[ByteEncodingName, "utf8"]
BackendName: TypeAlias = Literal[
    "avx512ifma", "avx512", "avx512ifma256", "avxifma", "avx2", "sse2", "neon", "portable"
]

FAILED_MARK = 0xFF  # the last byte of a failed row, with which no scalar ends

_ROWS_NAMED = 5


def _outline(value: object) -> str:
    """Describe a value by its type and shape alone, since it may be secret."""
    if isinstance(value, np.ndarray):
        return f"<{value.dtype} array of shape {value.shape}>"
    return f"<{type(value).__name__}>"


class Checked(NamedTuple):
    """A `value` with one row per input row, and `ok`, a bool array (n,) that is False where a row failed.

    Passed on as a column, it stands for `value` with the failed rows missing. `bool()` of it raises
    TypeError, and its `repr` hides the value.

    >>> import lanecurve
    >>> value, ok = lanecurve.decode(["00ff", "oops"], "hex", width=2)
    >>> ok.tolist(), value[ok].tolist()
    ([True, False], [[0, 255]])
    """

    value: Any
    ok: Flags

    def take(self, index: slice | ArrayLike) -> "Checked":
        """Return the rows that a slice, a mask or a column of integers chooses, each with its flag.

        Indexing cannot do this, since a `Checked` is a tuple of two. Raises IndexError for a row out of
        range or a mask of another length, and TypeError if this holds a single value.

        >>> import lanecurve
        >>> decoded = lanecurve.decode(["00ff", "oops", "07"], "hex")
        >>> list(decoded.take(decoded.ok).value), decoded.take([1, 0]).ok.tolist()
        ([b'\\x00\\xff', b'\\x07'], [False, True])
        """
        ok = np.asarray(self.ok)
        if ok.ndim != 1:
            raise TypeError("this Checked holds a single value, which has no rows to take")
        rows = chosen_rows(index, len(ok))
        return Checked(_taken(self.value, rows, len(ok)), ok[rows])

    def __add__(self, other: object) -> Any:
        """Leave + and * to scalars and points. As a tuple, this would be joined or repeated."""
        if hasattr(other, "__array_ufunc__"):
            return NotImplemented
        raise TypeError("a Checked result has no arithmetic of its own: use its .value")

    def __mul__(self, other: object) -> Any:
        return self.__add__(other)

    def __rmul__(self, other: object) -> Any:
        return self.__add__(other)

    def __bool__(self) -> NoReturn:
        raise TypeError("a Checked result is neither true nor false: test its .ok, which has a flag per row")

    def __repr__(self) -> str:
        passed = f"{np.count_nonzero(self.ok)} of {np.size(self.ok)}"
        return f"Checked(value={_outline(self.value)}, ok=<{passed}>)"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))  # or a notebook would print the tuple's items, which may be secret


def _taken(column: Any, rows: Integers, count: int) -> Any:
    """Return some of a column's `count` rows, by position, in the same kind of column where there is one."""
    if isinstance(column, Checked):
        return Checked(_taken(column.value, rows, count), _taken(np.asarray(column.ok), rows, count))
    library = type(column).__module__.partition(".")[0]
    indexed = isinstance(column, np.ndarray) or library in ("lanecurve", "pandas", "polars")
    if isinstance(column, memoryview):
        column, indexed = np.asarray(column), True
    arrow = not indexed and (hasattr(column, "__arrow_c_array__") or hasattr(column, "__arrow_c_stream__"))
    if arrow:
        column = _takeable(column)
    elif not indexed and not isinstance(column, list | tuple):
        column = listed(column)
    if len(column) != count:
        raise ValueError(f"this Checked has {len(column)} values but {count} flags")
    if indexed:
        return getattr(column, "iloc", column)[rows if len(rows) else slice(0)]  # [] fails in early Polars
    return column.take(rows) if arrow else [column[row] for row in rows.tolist()]


def _takeable(column: Any) -> Any:
    """Return Arrow data as pyarrow's, and not of a view type, from which pyarrow cannot take rows."""
    pa = require("pyarrow", "tables")
    column = pa.chunked_array(column) if hasattr(column, "__arrow_c_stream__") else pa.array(column)
    plain = {pa.binary_view(): pa.large_binary(), pa.string_view(): pa.large_string()}.get(column.type)
    try:
        return column if plain is None else column.cast(plain)
    except NotImplementedError:  # in pyarrow 16, for one
        return pa.array(column.to_pylist(), plain)


class ScalarRows(np.ndarray[Any, np.dtype[np.uint8]]):
    """The base of `scalars.Scalars`, by which the lower layers know its failed rows."""

    @property
    def ok(self) -> Flags:
        """A flag for each scalar, bool (n,), which is False where the row has failed."""
        ok: Flags = np.asarray(self)[..., -1] != FAILED_MARK
        return ok


def holds_scalars(value: object) -> TypeGuard[ScalarRows]:
    """Tell whether a value is `Scalars`. NumPy can hand the class on to arrays of other shapes and types."""
    return isinstance(value, ScalarRows) and value.dtype == np.uint8 and value.shape[-1:] == (32,)


class KeyPairs(NamedTuple):
    """Secret keys and their public keys, as uint8 arrays with a row per pair. The `repr` hides both.

    >>> KeyPairs(np.zeros((1, 32), np.uint8), np.zeros((1, 32), np.uint8))  # doctest: +ELLIPSIS
    KeyPairs(secret_keys=<uint8 array of shape (1, 32)>, public_keys=<...>)
    """

    secret_keys: Bytes
    public_keys: Bytes

    def __repr__(self) -> str:
        return f"KeyPairs(secret_keys={_outline(self.secret_keys)}, public_keys={_outline(self.public_keys)})"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


class Verdict(IntEnum):
    """Why a signature was refused. The first reason that applies wins.

    >>> Verdict(6).name
    'MISMATCH'
    """

    VALID = 0
    MALFORMED = 1  # a missing value, or one of the wrong length
    BAD_SCALAR = 2  # S >= L
    BAD_PUBLIC_KEY = 3  # off the curve, or non-canonical where the rules refuse that
    WEAK_PUBLIC_KEY = 4  # of small order, where the rules refuse that
    BAD_COMMITMENT = 5  # R fails the same tests
    MISMATCH = 6  # the equation does not hold


class InvalidSignature(ValueError):
    """Some rows did not verify: `rows` holds their indices and `verdicts` the `Verdict` code of each.

    Both are empty if there was nothing to verify.

    >>> print(InvalidSignature([3, 8], [6, 1]))
    2 invalid signatures: row 3 (MISMATCH), row 8 (MALFORMED)
    """

    def __init__(self, rows: ArrayLike, verdicts: ArrayLike) -> None:
        self.rows: Integers = np.array(rows, np.int64, ndmin=1)
        self.verdicts: Bytes = np.array(verdicts, np.uint8, ndmin=1)
        if self.rows.shape != self.verdicts.shape:
            raise ValueError(
                f"expected a verdict for each of {self.rows.size} rows, got {self.verdicts.size}"
            )
        super().__init__(self._summary())

    def _summary(self) -> str:
        count = len(self.rows)
        if count == 0:
            return "there are no signatures to verify, so none is valid"
        first = zip(self.rows[:_ROWS_NAMED].tolist(), self.verdicts[:_ROWS_NAMED].tolist(), strict=True)
        named = ", ".join(f"row {row} ({Verdict(code).name})" for row, code in first)
        rest = f" and {count - _ROWS_NAMED:,} more" if count > _ROWS_NAMED else ""
        return f"{count:,} invalid signature{'s' * (count > 1)}: {named}{rest}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rows, self.verdicts), self.__dict__
