"""What it costs to get rows in and out."""

import base64
import functools

import numpy as np
import pyarrow as pa

import lanecurve
from lanecurve.bench._contenders import from_lists, in_one_call
from lanecurve.bench._timing import Trial, interleave
from lanecurve.bench._workloads import signed, workload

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


def outputs(setup: Setup) -> str:
    """Each call beside the verification of the same rows, a tenth of which is the aim."""
    load = signed(setup.rows(65536))
    keys, _, signatures = load.inputs
    random = np.random.default_rng()
    votes = [random.bytes(length) for length in random.integers(0, 200, load.rows)]
    ids = [b"%d" % row for row in range(load.rows)]
    key_list = list(map(bytes, keys))
    fields = [b":".join([b"vote", *parts]) for parts in zip(key_list, ids, votes, strict=True)]
    pairs = list(map(bytes.__add__, key_list, votes))
    join, to_arrow = lanecurve.join, lanecurve.to_arrow
    arrow_ids, arrow_votes = pa.array(ids), pa.array(votes)
    checked = lanecurve.Checked(keys, np.ones(load.rows, np.bool_))
    jobs = {
        "`join` of two arrays": (
            lambda: join(keys, signatures),
            list(map(bytes, np.hstack([keys, signatures]))),
        ),
        "`join` of keys and votes, Arrow": (lambda: join(keys, arrow_votes), pairs),
        "`join` of keys and votes, a list": (lambda: join(keys, votes), pairs),
        "`join` of a tag, keys, ids and votes, Arrow": (
            lambda: join(b"vote", keys, arrow_ids, arrow_votes, separator=b":"),
            fields,
        ),
        "`join` of a tag, keys, ids and votes, two lists": (
            lambda: join(b"vote", keys, ids, votes, separator=b":"),
            fields,
        ),
        "`to_arrow` of signatures, hex": (
            lambda: to_arrow(signatures, "hex"),
            [bytes(signature).hex() for signature in signatures],
        ),
        "`to_arrow` of votes in a list, hex": (lambda: to_arrow(votes, "hex"), list(map(bytes.hex, votes))),
        "`to_arrow` of keys": (lambda: to_arrow(keys), key_list),
        "`to_bytes` of keys": (lambda: lanecurve.to_bytes(keys), key_list),
        "`Checked.take` of keys": (lambda: checked.take(checked.ok), key_list),
    }
    trials = {
        title: Trial(
            title, "lanecurve", lanecurve.__version__, load.rows, call, functools.partial(_holds, expected)
        )
        for title, (call, expected) in jobs.items()
    }
    verify = in_one_call(load)
    interleave([verify, *trials.values()], setup.rounds(7))
    rows = [[title, timed(trial), f"{verify.times(trial):.1%}"] for title, trial in trials.items()]
    header = [f"{load.rows:,} rows; a vote has 0 to 199 bytes", "µs a row", "share of `verify`"]
    return table(header, [["`verify`", timed(verify), ""], *rows])


def _holds(expected: list[bytes] | list[str], result: object) -> bool:
    return (result.to_pylist() if isinstance(result, pa.Array) else lanecurve.to_bytes(result)) == expected
