"""The tally script of docs/encrypted-ballots.md, beyond what the page itself asserts."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from lanecurve import ed25519, edwards25519, scalars

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "audit.py"))


class Election:
    def __init__(self, folder, size, group=edwards25519):
        self.page, self.path = BENCHMARK["example"](), folder / "ballots.txt"
        self.names = self.page.audit.__globals__
        self.names.update(group=group, B=group.BASE)
        self.secret, (self.secret_keys, self.roll) = scalars.random(1)[0], ed25519.generate(size)
        self.key, self.votes = self.secret * group.BASE, np.arange(size) % 3 % 2
        lines = self.page.cast(self.key, self.secret_keys, self.votes)
        self.ballots = np.frombuffer(bytearray.fromhex("".join(lines)), np.uint8).reshape(size, 12, 32)

    def audit(self, key=None):
        """Every voter signs first, so that only the proof can refuse a changed ballot."""
        rows = self.ballots.reshape(-1, 384)
        rows[:, 320:] = ed25519.sign(self.secret_keys, rows[:, :320])
        self.path.write_text("\n".join(row.tobytes().hex() for row in rows))
        return self.page.audit(self.path, self.key if key is None else key, self.roll)


@pytest.mark.parametrize("change", ["another ballot's", "undecodable"])
def test_it_agrees_with_pynacl_on_a_change_to_any_field(tmp_path, change):
    held = Election(tmp_path, 14)
    for field in range(10):
        held.ballots[2 + field, field] = 255 if change == "undecodable" else held.ballots[0, field]
    counted, total = held.audit()
    assert counted.tolist() == [0, 1, 12, 13]
    peer = BENCHMARK["pynacl_audit"](held.page, held.path, held.key.encode().tobytes(), held.roll)
    assert peer == (counted.tolist(), [point.encode().tobytes() for point in total])


def test_a_proof_is_bound_to_its_voter_and_election(tmp_path, group):
    held = Election(tmp_path, 6, group)
    held.ballots[2, 1:] = held.ballots[1, 1:]
    assert held.audit()[0].tolist() == [0, 1, 3, 4, 5]
    assert held.audit(held.key + group.BASE)[0].tolist() == []
    held.names["ELECTION"] = b"another"
    assert held.audit()[0].tolist() == []


def test_a_file_from_a_windows_editor_loses_no_ballot(tmp_path):
    held = Election(tmp_path, 3)
    held.audit()
    held.path.write_text(held.path.read_text(), "utf-8-sig", newline="\r\n")
    assert held.page.audit(held.path, held.key, held.roll)[0].tolist() == [0, 1, 2]


def test_a_false_decryption_is_refused(tmp_path, group):
    held = Election(tmp_path, 6, group)
    counted, total = held.audit()
    decryption = held.page.decrypt(held.secret, total)
    assert held.page.yes_votes(held.key, counted, total, decryption) == 2
    for place, part in enumerate(decryption):
        moved = part + 1 if place == 3 else (group.decode(part) - group.BASE).encode()
        for wrong in (moved, b"\xff" * 32):
            with pytest.raises(ValueError, match="does not hold"):
                held.page.yes_votes(
                    held.key, counted, total, [*decryption[:place], wrong, *decryption[place + 1 :]]
                )


@pytest.mark.slow
def test_at_full_size(tmp_path):
    held = Election(tmp_path, 100_000)
    held.ballots[::9999, 8, 0] ^= 1
    counted, total = held.audit()
    assert np.array_equal(counted, np.flatnonzero(np.arange(100_000) % 9999))
    yes = held.page.yes_votes(held.key, counted, total, held.page.decrypt(held.secret, total))
    assert yes == held.votes[counted].sum()
