"""One page to publish and print: no script, nothing fetched, and every value escaped."""

import functools
import re
import shlex
from typing import Any

from lanecurve._checks import require
from lanecurve._text import printable
from lanecurve._version import __version__

# Controls, lone surrogates and overrides of direction. Joiners stay, since many scripts need them.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render_page(package: str, template: str, *, fragment: bool = False, **context: object) -> str:
    """Fill in a template from the folder `templates` of `package`.

    It may extend frame.html and import macros.html. A `fragment` is the same content for Jupyter, without
    the document around it.
    """
    page: str = (
        _environment(package).get_template(template).render(fragment=fragment, version=__version__, **context)
    )
    return page


def check_page() -> None:
    """Check before the work starts that the library for pages is installed."""
    require("jinja2", "html")


@functools.cache
def _environment(package: str) -> Any:
    jinja2 = require("jinja2", "html")
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader(__package__)]),
        autoescape=True,
        finalize=_fit_to_show,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"number": "{:,}".format, "share": _share, "shell": _shell_word}
    return environment


def _fit_to_show(value: object) -> object:
    if isinstance(value, str) and not hasattr(value, "__html__"):
        return _UNFIT.sub(lambda match: printable(match[0]), value)
    return value


def _shell_word(word: str) -> str:
    """Quote a word for a shell. Characters that a page must not hold are escaped inside bash's $'...'."""
    if not _UNFIT.search(word):
        return shlex.quote(word)
    inside = re.sub(r"['\\]", r"\\\g<0>", word)
    return "$'" + _UNFIT.sub(lambda match: _byte_escapes(match[0]), inside) + "'"


def _byte_escapes(character: str) -> str:
    """The character's bytes as escapes. In a file's name, U+DC80 to U+DCFF stand for bytes outside UTF-8."""
    errors = "surrogateescape" if "\udc80" <= character <= "\udcff" else "surrogatepass"
    return "".join(f"\\x{byte:02x}" for byte in character.encode(errors=errors))


def _share(part: int, whole: int) -> str:
    return f"{part / (whole or 1):.1%}"
