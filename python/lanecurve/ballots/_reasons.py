"""Why a row was not accepted: one code a row, so that millions of rejects stay small."""

from enum import IntEnum

from lanecurve._tables import MAX_ROW_BYTES

MAX_JSON_DEPTH = 64

VERIFY_CATEGORIES = ("valid", "invalid", "malformed")
FAILURES = ("malformed", "invalid", "ineligible", "unreadable_vote", "wrong_election")
TALLY_CATEGORIES = (*FAILURES, "replayed", "superseded", "counted")


class Role(IntEnum):
    """What a column holds."""

    PUBLIC_KEY = 0
    MESSAGE = 1
    SIGNATURE = 2
    VOTER = 3
    WEIGHT = 4
    GROUP = 5


class Reason(IntEnum):
    """A cause, with its category and its wording.

    A row has one integer of detail, which the wording shows as a `{count}`, a `{role}` or an `{other}` row.
    """

    category: str
    wording: str

    def __new__(cls, category: str, wording: str) -> "Reason":
        code = len(cls.__members__) + 1  # 0 stands for an accepted row
        member = int.__new__(cls, code)
        member._value_, member.category, member.wording = code, category, wording
        return member

    # The first ten have the names and the numbers of `_tables.Fault`, whose codes the readers give.
    TOO_LARGE = "malformed", f"the row is larger than {MAX_ROW_BYTES >> 20} MiB"
    SHORT_ROW = "malformed", "the row has fewer than the table's {count} fields"
    LONG_ROW = "malformed", "the row has more than the table's {count} fields"
    BAD_QUOTE = "malformed", "a quote is not closed, or text follows a closing quote"
    LINE_NOT_UTF8 = "malformed", "the line is not valid UTF-8"
    LINE_NOT_JSON = "malformed", "the line is not one whole JSON object"
    LINE_REPEATS_FIELD = "malformed", "the line repeats a field name"
    LINE_TOO_DEEP = "malformed", f"the line is nested more than {MAX_JSON_DEPTH} deep"
    MISSING = "malformed", "the {role} is missing"
    WRONG_TYPE = "malformed", "the {role} is a value of the wrong type, and is never converted"

    NOT_UTF8 = "malformed", "the {role} is not valid UTF-8"
    KEY_ENCODING = "malformed", "the public key does not decode to 32 bytes (see --key-encoding)"
    KEY_LENGTH = (
        "malformed",
        "the public key does not decode to 32 bytes, but to {count} bytes (see --key-encoding)",
    )
    PYTHON_BYTES = "malformed", "the {role} is written as b'...', Python's way to show bytes: write it in hex"
    INTEGER_LIST = "malformed", "the {role} is written as a list of integers in text: write it in hex"
    SIGNATURE_ENCODING = "malformed", "the signature does not decode to 64 bytes (see --signature-encoding)"
    SIGNATURE_LENGTH = "malformed", "the signature does not decode to 64 bytes, but to {count}"
    SSH_UNEXPECTED = "malformed", "the {role} is an SSH signature (see --ssh-namespace)"
    NOT_SSH = "malformed", "the signature is not what ssh-keygen -Y sign writes, or is damaged"
    NOT_ED25519 = "malformed", "the SSH signature is by another type of key, a security key or a certificate"
    TEMPLATE_VALUE = (
        "malformed",
        "a value in the --message-template is missing, or neither text nor an integer",
    )
    MESSAGE_ENCODING = "malformed", "the message does not decode (see --message-encoding)"

    # These have the names of the members of ed25519.Verdict that they stand for.
    MALFORMED = "malformed", "the key, message or signature is malformed"
    BAD_SCALAR = "invalid", "the signature's S is not below the group order (BAD_SCALAR)"
    BAD_PUBLIC_KEY = "invalid", "the public key is off the curve or not canonical (BAD_PUBLIC_KEY)"
    WEAK_PUBLIC_KEY = "invalid", "the public key has small order (WEAK_PUBLIC_KEY)"
    BAD_COMMITMENT = "invalid", "the signature's R is not an acceptable point (BAD_COMMITMENT)"
    MISMATCH = "invalid", "the signature does not match the key and the message (MISMATCH)"

    OTHER_KEY = "invalid", "the SSH signature was made by another key than the row's"
    OTHER_NAMESPACE = "invalid", "the SSH signature was made for another namespace (see --ssh-namespace)"
    REFUSED_BY_CALLER = "invalid", "the row failed the checks of the script that called ballots.count"

    NOT_ON_ROLL = "ineligible", "the public key is not on the roll"
    VOTE_NOT_UTF8 = "unreadable_vote", "the message is not valid UTF-8"
    VOTE_NOT_JSON = "unreadable_vote", "the message is not a JSON object"
    VOTE_REPEATS_FIELD = "unreadable_vote", "the message repeats a field name"
    VOTE_TOO_DEEP = "unreadable_vote", f"the message is nested more than {MAX_JSON_DEPTH} deep"
    NO_CHOICE = (
        "unreadable_vote",
        "the message has no choice that is a string, an integer or null (see --choice-field)",
    )
    NO_ORDER = "unreadable_vote", "the message has no integer in the order field (see --order-field)"
    NO_ELECTION = "wrong_election", "the message names no election (see --election-field)"
    OTHER_ELECTION = "wrong_election", "the message names another election"
    REPLAYED = "replayed", "the voter already sent this message, in {other}"
    SUPERSEDED = "superseded", "the voter's ballot in {other} counts instead"


REASONS = {int(reason): reason for reason in Reason}


def explain(reason: Reason, detail: int, other: str = "") -> str:
    """The reason in words."""
    role = Role(detail).name.lower().replace("_", " ") if "{role}" in reason.wording else ""
    return reason.wording.format(count=detail, role=role, other=other)
