"""The short path of verification, which must agree with the general one on every input, wrong ones too."""

import numpy as np
import pytest
from support import ed25519_cases as cases
from support import oracles

import lanecurve
from lanecurve import ed25519


@pytest.mark.parametrize("rules", oracles.RULES)
def test_every_size(backend, rules, paths):
    rows = [row for kind in cases.KINDS for row in (*cases.rows(kind, 2), *cases.honest(7, seed=len(kind)))]
    sizes = [*range(1, 20), 63, 64, 65, 127, 255, 256]
    for size in sizes:
        chosen = rows[-size:]
        found = ed25519.diagnose(*cases.columns(chosen), rules=rules, method="each")
        assert found.tolist() == oracles.quick_reasons(chosen, rules).tolist()
    assert paths == {"few": sum(sizes)}


def test_arrays_of_any_layout_lists_and_single_values(paths):
    secrets, keys = ed25519.generate(5)
    messages = np.arange(40, dtype=np.uint8).reshape(5, 8)
    signatures = ed25519.sign(secrets, messages)
    signatures[3, 40] ^= 1
    layouts = [
        np.array,
        np.asfortranarray,
        lambda a: a.repeat(2, axis=1)[:, ::2],
        lambda a: list(map(bytes, a)),
    ]
    for layout in layouts:
        for column in range(3):
            columns = [keys, messages, signatures]
            columns[column] = layout(columns[column])
            assert ed25519.verify(*columns).tolist() == [True, True, True, False, True]
    assert ed25519.verify(keys[1], messages, signatures).tolist() == [False, True, False, False, False]
    assert ed25519.verify(keys, bytes(messages[2]), bytes(signatures[2])).nonzero()[0].tolist() == [2]
    assert ed25519.verify(keys[:1], np.zeros((1, 0), np.uint8), ed25519.sign(secrets[:1], b"")).tolist() == [
        True
    ]
    assert paths == {"few": 5 * 14 + 1}


def test_columns_of_unequal_lengths_raise():
    columns = cases.columns(cases.honest(3))
    for shorter in range(3):
        with pytest.raises(ValueError, match="same number of rows"):
            ed25519.verify(*(column[: 1 if i == shorter else 3] for i, column in enumerate(columns)))


def test_one_signer_of_many_rows_still_gets_a_table(paths):
    assert ed25519.verify(*cases.columns(cases.honest(100, signer=cases.signer(1)))).all()
    assert paths["tabled"] == 100


def test_progress_is_still_reported():
    seen = []
    with lanecurve.options(progress=lambda *call: seen.append(call)):
        assert ed25519.verify(*cases.columns(cases.honest(3))).all()
    assert seen == [(3, 3)]
