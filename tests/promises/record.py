"""Record what a release offers and writes, for the tests beside this file to hold later versions to.

    RELEASED/bin/python tests/promises/record.py CHECKOUT

RELEASED is an environment with the released wheel and its extra "tables"; CHECKOUT is the release's source.
The record goes to a folder named for the version. Make it once, and never edit it.
"""

import contextlib
import enum
import importlib
import inspect
import io
import json
import os
import pickle
import re
import sys
from pathlib import Path

import numpy as np

import lanecurve
from lanecurve import ballots, cli, ed25519, edwards25519, field, kummer, ristretto255, scalars, x25519

FOLDER = Path(__file__).resolve().parent
MODULES = [
    *("ballots", "bench", "cli", "ed25519", "edwards25519", "kummer", "ristretto255", "scalars", "x25519"),
    *("reference", "reference.ed25519", "reference.edwards25519", "reference.kummer", "reference.limbs"),
    *("reference.ristretto255", "reference.x25519", "belenios", "hashes", "reference.belenios"),
    *("field", "reference.field", "reference.scalars"),
]
COMMANDS = ["demo", "info", "bench", "verify", "tally", "belenios", "notebooks"]
TALLY = {"roll": "roll.csv", "election": "demo", "duplicates": "last", "order_field": "sequence"}
RUNS = {
    "verify": ["verify", "ballots.csv"],
    "tally": ["tally", "ballots.csv", *(f"--{name.replace('_', '-')}={TALLY[name]}" for name in TALLY)],
}
BENCH = ["bench", "verify", "--sizes", "4", "--methods", "each", "--no-peers", "--json"]


