"""Builds the C core, and copies the notebooks into the package. Everything else is in pyproject.toml."""

import os
import re
import shutil
import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import CCompilerError, PlatformError

OLDEST_CLANG_CL = 19  # before it, <immintrin.h> hid what no flag had enabled, and the core enables by pragma
NEEDS_CLANG_CL = (
    f"lanecurve's core needs clang-cl {OLDEST_CLANG_CL} or later, since Microsoft's compiler has no vector "
    'types. In the Visual Studio Installer, add "Desktop development with C++" and its "C++ Clang tools for '
    'Windows", or install a wheel of lanecurve, which needs no compiler.'
)


def find_clang_cl(cl: str) -> str:
    """The first that is new enough: on the PATH, in the Visual Studio of `cl`, or where LLVM installs it."""
    folders = [folder / "Llvm/x64/bin" for folder in Path(cl).parents if folder.name == "Tools"]
    for folder in (None, *folders, Path(os.environ.get("PROGRAMFILES", ""), "LLVM/bin")):
        if found := shutil.which("clang-cl", path=folder):
            version = re.search(rb"clang version (\d+)", subprocess.check_output([found, "--version"]))
            if version and int(version[1]) >= OLDEST_CLANG_CL:
                return found
    raise PlatformError(NEEDS_CLANG_CL)


class BuildCore(build_ext):
    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            self.use_clang_cl(ext)
        compile_all = self.compiler.compile

        def compile_each(sources: list[str], **options: object) -> list[str]:
            """Side by side: setuptools does so only for separate extensions."""
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(pool.map(lambda source: compile_all([source], **options)[0], sources))

        self.compiler.compile = compile_each
        super().build_extension(ext)

    def use_clang_cl(self, ext: Extension) -> None:
        """Visual Studio still gives the headers and the linker."""
        try:
            self.compiler.initialize()
        except (PlatformError, CCompilerError):  # which one depends on the version of setuptools
            raise PlatformError(NEEDS_CLANG_CL) from None
        self.compiler.cc = find_clang_cl(self.compiler.cc)
        ext.extra_compile_args = [f"/clang:{flag}" for flag in ext.extra_compile_args]


class BuildWithNotebooks(build_py):
    """The repository keeps them at its top, outside the package. `lanecurve notebooks` writes them out."""

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            target = Path(self.build_lib, "lanecurve", "_notebooks")
            shutil.rmtree(target, ignore_errors=True)  # an earlier build may have had others
            target.mkdir(parents=True)
            for source in Path("notebooks").glob("[0-9]-*"):
                shutil.copyfile(source, target / source.name)


options = {"build_ext": {"force": True}}
if not sysconfig.get_config_var("Py_GIL_DISABLED"):  # free-threaded Python has no stable ABI
    options["bdist_wheel"] = {"py_limited_api": "cp310"}

setup(
    cffi_modules=["csrc/build_ffi.py:ffi"],
    cmdclass={"build_ext": BuildCore, "build_py": BuildWithNotebooks},
    options=options,
)
