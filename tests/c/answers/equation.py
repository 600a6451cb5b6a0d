"""The entry points of lc_equation. Sums are opaque, so the answers are the key weights and the two tests."""

import itertools
import random

from support import ed25519_cases as cases

from .ed25519 import RULES, challenge, decoded, integer, little, signed
from .program import PAST_A_BLOCK, Output, cycled


def sums_of(p, rows, weights, rules):
    """Write the calls that sum these rows, and return the sums."""
    groups = [
        list(group) for _, group in itertools.groupby(zip(rows, weights, strict=True), lambda r: r[0][0])
    ]
    index = [5 + i for i, group in enumerate(groups) for _ in group]

    def rest(h):
        return h if rules == "zip215" else h - ((h + 4) % 8 - 4)

    key_weights = b"".join(
        little(sum(rest(challenge(row)) * z for row, z in group) % cases.L) for group in groups
    )
    row_weights = b"".join(map(little, weights))
    columns, flags = signed(p, rows), RULES[rules]
    row_terms, key_terms = p.memory(f"{len(rows)} * b->term_size"), p.memory(f"{len(groups)} * b->term_size")
    sums = p.memory("b->equation.sums_size")
    p.call("equation.row_terms_vartime", row_terms, columns, len(rows), flags, "scratch")
    p.call(
        "equation.key_terms", key_terms, b"".join(decoded(group[0][0][0]) for group in groups), len(groups)
    )
    arguments = Output(key_weights), columns, row_weights, p.integers(index), len(rows), flags
    p.call("equation.weigh_vartime", sums, *arguments)
    for side in ((False, row_terms, row_weights, len(rows)), (True, key_terms, key_weights, len(groups))):
        p.steps("equation.sum_step_vartime", sums, *side, "step", "buckets")
    return sums


def write_batch(p, valid, rules, *, narrow):
    """A batch that holds or, if `narrow`, one with bad rows that holds once they are taken out."""
    rng = random.Random(len(valid))
    wrong, torsion = (cases.cancelling_scalars(), cases.cancelling_torsion()) if narrow else ((), ())
    parts = [(list(rows), [integer(rng.randbytes(16)) for _ in rows]) for rows in (wrong, valid, torsion)]
    sums = sums_of(p, *([x for part in parts for x in part[i]] for i in (0, 1)), rules)
    if narrow:
        p.call("equation.balances_vartime", sums, "public_base", "scratch", returns=False)
        p.call("equation.subtract", sums, sums_of(p, *parts[0], rules))
    p.call("equation.balances_vartime", sums, "public_base", "scratch", returns=True)
    if rules == "zip215":
        return
    if narrow:
        p.call("equation.is_torsion_free_vartime", sums, "scratch", returns=False)
        p.call("equation.subtract", sums, sums_of(p, *parts[2], rules))
    p.call("equation.is_torsion_free_vartime", sums, "scratch", returns=True)


def write(p):
    frequent = cases.honest(6, signer=cases.signer(torsion=3))
    valid = [*cases.rows("mixed_order_both", 5), *frequent, *cases.honest(12)]
    for rules in ("strict", "zip215"):
        write_batch(p, valid, rules, narrow=True)
        write_batch(p, valid[:1], rules, narrow=False)
    for count in p.counts(PAST_A_BLOCK):
        write_batch(p, cycled(valid, count), "strict", narrow=False)
