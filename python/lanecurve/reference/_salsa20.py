"""HSalsa20 and XSalsa20, from Bernstein's "Extending the Salsa20 nonce".

The state is a 4 x 4 matrix of 32-bit words.
"""

import struct

_DIAGONAL = struct.unpack("<4I", b"expand 32-byte k")


def _rotate_left(word: int, bits: int) -> int:
    word %= 2**32
    return (word << bits | word >> (32 - bits)) % 2**32


def _round(matrix: list[list[int]]) -> list[list[int]]:
    """Mix each column, starting below the diagonal, and transpose: the next round then mixes the rows."""
    columns = [list(column) for column in zip(*matrix, strict=True)]
    for diagonal, column in enumerate(columns):
        for step, bits in enumerate((7, 9, 13, 18), start=diagonal + 1):
            column[step % 4] ^= _rotate_left(column[(step - 1) % 4] + column[(step - 2) % 4], bits)
    return columns


def _start(key: bytes, nonce: bytes) -> list[list[int]]:
    c, k, n = _DIAGONAL, struct.unpack("<8I", key), struct.unpack("<4I", nonce)
    return [[c[0], *k[:3]], [k[3], c[1], *n[:2]], [*n[2:], c[2], k[4]], [*k[5:], c[3]]]


def _mixed(matrix: list[list[int]]) -> list[list[int]]:
    for _ in range(20):
        matrix = _round(matrix)
    return matrix


def hsalsa20(key: bytes, nonce: bytes) -> bytes:
    """32 bytes from a key of 32 and a nonce of 16."""
    matrix = _mixed(_start(key, nonce))
    return struct.pack("<8I", *(matrix[i][i] for i in range(4)), *matrix[1][2:], *matrix[2][:2])


def block(key: bytes, nonce: bytes, number: int) -> bytes:
    """64 bytes of Salsa20's stream, from a key of 32 and a nonce of 8."""
    start = _start(key, nonce + number.to_bytes(8, "little"))
    mixed = _mixed(start)
    return struct.pack("<16I", *((start[i][j] + mixed[i][j]) % 2**32 for i in range(4) for j in range(4)))


def xsalsa20(key: bytes, nonce: bytes, length: int) -> bytes:
    """`length` bytes of stream, from a key of 32 and a nonce of 24."""
    stream_key = hsalsa20(key, nonce[:16])
    return b"".join(block(stream_key, nonce[16:], number) for number in range((length + 63) // 64))[:length]
