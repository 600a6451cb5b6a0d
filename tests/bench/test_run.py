import json
import sys

import numpy as np
import pytest

import lanecurve
from lanecurve import bench, ed25519
from lanecurve.bench import _clocks, _contenders, _curves, _operations, _peers, _tables, _timing, _workloads
from lanecurve.cli import main

OPERATIONS = list(_operations.OPERATIONS)


def fields(records, *names):
    return [tuple(record[name] for name in names) for record in records]


def test_every_operation_runs_beside_the_peers_that_have_it():
    libraries = {name: set() for name in OPERATIONS}
    for name, library in fields(bench.run(sizes=3), "operation", "library"):
        libraries[name].add(library)
    assert all("lanecurve" in found for found in libraries.values())
    assert [name for name in OPERATIONS if "cryptography" in libraries[name]] == OPERATIONS[:5]
    assert {name for name in OPERATIONS if "PyNaCl" in libraries[name]} == {
        *OPERATIONS[:5],
        *("open-boxes", "mul-base", "mul", "double-mul", "msm", "decode-points", "relations"),
    }
    assert {name for name in OPERATIONS if "standard library" in libraries[name]} == {
        *("sha256", "sha512", "blake2b", "hmac", "hkdf", "decode-hex", "decode-base64")
    }


def test_there_is_a_record_for_every_combination():
    backends = lanecurve.backends()
    records = bench.run("verify", sizes=np.array([1, 4, 4]), backends=backends, threads=(1, 2), peers=False)
    assert fields(records, "rows", "backend", "threads", "method") == [
        (rows, backend, threads, method)
        for rows in (1, 4)
        for backend in backends
        for threads in (1, 2)
        for method in ("auto", "each")
    ]
    assert json.loads(json.dumps(records)) == records


def test_a_method_goes_to_the_operations_that_have_it():
    records = bench.run(["verify", "sign", "double-mul"], sizes=4, methods=["naf", "jsf"], peers=False)
    assert [record["method"] for record in records] == ["auto", "each", None, "naf", "jsf"]


def test_a_trial_runs_with_its_own_options():
    seen = []

    def spy(*inputs, method):
        seen.append((*lanecurve._engine.current(), method))
        return ed25519.verify(*inputs)

    load = _workloads.workload("verify", 4)
    load = load._replace(operation=load.operation._replace(function=spy))
    with lanecurve.options(threads=7, progress=lambda *_: pytest.fail("progress was timed")):
        _contenders.in_one_call(load, backend="portable", threads=3, method="each").time()
    assert seen == [("portable", 3, "each")]


def test_rounds_are_interleaved_and_summarised(monkeypatch):
    clock, order = [0.0], []
    for name in ("process", "wall"):
        monkeypatch.setattr(_clocks, name, lambda: clock[0])

    def trial(library, rows, seconds):
        def call():
            order.append(library)
            clock[0] += seconds.pop(0)

        return _timing.Trial("verify", library, "1", rows, call, lambda _: True)

    trials = [trial("lanecurve", 10, [99, 1, 4, 2]), trial("PyNaCl", 1, [99, 1, 2, 4])]
    _timing.interleave(trials, 3)
    ours, theirs = _timing.records(trials)
    assert order == ["lanecurve", "PyNaCl"] * 4
    names = ("fastest", "microseconds", "slowest", "rows_per_second", "times_pynacl")
    assert [ours[name] for name in names] == pytest.approx([1e5, 2e5, 4e5, 5, 10])
    assert theirs["times_pynacl"] == 1


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_wrong_result_is_never_timed(name):
    load = _workloads.workload(name, 4)
    expected = load.expected.copy()
    expected.view(np.uint8).flat[-1] ^= 1
    load = load._replace(expected=expected)
    for trial in (_contenders.in_one_call(load), *_peers.trials(load)):
        with pytest.raises(RuntimeError, match=f"{trial.library} gave a wrong result for {name}"):
            _timing.interleave([trial])
        assert trial.seconds == []


def test_the_reference_checks_the_expected_results(monkeypatch):
    broken = _operations.OPERATIONS["keygen"]._replace(name="broken", function=lambda secrets: secrets)
    monkeypatch.setitem(_operations.OPERATIONS, "broken", broken)
    with pytest.raises(RuntimeError, match="differ on broken"):
        bench.run("broken", sizes=1)


def test_large_workloads_repeat_their_rows(monkeypatch):
    monkeypatch.setattr(_workloads, "DISTINCT_ROWS", 4)
    records = bench.run(["verify", "sign", "msm"], sizes=10, methods="each", peers=False)
    assert [record["rows"] for record in records] == [10, 10, 10]


def test_signed_rows_are_as_asked():
    load = _workloads.signed(12, signers=3, length=100, bad=5)
    keys, messages, _ = load.inputs
    assert (len(np.unique(keys, axis=0)), messages.shape, load.expected.sum()) == (3, (12, 100), 7)
    for contender in (_contenders.in_one_call, _contenders.from_lists, _contenders.row_by_row):
        assert load.is_right(contender(load).call())
    assert [load.is_right(peer.call()) for peer in _peers.trials(load)] == [True, True]


