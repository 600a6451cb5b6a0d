"""Every option of `verify`, `tally` and `count`. To add one, add a field here.

A class's docstring is the heading of its flags in --help. The report records the `...Settings` classes whole.
"""

import codecs
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeAlias

from lanecurve._jobs import BallotError, quoted
from lanecurve._types import ByteEncodingName, EncodingName, RulesName

from ._options import Options, flag, flag_name

FormatName: TypeAlias = Literal["csv", "tsv", "jsonl", "json", "parquet", "arrow", "xlsx"]
LineBreaks: TypeAlias = Literal["quoted", "never"]
Preference: TypeAlias = Literal["error", "first", "last"]
Replays: TypeAlias = Literal["error", "ignore"]
Path: TypeAlias = str | os.PathLike[str]

_MOST_WEIGHT_DECIMALS = 100


def _refuse_both(options: Options, one: str, other: str) -> None:
    """Stop if two options that exclude each other are both given."""
    if {one, other} <= set(_given(options)):
        raise BallotError(f"give {flag_name(one)} or {flag_name(other)}, not both")


def _given(options: Options) -> list[str]:
    """The names of the options that differ from their defaults."""
    values = ((each.name, getattr(options, each.name), each.default) for each in fields(options))
    # The types are compared first, since a value may be an array.
    return [name for name, value, default in values if type(value) is not type(default) or value != default]


@dataclass(kw_only=True)
class TextSettings(Options):
    """How text is written, in the ballots and the roll alike"""

    key_encoding: ByteEncodingName | None = field(
        default=None, metadata=flag("default: hex or base64, whichever fits")
    )
    line_breaks: LineBreaks | None = field(
        default=None,
        metadata=flag(
            "quoted: a quoted cell may hold line breaks; never: each line of the ballots is one row "
            "(default: stop if the rows are in doubt)"
        ),
    )


@dataclass(kw_only=True)
class TableSettings(TextSettings):
    """How to read and verify the ballots"""

    key_column: str | int | None = field(default=None, metadata=flag("default: public_key", "NAME"))
    message_column: str | int | None = field(default=None, metadata=flag("default: message", "NAME"))
    signature_column: str | int | None = field(default=None, metadata=flag("default: signature", "NAME"))
    message_template: str | None = field(
        default=None, metadata=flag("build the signed bytes from columns: {sent}.{body.text}", "TEXT")
    )
    no_header: bool = field(
        default=False,
        metadata=flag(
            "the first row is data, and columns go by numbers from 1 (default: key, message, signature)"
        ),
    )
    # A key in any form, until the run has read it and put its hex here.
    public_key: Any = field(
        default=None, metadata=flag("the one signer of every row, or a file that holds that key", "KEY")
    )
    signature_encoding: ByteEncodingName | None = field(
        default=None, metadata=flag("default: hex or base64, whichever fits")
    )
    message_encoding: EncodingName = field(
        default="utf8", metadata=flag("default: utf8; not for binary columns")
    )
    ssh_namespace: str | None = field(
        default=None, metadata=flag("the signatures are what `ssh-keygen -Y sign -n NAME` writes", "NAME")
    )
    format: FormatName | None = field(
        default=None, metadata=flag("default: told from each file's name and header")
    )
    delimiter: str | None = field(
        default=None, metadata=flag("default: whichever of , ; | or tab fits the header", "CHAR")
    )
    rules: RulesName = field(default="strict", metadata=flag("which signatures are valid (default: strict)"))

    def __post_init__(self) -> None:
        super().__post_init__()
        _refuse_both(self, "message_template", "message_column")
        _refuse_both(self, "public_key", "key_column")
        _refuse_both(self, "ssh_namespace", "signature_encoding")
        if self.ssh_namespace == "":
            raise BallotError("--ssh-namespace must not be empty: give the name after ssh-keygen's -n")
        one_signer = self.public_key is not None
        if not one_signer:
            self.key_column = self._column("--key-column", self.key_column, 1)
        if self.message_template is None:
            self.message_column = self._column("--message-column", self.message_column, 2 - one_signer)
        self.signature_column = self._column("--signature-column", self.signature_column, 3 - one_signer)
        if self.delimiter in ("tab", "\\t") or (self.delimiter is None and self.format == "tsv"):
            self.delimiter = "\t"
        if self.delimiter is not None and (self.delimiter[1:] not in ("", " ") or self.delimiter in '"\r\n'):
            raise BallotError(
                f"--delimiter must be one character, not a quote or a line end, got {quoted(self.delimiter)}"
            )

    def _column(self, option: str, chosen: str | int | None, usual_number: int) -> str | int | None:
        """A name where there is a header, else a number."""
        if not self.no_header:
            return None if chosen is None else str(chosen)
        if chosen is None:
            return usual_number
        if not str(chosen).isdecimal() or int(chosen) < 1:
            raise BallotError(
                f"with --no-header, {option} must be a number from 1, got {quoted(str(chosen))}"
            )
        return int(chosen)


