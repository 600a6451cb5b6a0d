"""Faults to plant in a copy of the source, one at a time. Each must fail, and for the right reason."""

from __future__ import annotations

import shutil
import tempfile
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from .checking import Report, failures_in_text, failures_of


class Fault(NamedTuple):
    what: str
    backend: str
    function: str  # whose proof must fail. None is run if this is empty
    file: str  # in csrc
    right: str  # stands once in the file. If it is empty, the file is new
    wrong: str
    message: str


RESIDUE = "may differ from the right residue"
VALUE = "may differ from the right value"
BOUND = "may exceed its bound"

# fmt: off
FAULTS = [
    # Products
    Fault("a wrong constant for wrapping", "avx2", "fe_mul_apart", "field/p25519_r29.h",
          "8 * FE_WRAP", "4 * FE_WRAP", RESIDUE),
    Fault("a column that overflows at magnitude 3 x 3", "avx512", "fe_mul_apart", "field/p25519_r29.h",
          " && (m) * (n) <= 6", "", RESIDUE),
    Fault("a factor too wide for 32 bits", "neon", "fe_sqr_apart", "field/p25519_r25.h",
          "((m) <= 3 && (n) <= 3)", "((m) <= 4 && (n) <= 4)", RESIDUE),
    Fault("a factor too wide for 52 bits", "avx512ifma", "fe_mul_apart", "field/p25519_ifma.h",
          "((m) == 1 && (n) == 1)", "((m) <= 2 && (n) == 1)", RESIDUE),
    Fault("a lost carry", "portable", "fe_mul_apart", "field/p25519_r51.h",
          "    r[1] += first >> 51;\n", "", RESIDUE),
    Fault("a carry chain that stops early", "sse2", "fe_mul_apart", "field/p25519_r25.h",
          "int k = 0; k < 6; k++", "int k = 0; k < 5; k++", BOUND),
    Fault("a loose product above its magnitude", "avx512ifma", "fe_mul_loose", "field/p25519_ifma.h",
          "FE_LOOSE_MAG 272", "FE_LOOSE_MAG 256", BOUND),
    Fault("a small factor that may be too large", "avx2", "fe_mul_small_add", "field/p25519.h",
          "k < 1 << 17", "k < 1 << 27", BOUND),
    Fault("a product that overwrites its operand", "portable", "fe_mul", "field/p25519.h",
          "r == a || r == b", "r == a", "restrict pointer twice"),
    # Sums, differences and carries
    Fault("a sum whose magnitude is understated", "sse2", "fe_add", "field/p25519.h",
          "fe_set_mag(r, a->mag + b->mag)", "fe_set_mag(r, a->mag + 1)", BOUND),
    Fault("a bias that is too small", "avx2", "fe_sub", "field/p25519.h",
          "FE_UNIT(0) + lowest - 1)", "FE_UNIT(0))", RESIDUE),
    Fault("a bias that is no multiple of p", "portable", "fe_negate_if", "field/p25519.h",
          "FE_WRAP - 1)", "FE_WRAP)", RESIDUE),
    Fault("a negation that leaves magnitude 1", "avx512ifma", "fe_negate_if", "field/p25519_ifma.h",
          "((i) ? 2 : 38)", "((i) ? 3 : 38)", BOUND),
    Fault("a carry that is cut short", "neon", "fe_carry", "field/p25519.h",
          "carry = limb >> FE_BITS(i);", "carry = limb >> FE_BITS(i) & 7;", RESIDUE),
    Fault("a choice the wrong way round", "avx512", "fe_select", "simd/avx512.h",
          "0xca", "0xac", VALUE),
    # Reading, and the full reduction
    Fault("bit 255 is read", "avx2", "fe_from_words", "field/p25519_io.h",
          "FE_BITS(i) : 255 - FE_SHIFT(i)", "FE_BITS(i) : 256 - FE_SHIFT(i)", VALUE),
    Fault("p is not reduced to 0", "sse2", "fe_to_words", "field/p25519_io.h",
          "vec carry = v_set(19);", "vec carry = v_set(18);", BOUND),
    Fault("a word is left out of a comparison", "portable", "fe_is_zero", "field/p25519_io.h",
          " | words[2]", "", BOUND),
    Fault("limbs that overlap when packed", "sse2", "fe_pack", "field/p25519_io.h",
          "a->limb[i] << 32", "a->limb[i] << 27", VALUE),
    Fault("a copy of half a lane", "sse2", "fe_copy_lane", "field/p25519_io.h",
          "8 * lane, 8);", "8 * lane, 4);", "never written"),
    # The other prime
    Fault("a carry lost between words", "portable", "f127_mul", "field/p127_r64.h",
          "(high + (middle >> 64)) << 1", "high << 1", RESIDUE),
    Fault("a wrong weight for high halves", "avx512ifma", "f127_sqr", "field/p127_ifma.h",
          "512 : 2048", "512 : 1024", RESIDUE),
    Fault("a top column too wide to scale", "sse2", "f127_scale", "field/p127_r26.h",
          "TOP_BITS 54", "TOP_BITS 55", BOUND),
    Fault("a transform that may go negative", "portable", "kummer_hadamard", "field/p127.h",
          "(one << (bits + 2)) - (one << (bits + 2 -", "(one << (bits + 1)) - (one << (bits + 1 -", RESIDUE),
    Fault("p is not reduced to 0", "neon", "f127_to_words", "field/p127.h",
          "f127_column carry = (f127_column){0} + 1;", "f127_column carry = {0};", BOUND),
    # Single rows
    Fault("one bias for two subtractions", "avx2", "quad_sum", "field/p25519_quad.h",
          "fe_bias(i, taken[l])", "fe_bias(i, 1)", RESIDUE),
    Fault("a negation that is off by one", "avx512ifma256", "quad_sum", "field/p25519_quad.h",
          "sum - negative +", "sum +", RESIDUE),
    Fault("the opcode of the wrong half", "avxifma", "fe_mul_apart", "simd/avxifma.h",
          "VEX_0F38_W1(0xb5)", "VEX_0F38_W1(0xb4)", RESIDUE),
    Fault("a shuffle that ignores its second operand", "avx2", "quad_shuffle", "field/p25519_quad.h",
          "v_shuffle(a->limb[i], b->limb[i], from)", "v_shuffle(a->limb[i], a->limb[i], from)", VALUE),
    Fault("a wrong lane in a transform", "avx2", "kummer_quad_hadamard", "curve/kummer_quad.h",
          "{2, 3, 0, 1}", "{2, 3, 1, 0}", RESIDUE),
    # Scalars
    Fault("the top bits of a fold are dropped", "portable", "sc_reduce", "scalar/scalar.h",
          "first, 7, 3)", "first, 6, 3)", RESIDUE),
    Fault("a sum that may equal L", "portable", "sc_add", "scalar/scalar.h",
          "    sc_sub(r, r, &SC_L);\n", "", BOUND),
    # Poly1305
    Fault("a missing last carry", "sse2", "poly1305_absorb", "hash/poly1305_limbs.h",
          "    poly1305_carry(h, 0);\n", "", BOUND),
    Fault("p is not reduced to 0", "portable", "poly1305_tag", "hash/poly1305_limbs.h",
          "at_least_p = v_set(5)", "at_least_p = v_set(4)", RESIDUE),
    # A checked build that accepts too much, or promises too much
    Fault("a check of the first term alone", "avx2", "quad_sum", "field/p25519_quad.h",
          "terms[t].of->mag <=", "terms[0].of->mag <=", RESIDUE),
    Fault("one large factor that is let through", "portable", "fe_mul_small_add", "field/p25519.h",
          "k < 1 << 17", "(k < 1 << 17 || k == 4000000000)", "a branch depends on a value"),
    Fault("a check of a factor's first lane alone", "sse2", "f127_scale", "field/p127.h",
          "word[lane] <= F127_MAX_SCALE", "word[0] <= F127_MAX_SCALE", "accepts k above"),
    Fault("a magnitude that is overwritten before its check", "portable", "fe_sub", "field/p25519.h",
          "CHECK(b->mag <= FE_LOOSE_MAG);",
          "CHECKED(r->mag = a->mag;) CHECK(b->mag <= FE_LOOSE_MAG);", RESIDUE),
    Fault("a magnitude that is overwritten before it is read", "portable", "fe_select", "field/p25519.h",
          "fe_set_mag(r, a->mag > b->mag ? a->mag : b->mag)",
          "r->mag = a->mag; if (b->mag > r->mag) r->mag = b->mag", BOUND),
    Fault("a comparison that does not check its operand", "portable", "fe_equal", "field/p25519_io.h",
          "fe_sub(&difference, a, b);",
          "fe c = *b; CHECKED(c.mag = 1;) fe_sub(&difference, a, &c);", RESIDUE),
    Fault("a formula that declares its own magnitude", "portable", "", "curve/kummer.h",
          "/* x, y, z and t,", "INLINE void trust(fe *r) { CHECKED(fe_set_mag(r, 1);) }\n/* x, y, z and t,",
          "trust in csrc/curve/kummer.h has no proof"),
    Fault("a formula that carries in the checked build alone", "portable", "", "field/p25519_pow.h",
          "        fe_carry(&r[c]);", "        CHECKED(fe_carry(&r[c]);)", "other operations in the checked"),
    # What the prover must not pass over
    Fault("a table's index that is ignored", "portable", "fe_scatter", "field/p25519_io.h",
          "[index].word;\n    v_gather5", "[1].word;\n    v_gather5", VALUE),
    Fault("a barrier that discards its operand", "avx512", "fe_scatter", "simd/avx512.h",
          '"+m"(last)', '"=m"(last) : "m"(pairs[0])', "this assembly"),
    Fault("signs that a call changes", "avx2", "", "field/p25519_divsteps.h",
          "    fe partner, pair, others, all;", """fe partner, pair, others, all;
          quad_term term = {a, {0, 1, 2, 3}, {1, 1, 1, 1}};
          store64((uint8_t *)term.sign, 2);
          quad_sum(&all, &term, 1);""", "not plain constants"),
    Fault("signs that change in a loop", "avx2", "", "field/p25519_divsteps.h",
          "    fe_mul(r, &pair, &partner);", """for (int sign = 1; sign < 3; sign++) {
              quad_sum(&all, &(quad_term){a, {0, 1, 2, 3}, {sign, 1, 1, 1}}, 1);
              if (fe_is_zero(&all)[0]) break;
          }""", "not plain constants"),
    Fault("a branch on a value", "portable", "fe_carry", "field/p25519_r51.h",
          "return a * 19;", "return a == 7 ? 0 : a * 19;", "a branch depends on a value"),
    Fault("an unknown instruction", "sse2", "fe_mul_apart", "simd/sse2.h",
          '__asm__ volatile("" : "+x"(a));', '__asm__ volatile("paddq %0, %0" : "+x"(a));', "this assembly"),
    Fault("one lane leaks into another", "avx2", "fe_carry", "field/p25519_r29.h",
          "return v_mul32(a, v_set(FE_WRAP));", "a[3] = a[2];\nreturn v_mul32(a, v_set(FE_WRAP));",
          "another lane"),
    Fault("a limb that is never written", "portable", "fe_mul_small_add", "field/p25519_r51.h",
          "i < 5; i++) r51_carry_column", "i < 4; i++) r51_carry_column", "never written"),
    Fault("a new operation", "portable", "", "field/p25519.h",
          "/* r = a - b,", "INLINE void fe_double(fe *r) { fe_add(r, r, r); }\n/* r = a - b,",
          "fe_double in csrc/field/p25519.h has no proof"),
    Fault("limb arithmetic outside the field's files", "avx2", "", "curve/kummer_quad.h",
          "/* r = H(r). */", "INLINE void bump(f127 *r) { r->limb[0] += 1; }",
          "bump in csrc/curve/kummer_quad.h has no proof"),
    Fault("a macro in place of a proved function", "portable", "", "field/p25519_plain.h",
          "/* Negates the masked lanes. */", "#define fe_plus fe_minus", "the macro fe_plus"),
    Fault("a new radix", "portable", "", "field/p25519_r43.h",
          "", "#define FE_LIMBS 6\n", "csrc/field/p25519_r43.h has no proof"),
    Fault("code for another compiler", "portable", "", "field/p25519_r51.h",
          "/* 19 a. */", "#ifndef __clang__\n#define R51_MASK 0\n#endif", "depends on __clang__"),
    Fault("an instruction for another compiler", "portable", "", "simd/sse2.h",
          "/* The product of the low", "#ifndef __clang__\n#define _mm_mul_epu32 _mm_add_epi32\n#endif\n/*",
          "depends on __clang__"),
    Fault("more code under a known condition", "portable", "", "common.h",
          "#define TARGET_END PRAGMA(GCC pop_options)",
          "#define TARGET_END PRAGMA(GCC pop_options)\n#define uint128 uint64_t", "depends on __clang__"),
    Fault("code for another CPU", "portable", "", "field/p25519_r51.h",
          "/* 19 a. */", "#if !ARCH_X86_64 && !ARCH_AARCH64\n#define R51_MASK 0\n#endif", "depends on ARCH_"),
    Fault("a compiler's macro in an expression", "portable", "", "field/p25519_r51.h",
          "return a * 19;", "return a * (__GNUC__ == 4 ? 19 : 18);", "uses __GNUC__"),
    Fault("a constant that has 32 bits on Windows", "portable", "", "field/p25519_r51.h",
          "(UINT64_C(1) << 51)", "(1UL << 51)", "uses 1UL"),
    Fault("a false promise to the optimiser", "portable", "", "field/p25519_io.h",
          "OUTLINE vec fe_is_odd", "OUTLINE __attribute__((const)) vec fe_is_odd", "the attribute const"),
    Fault("a macro elsewhere in place of a proved function", "portable", "", "curve/kummer.h",
          "#define KUMMER_SCALAR_BITS", "#define f127_sqr(r, a) (*(r) = *(a))\n#define KUMMER_SCALAR_BITS",
          "the macro f127_sqr"),
    Fault("a new radix that is no header", "portable", "", "field/p25519_r43.c",
          "", "int limbs = 6;\n", "csrc/field/p25519_r43.c has no proof"),
]
# fmt: on


def check_fault(root: Path, fault: Fault) -> str | None:
    """Says what went wrong, or returns None if the fault is caught."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        shutil.copytree(root / "csrc", copy / "csrc")
        path = copy / "csrc" / fault.file
        text = path.read_text(encoding="utf-8") if fault.right else ""
        if text.count(fault.right) != 1:
            return f"cannot plant {fault.what}: {fault.file} must hold {fault.right!r} once"
        path.write_text(text.replace(fault.right, fault.wrong), encoding="utf-8")
        report, others = Report(), []
        proofs = failures_of(copy, fault.backend, fault.function, report)
        for failure in chain(proofs, [] if fault.function else failures_in_text(copy, report)):
            if fault.message in failure:
                return None
            others.append(failure)
    return f"{fault.what} in {fault.file} should give {fault.message!r}, but gave {others}"
