"""Arrow's C data interface, through which any library lends its columns without being imported here."""

import ctypes
import weakref
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_int, c_int64, c_void_p
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray


class _Schema(ctypes.Structure):
    pass


class _Array(ctypes.Structure):
    pass


class _Stream(ctypes.Structure):
    pass


_Schema._fields_ = [
    ("format", c_char_p),
    ("name", c_char_p),
    ("metadata", c_void_p),
    ("flags", c_int64),
    ("n_children", c_int64),
    ("children", POINTER(POINTER(_Schema))),
    ("dictionary", POINTER(_Schema)),
    ("release", CFUNCTYPE(None, POINTER(_Schema))),
    ("private_data", c_void_p),
]
_Array._fields_ = [
    ("length", c_int64),
    ("null_count", c_int64),
    ("offset", c_int64),
    ("n_buffers", c_int64),
    ("n_children", c_int64),
    ("buffers", POINTER(c_void_p)),
    ("children", POINTER(POINTER(_Array))),
    ("dictionary", POINTER(_Array)),
    ("release", CFUNCTYPE(None, POINTER(_Array))),
    ("private_data", c_void_p),
]
_Stream._fields_ = [
    ("get_schema", CFUNCTYPE(c_int, POINTER(_Stream), POINTER(_Schema))),
    ("get_next", CFUNCTYPE(c_int, POINTER(_Stream), POINTER(_Array))),
    ("get_last_error", CFUNCTYPE(c_char_p, POINTER(_Stream))),
    ("release", CFUNCTYPE(None, POINTER(_Stream))),
    ("private_data", c_void_p),
]

# A prototype of our own: setting argtypes on ctypes.pythonapi would change them for every library.
_pointer_in = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Type(NamedTuple):
    """An Arrow type: its format string, and the type of a dictionary's values or of a list's items."""

    format: str
    dictionary: "Type | None"
    child: "Type | None"


class _Memory:
    """Shows foreign memory to NumPy, read-only, and keeps its owner alive for as long as any view of it."""

    def __init__(self, address: int, count: int, dtype: DTypeLike, owner: object) -> None:
        self.owner = owner
        typestr = np.dtype(dtype).str
        self.__array_interface__ = {
            "version": 3,
            "shape": (count,),
            "typestr": typestr,
            "data": (address, True),
        }


class Array:
    """One borrowed Arrow array, which stays valid while `owner` lives."""

    def __init__(self, struct: _Array, owner: object) -> None:
        self._struct = struct
        self._owner = owner
        self.length: int = struct.length
        self.offset: int = struct.offset
        self.lists_cut = 0  # fixed-size lists that Polars has already cut from the front of the child
        self.buffer_count: int = struct.n_buffers
        self.has_nulls = bool(struct.null_count and struct.n_buffers and struct.buffers[0])

    def buffer(self, index: int, count: int, dtype: DTypeLike = np.uint8) -> NDArray[Any]:
        """View the first `count` items of a buffer. The interface gives no sizes: the layout implies them."""
        address = self._struct.buffers[index] if 0 <= index < self.buffer_count else None
        if count <= 0 or not address:
            return np.empty(0, dtype)
        return np.asarray(_Memory(address, count, dtype, self._owner))

    @cached_property
    def dictionary(self) -> "Array":
        return Array(self._struct.dictionary.contents, self._owner)

    @cached_property
    def child(self) -> "Array":
        return Array(self._struct.children[0].contents, self._owner)


class _Owner:
    """Releases a structure that a stream filled in, once nothing refers to it."""

    def __init__(self, struct: _Array | _Schema) -> None:
        weakref.finalize(self, _release, struct).atexit = False


def _release(struct: _Array | _Schema) -> None:
    if struct.release:
        struct.release(struct)


def _type(schema: _Schema) -> Type:
    dictionary = _type(schema.dictionary.contents) if schema.dictionary else None
    child = _type(schema.children[0].contents) if schema.n_children == 1 else None
    return Type(schema.format.decode(), dictionary, child)


def borrow(name: str, value: Any) -> tuple[Type, list[Array]]:
    """Return the type and the chunks of an object that exports an Arrow array or stream."""
    if not hasattr(value, "__arrow_c_stream__"):  # nanoarrow offers both, but an array only for one chunk
        capsules = value.__arrow_c_array__()  # each releases its structure when it is collected
        schema = _Schema.from_address(_pointer_in(capsules[0], b"arrow_schema"))
        return _type(schema), [Array(_Array.from_address(_pointer_in(capsules[1], b"arrow_array")), capsules)]

    capsule = value.__arrow_c_stream__(None)  # early Polars has no default for the requested schema
    stream = _Stream.from_address(_pointer_in(capsule, b"arrow_array_stream"))

    def fill(function: Any, struct: _Array | _Schema) -> _Owner:
        owner = _Owner(struct)
        if function(stream, struct):
            reason = (stream.get_last_error(stream) or b"no reason given").decode(errors="replace")
            raise ValueError(f"{name} could not be read as Arrow data: {reason}")
        return owner

    schema = _Schema()
    owner = fill(stream.get_schema, schema)
    kind = _type(schema)
    chunks: list[Array] = []
    while True:
        struct = _Array()
        owner = fill(stream.get_next, struct)
        if not struct.release:
            return kind, chunks
        chunks.append(Array(struct, owner))
