"""A real Dask cluster, of two worker processes on loopback, gives what one machine gives."""

import bz2
import gzip
import io
import json
import os
import signal
import socket
import subprocess
import sys
import time

import distributed
import pyarrow.feather
import pytest
from support.elections import (
    csv_text,
    forged,
    jsonl_text,
    key,
    local_cluster,
    mixed,
    parquet_bytes,
    signed,
    table,
    vote,
    write,
)

import lanecurve
from lanecurve import ballots
from lanecurve._jobs.cluster import cluster_map
from lanecurve.cli import main

pytestmark = pytest.mark.slow

LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}
TALLY = {"election": "e", "duplicates": "last", "order_field": "n"}


@pytest.fixture(scope="module")
def client():
    with local_cluster() as client:
        yield client


@pytest.fixture(autouse=True)
def _small_tasks(monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._run.steps._TASK_ROWS", 20)


def election(files=1):
    """Ballots of every category, in which voters change their minds from file to file."""
    rows = [vote(i % 45, "abc"[i % 7 % 3], election="e", n=i * 37 % 211) for i in range(200)]
    rows += [*rows[::9], *map(forged, rows[:5]), vote(1, "a", election="x", n=1), *mixed()]
    for i in range(files):
        write(f"box/{i}.csv.gz", gzip.compress(csv_text([*rows[:60], ["short"]]).encode()))
    write("box/b.parquet", parquet_bytes(rows[60:180], row_group_size=7))
    write("box/c.jsonl", jsonl_text(rows[180:]))
    write("box/d.parquet", parquet_bytes(table(rows).slice(0, 0)))
    return write(
        "roll.csv",
        csv_text([[key(i), i // 2, 10**20 + i // 2] for i in range(40)], ["public_key", "voter", "weight"]),
    )


def everything(report):
    return report.to_dict(), list(report.rejects)


def test_both_commands_give_one_machines_result(client):
    roll, address = election(), client.scheduler.address
    local = ballots.tally("box", roll=roll, **TALLY)
    assert all(local.counts.values())
    assert everything(ballots.tally("box", roll=roll, scheduler=address, **TALLY)) == everything(local)
    assert everything(ballots.verify("box", scheduler=client)) == everything(ballots.verify("box"))


def test_workers_read_their_own_files_and_row_groups(client, monkeypatch):
    election()
    expected = ballots.verify("box").counts
    monkeypatch.setattr("lanecurve._tables.blocks.Block.__len__", None)  # no row can be read in this process
    with distributed.get_task_stream(client) as stream:
        assert ballots.verify("box", scheduler=client).counts == expected
    assert len(stream.data) >= 4 + 120 // 21


def test_tables_and_standard_input_are_sent_to_the_workers(client, monkeypatch, capsys):
    source = table(mixed() * 20)
    assert everything(ballots.verify(source, scheduler=client)) == everything(ballots.verify(source))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(csv_text(mixed() * 20).encode())))
    assert main(["verify", "-", "--json", "--scheduler", client.scheduler.address]) == 1
    assert json.loads(capsys.readouterr().out) == ballots.verify(source).counts


def test_other_peoples_files_give_one_machines_result(client):
    records = [{"n": i, "auth": {"key": key(i), "sig": signed(i, f"{i % 50}.x")[2]}} for i in range(60)]
    nested = pyarrow.Table.from_pylist(records)
    write("box/kind=x/a.json.bz2", bz2.compress(json.dumps(records).encode()))
    write("box/kind=x/b.parquet", parquet_bytes(nested, row_group_size=7))
    pyarrow.feather.write_feather(nested, "box/kind=x/c.arrow")
    options = {"key_column": "auth.key", "signature_column": "auth.sig", "message_template": "{n}.{kind}"}
    local = ballots.verify("box", **options)
    assert local.counts["valid"] == 150
    assert everything(ballots.verify("box", scheduler=client, **options)) == everything(local)


def test_the_likely_cause_is_named_as_on_one_machine(client):
    write("a.parquet", parquet_bytes([[key(1), "79", signed(1, "y")[2]]] * 50, row_group_size=7))
    assert str(ballots.verify("a.parquet", scheduler=client)) == str(ballots.verify("a.parquet"))


def test_parquet_that_changes_between_its_reading_and_its_hashing_stops_the_run(client, monkeypatch):
    data = parquet_bytes([signed(1, "yes")] * 50, compression="none", row_group_size=7)
    before, split = os.stat(write("a.parquet", data)), lanecurve._tables.split_parquet

    def split_and_swap(*arguments):
        runs = split(*arguments)
        write("a.parquet", data.replace(b"yes", b"no!"))
        os.utime("a.parquet", ns=(before.st_atime_ns, before.st_mtime_ns))
        return runs

    monkeypatch.setattr("lanecurve._tables.split_parquet", split_and_swap)
    with pytest.raises(ballots.BallotError, match=r"a\.parquet: the file changed"):
        ballots.verify("a.parquet", scheduler=client)


def test_a_scheduler_without_the_package_is_named(client, monkeypatch):
    def without_lanecurve(function):
        script = "import pickle, sys; sys.modules['lanecurve'] = None; print(pickle.load(sys.stdin.buffer)())"
        sent = distributed.protocol.pickle.dumps(function)
        assert subprocess.check_output([sys.executable, "-c", script], input=sent) == b"None\n"

    monkeypatch.setattr(client, "run_on_scheduler", without_lanecurve)
    with pytest.raises(ballots.BallotError, match="the scheduler lacks lanecurve"):
        ballots.verify(table(mixed()), scheduler=client)


def test_a_workers_error_is_the_local_one(client):
    write("a.csv.gz", gzip.compress(csv_text(mixed()).encode())[:-9])
    with pytest.raises(ballots.BallotError, match=r"a\.csv\.gz: the compressed file is cut off"):
        ballots.verify("a.csv.gz", scheduler=client)


def test_a_worker_with_another_version_stops_the_run(client, monkeypatch):
    monkeypatch.setattr("lanecurve._jobs.cluster.__version__", "0.0.0")
    with pytest.raises(ballots.BallotError, match=r"has lanecurve .*install 0.0.0"):
        ballots.verify(table(mixed()), scheduler=client)


def test_a_worker_killed_mid_run_changes_nothing(client):
    roll = election(files=60)
    expected = everything(ballots.tally("box", roll=roll, **TALLY))
    pids, killed = client.run(os.getpid), []

    def kill_the_worker_with_the_roll(done, total):
        if not killed:
            # The first run's roll may still be listed, with no holder.
            holders = next(held for name, held in client.who_has().items() if name.count("-") == 1 and held)
            killed.append((done, holders[0]))
            os.kill(pids[holders[0]], getattr(signal, "SIGKILL", signal.SIGTERM))

    with lanecurve.options(progress=kill_the_worker_with_the_roll):
        assert everything(ballots.tally("box", roll=roll, scheduler=client, **TALLY)) == expected
    assert killed[0][0] < expected[0]["counts"]["rows"] / 2
    assert killed[0][1] not in client.nthreads()


def test_a_result_that_is_slow_to_fetch_is_waited_for(client):
    class Slow:
        def __reduce__(self):
            time.sleep(1.5)
            return int, (7,)

    assert list(cluster_map(client, None, [lambda _: Slow()])) == [7]


def test_a_cluster_without_workers_stops_the_run(monkeypatch):
    monkeypatch.setattr("lanecurve._jobs.cluster._NO_WORKER_SECONDS", 0)
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK) as cluster,
        pytest.raises(ballots.BallotError, match="no worker"),
    ):
        ballots.verify(table(mixed()), scheduler=cluster.scheduler_address)


