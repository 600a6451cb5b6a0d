"""What can be timed: each operation's inputs, its fast function, and the reference that checks it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .. import ed25519, edwards25519, kummer, reference, x25519
from .._engine import random_rows
from ..scalars import random as random_scalars

MESSAGE_LENGTH = 64


class Operation(NamedTuple):
    name: str
    function: Callable[..., Any]
    reference: Callable[..., Any]  # computes one row; takes points in the reference's own type
    inputs: Callable[[int], tuple[Any, ...]]  # makes the arguments for n rows; bytes stand for every row
    method_keyword: str = ""  # the function's keyword that takes one of `methods`
    methods: tuple[str, ...] = ()
    default_methods: tuple[str | None, ...] = (None,)
    default_sizes: tuple[int, ...] = (1, 64, 4096)


def _secret() -> bytes:
    return random_rows(1, 32).tobytes()


def _secrets(rows: int) -> tuple[Any, ...]:
    return (random_rows(rows, 32),)


def _signed(rows: int) -> tuple[Any, ...]:
    (secret_keys, public_keys), messages = ed25519.generate(rows), random_rows(rows, MESSAGE_LENGTH)
    return public_keys, messages, ed25519.sign(secret_keys, messages)


def _scalars_and_points(rows: int) -> tuple[Any, ...]:
    return random_scalars(rows), edwards25519.mul_base(random_scalars(rows))


_ALL = (
    Operation(
        "verify",
        ed25519.verify,
        reference.ed25519.verify,
        _signed,
        method_keyword="method",
        methods=("auto", "each"),
        default_methods=("auto", "each"),
        default_sizes=(1, 64, 4096, 32768),
    ),
    # Signing and exchange use one secret key for all rows. With a key for each, the peers would also be
    # timed on deriving its public key.
    Operation(
        "sign",
        ed25519.sign,
        reference.ed25519.sign,
        lambda rows: (_secret(), random_rows(rows, MESSAGE_LENGTH)),
    ),
    Operation("keygen", ed25519.public_key, reference.ed25519.public_key, _secrets),
    Operation(
        "x25519-exchange",
        x25519.exchange,
        reference.x25519.exchange,
        lambda rows: (_secret(), x25519.generate(rows).public_keys),
    ),
    Operation("x25519-keygen", x25519.public_key, reference.x25519.public_key, _secrets),
    Operation(
        "kummer-exchange",
        kummer.exchange,
        reference.kummer.exchange,
        lambda rows: (kummer.generate(1).secret_keys.tobytes(), kummer.generate(rows).public_keys),
    ),
    Operation("kummer-keygen", kummer.public_key, reference.kummer.public_key, _secrets),
    Operation(
        "mul-base",
        edwards25519.mul_base,
        reference.edwards25519.mul_base,
        lambda rows: (random_scalars(rows),),
    ),
    Operation("mul", edwards25519.mul, reference.edwards25519.mul, _scalars_and_points),
    Operation(
        "double-mul",
        edwards25519.double_mul_base_vartime,
        reference.edwards25519.double_mul_base_vartime,
        lambda rows: (random_scalars(rows), *_scalars_and_points(rows)),
        method_keyword="strategy",
        methods=("auto", "naf", "jsf", "separate", "window"),
        default_methods=("auto",),
    ),
    Operation("msm", edwards25519.msm_vartime, reference.edwards25519.mul, _scalars_and_points),
)
OPERATIONS = {operation.name: operation for operation in _ALL}