@dataclass(kw_only=True)
class RollSettings(Options):
    """How to read the roll"""

    roll_key_column: str | None = field(default=None, metadata=flag("default: public_key", "NAME"))
    voter_column: str | None = field(default=None, metadata=flag("default: voter", "NAME"))
    weight_column: str | None = field(default=None, metadata=flag("default: weight", "NAME"))
    no_weights: bool = field(
        default=False, metadata=flag("give every voter a weight of 1, whatever the roll says")
    )
    weight_decimals: int = field(default=0, metadata=flag("weights have up to N decimals (default: 0)", "N"))
    exact_names: bool = field(
        default=False,
        metadata=flag(
            "voters or groups that differ only in case, width, punctuation or leading zeros are different"
        ),
    )
    roll_encoding: str | None = field(
        default=None, metadata=flag("for a roll that is not UTF-8, such as cp1252", "NAME")
    )
    by: str | None = field(
        default=None, metadata=flag("also count by this column of the roll, such as a district", "COLUMN")
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _refuse_both(self, "weight_column", "no_weights")
        _refuse_both(self, "weight_decimals", "no_weights")
        if not 0 <= self.weight_decimals <= _MOST_WEIGHT_DECIMALS:
            raise BallotError(f"--weight-decimals must be from 0 to {_MOST_WEIGHT_DECIMALS}")
        if self.roll_encoding is not None:
            try:
                "".encode(codecs.lookup(self.roll_encoding).name)  # refuses codecs such as hex
            except (LookupError, ValueError):
                raise BallotError(
                    "--roll-encoding must name a text encoding, such as cp1252, "
                    f"got {quoted(self.roll_encoding)}"
                ) from None


@dataclass(kw_only=True)
class VoteSettings(Options):
    """How to read and count the votes"""

    election: str | int | None = field(
        default=None, metadata=flag("count only the ballots that name this election", "ID")
    )
    choice_field: str = field(
        default="choice", metadata=flag("the message's field for the choice (default: choice)", "NAME")
    )
    election_field: str | None = field(
        default="election",
        metadata=flag(
            "the message's field for the election (default: election)",
            "NAME",
            help_for_none="do not look at the election that a ballot names",
        ),
    )
    duplicates: Preference = field(
        default="error", metadata=flag("which of a voter's different ballots counts (default: error)")
    )
    order_field: str | None = field(
        default=None,
        metadata=flag(
            "the message's integer field that orders a voter's ballots (default: file order)", "NAME"
        ),
    )
    ties: Preference = field(
        default="error",
        metadata=flag(
            "which of the ballots that tie in --order-field counts, in file order (default: error)"
        ),
    )
    replays: Replays = field(
        default="error",
        metadata=flag(
            "under --duplicates last in file order, what to do with a message that comes again after a "
            "different one (default: error)"
        ),
    )
    smallest_group: int = field(
        default=5,
        metadata=flag(
            "with --by, the page pools the groups that have fewer counted ballots (default: 5)", "N"
        ),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.smallest_group < 1:
            raise BallotError("--smallest-group must be at least 1, which pools no groups")
        if self.election is not None:
            if self.election_field is None:
                raise BallotError("give --election or --no-election-field, not both")
            self.election = str(self.election)


@dataclass(kw_only=True)
class Election(RollSettings, VoteSettings):
    """Who may vote, and on what"""

    roll: object = field(
        metadata=flag(
            "a table with public_key and optionally voter and weight, or a list of keys; may be repeated",
            "FILE",
            adds_up=True,
            help_for_none="give every key one vote",
        )
    )
    questions: Path | Mapping[str, object] | None = field(
        default=None, metadata=flag("a JSON file that describes the questions on a ballot", "FILE")
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        _refuse_both(self, "questions", "choice_field")
        if self.roll is None:
            for name in _given(self.only(RollSettings)):
                if name != "no_weights":  # without a roll, every voter weighs 1 anyway
                    raise BallotError(f"{flag_name(name)} needs a --roll")


@dataclass(kw_only=True)
class Running(Options):
    """What to write, and where to run"""

    find: str | bytes | Iterable[str | bytes] | None = field(
        default=(),
        metadata=flag(
            "show what became of the rows of this key or voter; may be repeated", "KEY_OR_VOTER", adds_up=True
        ),
    )
    rejects: Path | None = field(
        default=None, metadata=flag("list the rows that were not accepted, as JSON Lines", "FILE")
    )
    report: Path | None = field(
        default=None, metadata=flag("record the inputs' hashes, the options and the result, as JSON", "FILE")
    )
    outcomes: Path | bool | None = field(
        default=None, metadata=flag("list what became of every row, as .jsonl or .parquet", "FILE")
    )
    html: Path | bool | None = field(
        default=None, metadata=flag("write the report as one page to publish", "FILE")
    )
    scheduler: object = field(
        default=None, metadata=flag("run on the Dask cluster at this address", "ADDRESS")
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.html is True:  # False passes, so that a report's options can be given again
            raise TypeError("html must be a path, got bool")


# All the arguments of each public function. The fields here are no flags.


@dataclass(kw_only=True)
class VerifyCall(Running, TableSettings):
    command = "verify"
    source: object = field(kw_only=False)


@dataclass(kw_only=True)
class TallyCall(Running, TableSettings, Election):
    command = "tally"
    source: object = field(kw_only=False)


@dataclass(kw_only=True)
class CountCall(Running, TextSettings, Election):
    command = "count"
    public_keys: object = field(kw_only=False)
    votes: object = field(kw_only=False)
    valid: object


Call: TypeAlias = VerifyCall | TallyCall | CountCall
