"""A large file is read, hashed and parsed on threads of their own. Nothing but the speed may show it."""

import dataclasses
import gzip
import hashlib
import itertools
import threading

import pytest
from support.elections import csv_text, jsonl_text, key, mixed, vote, write

import lanecurve
from lanecurve import ballots
from lanecurve._jobs import head_start
from lanecurve._tables import Input
from lanecurve._tables.stages import in_stages
from lanecurve._tables.stored import chunks_of

LARGE = Input("a.csv", size=1 << 40)


def stage_threads():
    names = (thread.name.partition("_")[0] for thread in threading.enumerate())
    return {name for name in names if name in ("lanecurve-read", "lanecurve-hash", "lanecurve-parse")}


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.csv.gz"])
def test_the_report_is_the_same_on_any_number_of_threads(small_blocks, name):
    data = (jsonl_text if name == "a.jsonl" else csv_text)(mixed() * 10).encode()
    data = gzip.compress(data, 0) if name.endswith(".gz") else data
    write(name, data)
    documents, seen = [], {1: set(), 2: set(), 5: set()}
    for threads, found in seen.items():
        with lanecurve.options(
            threads=threads, progress=lambda *_, found=found: found.update(stage_threads())
        ):
            ballots.verify(name, report="report.json", rejects="rejects.jsonl")
        with open("report.json") as report, open("rejects.jsonl") as rejects:
            documents.append((report.read(), rejects.read()))
    assert [len(found) for found in seen.values()] == [0, 3, 3]
    assert documents[0] == documents[1] == documents[2]
    assert hashlib.sha256(data).hexdigest() in documents[0][0]


def test_an_error_comes_after_all_that_was_read_before_it():
    def chunks():
        yield from (b"%d" % i for i in range(10))
        raise OSError("unplugged")

    found = []
    with lanecurve.options(threads=2), pytest.raises(OSError, match="unplugged"):
        found.extend(in_stages(LARGE, chunks(), iter, lambda chunks: map(int, chunks)))
    assert found == list(range(10))


def test_closing_stops_a_parser_that_never_finishes_its_block():
    def parse(chunks):
        yield next(chunks)
        yield sum(map(len, chunks))

    with lanecurve.options(threads=2):
        blocks = in_stages(LARGE, itertools.repeat(b"a"), iter, parse)
        assert next(blocks) == b"a"
        blocks.close()
    assert not stage_threads()


class EndlessFile:
    def __init__(self):
        self.was_read = threading.Event()

    def read(self, size):
        self.was_read.set()
        return b"\n"


@pytest.mark.parametrize("source", [LARGE, dataclasses.replace(LARGE, size=1)], ids=["staged", "one thread"])
def test_leaving_a_head_start_stops_a_read_that_never_gives_a_block(source):
    file = EndlessFile()
    blocks = in_stages(source, chunks_of(file), iter, lambda chunks: filter(bytes.strip, chunks))
    with lanecurve.options(threads=2), head_start(blocks, 2):
        assert file.was_read.wait(30)
    assert not stage_threads()


@pytest.mark.parametrize(("bad_key", "error"), [("", "different elections"), ("no key", "roll.csv row 1")])
def test_a_run_that_stops_early_leaves_no_thread(small_blocks, bad_key, error):
    write("a.csv", csv_text([vote(i, "yes", election=i) for i in range(2)] * 200))
    write("roll.csv", "\n".join(["public_key", bad_key, *[key(0), key(1)] * 200]))
    before = set(threading.enumerate())
    with lanecurve.options(threads=2), pytest.raises(ballots.BallotError, match=error) as held:
        ballots.tally("a.csv", roll="roll.csv")
    assert set(threading.enumerate()) <= before, held.value  # though the traceback still holds every frame
