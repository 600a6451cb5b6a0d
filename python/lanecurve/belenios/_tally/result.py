"""Compare the published result with the plaintexts. It gives the numbers, so no logarithm is needed."""

from typing import Any

import numpy as np

from lanecurve import edwards25519
from lanecurve.edwards25519 import Points

from .._documents import Nodes
from .._problems import ensure
from .._setup import Homomorphic, Lists, Question

_PADDING_BITS = 14  # below a non-homomorphic answer's numbers, which take a byte each


def check_result(question: Question, plaintexts: Points, values: Nodes) -> list[Any]:
    """Return one question's result as nested lists. `values` is as `by_question` gives it."""
    wrong = f"{values.place}, is not what the tally decrypts to"
    if isinstance(question, Homomorphic | Lists):
        counts = values.weights()
        ensure((edwards25519.mul_base(counts) == plaintexts).all(), wrong)
        numbers = (int.from_bytes(row, "little") for row in map(bytes, counts))
        if isinstance(question, Lists):
            return [[next(numbers) for _ in names] for names in question.lists]
        return list(numbers)
    width = len(question.answers)
    published = values.items(width).integers().reshape(len(plaintexts), width)
    bits = np.unpackbits(plaintexts.encode(), axis=1, bitorder="little")
    last_first = np.packbits(bits[:, _PADDING_BITS:], axis=1, bitorder="little")[:, :width]
    decoded = np.pad(last_first, ((0, 0), (0, width - last_first.shape[1])))[:, ::-1]
    ensure(np.array_equal(published, decoded), wrong)
    votes: list[Any] = published.tolist()
    return votes
