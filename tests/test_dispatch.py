"""Which back ends a set of features is offered. tests/c tests how registers become features."""

import importlib
import platform
from pathlib import Path

import pytest

import lanecurve
from lanecurve import _native

ENGINE = importlib.import_module("lanecurve._engine.backends")  # a function of that name hides the module

AVX2, AVX512, IFMA, SHA, VL, AVX_IFMA = 1, 2, 4, 8, 16, 32
MACHINE = {"AMD64": "x86_64", "arm64": "aarch64", "ARM64": "aarch64"}.get(
    platform.machine(), platform.machine()
)
IS_X86 = MACHINE == "x86_64"
BASELINE = {"x86_64": ["sse2", "portable"], "aarch64": ["neon", "portable"]}

# Fastest first, with Linux's names for what each needs.
AVX2_FLAGS = {"avx", "avx2", "bmi1", "bmi2"}
AVX512_FLAGS = AVX2_FLAGS | {"avx512f", "fma", "f16c"}
WIDE = [
    ("avx512ifma", AVX2 | AVX512 | IFMA, AVX512_FLAGS | {"avx512ifma"}),
    ("avx512", AVX2 | AVX512, AVX512_FLAGS),
    ("avx512ifma256", AVX2 | AVX512 | IFMA | VL, AVX512_FLAGS | {"avx512ifma", "avx512vl"}),
    ("avxifma", AVX2 | AVX_IFMA, AVX2_FLAGS | {"avx_ifma"}),
    ("avx2", AVX2, AVX2_FLAGS),
]


def offered(features):
    return [backend.name for backend in _native.supported_backends(features)]


@pytest.mark.parametrize("features", range(64))
def test_a_back_end_is_offered_only_with_all_that_it_needs(features):
    wide = [name for name, needs, _ in WIDE if IS_X86 and features & needs == needs]
    real = wide + BASELINE.get(MACHINE, ["portable"])
    assert offered(features) in (real, [*real, "avx512ifma_emulated", "avx512_emulated", "avxifma_emulated"])


@pytest.mark.x86
@pytest.mark.parametrize(
    ("features", "default", "for_one_row"),
    [
        (AVX2 | AVX512 | IFMA | VL | AVX_IFMA, "avx512ifma", "avx512ifma256"),
        (AVX2 | AVX512 | IFMA | VL, "avx512ifma", "avx512ifma256"),
        (AVX2 | AVX512 | IFMA, "avx512ifma", "avx2"),
        (AVX2 | AVX512 | VL, "avx512", "avx2"),
        (AVX2 | AVX_IFMA, "avxifma", "avxifma"),
        (AVX2, "avx2", "avx2"),
        (0, "sse2", "portable"),
    ],
)
def test_one_row_goes_to_a_back_end_that_the_cpu_has(features, default, for_one_row, monkeypatch):
    backends = _native.supported_backends(features)
    monkeypatch.setattr(ENGINE, "available", lambda: {backend.name: backend for backend in backends})
    assert (backends[0].name, ENGINE.for_one_row(backends[0]).name) == (default, for_one_row)


def test_the_package_offers_what_this_cpu_has():
    assert lanecurve.backends() == offered(_native.cpu_features())
    if platform.system() == "Linux" and IS_X86:
        flags = set(Path("/proc/cpuinfo").read_text().split())
        for name, _, needs in WIDE:
            # Linux may be older than AVX-IFMA, or may not list it.
            if name != "avxifma" or needs <= flags:
                assert (name in lanecurve.backends()) == (needs <= flags)
        assert bool(_native.cpu_features() & SHA) == ("sha_ni" in flags and "avx2" in lanecurve.backends())
