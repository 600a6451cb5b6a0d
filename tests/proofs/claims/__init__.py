"""What each function must compute. Each module has a function `claims`, which lists them for a back end.

In a statement, `c` is the case that is being proved and `v` has the values of the parameters. The bounds of
every result are proved as well, from its form.
"""

from collections.abc import Iterator

from ..backend import Backend
from ..claim import Claim
from . import p127, p25519, poly1305, quads, scalars


def every_claim(backend: Backend) -> Iterator[Claim]:
    for module in (p25519, p127, scalars, poly1305, quads):
        yield from module.claims(backend)
