"""Measure this machine, beside whichever of PyNaCl and cryptography are installed."""

import argparse
import json
import sys
from collections.abc import Collection
from pathlib import Path

from ._output import show, warn

_FORMAT_VERSION = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "operations",
        nargs="*",
        metavar="OPERATION",
        help="verify, sign, keygen, x25519-exchange, x25519-keygen, kummer-exchange, kummer-keygen, "
        "mul-base, mul, double-mul or msm (default: all)",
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
    parser.add_argument("--json", action="store_true", help="print the records as JSON")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="save a chart, as .png, .svg or .pdf")


def run(arguments: argparse.Namespace) -> int:
    from lanecurve import backends, bench
    from lanecurve.bench import _display

    if arguments.plot:
        _check_plot(arguments.plot, _display.new_figure().canvas.get_supported_filetypes())
    if sys.stderr is not None and sys.stderr.isatty():
        warn("Measuring. The default run takes up to a minute.")
    records = bench.run(
        arguments.operations or None,
        sizes=arguments.sizes,
        backends=backends() if arguments.backends == ["all"] else arguments.backends,
        threads=arguments.threads,
        methods=arguments.methods,
        peers=not arguments.no_peers,
    )
    document = {"format_version": _FORMAT_VERSION, "records": records}
    show(json.dumps(document, indent=2) if arguments.json else _display.table(records))
    if arguments.plot:
        _display.chart(records).savefig(arguments.plot)
    return 0


def _check_plot(path: Path, formats: Collection[str]) -> None:
    """Refuse now what would otherwise fail after the measuring."""
    if path.suffix[1:].lower() not in formats:
        raise ValueError(f"--plot needs a name that ends in .png, .svg or .pdf, got {path.name!r}")
    if not path.parent.is_dir():
        raise ValueError(f"--plot: there is no folder {str(path.parent)!r}")
