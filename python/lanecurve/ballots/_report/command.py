"""The command line that repeats a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from .._options import flag_name
from .._settings import RollSettings, TableSettings, VoteSettings


def command_words(document: Mapping[str, Any], named: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """`named` has the "source" and the "roll" as they were given. Without it, their files stand in.

    There are no words for `ballots.count`, which no command can repeat.
    """
    if document["command"] == "count":
        return
    sources = named.get("source") or [entry["file"] for entry in document["inputs"]]
    rolls = named.get("roll") or [entry["file"] for entry in (document.get("roll") or {}).get("inputs", [])]
    yield from ("lanecurve", document["command"])
    yield from (f"./{name}" if name.startswith("-") and name != "-" else name for name in sources)
    options = {**document["options"], "rules": document["rules"]}
    if document["command"] == "tally":
        for name in rolls or [None]:
            yield from _words("roll", name)
    if options.get("questions"):
        yield from _words("questions", (document["questions_file"] or {"file": "questions.json"})["file"])
    for declared in (*fields(RollSettings), *fields(VoteSettings), *fields(TableSettings)):
        value = options.get(declared.name, declared.default)
        if value != declared.default:
            yield from _words(declared.name, value)


def _words(name: str, value: object) -> list[str]:
    if value is None:
        return [flag_name(f"no_{name}")]
    if value is True:
        return [flag_name(name)]
    text = "tab" if (name, value) == ("delimiter", "\t") else str(value)
    return [f"{flag_name(name)}={text}"] if text.startswith("-") else [flag_name(name), text]
