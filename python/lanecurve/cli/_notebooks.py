"""Write the Jupyter notebooks, and the files that they read, to a folder."""

import argparse
import shlex
from pathlib import Path

from lanecurve._jobs import printable

from ._output import show

_PACKAGE = Path(__file__).parents[1]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if need be; no file in it is replaced")


def _sources() -> list[Path]:
    """setup.py copies them into a wheel. An editable install has them only at the top of the repository."""
    for folder in (_PACKAGE / "_notebooks", _PACKAGE.parents[1] / "notebooks"):
        if found := sorted(folder.glob("[0-9]-*")):
            return found
    raise FileNotFoundError("this copy of lanecurve has no notebooks: install it with pip")


def run(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.folder
    contents = {folder / source.name: source.read_bytes() for source in _sources()}
    changed = [
        path.name for path, content in contents.items() if path.exists() and path.read_bytes() != content
    ]
    if changed:
        raise FileExistsError(
            f"{folder} has other versions of {', '.join(changed)}, which may hold your work. "
            "Nothing was written: name another folder, or move those files"
        )
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        if not path.exists():
            path.write_bytes(content)
        show(printable(str(path)))
    show('\nTo open them: pip install "lanecurve[notebooks]", and then')
    show(printable(f"jupyter lab {shlex.quote(str(folder))}"))
    return 0
