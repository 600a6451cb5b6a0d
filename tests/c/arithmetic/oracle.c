#include "arithmetic/oracle.h"

#ifdef WITH_GMP
#include <gmp.h>

#define HEX_L "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed"

static void set_modulus(mpz_t r, modulus m) {
    if (m == MOD_L || m == MOD_8L) {
        mpz_set_str(r, HEX_L, 16);
        mpz_mul_ui(r, r, m == MOD_8L ? 8 : 1);
    } else {
        mpz_ui_pow_ui(r, 2, m == MOD_P127 ? 127 : 255);
        mpz_sub_ui(r, r, m == MOD_P127 ? 1 : 19);
    }
}

static void set_number(mpz_t r, const number *n) {
    mpz_t part;
    mpz_init(part);
    for (int i = 0; i < n->count; i++) {
        mpz_import(part, 1, 1, sizeof n->part[i], 0, 0, &n->part[i]);
        mpz_mul_2exp(part, part, (mp_bitcnt_t)n->shift[i]);
        mpz_add(r, r, part);
    }
    mpz_clear(part);
}

static void check(const char *what, modulus m, const claim *k, bool reduced) {
    mpz_t p, result, a, b, c;
    mpz_inits(p, result, a, b, c, NULL);
    set_modulus(p, m);
    set_number(result, &k->result);
    set_number(a, &k->a);
    set_number(b, &k->b);
    set_number(c, &k->c);
    mpz_mul(a, a, b);
    mpz_mul_si(a, a, k->x);
    mpz_mul_si(c, c, k->y);
    mpz_add(a, a, c);
    mpz_mod(a, a, p);
    if (!reduced) mpz_mod(result, result, p);
    if (mpz_cmp(result, a)) {
        gmp_printf("got      %Zx\nexpected %Zx\n", result, a);
        fail(what);
    }
    mpz_clears(p, result, a, b, c, NULL);
}
#else
static void check(const char *what, modulus m, const claim *k, bool reduced) {
    (void)what;
    (void)m;
    (void)k;
    (void)reduced;
}
#endif

static void digest_result(const claim *c) {
    for (int i = 0; i < c->result.count; i++) digest_word((uint64_t)c->result.part[i]);
}

void expect_congruent(const char *what, modulus m, const claim *c) {
    digest_result(c);
    check(what, m, c, false);
}

void expect_reduced(const char *what, modulus m, const claim *c) {
    digest_result(c);
    check(what, m, c, true);
}
