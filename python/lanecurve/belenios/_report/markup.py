"""The plain text of a name or a question. Since Belenios 3.2, one may be XML inside <markup>."""

from xml.parsers import expat

# What stands for each element's start. Belenios's own pages show a line break as a bar.
_ELEMENTS = {"markup": "", "b": "", "i": "", "a": "", "br": " | "}


def plain_text(text: str) -> str:
    """Text that is not markup, or is markup that Belenios would not show, stays as it was written."""
    if not text.startswith(("<markup>", "<markup/>")):  # so the XML cannot declare entities
        return text
    pieces: list[str] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, _: pieces.append(_ELEMENTS[name])
    parser.CharacterDataHandler = pieces.append
    try:
        parser.Parse(text, True)
    except (expat.ExpatError, KeyError, UnicodeError):
        return text
    return "".join(pieces)
