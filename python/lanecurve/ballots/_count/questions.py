"""Read the file of questions. Anything unexpected in it is an error that names the place."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lanecurve._jobs import BallotError, naming, quoted
from lanecurve._text import json as strict_json

FORMAT_VERSION = 1

_MOST_BYTES = 4 << 20
_MOST_QUESTIONS = 1000
_MOST_OPTIONS = 30_000
_MOST_RANKED_OPTIONS = 1000  # `pairwise` has an entry for every two
_LARGEST_SCORE = 10**18

_COMMON_FIELDS = ("name", "type", "options", "field")
_FIELDS_OF_TYPE = {
    "single": _COMMON_FIELDS,
    "approval": (*_COMMON_FIELDS, "min", "max"),
    "ranked": _COMMON_FIELDS,
    "score": (*_COMMON_FIELDS, "min", "max"),
}


@dataclass(frozen=True)
class Question:
    """`least` and `most` bound each score of a score question, and otherwise the number of options named."""

    name: str
    type: str
    options: tuple[str, ...]
    field: str
    least: int
    most: int


@dataclass(frozen=True)
class Questionnaire:
    questions: tuple[Question, ...]
    document: dict[str, Any]  # as it was given, for the report
    file: dict[str, str] | None  # the file's name and hash; None for a dict


def load_questions(source: object) -> Questionnaire:
    """`source` is a path, or the content of such a file as a dict."""
    if isinstance(source, Mapping):
        with naming("--questions"):
            document = _parsed(_serialised(source))
            return Questionnaire(_questions(document), document, None)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"questions must be a path or a dict, got {type(source).__name__}")
    name = os.fsdecode(source)
    with naming(f"--questions {name}"), open(name, "rb") as file:
        data = file.read(_MOST_BYTES + 1)
        document = _parsed(data)
        return Questionnaire(
            _questions(document), document, {"file": name, "sha256": hashlib.sha256(data).hexdigest()}
        )


def _serialised(document: Mapping[str, object]) -> bytes:
    try:
        return json.dumps(dict(document), allow_nan=False).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise BallotError(f"this is not what a JSON file could hold: {error}") from None


def _parsed(data: bytes) -> Any:
    if len(data) > _MOST_BYTES:
        raise BallotError(f"the questions are past the limit of {_MOST_BYTES >> 20} MiB")
    try:
        return strict_json.loads(data.decode(json.detect_encoding(data)).encode())
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BallotError(f"line {line} is not UTF-8: save the file in that encoding") from None
    except strict_json.Error as error:
        raise BallotError(str(error)) from None


def _questions(document: Any) -> tuple[Question, ...]:
    _check_fields(document, ("format_version", "questions"), required=2)
    version = document["format_version"]
    if type(version) is not int or version != FORMAT_VERSION:
        raise BallotError(f"format_version is {_shown(version)}, and this lanecurve reads {FORMAT_VERSION}")
    questions: dict[str, Question] = {}
    for index, entry in enumerate(_list(document, "questions", _MOST_QUESTIONS)):
        name = entry.get("name") if isinstance(entry, dict) else None
        with naming(f"questions[{index}]" + (f" ({quoted(name)})" if isinstance(name, str) else "")):
            question = _question(entry)
            if questions.setdefault(question.name, question) is not question:
                raise BallotError("an earlier question has this name")
    return tuple(questions.values())


def _question(entry: Any) -> Question:
    _check_fields(entry, _FIELDS_OF_TYPE["score"], required=3)
    name, kind = _text(entry, "name"), _text(entry, "type")
    if kind not in _FIELDS_OF_TYPE:
        raise BallotError(f"type must be one of {', '.join(_FIELDS_OF_TYPE)}, got {quoted(kind)}")
    _check_fields(entry, _FIELDS_OF_TYPE[kind], required=3)
    options = _options(_list(entry, "options", _MOST_RANKED_OPTIONS if kind == "ranked" else _MOST_OPTIONS))
    if kind == "score":
        if "max" not in entry:
            raise BallotError("a score question needs the field 'max'")
        least = _integer(entry, "min", 0, -_LARGEST_SCORE, _LARGEST_SCORE)
        most = _integer(entry, "max", 0, least, _LARGEST_SCORE)
    else:
        least = _integer(entry, "min", 1, 0, len(options))
        most = _integer(entry, "max", 1 if kind == "single" else len(options), max(least, 1), _MOST_OPTIONS)
    return Question(name, kind, options, _text(entry, "field") if "field" in entry else name, least, most)


def _options(values: list[Any]) -> tuple[str, ...]:
    """An integer stands for its digits, as it does in an answer."""
    options: dict[str, int] = {}
    for index, value in enumerate(values):
        if value == "" or not (type(value) is str or (type(value) is int and abs(value) <= _LARGEST_SCORE)):
            raise BallotError(f"options[{index}] must be a name or an integer, got {_shown(value)}")
        if options.setdefault(str(value), index) != index:
            raise BallotError(f"options[{index}] repeats {_shown(value)}")
    return tuple(options)


def _check_fields(entry: Any, known: Sequence[str], required: int) -> None:
    """The first `required` of the `known` fields must be there."""
    if not isinstance(entry, dict):
        raise BallotError(f"expected an object with {', '.join(known[:required])}, got {_shown(entry)}")
    for name in entry:
        if name not in known:
            raise BallotError(f"the field {quoted(name)} is not one of {', '.join(known)}")
    for name in known[:required]:
        if name not in entry:
            raise BallotError(f"the field {quoted(name)} is missing")


def _text(entry: dict[str, Any], name: str) -> str:
    value = entry[name]
    if not isinstance(value, str) or not value:
        raise BallotError(f"{name} must be a string that is not empty, got {_shown(value)}")
    return value


def _list(entry: dict[str, Any], name: str, most: int) -> list[Any]:
    value = entry[name]
    if not isinstance(value, list) or not value:
        raise BallotError(f"{name} must be an array that is not empty, got {_shown(value)}")
    if len(value) > most:
        raise BallotError(f"there are {len(value):,} {name}, past the limit of {most:,}")
    return value


def _integer(entry: dict[str, Any], name: str, default: int, least: int, most: int) -> int:
    value = entry.get(name, default)
    if type(value) is not int or not least <= value <= most:
        raise BallotError(f"{name} must be an integer from {least:,} to {most:,}, got {_shown(value)}")
    return value


def _shown(value: Any) -> str:
    if isinstance(value, list | dict) and value:
        return "an array" if isinstance(value, list) else "an object"
    if isinstance(value, int) and abs(value) > 10**80:
        return "a huge number"
    return quoted(value) if isinstance(value, str) else json.dumps(value)
