"""Known answers for every entry point, from the oracles and the references."""

from . import bench, ed25519, equation, exchange, field, groups, hashes, short
from .halving import awkward_scalars
from .program import Program


def source():
    """The C file that defines known_answers and AWKWARD_SCALARS."""
    p = Program()
    # The calls share these, and so also show that none depends on what another left in the scratch.
    p.line("void *scratch = junk(b->scratch_size), *buckets = junk(b->work_size);")
    for kind in ("public", "secret"):
        p.line(f"void *{kind}_base = junk(b->{kind}_base_size);")
        p.call(f"build_{kind}_base", f"{kind}_base", "scratch")
    for module in (bench, ed25519, equation, exchange, field, groups, hashes, short):
        module.write(p)
    scalars = awkward_scalars()
    array = p.data(b"".join(h.to_bytes(32, "little") for h in scalars))
    return (
        f"{p.source()}const uint8_t *const AWKWARD_SCALARS = {array};\n"
        f"const size_t AWKWARD_SCALAR_COUNT = {len(scalars)};\n"
    )
