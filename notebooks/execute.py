"""Run the notebooks from top to bottom, and store their outputs.

python notebooks/execute.py [--check] [NOTEBOOK ...]
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import nbclient
import nbformat

FOLDER = Path(__file__).resolve().parent
_LOCAL_PATHS = (str(FOLDER.parent), sys.prefix, tempfile.gettempdir())


def execute(path: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        client = nbclient.NotebookClient(notebook, timeout=600, record_timing=False, coalesce_streams=True)
        client.km = client.create_kernel_manager()
        client.km.transport, client.km.ip = "ipc", os.path.join(folder, "kernel")  # so no port is opened
        client.execute(cwd=path.parent, cleanup_kc=True)
    return notebook


def store(notebook: nbformat.NotebookNode, path: Path) -> None:
    """Refuse outputs with a warning, or with a folder of this machine."""
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        text = output.get("text", "") + "".join(
            value for kind, value in output.get("data", {}).items() if kind.startswith("text/")
        )
        if output.get("name") == "stderr" or any(local + os.sep in text for local in _LOCAL_PATHS):
            raise RuntimeError(f"{path.name} printed a warning or a local path:\n{text}")
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: all")
    parser.add_argument("--check", action="store_true", help="run at small sizes, and store nothing")
    arguments = parser.parse_args()
    if arguments.check:
        os.environ["SMALL_NOTEBOOKS"] = "1"
    for path in arguments.notebooks or sorted(FOLDER.glob("*.ipynb")):
        start = time.perf_counter()
        notebook = execute(path)
        if not arguments.check:
            store(notebook, path)
        print(f"{path.name:<28}{time.perf_counter() - start:5.0f} s", flush=True)


if __name__ == "__main__":
    main()
