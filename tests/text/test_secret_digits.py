"""The digits of hex, base64 and Stellar's keys decide no branch or address, in the compiled code."""

import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_under_valgrind(compiler, tmp_path):
    if not (shutil.which(compiler) and shutil.which("valgrind")):
        pytest.skip(f"needs {compiler} and valgrind")
    program, flags = (
        tmp_path / "digits",
        ["-std=c11", "-O2", "-fno-tree-vectorize", f"-I{HERE.parents[1]}/csrc"],
    )
    subprocess.run([compiler, *flags, HERE / "secret_digits.c", "-o", program], check=True)
    valgrind = ["valgrind", "-q", "--error-exitcode=9", program]
    assert subprocess.run(valgrind, check=False).returncode == 0
    assert subprocess.run([*valgrind, "base58"], check=False, capture_output=True).returncode == 9
