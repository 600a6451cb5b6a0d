"""setup.py's way with Visual Studio, against a stand-in for it."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
import setuptools
from setuptools.errors import CCompilerError, PlatformError

pytestmark = pytest.mark.posix  # the stand-ins are shell scripts


@pytest.fixture
def use_clang_cl(tmp_path, monkeypatch):
    monkeypatch.setattr(setuptools, "setup", lambda **_: None)
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "programs"))
    command = runpy.run_path(str(Path(__file__).parents[2] / "setup.py"))["BuildCore"]

    def use(versions, initialize=lambda: None):
        for folder, version in versions.items():
            (tmp_path / folder).mkdir(parents=True)
            (tmp_path / folder / "clang-cl").write_text(f"#!/bin/sh\necho clang version {version}.1.0\n")
            (tmp_path / folder / "clang-cl").chmod(0o755)
        cl = tmp_path / "VC/Tools/MSVC/14.44/bin/HostX64/x64/cl.exe"
        compiler = SimpleNamespace(cc=str(cl), initialize=initialize)
        extension = SimpleNamespace(extra_compile_args=["-O2"])
        command.use_clang_cl(SimpleNamespace(compiler=compiler), extension)
        return Path(compiler.cc).parent.relative_to(tmp_path).as_posix(), extension.extra_compile_args

    return use


@pytest.mark.parametrize("folder", ["path", "VC/Tools/Llvm/x64/bin", "programs/LLVM/bin"])
def test_a_clang_cl_that_is_new_enough_is_found(use_clang_cl, folder):
    assert use_clang_cl({"path": 18} | {folder: 19}) == (folder, ["/clang:-O2"])


@pytest.mark.parametrize("error", [PlatformError, CCompilerError])
def test_without_one_the_error_says_what_to_install(use_clang_cl, error):
    def no_visual_studio():
        raise error("Unable to find vcvarsall.bat")

    for arguments in ([{}], [{"path": 18}], [{"programs/LLVM/bin": 19}, no_visual_studio]):
        with pytest.raises(PlatformError, match=r"C\+\+ Clang tools for Windows"):
            use_clang_cl(*arguments)
