"""The ciphertexts of a tally, and how to read a document that has a value for each of them."""

from typing import NamedTuple

import numpy as np

from lanecurve._types import Bytes

from .._documents import Nodes
from .._setup import Homomorphic, Lists, Question
from .._spelling import POINT_DIGITS, Elements


class Ciphertexts(NamedTuple):
    alpha: Elements
    beta: Elements

    @classmethod
    def read(cls, nodes: Nodes) -> "Ciphertexts":
        return cls(*(half.elements() for half in nodes.fields("alpha", "beta")))

    @property
    def size(self) -> int:
        return len(self.alpha.encodings)

    def encodings(self) -> Bytes:
        """(n, 64): alpha, and then beta."""
        return np.concatenate([self.alpha.encodings, self.beta.encodings], axis=1)


def by_question(document: Nodes, questions: list[Question], like: list[Ciphertexts] | None) -> list[Nodes]:
    """Each question's values: one for each choice, or one for each ballot if it is non-homomorphic.

    `like` is the encrypted tally, if that is known. It gives the number of ballots.
    """
    values = []
    for index, (question, node) in enumerate(
        zip(questions, document.items(len(questions)).each("question"), strict=True)
    ):
        if isinstance(question, Homomorphic):
            values.append(node.items(question.blank + len(question.answers)))
        elif isinstance(question, Lists):
            values.append(node.items(len(question.lists)).items([len(names) for names in question.lists]))
        else:
            values.append(
                node.items_of_size(2 * POINT_DIGITS) if like is None else node.items(like[index].size)
            )
    return values
