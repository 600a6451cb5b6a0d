"""Load the questions from a file, or from a dict that holds what such a file would."""

import hashlib
import json
import os
from collections.abc import Mapping

from lanecurve._checks import require
from lanecurve._jobs import BallotError, naming
from lanecurve._text import as_utf8
from lanecurve._text import json as strict_json

from .questions import Questionnaire

_MOST_BYTES = 4 << 20


def load_questions(source: object) -> Questionnaire:
    if isinstance(source, Mapping):
        with naming("--questions"):
            return _questionnaire(_serialised(source), None)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"questions must be a path or a dict, got {type(source).__name__}")
    name = os.fsdecode(source)
    with naming(f"--questions {name}"), open(name, "rb") as file:
        data = file.read(_MOST_BYTES + 1)
        return _questionnaire(data, {"file": name, "sha256": hashlib.sha256(data).hexdigest()})


def _serialised(document: Mapping[str, object]) -> bytes:
    try:
        return json.dumps(dict(document), allow_nan=False).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise BallotError(f"this is not what a JSON file could hold: {error}") from None


def _questionnaire(data: bytes, file: dict[str, str] | None) -> Questionnaire:
    require("msgspec", "tables")
    from .schema import checked

    if len(data) > _MOST_BYTES:
        raise BallotError(f"the questions are past the limit of {_MOST_BYTES >> 20} MiB")
    try:
        # msgspec's own parser would accept a repeated field.
        document = strict_json.loads(as_utf8(data))
    except strict_json.Error as error:
        if error.fault == strict_json.Fault.NOT_UTF8:
            raise BallotError(f"line {error.line} is not UTF-8: save the file in that encoding") from None
        raise BallotError(str(error)) from None
    return Questionnaire(*checked(document), document, file)
