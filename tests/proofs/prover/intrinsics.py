"""What the prover takes each instruction of a CPU to mean, where clang does not spell it out itself.

These follow Intel's and Arm's manuals, and are trusted. Each takes the words of one lane and gives one.
"""

from collections.abc import Callable
from functools import partial

from .circuit import Word, arithmetic, bits, select, signed, zero_extend
from .memory import as_known


def _multiply_add_52(start: int, total: Word, a: Word, b: Word) -> Word:
    """vpmadd52luq and vpmadd52huq: half of the product of the low 52 bits of a and b, added to a total."""
    product = arithmetic("mul", 104, *(zero_extend(bits(x, 0, 52), 52, 104) for x in (a, b)))
    return arithmetic("add", 64, total, zero_extend(bits(product, start, 52), 52, 64))


def _blend(clear: Word, chosen: Word, mask: Word) -> Word:
    """vblendvpd, which reads the top bit of the mask."""
    return select(64, bits(mask, 63, 1), chosen, clear)


def _apply_sign(a: Word, sign: Word) -> Word:
    """vpsignd."""
    factor = signed(as_known(sign, "a sign"), 32)
    return arithmetic("sub", 32, 0, a) if factor < 0 else a if factor else 0


def _ternary_logic(a: Word, b: Word, c: Word, table: Word) -> Word:
    """vpternlogq, where bit 4a + 2b + c of the table is the result. It is written as an xor of ands."""
    rows = as_known(table, "a truth table")
    result: Word = 0
    for term in range(8):
        if sum(rows >> row & 1 for row in range(8) if row | term == term) % 2:
            product: Word = 2**64 - 1
            for place, word in enumerate((c, b, a)):
                if term >> place & 1:
                    product = arithmetic("and", 64, product, word)
            result = arithmetic("xor", 64, result, product)
    return result


def _widening_multiply(a: Word, b: Word) -> Word:
    """umull."""
    return arithmetic("mul", 64, zero_extend(a, 32, 64), zero_extend(b, 32, 64))


INTRINSICS: dict[str, Callable[..., Word]] = {
    "llvm.x86.avx512.vpmadd52l.uq.512": partial(_multiply_add_52, 0),
    "llvm.x86.avx512.vpmadd52h.uq.512": partial(_multiply_add_52, 52),
    "llvm.x86.avx512.vpmadd52l.uq.256": partial(_multiply_add_52, 0),
    "llvm.x86.avx512.vpmadd52h.uq.256": partial(_multiply_add_52, 52),
    "llvm.x86.avx512.pternlog.q.512": _ternary_logic,
    "llvm.x86.avx512.pternlog.q.256": _ternary_logic,
    "llvm.x86.avx.blendv.pd.256": _blend,
    "llvm.x86.avx2.psign.d": _apply_sign,
    "llvm.aarch64.neon.umull.v2i64": _widening_multiply,
}

# By opcode, the instructions that csrc/simd/vex.h spells out as bytes. tests/c/encoding.py tests those.
VEX_OPCODES = {"0xb4": partial(_multiply_add_52, 0), "0xb5": partial(_multiply_add_52, 52)}


def permute_two(low: list[Word], indices: list[Word], high: list[Word]) -> list[Word]:
    """vpermt2q, the one instruction here that moves words between lanes."""
    return [(low + high)[as_known(index, "a shuffle") % 16] for index in indices]
