"""The command line that repeats a run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields

from .._settings import RollSettings, TableSettings, VoteSettings
from .summary import Document

_DEFAULTS = {
    field.name: field.default
    for kind in (RollSettings, VoteSettings, TableSettings)
    for field in fields(kind)
}


def command_words(document: Document, named: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """`named` has the "source" and the "roll" as they were given. Without it, their files stand in."""
    sources = named.get("source") or [entry["file"] for entry in document["inputs"]]
    rolls = named.get("roll") or [entry["file"] for entry in (document.get("roll") or {}).get("inputs", [])]
    if len(rolls) > 1:  # --roll takes one name
        rolls = ["<roll folder>"]
    yield from ("lanecurve", document["command"])
    yield from (f"./{name}" if name.startswith("-") and name != "-" else name for name in sources)
    options = {**document["options"], "rules": document["rules"]}
    if document["command"] == "tally":
        yield from [word for name in rolls for word in _option("roll", name)] or ["--no-roll"]
    if options.get("questions"):
        yield from _option("questions", (document["questions_file"] or {"file": "questions.json"})["file"])
    for name, default in _DEFAULTS.items():
        value = options.get(name, default)
        if value != default:
            yield from _option(f"no_{name}", True) if value is None else _option(name, value)


def _option(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    text = "tab" if (name, value) == ("delimiter", "\t") else str(value)
    if value is True:
        return [flag]
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]
