"""What mypy and pyright tell a user is what happens when the program runs."""

import json
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import lanecurve
from lanecurve import _types, ed25519

PROGRAM = Path(__file__).with_name("program.py")
WRONG_LINES = {
    number for number, line in enumerate(PROGRAM.read_text().splitlines(), 1) if line.endswith("# wrong")
}


def output_of(folder, *arguments):
    """Run away from the project's folder, whose settings a user does not have."""
    (folder / PROGRAM.name).write_bytes(PROGRAM.read_bytes())
    command = [sys.executable, "-m", *arguments, PROGRAM.name]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def test_it_runs_after_a_bare_import():
    subprocess.run([sys.executable, PROGRAM], check=True)


@pytest.mark.slow
def test_mypy_fails_just_the_wrong_lines(tmp_path):
    found = map(json.loads, output_of(tmp_path, "mypy", "--strict", "--output=json").splitlines())
    errors = [each for each in found if each["severity"] == "error"]
    assert {each["line"] for each in errors} == WRONG_LINES, errors


@pytest.mark.slow
def test_pyright_fails_just_the_wrong_lines(tmp_path):
    output = output_of(tmp_path, "pyright", "--outputjson", "--pythonpath", sys.executable)
    errors = json.loads(output)["generalDiagnostics"]
    assert {each["range"]["start"]["line"] + 1 for each in errors} == WRONG_LINES, errors


@pytest.mark.parametrize(
    ("alias", "call"),
    [
        (_types.RulesName, lambda name: ed25519.verify([], [], [], rules=name)),
        (_types.MethodName, lambda name: ed25519.verify([], [], [], method=name)),
        (_types.VariantName, lambda name: ed25519.verify([], [], [], variant=name)),
        (_types.EncodingName, lambda name: lanecurve.decode([], name)),
    ],
)
def test_a_literal_type_lists_the_choices_that_an_error_does(alias, call):
    with pytest.raises(ValueError, match="must be one of") as caught:
        call("?")
    assert set(str(caught.value).split("'")[1::2]) == {*get_args(alias), "?"}


def test_every_back_end_has_its_name_in_the_type():
    assert set(lanecurve.backends()) <= set(get_args(_types.BackendName))


def test_the_public_modules_are_listed_for_completion():
    folder = Path(lanecurve.__file__).parent
    public = {path.stem for path in folder.glob("[a-z]*") if path.suffix in ("", ".py")} - {"cli"}
    listed = subprocess.check_output(
        [sys.executable, "-c", "import lanecurve; print(*dir(lanecurve))"], text=True
    )
    assert public <= set(listed.split())
