"""Hooks for MkDocs, so that the same Markdown reads well in the repository and on the site."""

import importlib
import inspect
import posixpath
import re
from pathlib import Path

import griffe
from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parent.parent
# Pages that stand at the repository's root, and their names on the site.
ROOT_PAGES = {
    "README.md": "index.md",
    "SECURITY.md": "threat-model.md",
    "CONTRIBUTING.md": "contributing.md",
    "CHANGELOG.md": "changelog.md",
}


def on_files(files, config):
    for source, name in ROOT_PAGES.items():
        files.append(File.generated(config, name, abs_src_path=str(ROOT / source)))


def on_page_markdown(markdown, page, **_):
    """Point links at the site's pages. A link to code, which the site does not hold, becomes its path."""
    folder = "" if page.file.src_uri in ROOT_PAGES.values() else "docs"

    def relink(link):
        text, target, anchor = link.groups("")
        path = posixpath.normpath(posixpath.join(folder, target))
        if path in ROOT_PAGES or path.startswith("docs/"):
            return f"[{text}]({ROOT_PAGES.get(path, path.removeprefix('docs/'))}{anchor})"
        return text if path in text else f"{text} (`{path}`)"

    return re.sub(r"\[([^][]+)\]\(([\w./-]+)(#[\w-]+)?\)", relink, markdown)


def _docstring(text):
    """With its examples fenced, since Markdown would take `>>>` for a quotation."""
    return griffe.Docstring(re.sub(r"^>>> .*(?:\n.+)*", r"```pycon\n\g<0>\n```", text, flags=re.M))


def _function(name, method):
    parameters = [
        griffe.Parameter(
            each.name,
            kind=griffe.ParameterKind[each.kind.name.lower()],
            default=None if each.default is each.empty else repr(each.default),
        )
        for each in inspect.signature(method).parameters.values()
    ]
    docstring = _docstring(inspect.getdoc(method))
    return griffe.Function(name, parameters=griffe.Parameters(*parameters), docstring=docstring)


class TidyDocstrings(griffe.Extension):
    def on_instance(self, *, obj, **_):
        if obj.docstring:
            obj.docstring = _docstring(obj.docstring.value)

    def on_module_members(self, *, mod, **_):
        """Add the functions that reading the source does not find."""
        if mod.path in ("lanecurve.edwards25519", "lanecurve.ristretto255"):  # these bind theirs on import
            for name, method in inspect.getmembers(importlib.import_module(mod.path), inspect.ismethod):
                mod.set_member(name, _function(name, method))
        elif mod.path == "lanecurve.ballots":  # the keywords of these are the fields of a dataclass
            for name in "verify", "tally", "count":
                mod.set_member(name, _function(name, getattr(importlib.import_module(mod.path), name)))
        elif mod.path == "lanecurve":  # this one is taken for the engine's module of the same name
            mod.set_member("backends", _function("backends", importlib.import_module(mod.path).backends))