def test_forging_leaves_the_shared_rows_alone():
    records = _curves.BAD_ROWS.measure([4, 0], rows=4, rounds=1)
    assert [record["bad"] for record in records] == [4] * 4 + [0] * 4


def test_an_absent_peer_is_left_out(monkeypatch):
    monkeypatch.setitem(sys.modules, "nacl", None)
    records = bench.run("sign", sizes=4)
    assert fields(records, "library", "times_pynacl") == [("lanecurve", None), ("cryptography", None)]


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"operations": ["sign", "verfy"]}, ValueError, "operations must be one of 'verify'"),
        ({"operations": []}, ValueError, "operations is empty"),
        ({"sizes": [4, 0]}, ValueError, "sizes must be at least 1"),
        ({"sizes": 1e3}, TypeError, "sizes must be an integer"),
        ({"sizes": "64"}, TypeError, "sizes must be an integer"),
        ({"threads": True}, TypeError, "threads must be an integer"),
        ({"backends": "gpu"}, ValueError, "backends must be one of"),
        ({"operations": "verify", "methods": "naf"}, ValueError, "methods must be one of 'auto', 'each'"),
        ({"operations": "sign", "methods": "each"}, ValueError, "methods apply only to 'verify'"),
        ({"peers": "PyNaCl"}, TypeError, "peers must be True or False"),
    ],
)
def test_a_wrong_call_is_refused_before_any_timing(monkeypatch, keywords, error, message):
    monkeypatch.delattr(_timing, "interleave")
    with pytest.raises(error, match=message):
        bench.run(**keywords)


def test_the_command_prints_a_table(capsys, monkeypatch):
    monkeypatch.setattr(_timing, "_UNDISTURBED", 0)  # or a busy machine would add a column and a note
    assert main(["bench", "sign", "--sizes", "4", "--backends", "portable", "--threads", "2"]) == 0
    machine, _, _, header, *lines = capsys.readouterr().out.splitlines()
    assert lanecurve._engine.cpu_name() in machine
    assert "spread" in header
    assert [line.split()[1] for line in lines] == ["lanecurve", "PyNaCl", "cryptography"]
    assert "portable 2 threads" in lines[0]


def test_the_command_saves_json_and_a_chart(capsys, tmp_path):
    path = tmp_path / "chart.svg"
    options = ["--sizes", "1", "4", "--methods", "each", "--no-peers", "--json", "--plot", str(path)]
    assert main(["bench", "verify", *options]) == 0
    document = json.loads(capsys.readouterr().out)
    assert document["format_version"] == 1
    assert fields(document["records"], "rows", "method") == [(1, "each"), (4, "each")]
    assert "thousand rows a second" in path.read_text()


def test_the_chart_shows_the_records():
    records = bench.run("sign", sizes=[4, 1])
    (axes,) = records.chart().axes
    ours, *peers = axes.lines
    assert list(ours.get_xdata()) == [1, 4]
    assert 1e3 * ours.get_ydata() == pytest.approx([records[i]["rows_per_second"] for i in (1, 0)])
    assert [line.get_label() for line in peers] == ["PyNaCl", "cryptography"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("chart.txt", "ends in .png"), ("no/chart.png", "no folder"), ("chart.png", "notebooks")],
)
def test_a_chart_that_cannot_be_saved_is_refused_first(monkeypatch, capsys, tmp_path, name, message):
    monkeypatch.delattr(bench, "run")
    if message == "notebooks":
        monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert main(["bench", "--plot", str(tmp_path / name)]) == 2
    assert message in capsys.readouterr().err


def test_the_help_names_every_operation(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")
    with pytest.raises(SystemExit):
        main(["bench", "--help"])
    assert set(OPERATIONS) <= set(capsys.readouterr().out.replace(",", " ").replace(";", " ").split())


def test_the_command_compares_all_back_ends(capsys):
    assert main(["bench", "keygen", "--sizes", "4", "--backends", "all", "--no-peers"]) == 0
    out = capsys.readouterr().out
    assert all(f"lanecurve {name} " in out for name in lanecurve.backends())
    assert ("The fastest back end" in out) == (len(lanecurve.backends()) > 1)


@pytest.mark.parametrize(("spread", "doubt"), [(0.1, ""), (1, ", which is within the spread")])
def test_the_fastest_back_end_is_that_of_the_largest_size(spread, doubt):
    (like,) = bench.run("keygen", sizes=1, peers=False)
    times = [("neon", 1, 1), ("portable", 1, 2), ("neon", 64, 6), ("portable", 64, 4), ("portable", 64, 5)]
    records = [
        like
        | {
            "backend": name,
            "rows": rows,
            "microseconds": time,
            "fastest": time - spread,
            "slowest": time + spread,
        }
        for name, rows, time in times
    ]
    verdict = f"  keygen, 64 rows a call: portable, 1.50 times as fast as neon{doubt}"
    assert _tables.report(records).splitlines()[-1] == verdict
