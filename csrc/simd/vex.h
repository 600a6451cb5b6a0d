/* Spells out an instruction as bytes. Only gcc 13, clang 16, binutils 2.40 and their successors know
 * AVX-IFMA, and C cannot ask which assembler it has. Bytes work with all of them.
 * tests/c/encoding.py compares these with an assembler's, for every choice of registers. */
#ifndef LC_SIMD_VEX_H
#define LC_SIMD_VEX_H

/* Sets an assembler symbol to the number of the ymm register that the compiler chose for an operand. */
#define VEX_REGISTER(symbol, operand)                                                                        \
    ".set " symbol ", 16\n"                                                                                  \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"                                         \
    ".ifc " operand ", %%ymm\\n\n"                                                                           \
    ".set " symbol ", \\n\n"                                                                                 \
    ".endif\n"                                                                                               \
    ".endr\n"                                                                                                \
    ".if " symbol " == 16\n"                                                                                 \
    ".error \"an operand is not one of ymm0 to ymm15, in AT&T syntax\"\n"                                    \
    ".endif\n"

/* The text of an asm statement for what Intel's manual writes as VEX.256.66.0F38.W1 opcode /r, on three ymm
 * registers. The prefix holds, inverted, the top bits of the first and the third, and all of the second. The
 * last byte holds the low bits of the first and the third. */
/* clang-format off */
#define VEX_0F38_W1(opcode)                                                                                  \
    VEX_REGISTER(".Lvex_first", "%0")                                                                        \
    VEX_REGISTER(".Lvex_second", "%1")                                                                       \
    VEX_REGISTER(".Lvex_third", "%2")                                                                        \
    ".byte 0xc4, 0xe2 - (.Lvex_first >> 3) * 0x80 - (.Lvex_third >> 3) * 0x20, 0xfd - .Lvex_second * 8\n"    \
    ".byte " #opcode ", 0xc0 + (.Lvex_first & 7) * 8 + (.Lvex_third & 7)"
/* clang-format on */

#endif
