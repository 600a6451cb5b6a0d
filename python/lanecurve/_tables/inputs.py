"""From what the caller named to a list of files and data frames, in the order that they are read."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import TableError, naming

_PACKINGS = {".gz", ".gzip", ".zst", ".zstd", ".bz2", ".xz", ".zip"}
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
# Delta Lake, Hudi, Iceberg and Spark keep files beside a table's own that were removed or never finished.
_MANAGERS = ("_delta_log", ".hoodie", "metadata/*.metadata.json*", "_temporary", "_spark_metadata")


@dataclass(frozen=True)
class Input:
    """A file, standard input (neither a path nor a table), or a table in memory."""

    name: str  # as the caller gave it
    path: str | None = None  # absolute, so that a worker finds it
    table: Any = None
    size: int | None = None  # known for regular files only
    identity: tuple[int, int] | None = None
    folders: tuple[str, ...] = ()  # between the folder that the caller named and the file


def identity(file: str | int) -> tuple[int, int] | None:
    """What all names of one file share; None if there is no such file, or its file system does not say."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else None


def packing_by_name(name: str) -> str | None:
    suffix = os.path.splitext(name)[1].lower()
    return suffix if suffix in _PACKINGS else None


def unpacked_name(name: str) -> str:
    return os.path.splitext(name)[0] if packing_by_name(name) else name


def format_by_name(name: str) -> str | None:
    """The format that a file's suffix promises."""
    return _FORMATS.get(os.path.splitext(unpacked_name(name))[1].lower())


def is_bookkeeping(name: str) -> bool:
    """Whether a file or a folder is hidden, or one that Spark, Dask, Excel or macOS leave beside the data."""
    return (name.startswith((".", "~$")) and name not in (".", "..")) or name in _BOOKKEEPING


def gather(
    argument: str,
    source: Any,
    *,
    any_suffix: bool = False,
    one_format: bool = False,
    without: Sequence[Input | str] = (),
) -> tuple[list[Input], list[str]]:
    """The inputs in `source`, and the names of the hidden and bookkeeping files in its folders.

    Folders do not give the files in `without`. Any other file that a folder cannot give stops the run.
    """
    is_several = (
        isinstance(source, Iterable) and not isinstance(source, str | bytes) and not _is_table(source)
    )
    excluded = {item.identity if isinstance(item, Input) else identity(item) for item in without} - {None}
    inputs: list[Input] = []
    skipped: list[str] = []
    for item in source if is_several else [source]:
        if _is_table(item):
            inputs.append(Input(f"<{argument} table>", table=item, identity=(-1, id(item))))
        elif not isinstance(item, str | os.PathLike):
            raise TypeError(
                f"{argument} must be a path, several paths, or a pyarrow, pandas or Polars table, "
                f"got {type(item).__name__}"
            )
        elif item == "-":
            if any(isinstance(other, Input) and other.name == "-" for other in (*inputs, *without)):
                raise TableError("standard input can be read only once")
            inputs.append(Input("-", identity=identity(0)))
        elif os.path.isdir(name := os.fsdecode(item)):
            files = [file for file in _walk(name, (), set(), skipped) if file.identity not in excluded]
            _check_files(name, files, any_suffix, one_format)
            inputs += files
        else:
            inputs.append(_file(name))
    _check_once_each(inputs)
    return inputs, skipped


def _is_table(source: Any) -> bool:
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    has_columns = hasattr(type(source), "columns") and hasattr(source, "__len__")
    return has_columns and bool(libraries & {"pyarrow", "pandas", "polars"})


def _file(name: str, folders: tuple[str, ...] = ()) -> Input:
    with naming(name):
        status = os.stat(name)
    size = status.st_size if stat.S_ISREG(status.st_mode) else None
    return Input(name, os.path.join(os.getcwd(), name), None, size, identity(name), folders)


def _natural(name: str) -> tuple[list[str | int], str]:
    """Sorts part-2 before part-10, since the order of rows can matter to the caller."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"([0-9]+)", name))], name


def _walk(folder: str, between: tuple[str, ...], seen: set[str], skipped: list[str]) -> Iterator[Input]:
    """Every file below `folder`. Hidden and bookkeeping files are added to `skipped` instead."""
    seen.add(os.path.realpath(folder))
    with naming(folder):
        _check_not_managed(Path(folder).resolve(), upwards=not between)
        names = sorted(os.listdir(folder), key=_natural)
    for name in names:
        path = os.path.join(folder, name)
        if is_bookkeeping(name):
            inside = (os.path.join(inner, file) for inner, _, files in os.walk(path) for file in files)
            skipped += sorted(inside, key=_natural) if os.path.isdir(path) else [path]
        elif not os.path.isdir(path):
            yield _file(path, between)
        elif os.path.realpath(path) not in seen:
            yield from _walk(path, (*between, name), seen, skipped)


def _check_not_managed(folder: Path, upwards: bool) -> None:
    """With `upwards`, the folder may also be one partition of such a table, or Iceberg's folder `data`."""
    for pattern in _MANAGERS:
        if mark := next(folder.glob(pattern), None):
            raise TableError(
                f"{mark} shows that another program manages this table, and may keep "
                "files that are not part of it: export the table with that program, or name the files"
            )
    if upwards and ("=" in folder.name or folder.name == "data"):
        _check_not_managed(folder.parent, upwards)


def _check_files(folder: str, files: list[Input], any_suffix: bool, one_format: bool) -> None:
    if not files:
        raise TableError(f"{folder}: the folder has no file to read")
    kinds = {(format_by_name(file.name), packing_by_name(file.name)): file.name for file in reversed(files)}
    for (named_format, packing), name in kinds.items():
        if not (any_suffix or named_format or packing == ".zip"):
            raise TableError(
                f"{name} has no table's suffix, so it would not be read: move it out of the folder, rename "
                "it, or name the files instead of their folder"
            )
    if one_format and len(kinds) > 1:
        names = " and ".join(sorted(kinds.values())[:2])
        raise TableError(
            f"{names} are in different formats, so one may be a backup: name the files instead of "
            "their folder"
        )


def _check_once_each(inputs: list[Input]) -> None:
    firsts: dict[object, Input] = {}
    for item in inputs:
        first = firsts.setdefault(item.identity or item.path, item)
        if first is not item:
            also = "" if first.name == item.name else f", the first time as {first.name}"
            raise TableError(f"{item.name} is given twice{also}: leave one out")