def test_an_unreachable_scheduler_stops_the_run(monkeypatch):
    monkeypatch.setattr("lanecurve._jobs.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:  # ours, and not listening
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(ballots.BallotError, match="cannot reach the scheduler"):
            ballots.verify(table(mixed()), scheduler=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")


def test_count_gives_one_machines_result(client, monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._run.given._BATCH_ROWS", 20)
    keys = [key(i % 45) for i in range(200)]
    votes = [{"choice": "abc"[i % 7 % 3], "election": "e", "n": i} for i in range(200)]
    options = {"valid": [i % 9 > 0 for i in range(200)], "roll": election(), **TALLY}
    local = ballots.count(keys, votes, **options)
    assert all(local.counts[name] for name in ("counted", "invalid", "ineligible", "superseded"))
    assert everything(ballots.count(keys, votes, scheduler=client, **options)) == everything(local)


def test_a_possible_secret_is_hidden_and_a_bad_key_explained_as_on_one_machine(client):
    secret = "07" * 32
    write("a.csv", csv_text([["ED" + key(1), *vote(1, "a")[1:]]]))
    for options, note in ({"find": secret}, "33 bytes"), ({"public_key": secret}, "Nearly every row"):
        report = ballots.verify("a.csv", scheduler=client, **options)
        assert (report.notes, note in report.notes[0]) == (ballots.verify("a.csv", **options).notes, True)
        assert secret not in json.dumps(report.to_dict())
