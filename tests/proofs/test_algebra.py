"""The prover's algebra on random circuits of small words, against trying every input."""

import operator
import random
from itertools import product

import pytest

from proofs.prover import Unproved, circuit, circuit_of, evaluate, for_every_case, unknown

WIDTH = 5
FULL = 2**WIDTH - 1


def as_signed(x):
    return x - 2**WIDTH if x > FULL // 2 else x


def random_word(rng, words):
    """A new word from earlier ones. Each is a gate, with its value for every input."""
    (a, xs), (b, ys) = rng.choice(words[-4:]), rng.choice(words)
    if rng.random() < 0.3:
        b = rng.choice([1, 3, 7, 24, FULL, rng.randrange(FULL)])
        ys = [b] * len(xs)
    count = rng.randrange(WIDTH)
    choices = [
        *(
            (circuit.arithmetic(kind, WIDTH, a, b), getattr(operator, f"__{kind}__"))
            for kind in ("add", "sub", "mul", "and", "or", "xor")
        ),
        (circuit.shift("shl", WIDTH, a, count), lambda x, y: x << count),
        (circuit.shift("lshr", WIDTH, a, count), lambda x, y: x >> count),
        (circuit.shift("ashr", WIDTH, a, count), lambda x, y: as_signed(x) >> count),
        (circuit.sign_extend(circuit.is_below(WIDTH, a, b), 1, WIDTH), lambda x, y: -(x < y)),
        (circuit.select(WIDTH, circuit.bits(a, count, 1), a, b), lambda x, y: x if x >> count & 1 else y),
    ]
    word, function = rng.choice(choices)
    return word, [function(x, y) & FULL for x, y in zip(xs, ys, strict=True)]


class Sample:
    """A random circuit with two inputs and two outputs."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.most = [rng.choice([1, 3, 9, FULL]) for _ in range(2)]
        self.points = list(product(*(range(most + 1) for most in self.most)))
        inputs = [unknown(WIDTH, i) for i in range(2)]
        words = [(inputs[i], [point[i] for point in self.points]) for i in range(2)]
        for _ in range(rng.randint(1, 6)):
            words.append(random_word(rng, words))
        outputs, self.values = zip(words[-1], rng.choice(words[:-1]), strict=True)
        self.circuit = circuit_of(inputs, outputs)

    def proves(self, statement):
        def prove(case):
            inputs = {
                step: case.unknown(most) for step, most in zip(self.circuit.inputs, self.most, strict=True)
            }
            statement(case, *evaluate(case, self.circuit, inputs))

        try:
            for_every_case(prove)
        except Unproved:
            return False
        return True


def check_samples(seeds):
    exact_bounds = congruences = 0
    for seed in seeds:
        sample = Sample(seed)
        firsts, seconds = sample.values
        differences = [a - b for a, b in zip(firsts, seconds, strict=True)]
        least, most = min(differences), max(differences)
        assert not sample.proves(lambda c, a, b, most=most: c.at_most(a - b, most - 1)), seed
        assert not sample.proves(lambda c, a, b, least=least: c.at_least(a - b, least + 1)), seed
        exact_bounds += sample.proves(lambda c, a, b, most=most: c.at_most(a - b, most))
        if any(differences):
            assert not sample.proves(lambda c, a, b: c.equal(a, b)), seed
        for modulus in (2, 3, 8):
            if sample.proves(lambda c, a, b, modulus=modulus: c.congruent(a, b, modulus)):
                assert not any(difference % modulus for difference in differences), seed
                congruences += 1
    # A prover that proved nothing would get this far.
    assert exact_bounds > len(seeds) / 3
    assert congruences > len(seeds) / 5


def test_nothing_false_is_proved():
    check_samples(range(150))


@pytest.mark.slow
def test_nothing_false_is_proved_of_many_more_circuits():
    check_samples(range(150, 1500))


def test_assumptions_that_cannot_hold_prove_nothing():
    def prove(case):
        bit = case.unknown(1)
        case.assume(bit, 2, 3)
        case.choose(bit)

    with pytest.raises(Unproved, match="contradict"):
        for_every_case(prove)
