"""The options that decide a result, checked once. The report records exactly these."""

from dataclasses import dataclass
from typing import Any

from ._errors import BallotError

FORMATS = ("csv", "tsv", "jsonl", "parquet")
RULES = ("strict", "openssl", "rfc8032", "zip215")
BYTE_ENCODINGS = ("hex", "base64", "base64url", "base58")
MESSAGE_ENCODINGS = ("utf8", *BYTE_ENCODINGS)
DUPLICATES = ("error", "first", "last")


def _one_of(option: str, value: object, allowed: tuple[str | None, ...]) -> None:
    if value not in allowed:
        raise BallotError(f"{option} must be one of {', '.join(filter(None, allowed))}, got {value!r}")


@dataclass(kw_only=True)
class TableSettings:
    """How to read and verify rows."""

    key_column: str | int | None = None
    message_column: str | int | None = None
    signature_column: str | int | None = None
    no_header: bool = False
    public_key: Any = None  # hex, once the run has read it
    key_encoding: str | None = None
    signature_encoding: str | None = None
    message_encoding: str = "utf8"
    format: str | None = None
    delimiter: str | None = None
    rules: str = "strict"

    def __post_init__(self) -> None:
        _one_of("--key-encoding", self.key_encoding, (None, *BYTE_ENCODINGS))
        _one_of("--signature-encoding", self.signature_encoding, (None, *BYTE_ENCODINGS))
        _one_of("--message-encoding", self.message_encoding, MESSAGE_ENCODINGS)
        _one_of("--format", self.format, (None, *FORMATS))
        _one_of("--rules", self.rules, RULES)
        one_signer = self.public_key is not None
        if one_signer and self.key_column is not None:
            raise BallotError("give --public-key or --key-column, not both")
        if not one_signer:
            self.key_column = self._column("--key-column", self.key_column, 1)
        self.message_column = self._column("--message-column", self.message_column, 2 - one_signer)
        self.signature_column = self._column("--signature-column", self.signature_column, 3 - one_signer)
        if self.delimiter in ("tab", "\\t") or (self.delimiter is None and self.format == "tsv"):
            self.delimiter = "\t"
        if self.delimiter is not None and (self.delimiter[1:] not in ("", " ") or self.delimiter in '"\r\n'):
            raise BallotError(
                f"--delimiter must be one character, not a quote or a line end, got {self.delimiter!r}"
            )

    def _column(self, option: str, chosen: str | int | None, usual: int) -> str | int | None:
        """A name where there is a header, else a number."""
        if not self.no_header:
            return None if chosen is None else str(chosen)
        if chosen is None:
            return usual
        if not str(chosen).isdecimal() or int(chosen) < 1:
            raise BallotError(f"with --no-header, {option} must be a number from 1, got {chosen!r}")
        return int(chosen)


@dataclass(kw_only=True)
class VoteSettings:
    """How to read and count signed messages."""

    election: str | int | None = None
    choice_field: str = "choice"
    election_field: str = "election"
    duplicates: str = "error"
    order_field: str | None = None

    def __post_init__(self) -> None:
        _one_of("--duplicates", self.duplicates, DUPLICATES)
        if self.election is not None:
            self.election = str(self.election)
