"""The rule sets, as the flags that the kernels take."""

from typing import NamedTuple

from .. import _native


class Rules(NamedTuple):
    flags: int
    cofactored: bool


def _rules(*parts: str) -> Rules:
    return Rules(sum(_native.constant(f"LC_{part}") for part in parts), "COFACTORED" in parts)


RULE_SETS = {
    "strict": _rules("REFUSE_NONCANONICAL_KEY", "REFUSE_NONCANONICAL_COMMITMENT", "REFUSE_SMALL_ORDER"),
    "openssl": _rules("REFUSE_NONCANONICAL_COMMITMENT"),
    "rfc8032": _rules("REFUSE_NONCANONICAL_KEY", "REFUSE_NONCANONICAL_COMMITMENT", "COFACTORED"),
    "zip215": _rules("COFACTORED"),
}

# What a kernel gives for a row that is neither refused nor accepted yet.
UNDECIDED = _native.constant("LC_UNDECIDED")
