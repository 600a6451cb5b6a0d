import json

import pytest

from lanecurve import bench
from lanecurve.cli import main

# A record with the fields that 0.1.0 and 0.2.0 stored.
OLD = {
    **{"operation": "keygen", "library": "lanecurve", "version": "0.2.0", "backend": "avx512ifma"},
    **{"threads": 1, "method": None, "rows": 4, "microseconds": 9e6, "fastest": 8e6, "slowest": 1e7},
    **{"rows_per_second": 1 / 9, "times_pynacl": None, "rounds": 5, "cpu": "Old\x1b[2J CPU"},
}


@pytest.fixture
def against(tmp_path, capsys):
    def run(content, *options):
        if isinstance(content, list):
            content = json.dumps({"format_version": 1, "records": content}).encode()
        (tmp_path / "old.json").write_bytes(content)
        status = main(["bench", "--no-peers", "--against", str(tmp_path / "old.json"), *options])
        return status, *capsys.readouterr()

    return run


def test_the_run_of_an_old_release_on_another_machine_is_repeated(against):
    status, out, _ = against([OLD])
    (line,) = (line for line in out.splitlines() if "9,000,000" in line)
    *_, rows, now, _, backend, times = line.replace(",", "").split()
    assert (status, rows, backend) == (0, "4", "avx512ifma")
    assert float(times) == pytest.approx(9e6 / float(now), rel=0.01)
    assert "\x1b" not in out


def test_the_same_back_end_is_preferred(against):
    records = [OLD, OLD | {"backend": "portable", "microseconds": 9.5e6}]
    _, out, _ = against(records, "keygen", "--sizes", "4", "8", "--backends", "portable")
    assert "9,500,000" in out
    assert "no match for 1 of" in out


def test_a_run_with_nothing_in_common_says_what_was_stored(against):
    _, out, _ = against([OLD], "sign", "--sizes", "2")
    assert "It timed keygen at the sizes [4]" in out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_what_json_prints_opens_as_any_shell_saves_it(against, capsys, encoding):
    assert main(["bench", "keygen", "--sizes", "4", "--no-peers", "--json"]) == 0
    status, out, err = against(capsys.readouterr().out.encode(encoding), "--json")
    assert status == 0
    assert json.loads(out)["machine"]["compiler"] == bench.machine()["compiler"]
    assert "times as fast" in err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "no format_version"),
        (b'{"format_version": 1, "counts": {}}', "no list of timings"),
        (b'{"format_version": 2}', "upgrade lanecurve"),
        ([OLD | {"microseconds": 0}], "no list of timings"),
        ([OLD | {"rows": "4"}], "no list of timings"),
        ([OLD | {"rows": 10**12}], "give --sizes"),
    ],
    ids=range(8),
)
def test_another_file_is_refused_before_any_timing(against, monkeypatch, content, message):
    monkeypatch.delattr(bench, "run")
    status, _, err = against(content)
    assert status == 2
    assert message in err
