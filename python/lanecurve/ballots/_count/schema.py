"""What a file of questions may hold. msgspec checks each field, and the functions check that they agree."""

import re
from fractions import Fraction
from typing import Annotated, Any, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct

from lanecurve._jobs import BallotError, naming, quoted

from .questions import Method, Mistakes, Motion, Question, QuestionType
from .unicode import nfc

FORMAT_VERSION = 1

_MOST_QUESTIONS = 1000
_MOST_OPTIONS = 30_000
_MOST_RANKED_OPTIONS = 1000
_MOST_PAIRS = 5_000_000  # the result has an entry for each ordered pair of a ranked question's options
_LARGEST_NUMBER = 10**18

_Name: TypeAlias = Annotated[str, Meta(min_length=1)]
_Number: TypeAlias = Annotated[int, Meta(ge=-_LARGEST_NUMBER, le=_LARGEST_NUMBER)]
_Option: TypeAlias = _Name | _Number
_Part = TypeVar("_Part", bound=Struct)


class _File(Struct, forbid_unknown_fields=True):
    format_version: int
    questions: Annotated[list[Any], Meta(min_length=1, max_length=_MOST_QUESTIONS)]
    quorum: str | None = None


class _Entry(Struct, forbid_unknown_fields=True):
    name: _Name
    type: QuestionType
    options: Annotated[list[_Option], Meta(min_length=1, max_length=_MOST_OPTIONS)]
    field: _Name = ""
    text: str = ""
    min: _Number | None = None
    max: _Number | None = None
    max_sum: _Number | None = None
    mistakes: Mistakes | None = None
    equal_ranks: bool | None = None
    seats: int | None = None
    method: Method | None = None
    motion: dict[str, Any] | None = None


class _Motion(Struct, forbid_unknown_fields=True, rename={"in_favour": "for"}):
    in_favour: _Option
    against: _Option
    at_least: str | None = None
    more_than: str | None = None


_TYPES_WITH_FIELD = {
    "min": ("approval", "ranked", "score"),
    "max": ("approval", "ranked", "score"),
    "max_sum": ("score",),
    "equal_ranks": ("ranked",),
    "method": ("ranked",),
    "motion": ("single",),
}


def checked(document: Any) -> tuple[tuple[Question, ...], Fraction | None]:
    """The questions and the quorum of a parsed file."""
    # A later version may have other fields, so the version is looked at first.
    version = document.get("format_version") if isinstance(document, dict) else None
    if type(version) is int and version != FORMAT_VERSION:
        raise BallotError(f"this lanecurve reads only format_version {FORMAT_VERSION}")
    file = _converted(document, _File)
    questions: dict[str, Question] = {}
    for index, entry in enumerate(file.questions):
        name = entry.get("name") if isinstance(entry, dict) else None
        with naming(f"questions[{index}]" + (f" ({quoted(name)})" if isinstance(name, str) else "")):
            question = _question(_converted(entry, _Entry))
            if question.name in questions:
                raise BallotError("an earlier question has this name")
            questions[question.name] = question
    pairs = sum(len(q.options) * (len(q.options) - 1) for q in questions.values() if q.type == "ranked")
    if pairs > _MOST_PAIRS:
        raise BallotError(
            f"the ranked questions have {pairs:,} pairs of options, past the limit of {_MOST_PAIRS:,}: "
            "split them between several files, and count once with each"
        )
    return tuple(questions.values()), None if file.quorum is None else _share("quorum", file.quorum)


def _converted(value: Any, part: type[_Part]) -> _Part:
    try:
        return msgspec.convert(value, part)
    except UnicodeError:
        raise BallotError("a field's name or keyword holds a lone surrogate, which is no character") from None
    except msgspec.ValidationError as error:
        raise BallotError(_reworded(str(error), part)) from None


def _reworded(message: str, part: type[Struct]) -> str:
    """msgspec's message with the field first, JSON's names for the types, and what would be right."""
    fields = {field.encode_name: field.type for field in msgspec.structs.fields(part)}
    if match := re.fullmatch(r"Object contains unknown field `(.*)`", message, re.DOTALL):
        return f"the field {quoted(match[1])} is not one of {', '.join(fields)}"
    if match := re.fullmatch(r"Object missing required field `(.*)`", message):
        return f"the field {quoted(match[1])} is missing"
    problem, place = message, ""
    if match := re.fullmatch(r"(.*) - at `\$\.(.*)`", message, re.DOTALL):
        problem, place = match.groups()
    if problem.startswith("Invalid enum value"):
        allowed = re.findall(r"'(\w+)'", str(fields[place]))
        return f"{place} must be one of {', '.join(allowed)}"
    for python, plain in ("str", "string"), ("int", "integer"), ("bool", "boolean"), ("float", "decimal"):
        problem = re.sub(rf"\b{python}\b", plain, problem)
    problem = problem.replace(" | null", "").replace(" | ", " or ").replace("`", "")
    return f"{place}: " * bool(place) + problem[0].lower() + problem[1:]


