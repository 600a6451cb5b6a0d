"""`profile`, `cycles`, `race` and `machine`."""

import datetime
import json
import pickle

import pytest
from c.answers.bench import results

import lanecurve
from lanecurve import _native, bench, ed25519, hashes
from lanecurve.bench import _clocks, _cycles, _plan, _workloads


def calls_of(function):
    return {record["phase"]: record["calls"] for record in bench.profile(function)}


def tables():
    return [_native.extension.core().lib, *(backend._c for backend in _plan.backends_or_all(None))]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("backend", lanecurve.backends())
def test_a_profile_finds_the_phases_and_changes_no_verdict(backend, threads):
    load, verdicts = _workloads.signed(600, bad=3), []

    def verify():
        with lanecurve.options(backend=backend, threads=threads):
            verdicts.append(ed25519.verify(*load.inputs, method="each"))

    records = bench.profile(verify)
    assert len(verdicts) == 1
    assert load.is_right(verdicts[0])
    phases = {"ed25519.hash_rows", "ed25519.decode", "ed25519.verify_halved", "outside C"}
    assert {record["phase"] for record in records} >= phases
    assert sum(record["share"] for record in records) == pytest.approx(1)
    assert all(record["share"] >= 0 for record in records)


def test_a_profile_counts_single_calls_and_scanners_and_then_lets_go(monkeypatch):
    def work():
        for _ in range(3):
            ed25519.verify(bytes(32), b"", bytes(64))
        lanecurve.decode(["00"], "hex", width=1)

    work()  # so that the fast path already holds its kernels
    before, calls = tables(), calls_of(work)
    assert (calls["short_path.verify"], calls["decode"]) == (3, 1)
    assert all(now is then for now, then in zip(tables(), before, strict=True))
    monkeypatch.setattr(_clocks, "thread", lambda: pytest.fail("a kernel is still timed"))
    work()


def test_a_profile_gives_each_kernel_its_own_time(monkeypatch):
    hashes.sha256([b"a", b"b"])
    ticks = iter(range(1000))
    monkeypatch.setattr(_clocks, "thread", lambda: next(ticks))
    monkeypatch.setattr(_clocks, "process", iter([0, 100]).__next__)
    *records, last = reversed(bench.profile(lambda: [hashes.sha256([b"a", b"b"]) for _ in range(5)]))
    assert {"phase": "short_path.sha2", "calls": 5, "seconds": 5, "share": 0.05} in records
    assert (last["phase"], last["seconds"]) == ("outside C", 100 - sum(each["calls"] for each in records))


def test_an_error_in_a_profile_leaves_the_kernels_as_they_were():
    before = tables()
    with pytest.raises(ZeroDivisionError):
        bench.profile(lambda: 1 / 0)
    assert all(now is then for now, then in zip(tables(), before, strict=True))


def test_profiles_nest():
    inner = {}
    outer = calls_of(lambda: inner.update(calls_of(lambda: hashes.sha512([b"a", b"b"]))))
    assert outer["short_path.sha2"] == inner["short_path.sha2"] == 1


def test_a_function_that_never_enters_c_is_all_outside():
    assert [(record["phase"], record["share"]) for record in bench.profile(list)] == [("outside C", 1)]


@pytest.mark.parametrize("count", [1, 2, 19])
def test_the_timed_loops_do_their_work(count):
    expected = results(count)
    assert set(expected) == {loop.name for loop in (_cycles._CLOCK, *_cycles.LOOPS.values())}
    for loops in map(_native.bench.Loops, _plan.backends_or_all(None)):
        for name, result in expected.items():
            loops.call(name, count)()
            assert bytes(loops.result) == result, name


def test_cycles_leave_out_the_cost_of_a_call(monkeypatch):
    """On a made-up CPU of 2 GHz, where a call takes 1,000 cycles and a pass of any other loop 80."""
    now = [0.0]

    def call(self, loop, count):
        return lambda: now.append(now[-1] + (1000 + count * (32 if loop == "CLOCK" else 80)) / 2e9)

    monkeypatch.setattr(_native.bench.Loops, "call", call)
    monkeypatch.setattr(_clocks, "wall", lambda: now[-1])
    records = {record["operation"]: record for record in bench.cycles("portable")}
    assert records["product"] == pytest.approx(
        {"backend": "portable", "operation": "product", "lanes": 1, "cycles": 80, "gigahertz": 2}
    )
    assert records["multiply instruction"]["cycles"] == pytest.approx(2)


