"""The rules of docs/architecture.md that import-linter cannot check."""

import ast
import importlib
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "python" / "lanecurve"
C_LAYERS = {
    ".": 0,
    "api": 0,
    "simd": 1,
    "field": 2,
    "scalar": 2,
    "hash": 2,
    "text": 2,
    "curve": 3,
    "scheme": 4,
    "backends": 5,
}
EXTRAS = {"cryptography", "jinja2", "matplotlib", "msgspec", "nacl", "pandas", "polars", "pyarrow", "tqdm"}
PUBLIC = {"ed25519", "x25519", "kummer", "edwards25519", "ristretto255", "scalars"}


def c_files():
    return {path.relative_to(ROOT / "csrc"): path.read_text() for path in (ROOT / "csrc").rglob("*.[ch]")}


def test_includes_point_down():
    for path, text in c_files().items():
        for included in re.findall(r'#include "(.*)"', text):
            assert C_LAYERS[str(Path(included).parent)] <= C_LAYERS[str(path.parent)], (path, included)


def test_intrinsics_stay_in_simd():
    users = {
        path.parts[0] for path, text in c_files().items() if re.search(r"\b_mm\d*_|\bv\w+_[us]64\(", text)
    }
    assert users == {"simd"}


def imports(path):
    """The full name of everything that a module of the package imports."""
    package = path.relative_to(PACKAGE.parent).parent.parts
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (".".join([*base, *filter(None, [node.module]), name.name]) for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def test_a_folder_is_entered_only_by_its_door():
    """From outside a private folder, only the names in its `__all__` may be imported.

    The commands belong to the package, so they may use the private parts of a public folder.
    """
    exports = {}
    for door in PACKAGE.glob("*/**/__init__.py"):
        folder = ".".join(door.relative_to(PACKAGE.parent).parent.parts)
        if folder not in ("lanecurve.reference", "lanecurve.cli", "lanecurve._pyinstaller"):
            exports[folder] = getattr(importlib.import_module(folder), "__all__", [])
    trespasses = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in PACKAGE.rglob("*.py")
        for name in imports(path)
        for folder, names in exports.items()
        if name.startswith(f"{folder}.")
        and not path.is_relative_to(PACKAGE.parent.joinpath(*folder.split(".")))
        and name.removeprefix(f"{folder}.").partition(".")[0] not in names
        and not (path.parent.name == "cli" and folder.count(".") == 1 and "._" not in folder)
    ]
    assert len(exports) > 10
    assert trespasses == []


def test_the_core_imports_no_extra():
    code = (
        f"import sys; from lanecurve import {', '.join(PUBLIC)}\n"
        "ed25519.verify(bytes(32), [b''] * 600, bytes(64)); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], check=True, capture_output=True, text=True
    ).stdout.split()
    assert "lanecurve._core" in loaded
    assert not EXTRAS & set(loaded)


def test_matrix_products_stay_on_integers():
    """On floats `@` calls BLAS, whose threads then spin on cores that the caller did not offer."""
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(getattr(node, "op", None), ast.MatMult):
                assert re.search(r"\bnp\.u?int", ast.unparse(node)), (
                    f"{path}:{node.lineno} names no integer type"
                )
