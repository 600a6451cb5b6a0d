"""Builds the C core. Everything else is in pyproject.toml."""

import os
import sysconfig
from concurrent.futures import ThreadPoolExecutor

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildInParallel(build_ext):
    """Compiles the back ends side by side: setuptools only does so for separate extensions."""

    def build_extension(self, ext: Extension) -> None:
        compile_all = self.compiler.compile

        def compile_each(sources: list[str], **options: object) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return list(pool.map(lambda source: compile_all([source], **options)[0], sources))

        self.compiler.compile = compile_each
        super().build_extension(ext)


options = {"build_ext": {"force": True}}
if not sysconfig.get_config_var("Py_GIL_DISABLED"):  # free-threaded Python has no stable ABI
    options["bdist_wheel"] = {"py_limited_api": "cp310"}

setup(cffi_modules=["csrc/build_ffi.py:ffi"], cmdclass={"build_ext": BuildInParallel}, options=options)
