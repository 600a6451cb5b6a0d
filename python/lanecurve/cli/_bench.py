"""Measure this machine, beside whichever of PyNaCl and cryptography are installed."""

import argparse
import json
import sys
from collections.abc import Collection
from pathlib import Path

from ._output import show, warn

# Written out, since importing `bench` would slow the start of every command. A test compares the two lists.
_OPERATIONS = (
    "verify, sign, keygen, x25519-exchange, x25519-keygen, kummer-exchange, kummer-keygen, open-boxes; "
    "on edwards25519 double-mul, msm, small-log, mul-base, mul, decode-points, encode-points, hash-to-group, "
    "relations; ristretto255-mul-base, ristretto255-mul, ristretto255-decode-points, "
    "ristretto255-encode-points, ristretto255-hash-to-group, ristretto255-relations; "
    "field-product, sha256, sha512, blake2b, hmac, hkdf, decode-hex or decode-base64"
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "operations",
        nargs="*",
        metavar="OPERATION",
        help=f"{_OPERATIONS} (default: all)",
    )
    for flag, kind, metavar, meaning in (
        ("--sizes", int, "N", "rows a call (default: 1, 64 and 4096, and for verify also 32768)"),
        (
            "--backends",
            str,
            "NAME",
            "from `lanecurve info`, or all to compare them (default: the one in use)",
        ),
        ("--threads", int, "N", "the most threads a call (default: 1, like the peers)"),
        (
            "--methods",
            str,
            "NAME",
            "auto or each for verify; auto, naf, jsf, separate or window for double-mul",
        ),
    ):
        parser.add_argument(flag, type=kind, nargs="+", action="extend", metavar=metavar, help=meaning)
    parser.add_argument("--no-peers", action="store_true", help="time lanecurve alone")
    parser.add_argument("--json", action="store_true", help="print the records and the machine as JSON")
    parser.add_argument("--against", type=Path, metavar="OLD.json", help="compare with what --json printed")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="save a chart, as .png, .svg or .pdf")


def run(arguments: argparse.Namespace) -> int:
    from lanecurve import backends, bench
    from lanecurve.bench import _charts, _stored, _tables

    if arguments.plot:
        _check_plot(arguments.plot, _charts.new_figure().canvas.get_supported_filetypes())
    stored = _stored.read(arguments.against) if arguments.against else None
    if sys.stderr is not None and sys.stderr.isatty():
        warn("Measuring. The default run takes up to a minute.")
    operations, sizes = arguments.operations or None, arguments.sizes
    if stored and not operations and not sizes:
        operations, sizes = _stored.operations_and_sizes(stored)
    records = bench.run(
        operations,
        sizes=sizes,
        backends=backends() if arguments.backends == ["all"] else arguments.backends,
        threads=arguments.threads,
        methods=arguments.methods,
        peers=not arguments.no_peers,
    )
    if arguments.json:
        show(json.dumps(_stored.document(records, bench.machine()), indent=2))
    else:
        show(_tables.report(records))
    if stored:
        for line in ["", *_stored.comparison(records, stored).splitlines()]:
            (warn if arguments.json else show)(line)  # so that the JSON stays alone on standard output
    if arguments.plot:
        records.chart().savefig(arguments.plot)
    return 0


def _check_plot(path: Path, formats: Collection[str]) -> None:
    """Refuse now what would otherwise fail after the measuring."""
    if path.suffix[1:].lower() not in formats:
        raise ValueError(f"--plot needs a name that ends in .png, .svg or .pdf, got {path.name!r}")
    if not path.parent.is_dir():
        raise ValueError(f"--plot: there is no folder {str(path.parent)!r}")
