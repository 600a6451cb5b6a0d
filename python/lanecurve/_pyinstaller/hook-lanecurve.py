"""The modules that lanecurve imports by name, and its templates."""

import importlib.util
import re
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

_BY_NAME = re.compile(r'\b(?:require|import_module)\(\s*"(\w[\w.]*)"')
_named = {"backports.zstd", "compression.zstd"}  # one or the other, by Python's version
for _path in Path(__file__).parents[1].rglob("*.py"):
    _named.update(_BY_NAME.findall(_path.read_text(encoding="utf-8")))

hiddenimports = [
    "_cffi_backend",  # the extension imports it from C
    # Modules that need an extra which is absent cannot be imported, and would be of no use.
    *collect_submodules("lanecurve", lambda name: "._pyinstaller" not in name, on_error="ignore"),
    *sorted(name for name in _named if importlib.util.find_spec(name.partition(".")[0])),
]
datas = collect_data_files("lanecurve", includes=["**/templates/*"])
