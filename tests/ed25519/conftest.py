import collections

import pytest

import lanecurve
from lanecurve import _native
from lanecurve._ed25519 import each
from lanecurve._engine import thresholds
from lanecurve._engine.equation import choice, search
from lanecurve._engine.equation.sums import FULL_BITS, Equation

SEED_BYTES = _native.constant("LC_KEY_SEED_BYTES")


@pytest.fixture
def paths(monkeypatch):
    """Counts the rows that reach each method, and the tests of the equation with full weights."""
    seen = collections.Counter()

    def spy(owner, name, count):
        original = getattr(owner, name)

        def wrapper(*arguments, **options):
            result = original(*arguments, **options)
            seen.update({what: n for what, n in count(result, *arguments).items() if n})
            return result

        monkeypatch.setattr(owner, name, wrapper)

    def count_few(verdicts, _, kernel, rows, options):
        together = kernel is _native.short_kernels.VERIFY_TOGETHER
        decided = verdicts is not None and (together or kernel is _native.short_kernels.VERIFY)
        return {"few": decided and rows[0], "weights of few": together and (options[-1] - SEED_BYTES) // 16}

    spy(_native.short, "run", count_few)
    spy(_native.short, "verify_row", lambda verdicts, *_: {"few": verdicts is not None})
    spy(_native.ed25519, "verify_halved", lambda verdicts, *_: {"halved": len(verdicts)})
    spy(_native.ed25519, "verify_tabled", lambda verdicts, *_: {"tabled": len(verdicts)})
    spy(each, "_verify_frequent", lambda _, job, batch, width: {f"width {width}": 1})
    spy(choice, "_decide_together", lambda _, rows: {"equation": rows.size, "keys": len(rows.batch.keys)})
    spy(search, "decide_suspects", lambda decided, *_: {"searches": 1, "suspects": decided.sum()})
    spy(Equation, "holds", lambda held, self, _: {"cleared": self.bits == FULL_BITS and held[0]})
    return seen


@pytest.fixture
def one_thread():
    with lanecurve.options(threads=1):
        yield


@pytest.fixture
def many_in_chunks(monkeypatch):
    """Columns of over 256 rows do not take the short path, even on one thread."""
    monkeypatch.setattr(_native.short, "MOST_VERIFIED_ROWS", 0)


@pytest.fixture
def in_chunks(monkeypatch, many_in_chunks):
    """Columns of a few rows do not take the short path."""
    monkeypatch.setattr(_native.short, "MOST_ROWS", 0)


@pytest.fixture
def small_equations(monkeypatch):
    """method="auto" tries the equation on any number of rows, whatever came before."""
    monkeypatch.setattr(thresholds, "EQUATION", thresholds.BreakEven(1, 0, 0))


@pytest.fixture
def always_equation(monkeypatch, in_chunks, small_equations):
    """Every column goes to a chunk's equation, with no sample first."""
    monkeypatch.setattr(choice, "_after_sampling", lambda claims, history: (claims, 0))


@pytest.fixture(params=["as shipped", "small_equations", "in_chunks", "always_equation"])
def any_way(request):
    """The shipped choice of method, and then each of the others by force."""
    if request.param != "as shipped":
        request.getfixturevalue(request.param)
