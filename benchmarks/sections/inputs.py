"""What it costs to get rows in."""

import base64
import functools

import pyarrow as pa

import lanecurve
from lanecurve.bench._contenders import from_lists, in_one_call
from lanecurve.bench._timing import Trial, interleave
from lanecurve.bench._workloads import workload

from .common import Setup, table, timed

_ENCODERS = {"hex": bytes.hex, "base64": lambda key: base64.b64encode(key).decode()}


def forms(setup: Setup) -> str:
    count, rows = setup.rows(8192), []
    for name in ("verify", "sign", "x25519-exchange"):
        load = workload(name, count)
        columns = tuple(each if isinstance(each, bytes) else pa.array(each) for each in load.as_bytes())
        trials = arrays, lists, _ = (
            in_one_call(load),
            from_lists(load),
            in_one_call(load._replace(inputs=columns)),
        )
        interleave(trials, setup.rounds(11))
        rows.append([name, *map(timed, trials), f"{arrays.times(lists):.2f}"])
    return table(
        [f"µs a row, of {count:,}", "arrays", "lists of `bytes`", "Arrow", "lists over arrays"], rows
    )


def decode(setup: Setup) -> str:
    keys = workload("verify", setup.rows(200_000)).inputs[0]
    rows = []
    for encoding, encode in _ENCODERS.items():
        texts = [encode(bytes(key)) for key in keys]
        trials = [
            Trial(
                "decode",
                "lanecurve",
                lanecurve.__version__,
                len(keys),
                functools.partial(lanecurve.decode, column, encoding, width=32),
                lambda result: (result.value == keys).all(),
            )
            for column in (pa.array(texts), texts)
        ]
        interleave(trials, setup.rounds(11))
        rows.append([encoding, *map(timed, trials)])
    return table([f"µs a 32-byte key, of {len(keys):,}", "Arrow", "list of `str`"], rows)
