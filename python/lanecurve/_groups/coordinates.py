"""Points of edwards25519 to and from their affine coordinates, as field elements."""

import numpy as np

from .. import _native
from .._columns import common_count
from .._engine import result
from .._types import Checked
from . import field
from .constants import IDENTITY_ROW
from .field import E
from .operands import failed_in_any, ok_of
from .points import Points, is_torsion_free


def coordinates(points: type[Points], elements: type[E], value: object) -> tuple[E, E]:
    p = points._operand("P", value)
    starts = (_native.offset_of("lc_point", name) for name in "xyz")
    x, y, z = (elements._from_rows(p.count, p.all_rows[:, at : at + 32], p.failed) for at in starts)
    inverse = z**-1
    return x * inverse, y * inverse


def from_coordinates(points: type[Points], x_value: object, y_value: object, subgroup: bool) -> Checked:
    given = field.operand("x", x_value), field.operand("y", y_value)
    count = common_count(*given)
    x, y = (field.Elements._of(side.count, side.lanes) for side in given)
    t = x * y
    # The curve is -x^2 + y^2 = 1 + d x^2 y^2, with d = -121665 / 121666.
    on_curve = 121666 * (y**2 - x**2 - 1) == -121665 * t**2
    ok = ok_of(count, failed_in_any(count, *given)) & on_curve

    rows = np.tile(IDENTITY_ROW, (len(ok), 1))  # whose z is 1
    for name, coordinate in (("x", x), ("y", y), ("t", t)):
        at = _native.offset_of("lc_point", name)
        rows[:, at : at + 32] = coordinate._encodings()
    rows[~ok] = IDENTITY_ROW  # the kernels need points of the curve
    if subgroup:
        ok &= is_torsion_free(points._of(count, rows))
        rows[~ok] = IDENTITY_ROW
    return Checked(points._of(count, rows, ~ok), result(count, ok))
