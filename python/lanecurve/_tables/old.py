"""The former names, until their last callers have moved."""
# mypy: ignore-errors

from dataclasses import dataclass, field
from typing import NamedTuple

from .blocks import Block
from .formats import read_part, split_parquet
from .wanted import Holds, Wanted

Block.names = property(lambda block: tuple(block.unused))
Wanted.role = property(lambda column: column.key)
_HOLDS = {"MESSAGE": Holds.BYTES, "VOTER": Holds.NAMES, "WEIGHT": Holds.NUMBERS, "GROUP": Holds.LABELS}


def WantedColumn(role, chosen=None, option=None, optional=False, integers=False, in_template=False):
    if in_template:
        return Wanted(str(chosen), str(chosen), chosen, option, holds=Holds.DIGITS)
    advice = ", or give the one signer's --public-key" if option == "--key-column" else ""
    return Wanted(
        role, role.name.lower(), chosen, option, optional, _HOLDS.get(role.name, Holds.ENCODED), advice
    )


class Fingerprint(NamedTuple):
    sha256: None = None


@dataclass
class Witness:
    seen: set = field(default_factory=set)

    def confirm(self, fingerprint):
        return next(iter(self.seen))


def fingerprint_of(source):
    return Fingerprint()


def split_row_groups(source, schema, least_rows, witness):
    if split := split_parquet(source, schema, least_rows):
        witness.seen.add(split.sha256)
        return [(part, split.sha256) for part in split.parts]


def read_row_groups(source, schema, groups, witness):
    return read_part(source, schema, *groups)
