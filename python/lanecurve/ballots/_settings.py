"""The options that decide a result, checked once. The report records exactly these."""

import codecs
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from lanecurve._jobs import BallotError
from lanecurve._types import ByteEncodingName, EncodingName, RulesName

FormatName: TypeAlias = Literal["csv", "tsv", "jsonl", "json", "parquet", "arrow", "xlsx"]
LineBreaks: TypeAlias = Literal["quoted", "never"]
Preference: TypeAlias = Literal["error", "first", "last"]
Replays: TypeAlias = Literal["error", "ignore"]

FORMATS: tuple[FormatName, ...] = get_args(FormatName)
RULES: tuple[RulesName, ...] = get_args(RulesName)
BYTE_ENCODINGS: tuple[ByteEncodingName, ...] = get_args(ByteEncodingName)
MESSAGE_ENCODINGS: tuple[EncodingName, ...] = ("utf8", *BYTE_ENCODINGS)
LINE_BREAKS: tuple[LineBreaks, ...] = get_args(LineBreaks)
PREFERENCES: tuple[Preference, ...] = get_args(Preference)
REPLAYS: tuple[Replays, ...] = get_args(Replays)


def _one_of(option: str, value: object, allowed: tuple[str | None, ...]) -> None:
    if value not in allowed:
        raise BallotError(f"{option} must be one of {', '.join(filter(None, allowed))}, got {value!r}")


def _text(option: str, value: object) -> None:
    if value is not None and not isinstance(value, str):
        raise TypeError(f"{option[2:].replace('-', '_')} must be a string, got {type(value).__name__}")


@dataclass(kw_only=True)
class TableSettings:
    """How to read and verify rows."""

    key_column: str | int | None = None
    message_column: str | int | None = None
    signature_column: str | int | None = None
    no_header: bool = False
    public_key: Any = None  # hex, once the run has read it
    key_encoding: ByteEncodingName | None = None
    signature_encoding: ByteEncodingName | None = None
    message_encoding: EncodingName = "utf8"
    format: FormatName | None = None
    delimiter: str | None = None
    line_breaks: LineBreaks | None = None
    message_template: str | None = None
    ssh_namespace: str | None = None
    rules: RulesName = "strict"

    def __post_init__(self) -> None:
        _one_of("--key-encoding", self.key_encoding, (None, *BYTE_ENCODINGS))
        _one_of("--signature-encoding", self.signature_encoding, (None, *BYTE_ENCODINGS))
        _one_of("--message-encoding", self.message_encoding, MESSAGE_ENCODINGS)
        _one_of("--format", self.format, (None, *FORMATS))
        _one_of("--rules", self.rules, RULES)
        _one_of("--line-breaks", self.line_breaks, (None, *LINE_BREAKS))
        _text("--message-template", self.message_template)
        if self.message_template is not None and self.message_column is not None:
            raise BallotError("give --message-template or --message-column, not both")
        one_signer = self.public_key is not None
        if one_signer and self.key_column is not None:
            raise BallotError("give --public-key or --key-column, not both")
        if not one_signer:
            self.key_column = self._column("--key-column", self.key_column, 1)
        if self.message_template is None:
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
class RollSettings:
    """How to read the roll."""

    roll_key_column: str | None = None
    voter_column: str | None = None
    weight_column: str | None = None
    no_weights: bool = False
    roll_encoding: str | None = None
    by: str | None = None
    exact_names: bool = False
    weight_decimals: int = 0

    def __post_init__(self) -> None:
        _text("--roll-key-column", self.roll_key_column)
        _text("--voter-column", self.voter_column)
        _text("--weight-column", self.weight_column)
        _text("--roll-encoding", self.roll_encoding)
        _text("--by", self.by)
        if self.no_weights and self.weight_column is not None:
            raise BallotError("give --weight-column or --no-weights, not both")
        if self.roll_encoding is not None:
            try:
                "".encode(codecs.lookup(self.roll_encoding).name)  # refuses codecs such as hex
            except (LookupError, ValueError):
                raise BallotError(
                    f"--roll-encoding must name a text encoding, such as cp1252, got {self.roll_encoding!r}"
                ) from None


@dataclass(kw_only=True)
class VoteSettings:
    """How to read and count signed messages."""

    election: str | int | None = None
    choice_field: str = "choice"
    election_field: str | None = "election"
    duplicates: Preference = "error"
    order_field: str | None = None
    ties: Preference = "error"
    replays: Replays = "error"
    smallest_group: int = 5

    def __post_init__(self) -> None:
        _one_of("--duplicates", self.duplicates, PREFERENCES)
        _one_of("--ties", self.ties, PREFERENCES)
        _one_of("--replays", self.replays, REPLAYS)
        if not isinstance(self.choice_field, str):
            raise TypeError(f"choice_field must be a string, got {type(self.choice_field).__name__}")
        _text("--election-field", self.election_field)
        _text("--order-field", self.order_field)
        if self.election is not None:
            if self.election_field is None:
                raise BallotError("give --election or --no-election-field, not both")
            self.election = str(self.election)