def run_command(*words):
    """Return the exit status and the standard output of `lanecurve WORDS`."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            status = cli.main(list(map(str, words)))
        except SystemExit as stop:  # from --help
            status = stop.code
    return status, output.getvalue()


def flags_of(command):
    """Each flag that the help names, with the values that it lists for it."""
    pairs = re.findall(r"(?<![\w-])(--?[a-z][a-z-]*)(?: \{(.*?)\})?", run_command(command, "--help")[1])
    return {flag: values.split(",") if values else [] for flag, values in sorted(pairs)}


def parameters_of(function):
    return [
        {"name": each.name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": repr(each.default)})
        for each in inspect.signature(function).parameters.values()
    ]


def members_of(cls):
    """Public attributes and operators that the package itself defines."""
    defined = {name for base in cls.__mro__ if base.__module__.startswith("lanecurve") for name in vars(base)}
    special = {name for name in defined if name.endswith("__") and inspect.isfunction(getattr(cls, name, 0))}
    hooks = {"__init__", "__new__", "__post_init__", "__copy__", "__deepcopy__"}
    hooks |= {"__reduce__", "__getnewargs__", "__getstate__", "__setstate__"}
    return sorted({name for name in defined if not name.startswith("_")} | special - hooks)


def public_names():
    """For each public name, as "module:attribute": a function's parameters, an enum's value, or None."""
    names = {}
    for path in ["lanecurve", *(f"lanecurve.{name}" for name in MODULES)]:
        module = importlib.import_module(path)
        for name in module.__all__:
            value = getattr(module, name)
            users_call_it = inspect.isroutine(value) or (path == "lanecurve" and inspect.isclass(value))
            names[f"{path}:{name}"] = parameters_of(value) if users_call_it else None
            for member in members_of(value) if inspect.isclass(value) else []:
                inner = getattr(value, member)
                names[f"{path}:{name}.{member}"] = None
                if isinstance(inner, enum.Enum):
                    names[f"{path}:{name}.{member}"] = inner.value
                elif inspect.isroutine(inner) and not member.startswith("_"):
                    names[f"{path}:{name}.{member}"] = parameters_of(inner)
    return names


def write_outputs(command, folder):
    """Run on the election in the current folder. Return the status and what --json prints."""
    files = "--report", folder / f"{command}-report.json", "--rejects", folder / f"{command}-rejects.jsonl"
    status, printed = run_command(*RUNS[command], "--json", *files)
    return {"status": status, "printed": json.loads(printed)}


def values_to_pickle():
    secrets = np.arange(96, dtype=np.uint8).reshape(3, 32)
    factors = scalars.from_ints([0, 5, 2**250])
    values = {
        "messages": lanecurve.Messages(b"parkpool", [0, 4, 4, 8]),
        "checked-messages": lanecurve.decode(["beef", None, "xyz", ""], "hex"),
        "checked-array": lanecurve.decode(["beef", "be"], "hex", width=2),
        "scalars": factors,
        "field-elements": 1 / field.from_ints([2, 0]),
        "verdict": ed25519.Verdict.BAD_SCALAR,
        "invalid-signature": lanecurve.InvalidSignature([2, 7], [6, 1]),
        "ballot-error": ballots.BallotError("the roll is empty"),
        "verify-report": ballots.verify("ballots.csv"),
        "tally-report": ballots.tally("ballots.csv", **TALLY),
        "questions-report": ballots.tally(
            "ballots.csv", **TALLY, questions="questions.json", by="ward", find="voter-1"
        ),
    }
    for module in ed25519, x25519, kummer:
        pairs = type(module.generate(1))
        values[f"{module.__name__.partition('.')[2]}-keys"] = pairs(secrets, module.public_key(secrets))
    for module in edwards25519, ristretto255:
        name, points = module.__name__.partition(".")[2], module.mul_base(factors)
        encodings = points.encode()
        encodings[1] = 0xFF
        values |= {f"{name}-points": points, f"{name}-point": points[1]}
        values[f"{name}-checked"] = module.decode(encodings)
    return values


def contents_of(value):
    """What a user can get out of a value, as plain data, by the public interface alone."""
    if isinstance(value, np.ndarray):
        return value.tobytes().hex()
    if isinstance(value, field.Elements):
        return field.to_ints(value)
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, lanecurve.Messages):
        return [row if row is None else row.hex() for row in value]
    if isinstance(value, lanecurve.InvalidSignature):
        return [value.rows.tolist(), value.verdicts.tolist()]
    if isinstance(value, ballots.BallotError):
        return str(value)
    if isinstance(value, ballots.Report):
        shown = [f"{value.counts['rows']}" in text for text in (str(value), value._repr_html_())]
        return [value.counts, value.totals, list(value.rejects), value.to_dict(), shown]
    if isinstance(value, lanecurve.Checked):
        return [value.ok.tolist(), len(value.value), contents_of(value.value[value.ok])]
    if isinstance(value, tuple):
        return {name: contents_of(getattr(value, name)) for name in value._fields}
    return [type(value).__name__, contents_of(value.encode()), contents_of((value + value).encode())]


def examples_of(checkout):
    """The Python blocks of each page of the manual, and its `lanecurve` commands."""
    paths = [checkout / "README.md", *sorted(checkout.glob("docs/*.md"))]
    pages = {path.name: path.read_text(encoding="utf-8") for path in paths}
    blocks = {name: re.findall(r"^```python\n(.*?)^```", text, re.S | re.M) for name, text in pages.items()}
    shell = "".join(re.findall(r"^```(?:sh|console)\n(.*?)^```", "".join(pages.values()), re.S | re.M))
    shell = re.sub(r" \\\n *", " ", shell)  # a command may go on in the next line
    commands = re.findall(r"(?:^|bin/)lanecurve ([^#>\n]*[^#>\s])", shell, re.M)
    return {"python": {name: found for name, found in blocks.items() if found}, "commands": commands}


def main(checkout):
    folder = FOLDER / lanecurve.__version__
    (folder / "pickles").mkdir(parents=True)
    examples = examples_of(checkout)
    os.chdir(folder)
    run_command("demo", "-n", 24, "--write", ".")
    values = values_to_pickle()
    for name, value in values.items():
        Path("pickles", f"{name}.pickle").write_bytes(pickle.dumps(value))
    documents = {
        "names": public_names(),
        "flags": {command: flags_of(command) for command in COMMANDS},
        "runs": {command: write_outputs(command, folder) for command in RUNS},
        "bench": json.loads(run_command(*BENCH)[1]),
        "pickles": {name: contents_of(value) for name, value in values.items()},
        "examples": examples,
    }
    for name, document in documents.items():
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
        Path(f"{name}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else sys.exit(__doc__)
