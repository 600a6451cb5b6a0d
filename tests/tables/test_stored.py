"""Pipes are read to their end, and a hash is of the very bytes that were counted."""

import hashlib
import io
import os
import sys
import threading
import time

import pytest
from support.elections import MIXED_COUNTS, csv_text, mixed, parquet_bytes, signed, write

import lanecurve
from lanecurve import ballots


@pytest.mark.parametrize(
    "data", [csv_text(mixed()).encode("utf-16"), parquet_bytes(mixed())], ids=["csv", "parquet"]
)
@pytest.mark.parametrize("blocking", [True, False])
def test_a_pipe_that_pauses_has_not_ended(monkeypatch, data, blocking):
    out, into = os.pipe()
    os.set_blocking(out, blocking)

    def send():
        with open(into, "wb", 0) as pipe:
            for part in (data[:1], data[1:700], data[700:]):
                time.sleep(0.03)
                pipe.write(part)

    sender = threading.Thread(target=send)
    with io.TextIOWrapper(open(out, "rb")) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        sender.start()
        report = ballots.verify("-")
    sender.join()
    assert report.counts == MIXED_COUNTS
    assert report.to_dict()["inputs"][0]["sha256"] == hashlib.sha256(data).hexdigest()


def test_closed_standard_input_is_an_error(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(ballots.BallotError, match="standard input is closed"):
        ballots.verify("-")


def test_parquet_that_changes_before_it_is_hashed_stops_the_run(small_blocks):
    data = parquet_bytes([signed(1, "yes")] * 20, compression="none")
    before = os.stat(write("a.parquet", data))

    time.sleep(0.02)  # past a tick of the file system's clock

    def swap(done, total):
        with open("a.parquet", "r+b") as file:
            file.write(data.replace(b"yes", b"no!"))
        os.utime("a.parquet", ns=(before.st_atime_ns, before.st_mtime_ns))

    with (
        lanecurve.options(threads=1, progress=swap),
        pytest.raises(ballots.BallotError, match="changed while"),
    ):
        ballots.verify("a.parquet")
