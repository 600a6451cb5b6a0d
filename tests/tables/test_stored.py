"""Pipes are read to their end, and a hash is of the very bytes that were counted."""

import hashlib
import io
import os
import re
import sys
import threading
import time
from dataclasses import replace

import pytest
from support.elections import MIXED_COUNTS, csv_text, mixed, parquet_bytes, signed, write

import lanecurve
from lanecurve import ballots
from lanecurve._tables import Schema, TableError, Wanted, gather, read_part, split_parquet, values_of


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


def test_the_parts_of_a_parquet_file_need_the_copy_that_was_hashed():
    rows = [signed(1, f"yes {i}") for i in range(20)]
    data = parquet_bytes(rows, compression="none", row_group_size=3)
    source = gather("source", write("a.parquet", data))[0][0]
    schema = Schema((Wanted(0, "message"),), re.compile(b"yes"))
    split = split_parquet(source, schema, 6)
    assert (split.sha256, len(split.parts)) == (hashlib.sha256(data).hexdigest(), 4)
    blocks = [block for part in split.parts for block in read_part(source, schema, part, split.sha256)]
    assert [cell.decode() for block in blocks for cell in values_of(block.cells[0])] == [r[1] for r in rows]
    other = replace(source, path=write("copy.parquet", data.replace(b"yes 19", b"no! 19")))
    with pytest.raises(TableError, match="a worker has another copy"):
        list(read_part(other, schema, split.parts[0], split.sha256))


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
