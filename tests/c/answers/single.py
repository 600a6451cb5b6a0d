"""The entry points of lc_single."""

import functools
import random

from support import ed25519_cases as cases
from support import oracles

from lanecurve.reference import ed25519 as reference
from lanecurve.reference import kummer

from .ed25519 import LENGTHS, POLL, RULES
from .exchange import SEED, kummer_rows, written, x25519_checked, x25519_rows
from .program import Output


def write_verifying(p):
    rows = [*cases.honest(5), *(row for kind in cases.KINDS for row in cases.rows(kind, 1))]
    for rules in ("strict", "zip215"):
        for (key, message, signature), verdict in zip(rows, oracles.quick_reasons(rows, rules), strict=True):
            arguments = key, signature, b"", 0, message, len(message), None, RULES[rules]
            p.call("single.verify_vartime", Output(bytes([verdict])), *arguments, "public_base", "scratch")


def write_signing(p):
    rng = random.Random("single")
    in_context = functools.partial(reference.sign, variant="ctx", context=b"poll")
    for i, length in enumerate(LENGTHS):
        seed, message = rng.randbytes(32), rng.randbytes(length)
        key = oracles.public_key(seed)
        prefix, sign = (POLL, in_context) if i % 5 == 0 else (b"", oracles.sign)
        secret, signature = seed + key * (i % 2), sign(seed, message)
        rest = prefix, len(prefix), message, length, "secret_base", "scratch"
        p.call("single.sign", Output(signature), secret, len(secret), *rest, returns=0)
    wrong = p.expression("single.sign", p.memory(64), seed + key[:31] + bytes([key[31] ^ 1]), 64, *rest)
    p.line(f'if (!{wrong}) fail("single.sign took a wrong public key");')


def write(p):
    write_verifying(p)
    write_signing(p)
    for entry, rows, exchange in (
        ("single.x25519", x25519_rows(), x25519_checked),
        ("single.kummer", kummer_rows(), kummer.exchange),
    ):
        for row in rows[:7] + rows[7::3]:
            value, ok = exchange(*row)
            p.call(entry, Output(written((value, ok))), *row, SEED, "scratch", returns=ok)
