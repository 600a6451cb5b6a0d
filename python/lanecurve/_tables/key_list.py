"""A roll that is only a list of keys, with no header."""

import re

from .wanted import BareList

_DELIMITER = re.compile(rb"[,;|\t]")
# A comment may be prose, as in "Lee, Ann". A delimiter without a space, or before a number, starts a cell.
_CELL_IN_COMMENT = re.compile(rb"[,;|\t](?! )|[,;|\t] +[0-9.]+ *(?:$|[,;|\t])")
_WEIGHT_IN_JWK = re.compile(rb'weight[^"]{0,99}"\s*:', re.IGNORECASE)
_SSH_KEY = re.compile(rb"ssh-ed25519[ \t]+[A-Za-z0-9+/]+(?:$| )")
_PEM = re.compile(rb"-----BEGIN[^-]*-----[^-]*-----END[^-]*-----")


def _has_cells(line: bytes, named_as_table: bool) -> bool:
    """Whether a line has more than a key. Its voter and its weight would be lost without a header."""
    line = line.strip()
    if key := _SSH_KEY.match(line):
        return bool((_DELIMITER if named_as_table else _CELL_IN_COMMENT).search(line, key.end()))
    return bool((_WEIGHT_IN_JWK if line.startswith(b"{") else _DELIMITER).search(line))


def _is_list_of_jwks(head: bytes) -> bool:
    return bool(re.match(rb'\s*\{[^{\n]*"kty"', head)) and b"public_key" not in head


KEY_LIST = BareList(_has_cells, _is_list_of_jwks, _PEM)
