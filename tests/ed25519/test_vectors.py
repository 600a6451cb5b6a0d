"""Every Ed25519 known-answer file, on every back end."""

import pytest
from support import ed25519_cases as cases
from support import oracles, vectors

from lanecurve import ed25519
from lanecurve.ed25519 import Verdict

pytestmark = pytest.mark.usefixtures("backend")


def by_options(records):
    """One batch for each variant and context, which hold for a whole call."""
    batches = {}
    for record in records:
        batches.setdefault((record.variant, record.context), []).append(record)
    return [({"variant": variant, "context": context}, b) for (variant, context), b in batches.items()]


@pytest.mark.parametrize("load", vectors.ED25519_SIGNING)
def test_signing(load):
    for options, batch in by_options(load()):
        secret_keys, keys, messages, signatures, _, _ = zip(*batch, strict=True)
        assert tuple(map(bytes, ed25519.public_key(secret_keys))) == keys
        assert tuple(map(bytes, ed25519.sign(secret_keys, messages, **options))) == signatures
        assert ed25519.verify(keys, messages, signatures, **options).tolist() == [True] * len(batch)


def check_verifying(load, rules, method):
    for options, batch in by_options(load()):
        found = ed25519.verify(*cases.columns(batch), rules=rules, method=method, **options)
        assert len(found) == len(batch)
        assert [r for r, valid in zip(batch, found, strict=True) if valid != r.valid[rules]] == []


@pytest.mark.parametrize("method", ["each", "auto"])
class TestVerifying:
    @pytest.mark.parametrize("rules", oracles.RULES)
    @pytest.mark.parametrize("load", [vectors.edge_cases, vectors.acvp_ed25519_verifying, vectors.celestia])
    def test_under_every_rule_set(self, load, rules, method):
        check_verifying(load, rules, method)

    @pytest.mark.parametrize(
        "rules", ["strict", *(pytest.param(rules, marks=pytest.mark.slow) for rules in oracles.RULES[1:])]
    )
    def test_cardano(self, rules, method):
        check_verifying(vectors.cardano, rules, method)

    def test_zip215(self, method):
        check_verifying(vectors.zip215, "zip215", method)


def test_key_generation():
    secret_keys, keys, _, _ = zip(*vectors.acvp_ed25519_keys(), strict=True)
    assert tuple(map(bytes, ed25519.public_key(secret_keys))) == keys


def test_key_validation():
    pairs = vectors.acvp_ed25519_key_checks()
    _, message, signature = cases.honest(1)[0]
    found = ed25519.diagnose([pair.public_key for pair in pairs], message, signature)
    assert found.tolist() == [Verdict.MISMATCH if pair.valid else Verdict.BAD_PUBLIC_KEY for pair in pairs]
