"""Ballots signed by PyNaCl, and the files that hold them."""

import contextlib
import csv
import functools
import io
import json
import os
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
from nacl.signing import SigningKey

import lanecurve

HEADER = ["public_key", "message", "signature"]


@functools.cache
def signer(voter):
    return SigningKey(voter.to_bytes(32, "little"))


def key(voter):
    return bytes(signer(voter).verify_key).hex()


def signed(voter, message):
    """A row: the key in hex, the message as given, the signature in hex."""
    data = message if isinstance(message, bytes) else message.encode()
    return [key(voter), message, signer(voter).sign(data).signature.hex()]


def vote(voter, choice, **more):
    return signed(voter, json.dumps({"choice": choice, **more}))


def forged(row):
    return [row[0], row[1], signed(999, "something else")[2]]


def mixed():
    """Six rows: the third is invalid and the fifth malformed."""
    rows = [vote(i, f"é, no. {i % 2}; or\t'x'") for i in range(5)] + [signed(5, ' two\nlines, "quoted" ')]
    rows[2] = forged(rows[2])
    rows[4][2] = rows[4][2][:-2]
    return rows


MIXED_COUNTS = {"rows": 6, "valid": 4, "invalid": 1, "malformed": 1}
MIXED_REJECTS = [(3, "invalid"), (5, "malformed")]


def csv_text(rows, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows([header, *rows] if header else rows)
    return text.getvalue()


def jsonl_text(rows, header=HEADER):
    return "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)


def table(rows, header=HEADER):
    return pa.table({name: [row[i] for row in rows] for i, name in enumerate(header)})


def zipped(members, method=zipfile.ZIP_DEFLATED):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return sink.getvalue()


def parquet_bytes(rows, **settings):
    sink = io.BytesIO()
    pq.write_table(rows if isinstance(rows, pa.Table) else table(rows), sink, **settings)
    return sink.getvalue()


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def write(name, content):
    """Write a file in the current folder, and return its name."""
    os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
    with open(name, "wb") as file:
        file.write(content if isinstance(content, bytes) else content.encode(errors="surrogateescape"))
    return name


def rejected(report, *fields):
    return [tuple(reject[field] for field in fields or ("row", "category")) for reject in report.rejects]


def child_environment(**more):
    """In which a child process imports this same lanecurve, from any folder."""
    return {**os.environ, "PYTHONPATH": os.path.dirname(os.path.dirname(lanecurve.__file__)), **more}


@contextlib.contextmanager
def local_cluster():
    """A client of two worker processes on loopback."""
    import distributed

    settings = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    settings["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            env={"PYTHONPATH": child_environment()["PYTHONPATH"]}, **settings
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def start(*arguments, before="", env=None, **settings):
    """Start the command line in a process of its own, after running the code `before`."""
    launch = ["-c", f"{before}\nimport runpy; runpy.run_module('lanecurve', run_name='__main__')"]
    command = [sys.executable, *(launch if before else ["-m", "lanecurve"]), *arguments]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, env=child_environment(**env or {}), **pipes | settings)
