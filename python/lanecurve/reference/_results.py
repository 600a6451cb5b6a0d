"""The fast functions' result types. Here each holds one plain value, as type checkers are told below."""

from typing import TYPE_CHECKING, Any, NamedTuple

__all__ = ["Checked", "KeyPairs"]

if TYPE_CHECKING:

    class Checked(NamedTuple):
        value: Any
        ok: bool

    class KeyPairs(NamedTuple):
        secret_keys: bytes
        public_keys: bytes

else:
    from lanecurve._types import Checked, KeyPairs
