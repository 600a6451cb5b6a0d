"""Arguments and integers as bytes. Errors name the argument, never its value, which may be secret."""

from collections.abc import Collection


def as_bytes(name: str, value: object, *lengths: int) -> bytes:
    """Copy a bytes-like value, which must have one of `lengths` if any are given."""
    if value is None:
        raise ValueError(f"{name} is missing")
    # NumPy's subclass of bytes has already lost its trailing zeros.
    if not isinstance(value, bytes | bytearray | memoryview) or type(value).__name__ == "bytes_":
        raise TypeError(f"{name} must be bytes, got {type(value).__name__}")
    data = bytes(value)
    if lengths and len(data) not in lengths:
        raise ValueError(f"{name} must have {' or '.join(map(str, lengths))} bytes, got {len(data)}")
    return data


def untrusted(name: str, value: object, *lengths: int) -> bytes | None:
    """As `as_bytes`, but a missing value or a wrong length is bad data, not a wrong call: it gives None."""
    try:
        return as_bytes(name, value, *lengths)
    except ValueError:
        return None


def check_option(name: str, value: object, choices: Collection[str]) -> None:
    expected = f"{name} must be one of {', '.join(map(repr, choices))}"
    if not isinstance(value, str):
        raise TypeError(f"{expected}, got {type(value).__name__}")
    if value not in choices:
        raise ValueError(f"{expected}, got {value!r}")


def to_int(data: bytes) -> int:
    return int.from_bytes(data, "little")


def from_int(value: int, length: int = 32) -> bytes:
    return value.to_bytes(length, "little")
