"""Which back ends a set of features is offered. tests/c tests how registers become features."""

import platform
from pathlib import Path

import pytest

import lanecurve
from lanecurve import _native

AVX2, AVX512, IFMA, SHA = 1, 2, 4, 8
MACHINE = {"AMD64": "x86_64", "arm64": "aarch64", "ARM64": "aarch64"}.get(
    platform.machine(), platform.machine()
)
IS_X86 = MACHINE == "x86_64"
BASELINE = {"x86_64": ["sse2", "portable"], "aarch64": ["neon", "portable"]}

# Fastest first, with Linux's names for what each needs besides the next one's.
WIDE = [
    ("avx512ifma", AVX2 | AVX512 | IFMA, {"avx512ifma"}),
    ("avx512", AVX2 | AVX512, {"avx512f", "fma", "f16c"}),
    ("avx2", AVX2, {"avx", "avx2", "bmi1", "bmi2"}),
]


def offered(features):
    return [backend.name for backend in _native.supported_backends(features)]


@pytest.mark.parametrize("features", range(16))
def test_a_back_end_is_offered_only_with_all_that_it_needs(features):
    wide = [name for name, needs, _ in WIDE if IS_X86 and features & needs == needs]
    real = wide + BASELINE.get(MACHINE, ["portable"])
    assert offered(features) in (real, [*real, "avx512ifma_emulated", "avx512_emulated"])


def test_the_package_offers_what_this_cpu_has():
    assert lanecurve.backends() == offered(_native.cpu_features())
    if platform.system() == "Linux" and IS_X86:
        flags = set(Path("/proc/cpuinfo").read_text().split())
        for i, (name, _, _) in enumerate(WIDE):
            assert (name in lanecurve.backends()) == all(needs <= flags for _, _, needs in WIDE[i:])
        assert bool(_native.cpu_features() & SHA) == ("sha_ni" in flags and "avx2" in lanecurve.backends())
