"""The rules of docs/architecture.md that import-linter cannot check."""

import ast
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
EXTRAS = {"cryptography", "jinja2", "matplotlib", "nacl", "openpyxl", "pandas", "polars", "pyarrow", "tqdm"}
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