def test_cycles_cover_every_back_end():
    found = [(record["backend"], record["operation"]) for record in bench.cycles()]
    assert found == [(backend, name) for backend in lanecurve.backends() for name in _cycles.LOOPS]


def test_a_race_keeps_the_back_end_and_has_the_fields_of_a_run():
    seen = set()
    with lanecurve.options(backend="portable", threads=4):
        (record,) = bench.race({"spy": lambda: seen.add(lanecurve._engine.current())}, rows=1)
    assert seen == {("portable", 1)}
    assert list(record) == list(bench.run("keygen", sizes=1, peers=False)[0])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: bench.race([list], rows=1), TypeError, "dict from names to functions"),
        (lambda: bench.race({}, rows=1), ValueError, "functions is empty"),
        (lambda: bench.race({"a": 5}, rows=1), TypeError, r"functions\['a'\] must be callable"),
        (lambda: bench.race({1: list}, rows=1), TypeError, "must be strings"),
        (lambda: bench.race({"a": list}, rows=0), ValueError, "rows must be at least 1"),
        (lambda: bench.profile([True]), TypeError, "function must be callable"),
        (lambda: bench.cycles("gpu"), ValueError, "backends must be one of"),
    ],
)
def test_a_wrong_call_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_machine_is_described():
    facts = bench.machine()
    assert facts["versions"]["lanecurve"] == lanecurve.__version__
    assert facts["compiler"].split()[0] in ("gcc", "clang")
    assert ("avx2" in facts["flags"]) == ("avx2" in lanecurve.backends())
    assert ("avx512ifma" in facts["flags"]) == ("avx512ifma" in lanecurve.backends())
    assert datetime.datetime.fromisoformat(facts["date"]).utcoffset() == datetime.timedelta(0)
    assert facts["compiler"] in facts._repr_html_()


RESULTS = {
    "run": lambda: bench.run("sign", sizes=[1, 2]),
    "one size": lambda: bench.run("sign", sizes=1, threads=[1, 2]),
    "race": lambda: bench.race({"$a^$": list, "b": dict}, rows=1),
    "profile": lambda: bench.profile(lambda: hashes.sha256([b"a", b"b"])),
    "cycles": lambda: bench.cycles("portable"),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_results_are_plain_lists_that_show_as_tables(kind):
    records = RESULTS[kind]()
    assert json.loads(json.dumps(records)) == records
    assert b"lanecurve.bench" not in pickle.dumps(records)
    assert pickle.loads(pickle.dumps(records)) == records
    assert records._repr_html_().count("<tr>") == len(records) + 1


@pytest.mark.slow
@pytest.mark.parametrize("kind", RESULTS)
def test_a_chart_shows_in_jupyter_with_no_legend_over_its_data(kind):
    figure = RESULTS[kind]().chart()
    assert figure._repr_png_().startswith(b"\x89PNG")
    for axes in figure.axes:
        assert axes.get_legend() is None
        assert not any(legend.get_window_extent().overlaps(axes.bbox) for legend in figure.legends)


def test_a_name_stays_text_in_a_table():
    assert "&lt;b&gt;" in bench.race({"<b>": list}, rows=1)._repr_html_()


def test_a_series_has_one_colour_in_every_panel_and_chart():
    runs = [(["verify", "double-mul"], ["each", "naf", "auto"]), ("verify", "auto")]
    figures = [
        bench.run(names, sizes=[1, 2], methods=methods, peers=False).chart() for names, methods in runs
    ]
    lines = [line for figure in figures for axes in figure.axes for line in axes.lines]
    looks = {(line.get_label(), line.get_color()) for line in lines}
    assert len(looks) == len(dict(looks)) == len(set(dict(looks).values())) == 3
