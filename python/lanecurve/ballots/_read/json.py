"""JSON objects that every parser would read alike: UTF-8, no repeated name, no NaN, bounded depth."""

import json
from enum import Enum, auto
from typing import Any

import numpy as np

from .._reasons import MAX_JSON_DEPTH


class Fault(Enum):
    NOT_UTF8 = auto()
    NOT_JSON = auto()
    REPEATS_FIELD = auto()
    TOO_DEEP = auto()


class _RepeatedFieldError(ValueError):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise _RepeatedFieldError
    return fields


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


_parse = json.JSONDecoder(object_pairs_hook=_object, parse_constant=_refuse_constant).raw_decode


def _depth(data: bytes) -> int:
    """The deepest nesting of brackets outside strings, found without recursion."""
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, bytes(set(range(256)) - set(b'"[]{}'))), np.uint8)
    quotes = marks == ord('"')
    brackets = marks[~(quotes | np.logical_xor.accumulate(quotes))]
    steps = np.where((brackets == ord("[")) | (brackets == ord("{")), np.int8(1), np.int8(-1))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))


def read_object(data: bytes) -> dict[str, Any] | Fault:
    """The fields of the one JSON object in `data`."""
    if data.count(b"{") + data.count(b"[") > MAX_JSON_DEPTH and _depth(data) > MAX_JSON_DEPTH:
        return Fault.TOO_DEEP
    try:
        text = data.strip(b" \t\r\n").decode()
        value, end = _parse(text)
    except UnicodeDecodeError:
        return Fault.NOT_UTF8
    except _RepeatedFieldError:
        return Fault.REPEATS_FIELD
    except ValueError:
        return Fault.NOT_JSON
    return value if end == len(text) and type(value) is dict else Fault.NOT_JSON
