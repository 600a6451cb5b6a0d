/* Breaches of the fields' contracts, each of which the checked build must stop. Those of magnitude use the
 * value 0, which overflows nothing: only the tracked bound can tell. */

OUTLINE void misuse(const char *which) {
    fe zero, grown, r;
    f127 a = {0};
    f127_wide product, scaled;
    fe_set_small(&zero, 0);
    fe_set_small(&r, 0);
    grown = zero;
    CHECKED(fe_set_mag(&grown, 5 * FE_LOOSE_MAG);)
    if (!strcmp(which, "product")) fe_mul(&r, &grown, &zero);
    if (!strcmp(which, "square")) fe_sqr(&r, &grown);
    if (!strcmp(which, "difference")) fe_sub(&r, &zero, &grown);
    if (!strcmp(which, "formula")) { /* a sum that is too large or, where sums carry, a loose product */
        fe_mul_loose(&grown, &zero, &zero);
        for (int i = 0; i < 4 && !FE_SUMS_CARRY; i++) fe_add(&grown, &grown, &zero);
        fe_mul(&r, &grown, &zero);
    }
    if (!strcmp(which, "limb")) {
        uint64_t word[LANES] = {0};
        word[LANES - 1] = 2 * FE_UNIT(1) + 1;
        r.limb[1] = v_load(word);
        fe_select(&r, v_set(UINT64_MAX), &r, &zero);
    }
    if (!strcmp(which, "f127-limb")) {
        a.limb[F127_TOP] = v_set(F127_MASK(F127_TOP) + F127_SLACK(F127_TOP) + 1);
        f127_sqr(&a, &a);
    }
    f127_sqr_wide(&product, &a);
    if (!strcmp(which, "f127-scale")) f127_scale(&scaled, &product, v_set(F127_MAX_SCALE + 1));
    if (!strcmp(which, "f127-carry")) f127_carry(&a, &product, F127_PRODUCT_BITS - 1);
#ifdef LC_FIELD_P25519_IFMA_H
    vec wide = v_set(0);
    wide[LANES - 1] = UINT64_C(1) << 52;
    if (!strcmp(which, "madd52lo")) digest_word(v_madd52lo(wide, wide, v_set(1))[0]);
    if (!strcmp(which, "madd52hi")) digest_word(v_madd52hi(wide, v_set(1), wide)[0]);
#endif
}