def _question(entry: _Entry) -> Question:
    for name, types in _TYPES_WITH_FIELD.items():
        if getattr(entry, name) is not None and entry.type not in types:
            raise BallotError(f"the field '{name}' is only for questions of type {', '.join(types)}")
    if entry.mistakes == "truncate" and entry.type != "ranked":
        raise BallotError("only a ranking can be truncated: mistakes must be spoil or skip")
    options = _options(entry)
    _check_seats(entry)
    with naming("motion"):
        motion = None if entry.motion is None else _motion(_converted(entry.motion, _Motion), options)
    return Question(
        name=entry.name,
        type=entry.type,
        options=options,
        field=entry.field or entry.name,
        sizes=range(1, len(options) + 1) if entry.type == "score" else _sizes(entry),
        scores=_scores(entry) if entry.type == "score" else range(0),
        max_sum=entry.max_sum,
        mistakes=entry.mistakes,
        equal_ranks=bool(entry.equal_ranks),
        seats=entry.seats,
        method=entry.method or "most",
        motion=motion,
    )


def _options(entry: _Entry) -> tuple[str, ...]:
    """An integer stands for its digits, as it does in an answer."""
    if entry.type == "ranked" and len(entry.options) > _MOST_RANKED_OPTIONS:
        raise BallotError(
            f"{len(entry.options):,} ranked options are past the limit of {_MOST_RANKED_OPTIONS:,}"
        )
    indices: dict[str, int] = {}
    for index, value in enumerate(entry.options):
        if indices.setdefault(nfc(str(value)), index) != index:
            raise BallotError(f"options[{index}] repeats {quoted(str(value))}")
    return tuple(indices)


def _sizes(entry: _Entry) -> range:
    least = 1 if entry.min is None else entry.min
    most = len(entry.options) if entry.max is None else entry.max
    if not 0 <= least <= len(entry.options):
        raise BallotError(f"min must be from 0 to the number of options, {len(entry.options):,}")
    least = max(least, 1)  # an answer that names nothing is blank
    if most < least:
        raise BallotError(f"max must be at least {least:,}")
    return range(least, most + 1)


def _scores(entry: _Entry) -> range:
    least = entry.min or 0
    if entry.max is None:
        raise BallotError("a score question needs the field 'max'")
    if entry.max < least:
        raise BallotError(f"max must be at least min, which is {least:,}")
    if entry.max_sum is not None and entry.max_sum < least:
        raise BallotError(f"max_sum must be at least min, which is {least:,}")
    return range(least, entry.max + 1)


def _check_seats(entry: _Entry) -> None:
    if entry.seats is None:
        if entry.method is not None:
            raise BallotError("a method needs the field 'seats', to say how many options are elected")
        return
    if not 1 <= entry.seats <= len(entry.options):
        raise BallotError(f"seats must be from 1 to the number of options, {len(entry.options):,}")
    if entry.motion is not None:
        raise BallotError("give seats or motion, not both")
    if entry.type == "ranked" and entry.method is None:
        raise BallotError("a ranked question with seats needs a method: most, stv or schulze")
    if entry.method == "stv" and entry.equal_ranks:
        raise BallotError("the rules of stv have no equal ranks: drop equal_ranks, or choose another method")


def _motion(motion: _Motion, options: tuple[str, ...]) -> Motion:
    in_favour, against = nfc(str(motion.in_favour)), nfc(str(motion.against))
    for side in in_favour, against:
        if side not in options:
            raise BallotError(f"{quoted(side)} is not one of the question's options")
    if in_favour == against:
        raise BallotError("'for' and 'against' must be different options")
    if motion.at_least is not None:
        if motion.more_than is not None:
            raise BallotError("give at_least or more_than, not both")
        return Motion(in_favour, against, _share("at_least", motion.at_least), passes_at_share=True)
    share = Fraction(1, 2) if motion.more_than is None else _share("more_than", motion.more_than)
    if share == 1:
        raise BallotError('no motion can have more than all the votes: for unanimity, give "at_least": "1/1"')
    return Motion(in_favour, against, share, passes_at_share=False)


def _share(name: str, text: str) -> Fraction:
    """Only a fraction will do: 0.67 and 66% are not two thirds."""
    if match := re.fullmatch(r" *([0-9]{1,100}) */ *([0-9]{1,100}) *", text):
        part, whole = map(int, match.groups())
        if whole and part <= whole:
            return Fraction(part, whole)
    raise BallotError(
        f'{name} must be a fraction of at most 1, such as "2/3" or "60/100", got {quoted(text)}'
    )
