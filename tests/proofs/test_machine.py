"""The prover's reading of C and of the CPU's instructions, against gcc and this CPU."""

import ctypes
import random
import subprocess
from pathlib import Path

import pytest

import lanecurve
from proofs.backend import compile_source
from proofs.prover import (
    Machine,
    Polynomial,
    Unproved,
    allocate,
    circuit_of,
    evaluate,
    for_every_case,
    unknown,
)

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
TARGET = "x86_64-linux-gnu"
WORDS = 512

# Its inputs are far outside every bound, so that each instruction also shows what it does with excess bits.
SAMPLE = """
void sample(uint64_t *out, const uint64_t *in) {
    struct { fe a, b; f127 c, d; vec mask; } x;
    struct { fe product, square, chosen, quad; f127 small; vec words[4]; uint64_t order[LANES]; } r;
    memcpy(&x, in, sizeof x);
    memset(&r, 0, sizeof r);
    fe_mul(&r.product, &x.a, &x.b);
    fe_sqr_sub(&r.square, &x.a, true, &x.b);
    fe_select(&r.chosen, x.mask, &x.a, &x.b);
    fe_to_words(r.words, &x.a);
    f127_mul(&r.small, &x.c, &x.d);
#ifdef QUADS
    quad_sum(&r.quad, &(quad_term){&x.a, {3, 0, 0, 2}, {1, -1, 0, 1}}, 1);
#endif
    const uint64_t a = in[0], b = in[1];
    r.order[0] = (a < b) | (uint64_t)((int64_t)a >= (int64_t)b) << 1 | (uint64_t)(a != b) << 2;
    memcpy(out, &r, sizeof r);
}
"""


def run_on_unknowns(module, name, count):
    """The circuit of a function like `sample`."""
    inputs = [unknown(64, i) for i in range(count)]
    source, target = allocate(8 * count), allocate(8 * count)
    for i, word in enumerate(inputs):
        source.plus(8 * i).store(8, word)
        target.plus(8 * i).store(8, 0)
    Machine(module).run(name, [target, source])
    return circuit_of(inputs, [target.plus(8 * i).load(8) for i in range(count)])


def with_sample(name):
    source = (ROOT / f"csrc/backends/{name}.c").read_text(encoding="utf-8")
    return source.replace('#include "backends/kernels.h"', SAMPLE)


@pytest.mark.parametrize(
    "name", ["avx512ifma", "avx512", "avx512ifma256", "avxifma", "avx2", "sse2", "portable"]
)
def test_a_circuit_computes_what_the_cpu_does(name, tmp_path):
    """The plain-C twins stand in for the back ends that this CPU lacks."""
    twin = "avxifma_emulated" if name == "avx512ifma256" else f"{name}_emulated"
    native = with_sample(name if name in lanecurve.backends() else twin)
    if name == "avxifma":  # its blend reads only a mask's top bit, and the twin's reads every bit
        native = native.replace("x.mask,", "v_mask(x.mask >> 63),")
    library = tmp_path / "sample.so"
    command = [
        "gcc",
        "-O1",
        "-shared",
        "-fPIC",
        "-DLC_EMULATED",
        "-w",
        f"-I{ROOT}/csrc",
        "-x",
        "c",
        "-",
        "-o",
        library,
    ]
    subprocess.run(command, input=native, text=True, check=True)
    circuit = run_on_unknowns(compile_source(ROOT, with_sample(name), TARGET), "sample", WORDS)
    rng = random.Random(name)
    for _ in range(2):
        words = [rng.getrandbits(rng.choice([27, 52, 64, 64])) for _ in range(WORDS)]
        expected = (ctypes.c_uint64 * WORDS)()
        ctypes.CDLL(library).sample(expected, (ctypes.c_uint64 * WORDS)(*words))

        def compare(case, words=words, expected=expected):
            inputs = dict(zip(circuit.inputs, map(Polynomial.of, words), strict=True))
            assert evaluate(case, circuit, inputs) == [Polynomial.of(word) for word in expected]

        for_every_case(compare)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("if (in[0]) out[0] = 1;", "a branch depends on a value"),
        ("out[0] = in[in[1] & 1];", "an address depends on a value"),
        ("out[0] = in[2];", "out of bounds"),
        ("out[0] = in[0] << in[1];", "count of a shift"),
        ("int n = 64; out[0] = in[0] << n;", "shifted by 64"),
        ("out[0] = (int)in[0] + 1;", "signed arithmetic"),
        ("int n = 1 << 30; out[0] = n + n;", "overflows"),
        ("out[0] = in[0] / 3;", "division"),
        ("out[0] = (double)in[0];", "does not know this operation"),
        ("out[0] = __builtin_popcountll(in[0]);", "does not know the function"),
        ("out[0] = __builtin_constant_p(in[0]);", "does not know the function"),
        ("static uint64_t calls; out[0] = calls++;", "is not a constant"),
        ("uint64_t x; out[0] = x;", "never written"),
        ("uint64_t *p; { uint64_t x = 1; p = &x; } out[0] = *p;", "never written"),
        ('__asm__("" : "=r"(out[0]));', "assembly"),
        ("out[0] = (uint64_t)in;", "does not know this operation"),
    ],
)
def test_what_the_prover_cannot_follow_is_a_failure(body, message):
    source = f"#include <stdint.h>\nvoid f(uint64_t *out, const uint64_t *in) {{ {body} }}"
    with pytest.raises(Unproved, match=message):
        run_on_unknowns(compile_source(ROOT, source, TARGET), "f", 2)
