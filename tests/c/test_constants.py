"""The constants in the C source are those that constants.py derives."""

import re
from pathlib import Path

from . import constants

CORE = Path(__file__).parents[2] / "csrc"


def declared(header):
    """Each array of four words in a header, as an integer."""
    arrays = re.findall(
        r"static const uint64_t (\w+)\[4\] = \{(.*?)\};", (CORE / header).read_text(), re.DOTALL
    )
    return {
        name: sum(int(word, 16) << 64 * i for i, word in enumerate(words.split(",")))
        for name, words in arrays
    }


def test_subgroup_constants():
    assert declared("curve/subgroup.h") == constants.subgroup_constants()


def test_elligator_constants():
    assert declared("curve/elligator.h") == constants.elligator_constants()
