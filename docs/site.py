"""Hooks for MkDocs, so that the same Markdown reads well in the repository and on the site."""

import posixpath
import re
from pathlib import Path

import griffe
from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parent.parent
# Pages that stand at the repository's root, and their names on the site.
ROOT_PAGES = {"README.md": "index.md", "SECURITY.md": "threat-model.md", "CONTRIBUTING.md": "contributing.md"}


def on_files(files, config):
    for source, name in ROOT_PAGES.items():
        if (ROOT / source).exists():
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


class TidyDocstrings(griffe.Extension):
    def on_attribute_instance(self, *, attr, **_):
        """A field or an enum's member has only the docstring of its type. Without one it is left out."""
        if attr.parent.is_class and "property" not in attr.labels:
            attr.docstring = None

    def on_instance(self, *, obj, **_):
        """Fence the examples, whose `>>>` Markdown would take for a quotation."""
        if obj.docstring:
            example = re.compile(r"^>>> .*(?:\n.+)*", re.M)
            obj.docstring.value = example.sub(r"```pycon\n\g<0>\n```", obj.docstring.value)
