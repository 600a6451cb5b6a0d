"""Compressed files and archives: whole, or an error."""

import bz2
import gzip
import hashlib
import io
import lzma
import struct
import traceback
import zipfile

import pyarrow as pa
import pytest
from support.elections import (
    MIXED_COUNTS,
    csv_text,
    jsonl_text,
    key,
    mixed,
    parquet_bytes,
    table,
    vote,
    write,
    zipped,
    zstd,
)

from lanecurve import ballots

TEXT = csv_text(mixed()).encode()


def ipc(rows, new=pa.ipc.new_file, compression="lz4"):
    sink = io.BytesIO()
    with new(sink, rows.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
        writer.write_table(rows, 4)
    return sink.getvalue()


def long_window(data):
    """One frame of RFC 8878 with a raw block, as `zstd --long=29` starts it for a pipe."""
    return b"\x28\xb5\x2f\xfd\0" + bytes([29 - 10 << 3]) + (len(data) << 3 | 1).to_bytes(3, "little") + data


def skippable(number):
    return struct.pack("<II", 0x184D2A50 + number, 3) + b"abc"


COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}
PACKED = {
    **{f"a.csv.{suffix}": pack(TEXT) for suffix, pack in COMPRESSORS.items()},
    **{
        f"frames.{suffix}": pack(b"") + pack(TEXT[:500]) + pack(TEXT[500:])
        for suffix, pack in COMPRESSORS.items()
    },
    "padded.xz": lzma.compress(TEXT[:500]) + bytes(8) + lzma.compress(TEXT[500:]) + bytes(4),
    "long.zst": long_window(TEXT),
    "skips.zst": skippable(14) + zstd(TEXT[:9]) + skippable(0) + zstd(TEXT[9:]) + skippable(15),
    "a.zip": zipped({"export/": "", "export/a.csv": TEXT, "__MACOSX/export/._a.csv": "x"}),
    "lines.zip": zipped({"a.jsonl.gz": gzip.compress(jsonl_text(mixed()).encode())}, zipfile.ZIP_STORED),
    "parquet.zip": zipped({"a": parquet_bytes(mixed())}),
    "a.arrow": ipc(table(mixed())),
    "a.arrows": ipc(table(mixed()), pa.ipc.new_stream, None),
    "a.arrow.bz2": bz2.compress(ipc(table(mixed()), compression="zstd")),
}


@pytest.mark.parametrize("name", PACKED)
def test_a_packed_file_is_read_and_hashed_as_it_is_stored(small_blocks, name):
    for path in (name, "unnamed"):
        report = ballots.verify(write(path, PACKED[name]))
        assert report.counts == MIXED_COUNTS
        assert report.to_dict()["inputs"][0]["sha256"] == hashlib.sha256(PACKED[name]).hexdigest()


@pytest.mark.parametrize("name", ["a.csv.bz2", "a.csv.xz", "long.zst", "a.zip", "a.arrow", "a.arrows"])
def test_a_cut_off_file_stops_the_run(name):
    data = PACKED[name]
    for size in {0, 3, *range(16, len(data), 56), len(data) - 8, len(data) - 1}:
        with pytest.raises(ballots.BallotError, match="cut off"):
            ballots.verify(write(name, data[:size]))


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_a_damaged_later_frame_is_not_taken_for_the_end(suffix):
    pack = COMPRESSORS[suffix]
    with pytest.raises(ballots.BallotError, match="damaged"):
        ballots.verify(write("a", pack(TEXT) + b"?" + pack(TEXT)[1:]))


def test_an_arrow_stream_that_another_follows_stops_the_run():
    with pytest.raises(ballots.BallotError, match="more follows"):
        ballots.verify(write("a", PACKED["a.arrows"] * 2))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.bz2", "a.csv.xz", "a.zip", "a.arrow", "a.arrows"])
def test_a_changed_byte_gives_every_row_or_an_error(name):
    data = PACKED[name]
    for at in range(0, len(data), 3):
        try:
            counts = ballots.verify(write(name, data[:at] + bytes([data[at] ^ 0x41]) + data[at + 1 :])).counts
        except ballots.BallotError:
            continue
        assert counts["rows"] == 6 if "arrow" in name else counts == MIXED_COUNTS  # Arrow has no checksum


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"a.csv": TEXT, "b.txt": TEXT}), "has 2 .*'b.txt'"),
        (zipped({}), "has 0"),
        (zipped({"a.csv": TEXT}, zipfile.ZIP_BZIP2), "other than Deflate"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(TEXT)))), "limit of 3 times"),
    ],
    ids=range(4),
)
def test_an_archive_that_is_not_one_table_stops_the_run(data, message):
    with pytest.raises(ballots.BallotError, match=message):
        ballots.verify(write("a", data))


@pytest.mark.parametrize(
    "pack",
    [
        *COMPRESSORS.values(),
        lambda text: gzip.compress(gzip.compress(text)),
        lambda text: zipped({"a.csv.zst": zstd(text)}),
        lambda text: gzip.compress(zipped({"a.csv": text}, zipfile.ZIP_STORED)),
        lambda text: gzip.compress(ipc(table([["k", text, "s"]]), compression=None)),
        lambda text: parquet_bytes([["k", text, "s"]], compression="zstd"),
        lambda text: zipped({"a.csv": text}),
        lambda text: ipc(table([["k", text, "s"]]), compression="zstd"),
        lambda text: ipc(table([["k", text, "s"]]), pa.ipc.new_stream, "zstd"),
        lambda text: ipc(
            table([["k", "", "s"]]).set_column(1, "message", pa.array([text]).dictionary_encode()),
            compression="zstd",
        ),
    ],
)
def test_what_unpacks_past_the_limit_stops_the_run(monkeypatch, pack):
    write("a", pack(TEXT + b" " * (3 << 20)))
    assert ballots.verify("a").counts["rows"]
    monkeypatch.setattr("lanecurve._tables.packing._FREE_BYTES", 1 << 20)
    with pytest.raises(ballots.BallotError, match="more than the limit"):
        ballots.verify("a")


@pytest.mark.parametrize("member", ["./r.csv", "roll/weight=5/r.csv"])
def test_the_folders_inside_a_zip_are_not_data(member):
    roll = write("r.zip", zipped({member: key(0)}))
    assert ballots.tally(table([vote(0, "a")]), roll=roll).totals == {"a": 1}


@pytest.mark.parametrize("name", ["a.json", "a.xlsx"])
def test_an_export_that_only_has_the_name_is_read_as_what_it_is(name):
    assert ballots.verify(write(name, csv_text([vote(0, "a")]))).counts["valid"] == 1


@pytest.mark.parametrize(("member", "is_shown"), [("votes.csv", True), (f"{key(1)}.csv", False)])
def test_the_error_of_a_library_is_withheld_if_it_could_hold_a_key(member, is_shown):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(member, csv_text([vote(0, "yes")]))
    with pytest.raises(ballots.BallotError, match="damaged") as caught:  # zipfile names the member
        ballots.verify(write("a.zip", packed.getvalue().replace(b"yes", b"YES")))
    assert (member in "".join(traceback.format_exception(caught.value))) == is_shown
