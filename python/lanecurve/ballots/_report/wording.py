"""The outcome, the turnout and the quorum in words."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from lanecurve._jobs import shown_name

from .._count import nfc

Document = Mapping[str, Any]  # a report as --report writes it, or a part of one

_TIED_SHOWN = 50
_LOT_SHOWN = 6  # of a lot that does not matter


class Amount(int):
    """A weight in units of 10^-decimals. It is formatted with its decimals, and counts as the integer."""

    decimals: int

    def __new__(cls, units: int, decimals: int) -> "Amount":
        amount = super().__new__(cls, units)
        amount.decimals = decimals
        return amount

    def __format__(self, spec: str) -> str:
        whole, fraction = divmod(abs(self), 10**self.decimals)
        return "-" * (self < 0) + format(whole, spec) + f".{fraction:0{self.decimals}}" * bool(self.decimals)


class Sentence(NamedTuple):
    """Our words, and then names from the file of questions, which a page keeps apart from the words."""

    words: str
    names: Sequence[str] = ()

    @property
    def separator(self) -> str:
        return "; " if any("," in name for name in self.names) else ", "

    def __str__(self) -> str:
        return (
            f"{self.words} {self.separator.join(map(shown_name, self.names))}." if self.names else self.words
        )


def decimals_of(document: Document) -> int:
    return int(document["options"].get("weight_decimals") or 0)


def amount(document: Document, units: int) -> Amount:
    return Amount(units, decimals_of(document))


def counted_weight(document: Document) -> int:
    for question in document.get("questions", {}).values():
        return int(question["answered"] + question["blank"] + question["spoiled"])
    return int(sum(document["totals"].values()) + document.get("blank", 0))


def has_weights(document: Document) -> bool:
    """Whether weights differ from numbers of ballots."""
    roll, counted = document["roll"], document["counts"]["counted"]
    return roll is not None and (roll["total_weight"], counted_weight(document)) != (roll["voters"], counted)


def turnout(document: Document, weighted: bool) -> str:
    roll = document["roll"]
    if roll is None:
        return "There is no roll, so every key has one vote."
    if not weighted:
        counted = document["counts"]["counted"]
        return f"{counted:,} of {roll['voters']:,} voters are counted. Each voter weighs 1."
    cast, held = amount(document, counted_weight(document)), amount(document, roll["total_weight"])
    return f"A weight of {cast:,} was cast, of {held:,} held by {roll['voters']:,} voters."


def quorum(document: Document) -> str:
    if "quorate" not in document:
        return ""
    cast = amount(document, counted_weight(document))
    held = amount(document, document["roll"]["total_weight"])
    verdict = "The quorum is met" if document["quorate"] else "The quorum is not met, so nothing is decided"
    took_part = (
        f"a weight of {cast:,} of {held:,}" if has_weights(document) else f"{cast:,} of {held:,} voters"
    )
    needed = document["options"]["questions"]["quorum"]
    return f"{verdict}: {took_part} took part, and at least {needed} was needed."


def sides_of(motion: Document) -> tuple[str, str]:
    """The options for and against, as the totals name them."""
    return nfc(str(motion["for"])), nfc(str(motion["against"]))


def outcome_sentences(document: Document, asked: Document) -> Iterator[Sentence]:
    """`asked` is one entry of the file of questions."""
    result = document["questions"][asked["name"]]
    outcome = result.get("outcome")
    if outcome is None:
        return
    if "passed" in outcome:
        yield Sentence(_motion_words(document, asked["motion"], result))
    else:
        yield from _seat_sentences(outcome, asked["seats"])
    if spoiled := amount(document, result["spoiled"]):
        by_weight = " by weight" if has_weights(document) else ""
        yield Sentence(f"Spoiled answers do not count. They come to {spoiled:,}{by_weight}.")


def _seat_sentences(outcome: Document, seats: int) -> Iterator[Sentence]:
    elected, tied = outcome["elected"], outcome["tied"]
    if elected:
        yield Sentence("Elected:", elected)
    if tied:
        left = seats - len(elected)
        opening = "1 seat is not filled" if left == 1 else f"{left:,} seats are not filled"
        if "rounds" not in outcome:
            lot = "A lot must choose among the tied options"
        elif tied[0] in elected:
            lot = "The count stops until a lot decides whose surplus is transferred first"
        else:
            lot = "The count stops until a lot decides which of the tied options is excluded"
        yield _listing(f"{opening}. {lot}", tied, _TIED_SHOWN)


def _motion_words(document: Document, motion: Document, result: Document) -> str:
    in_favour, against = (amount(document, result["totals"][side]) for side in sides_of(motion))
    verdict = "The motion passed" if result["outcome"]["passed"] else "The motion failed"
    if not in_favour + against:
        return f"{verdict}: there was no vote for it or against it."
    at_least, more_than = motion.get("at_least"), motion.get("more_than") or "1/2"
    needed = f"at least {at_least}" if at_least else f"more than {more_than}"
    return f"{verdict}, with {in_favour:,} for and {against:,} against. It needed {needed} of these votes."


def round_sentences(stage: Document, quota: int) -> Iterator[Sentence]:
    """What happened in one round of an STV count."""
    if stage["lot"]:
        yield _listing("Tied, but a lot could not change the outcome", stage["lot"], _LOT_SHOWN)
    if stage["surplus_of"] is not None:
        yield Sentence("Surplus transferred:", [stage["surplus_of"]])
    elif stage["excluded"] is not None:
        yield Sentence("Excluded:", [stage["excluded"]])
    else:
        yield Sentence("First preferences.")
    on_quota = [option for option in stage["elected"] if Fraction(stage["votes"][option]) >= quota]
    if on_quota:
        yield Sentence("Elected:", on_quota)
    if rest := stage["elected"][len(on_quota) :]:
        yield Sentence("Elected below the quota, as no other option is left:", rest)


def _listing(words: str, names: Sequence[str], most: int) -> Sentence:
    cut = f" (the first {most} of {len(names):,})" if len(names) > most else ""
    return Sentence(f"{words}{cut}:", names[:most])
