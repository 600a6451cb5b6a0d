"""Batch elliptic-curve cryptography for NumPy, one operation per SIMD lane.

>>> from lanecurve import ed25519
>>> secret_keys, public_keys = ed25519.generate(1000)
>>> signatures = ed25519.sign(secret_keys, b"yes")
>>> ed25519.require_valid(public_keys, b"yes", signatures)
"""

import importlib as _importlib
import types as _module_types
import typing as _typing

from ._columns import to_bytes
from ._engine import backends, options
from ._messages import Messages
from ._text import decode, encode, join, to_arrow
from ._types import Checked, InvalidSignature
from ._version import __version__

__all__ = [
    "Checked",
    "InvalidSignature",
    "Messages",
    "__version__",
    "backends",
    "decode",
    "encode",
    "join",
    "options",
    "to_arrow",
    "to_bytes",
]

_MODULES = (
    "ballots",
    "belenios",
    "bench",
    "ed25519",
    "edwards25519",
    "field",
    "hashes",
    "kummer",
    "reference",
    "ristretto255",
    "scalars",
    "x25519",
)

if _typing.TYPE_CHECKING:
    from . import ballots as ballots
    from . import belenios as belenios
    from . import bench as bench
    from . import ed25519 as ed25519
    from . import edwards25519 as edwards25519
    from . import field as field
    from . import hashes as hashes
    from . import kummer as kummer
    from . import reference as reference
    from . import ristretto255 as ristretto255
    from . import scalars as scalars
    from . import x25519 as x25519
else:  # hidden from type checkers, which would then accept any misspelt name

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})

    def __getattr__(name: str) -> _module_types.ModuleType:
        """Import a public module when it is first named, to keep `import lanecurve` quick."""
        if name not in _MODULES:
            raise AttributeError(f"module 'lanecurve' has no attribute {name!r}")
        return _importlib.import_module(f"lanecurve.{name}")
