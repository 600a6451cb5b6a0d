"""A roll that is only a list of keys, with no header."""

import re

from lanecurve._tables import BareList

_DELIMITER = re.compile(rb"[,;|\t]")
# An OpenSSH key's comment may be prose, as in "Lee, Ann". A delimiter in it is taken to start another cell
# only if no space follows it, or a number does.
_CELL_IN_COMMENT = re.compile(rb"[,;|\t](?! )|[,;|\t] +[0-9.]+ *(?:$|[,;|\t])")
# A field that neither the standards for JWKs nor Web Crypto define, such as a voter or a weight.
_CELL_IN_JWK = re.compile(
    rb'[{,]\s*"(?!(?:kty|crv|[xd]|kid|use|alg|key_ops|ext|x5[uct]|x5t#S256)")[^"]*"\s*:'
)
_SSH_KEY = re.compile(rb"ssh-ed25519[ \t]+[A-Za-z0-9+/]+(?:$| )")
_PEM = re.compile(rb"-----BEGIN[^-]*-----[^-]*-----END[^-]*-----")


def _has_cells(line: bytes, named_as_table: bool) -> bool:
    """Whether a line has more than a key. Its voter and its weight would be lost without a header."""
    line = line.strip()
    if key := _SSH_KEY.match(line):
        return bool((_DELIMITER if named_as_table else _CELL_IN_COMMENT).search(line, key.end()))
    return bool((_CELL_IN_JWK if line.startswith(b"{") else _DELIMITER).search(line))


def _is_list_of_jwks(head: bytes) -> bool:
    return bool(re.match(rb'\s*\{[^{\n]*"kty"', head)) and b"public_key" not in head


KEY_LIST = BareList(_has_cells, _is_list_of_jwks, _PEM)
