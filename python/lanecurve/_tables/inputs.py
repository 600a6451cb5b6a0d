"""From what the caller named to a list of files and tables, in the order that they are read."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from .errors import TableError, naming

_PACKINGS = (".gz", ".gzip", ".zst", ".zstd", ".bz2", ".xz", ".zip")
_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".arrow": "arrow",
    ".arrows": "arrow",
    ".feather": "arrow",
    ".ipc": "arrow",
    ".xlsx": "xlsx",
}
_BOOKKEEPING = ("_SUCCESS", "_metadata", "_common_metadata", "__MACOSX")


@dataclass(frozen=True)
class Input:
    """A file, standard input (neither a path nor a table), or a table in memory."""

    name: str  # as the caller gave it
    path: str | None = None  # absolute, so that a worker finds it
    table: Any = None
    size: int | None = None  # known for regular files only
    identity: tuple[int, int] | None = None
    tag_key: bytes = field(default_factory=lambda: os.urandom(16), repr=False, compare=False)  # see `stored`


def identity(file: str | int) -> tuple[int, int] | None:
    """What all names of one file share; None if there is no such file."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def packing_by_name(name: str) -> bool:
    return name.lower().endswith(_PACKINGS)


def unpacked_name(name: str) -> str:
    return os.path.splitext(name)[0] if packing_by_name(name) else name


def format_by_name(name: str) -> str | None:
    """The format that a file's suffix promises."""
    return _FORMATS.get(os.path.splitext(unpacked_name(name).lower())[1])


def gather(
    argument: str, source: Any, *, any_suffix: bool = False, without: Sequence[Input] = ()
) -> tuple[list[Input], list[str]]:
    """The inputs in `source`, and the names of all the other files in its folders.

    Folders do not give the files in `without`, so that a roll can lie beside the ballots.
    """
    if _is_table(source):
        return [Input(f"<{argument} table>", table=source)], []
    is_several = isinstance(source, Iterable) and not isinstance(source, str | bytes)
    inputs: list[Input] = []
    passed_over: list[str] = []
    excluded = {item.identity for item in without} - {None}
    for item in source if is_several else [source]:
        if not isinstance(item, str | os.PathLike):
            raise TypeError(
                f"{argument} must be a path, several paths, or a pyarrow, pandas or Polars table, "
                f"got {type(item).__name__}"
            )
        name = os.fsdecode(item)
        if item == "-":
            if any(other.name == "-" for other in (*inputs, *without)):
                raise TableError("standard input can be read only once")
            inputs.append(Input(name, identity=identity(0)))
        elif os.path.isdir(name):
            paths = [path for path in _walk(name, set()) if identity(path) not in excluded]
            tables = _tables_among(paths, name, any_suffix)
            inputs += [_file(path) for path in paths if path in tables]
            passed_over += [path for path in paths if path not in tables]
        else:
            inputs.append(_file(name))
    return inputs, passed_over


def is_bookkeeping(path: str) -> bool:
    """Whether a file or a folder is hidden, or one that Spark, Dask, Excel or macOS leave beside the data."""
    name = os.path.basename(path)
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name in _BOOKKEEPING


def _tables_among(paths: list[str], folder: str, any_suffix: bool) -> set[str]:
    """Beside tables, a .json, .zip or .xlsx file is more often a report, a backup or a roll."""
    paths = [path for path in paths if not any(map(is_bookkeeping, path[len(folder) :].split(os.sep)))]
    zipped = {path for path in paths if path.lower().endswith(".zip")}
    named = {path for path in paths if format_by_name(path)} | zipped
    plain = {path for path in named - zipped if format_by_name(path) not in ("json", "xlsx")}
    if tables := set(paths) if any_suffix else plain or named:
        return tables
    raise TableError(
        f"{folder}: the folder has no {', '.join(_FORMATS)} file: name its files; for ballots, "
        "--format reads every file in it"
    )


def _is_table(source: Any) -> bool:
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    has_columns = hasattr(type(source), "columns") and hasattr(source, "__len__")
    return has_columns and bool(libraries & {"pyarrow", "pandas", "polars"})


def _file(name: str) -> Input:
    with naming(name):
        status = os.stat(name)
    size = status.st_size if stat.S_ISREG(status.st_mode) else None
    return Input(name, os.path.join(os.getcwd(), name), None, size, (status.st_dev, status.st_ino))


def _natural(name: str) -> tuple[list[str | int], str]:
    """Sorts part-2 before part-10, since file order can decide which ballot counts."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", name))], name


def _walk(folder: str, seen: set[tuple[int, int] | None]) -> Iterator[str]:
    """Every file below `folder`."""
    seen.add(identity(folder))
    with naming(folder):
        names = sorted(os.listdir(folder), key=_natural)
    for name in names:
        path = os.path.join(folder, name)
        if not os.path.isdir(path):
            yield path
        elif is_bookkeeping(path):  # neither a link from here nor a lack of permission may cost a table
            for inner, _, files in sorted(os.walk(path)):
                yield from (os.path.join(inner, file) for file in sorted(files, key=_natural))
        elif identity(path) not in seen:
            yield from _walk(path, seen)
