"""A real Dask cluster, of two worker processes on loopback, gives what one machine gives."""

import gzip
import io
import json
import os
import signal
import socket
import sys

import distributed
import pytest
from support.elections import (
    child_environment,
    csv_text,
    forged,
    jsonl_text,
    key,
    mixed,
    parquet_bytes,
    table,
    vote,
    write,
)

import lanecurve
from lanecurve import ballots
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
    environment = {"PYTHONPATH": child_environment()["PYTHONPATH"]}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, env=environment, **LOOPBACK) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def _small_tasks(monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._steps._TASK_ROWS", 20)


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
    monkeypatch.setattr(
        "lanecurve.ballots._read.blocks.Block.__len__", None
    )  # no row can be read in this process
    with distributed.get_task_stream(client) as stream:
        assert ballots.verify("box", scheduler=client).counts == expected
    assert len(stream.data) >= 4 + 120 // 21


def test_tables_and_standard_input_are_sent_to_the_workers(client, monkeypatch, capsys):
    source = table(mixed() * 20)
    assert everything(ballots.verify(source, scheduler=client)) == everything(ballots.verify(source))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(csv_text(mixed() * 20).encode())))
    assert main(["verify", "-", "--json", "--scheduler", client.scheduler.address]) == 1
    assert json.loads(capsys.readouterr().out) == ballots.verify(source).counts


def test_a_workers_error_is_the_local_one(client):
    write("a.csv.gz", gzip.compress(csv_text(mixed()).encode())[:-9])
    with pytest.raises(ballots.BallotError, match=r"a\.csv\.gz: the compressed file is cut off"):
        ballots.verify("a.csv.gz", scheduler=client)


def test_a_worker_with_another_version_stops_the_run(client, monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._cluster.__version__", "0.0.0")
    with pytest.raises(ballots.BallotError, match=r"has lanecurve .*install 0.0.0"):
        ballots.verify(table(mixed()), scheduler=client)


def test_a_worker_killed_mid_run_changes_nothing(client):
    roll = election(files=60)
    expected = everything(ballots.tally("box", roll=roll, **TALLY))
    pids, killed = client.run(os.getpid), []

    def kill_the_worker_with_the_roll(done, total):
        if not killed:
            holders = next(workers for name, workers in client.who_has().items() if name.count("-") == 1)
            killed.append((done, holders[0]))
            os.kill(pids[holders[0]], signal.SIGKILL)

    with lanecurve.options(progress=kill_the_worker_with_the_roll):
        assert everything(ballots.tally("box", roll=roll, scheduler=client, **TALLY)) == expected
    assert killed[0][0] < expected[0]["counts"]["rows"] / 2
    assert killed[0][1] not in client.nthreads()


def test_a_cluster_without_workers_stops_the_run(monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._cluster._NO_WORKER_SECONDS", 0)
    with (
        distributed.LocalCluster(n_workers=0, **LOOPBACK) as cluster,
        pytest.raises(ballots.BallotError, match="no worker"),
    ):
        ballots.verify(table(mixed()), scheduler=cluster.scheduler_address)


def test_an_unreachable_scheduler_stops_the_run(monkeypatch):
    monkeypatch.setattr("lanecurve.ballots._cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:  # ours, and not listening
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(ballots.BallotError, match="cannot reach the scheduler"):
            ballots.verify(table(mixed()), scheduler=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
