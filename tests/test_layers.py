"""Includes and imports point one way, as docs/architecture.md draws them."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "python" / "lanecurve"
C_LAYERS = {
    ".": 0,
    "simd": 1,
    "field": 2,
    "scalar": 2,
    "hash": 2,
    "curve": 3,
    "scheme": 4,
    "backends": 5,
}
PUBLIC = {"ed25519", "x25519", "kummer", "edwards25519", "ristretto255", "scalars"}
PYTHON_LAYERS = dict.fromkeys(PUBLIC, 1) | {"ballots": 2, "bench": 2, "cli": 3, "__main__": 4}


def c_files():
    return {path.relative_to(ROOT / "csrc"): path.read_text() for path in (ROOT / "csrc").rglob("*.[ch]")}


def imported_by(path):
    """The parts of the package that a file imports."""
    package = ["lanecurve", *path.relative_to(PACKAGE).parts[:-1]]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if getattr(node, "level", 0) else []
            module = above + (node.module.split(".") if getattr(node, "module", None) else [])
            for name in ([*module, *alias.name.split(".")] for alias in node.names):
                if name[0] == "lanecurve" and len(name) > 1:
                    yield name[1]


def test_includes_point_down():
    for path, text in c_files().items():
        for included in re.findall(r'#include "(.*)"', text):
            assert C_LAYERS[str(Path(included).parent)] <= C_LAYERS[str(path.parent)], (path, included)


def test_intrinsics_stay_in_simd():
    users = {
        path.parts[0] for path, text in c_files().items() if re.search(r"\b_mm\d*_|\bv\w+_[us]64\(", text)
    }
    assert users == {"simd"}


def test_imports_point_down():
    for path in PACKAGE.rglob("*.py"):
        part = Path(path.relative_to(PACKAGE).parts[0]).stem
        for name in imported_by(path):
            assert PYTHON_LAYERS.get(name, 0) <= PYTHON_LAYERS.get(part, 0), (path, name)


def test_only_the_engine_touches_cffi():
    pattern = re.compile(r"lanecurve\._core|import _core|\bffi\b|import cffi")
    assert [p.name for p in PACKAGE.rglob("*.py") if pattern.search(p.read_text("utf-8"))] == ["core.py"]


def test_the_core_imports_no_extra():
    code = (
        f"import sys; from lanecurve import {', '.join(PUBLIC)}\n"
        "ed25519.verify(bytes(32), [b''] * 600, bytes(64)); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], check=True, capture_output=True, text=True
    ).stdout.split()
    assert "lanecurve._core" in loaded
    assert not {"pandas", "pyarrow", "polars", "tqdm", "cryptography", "nacl", "matplotlib"} & set(loaded)


def test_matrix_products_stay_on_integers():
    """On floats `@` calls BLAS, whose threads then spin on cores that the caller did not offer."""
    users = [
        path.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.MatMult)
    ]
    assert sorted(users) == ["batch.py", "codecs.py"]
