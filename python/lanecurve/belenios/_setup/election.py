"""The election's description: its key and its questions."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from lanecurve._jobs import BallotError, quoted

from .._archive import Member
from .._documents import Nodes
from .._problems import ensure
from .._spelling import Elements, fingerprint_of
from .method import Method, read_method

GROUP = "Ed25519"
MAX_UUID_LENGTH = 256
MAX_QUESTIONS = 1000
MAX_LISTS = 1000
MAX_RANKED_ANSWERS = 255  # of one question with a counting method. Schulze's work grows with their cube
MAX_ANSWERS = 10_000  # over all questions; also the limit on the totals that their min and max allow

_UUID = re.compile("[1-9A-HJ-NP-Za-km-z]{14,}")


@dataclass(frozen=True)
class Homomorphic:
    text: str
    answers: list[str]
    blank: bool  # whether a blank vote is allowed. A ballot then has a choice for it, before the answers
    least: int
    most: int


@dataclass(frozen=True)
class Lists:
    text: str
    lists: list[list[str]]  # the name of each list, and then its candidates


@dataclass(frozen=True)
class NonHomomorphic:
    text: str
    answers: list[str]
    method: Method | None


Question: TypeAlias = Homomorphic | Lists | NonHomomorphic


@dataclass(frozen=True)
class Election:
    name: str
    uuid: str
    fingerprint: str
    key: Elements  # one row
    questions: list[Question]


def read_election(member: Member) -> Election:
    """Other fields are allowed, as Belenios adds some, such as `language`. The fingerprint covers them."""
    root = Nodes.of(member.content, "the election")
    version, group, name, description, uuid, key, questions = root.some_fields(
        "version", "group", "name", "description", "uuid", "public_key", "questions"
    )
    if version.absent or version.integer() != 1:
        found = "no version" if version.absent else f"version {version.integer()}"
        raise BallotError(f"the election has {found}; only version 1 can be audited")
    if group.text() != GROUP:
        raise BallotError(f"the election is in the group {quoted(group.text())}; only {GROUP} can be audited")
    description.text()
    for official in root.some_fields("administrator", "credential_authority"):
        official.optional_text()
    ensure(_UUID.fullmatch(uuid.text()), "the election's uuid is not 14 or more Base58 characters")
    if len(uuid.text()) > MAX_UUID_LENGTH:
        raise BallotError(f"the election's uuid has more than {MAX_UUID_LENGTH} characters")
    read: list[Question] = []
    answers = totals = lists = 0
    for node in questions.items_up_to(MAX_QUESTIONS).named("the election").each("question"):
        read.append(question := _question(node))
        if isinstance(question, Lists):
            answers, lists = answers + sum(map(len, question.lists)), lists + len(question.lists)
        else:
            answers += len(question.answers)
        if isinstance(question, Homomorphic):
            totals += question.most - question.least + 1
        if max(answers, totals) > MAX_ANSWERS or lists > MAX_LISTS:
            limits = f"{MAX_ANSWERS:,} answers, {MAX_ANSWERS:,} allowed totals or {MAX_LISTS:,} lists"
            raise BallotError(f"the election's questions have more than {limits}")
    return Election(name.text(), uuid.text(), fingerprint_of(member.digest), key.elements(), read)


def _question(node: Nodes) -> Question:
    tag, value, extra = node.some_fields("type", "value", "extra")
    kind, value = ("Homomorphic", node) if tag.absent else (tag.text(), value)
    if kind not in ("Homomorphic", "Lists", "NonHomomorphic"):
        raise BallotError(f"{node.place} has the type {quoted(kind)}, which cannot be audited")
    text, answers, blank, least, most = value.some_fields("question", "answers", "blank", "min", "max")
    items = answers.items_up_to(MAX_ANSWERS)
    if kind == "NonHomomorphic":
        method = read_method(extra)
        if method and len(items) > MAX_RANKED_ANSWERS:
            raise BallotError(
                f"{node.place} has a counting method and more than {MAX_RANKED_ANSWERS} answers"
            )
        return NonHomomorphic(text.text(), items.texts(), method)
    if kind == "Lists":
        sizes, names = items.lengths().tolist(), iter(items.items_up_to(MAX_ANSWERS).texts())
        ensure(all(sizes), f"{node.place} has a list without a name")
        return Lists(text.text(), [[next(names) for _ in range(size)] for size in sizes])
    ensure(0 <= least.integer() <= most.integer(), f"{node.place} does not have 0 <= min <= max")
    may_be_blank = not blank.absent and blank.flag()
    return Homomorphic(text.text(), items.texts(), may_be_blank, least.integer(), most.integer())
