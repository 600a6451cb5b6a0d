"""What can be timed: each operation's inputs, its fast function, and the reference that checks it."""

import base64
import binascii
import functools
import hashlib
import hmac
import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .. import _text, ed25519, edwards25519, field, hashes, kummer, reference, ristretto255, scalars, x25519
from .._engine import random_rows
from ..reference import _poly1305, _salsa20

MESSAGE_LENGTH = 64
_DST = b"lanecurve bench"
_LOGS_BELOW = 1024
_DISTINCT_BOXES = 16  # sealing one in plain Python takes a millisecond


class Operation(NamedTuple):
    name: str
    function: Callable[..., Any]
    reference: Callable[..., Any]  # computes one row, from bytes
    inputs: Callable[[int], tuple[Any, ...]]  # makes the arguments for n rows; bytes stand for every row
    method_keyword: str = ""  # the function's keyword that takes one of `methods`
    methods: tuple[str, ...] = ()
    default_methods: tuple[str | None, ...] = (None,)
    default_sizes: tuple[int, ...] = (1, 64, 4096)


def _secret() -> bytes:
    return random_rows(1, 32).tobytes()


def _secrets(rows: int) -> tuple[Any, ...]:
    return (random_rows(rows, 32),)


def _messages(rows: int) -> tuple[Any, ...]:
    return (random_rows(rows, MESSAGE_LENGTH),)


def _secret_and_messages(rows: int) -> tuple[Any, ...]:
    return _secret(), *_messages(rows)


def as_matrix(rows: list[bytes]) -> Any:
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)


def _signed(rows: int) -> tuple[Any, ...]:
    (secret_keys, public_keys), messages = ed25519.generate(rows), random_rows(rows, MESSAGE_LENGTH)
    return public_keys, messages, ed25519.sign(secret_keys, messages)


def _box(key: bytes, nonce: bytes) -> bytes:
    """A box whose text is all zeros, so that its ciphertext is the stream."""
    stream = _salsa20.xsalsa20(key, nonce, 32 + MESSAGE_LENGTH)
    return _poly1305.poly1305(stream[:32], stream[32:]) + stream[32:]


def _boxes(rows: int) -> tuple[Any, ...]:
    """Opening treats each row alone, so the repeats do not speed it up."""
    secret, distinct = _secret(), min(rows, _DISTINCT_BOXES)
    senders, nonces = x25519.generate(distinct).public_keys, random_rows(distinct, 24)
    keys = x25519.box_keys(secret, senders).value
    boxes = as_matrix(list(map(_box, map(bytes, keys), map(bytes, nonces))))
    return secret, *(column[np.arange(rows) % distinct] for column in (senders, nonces, boxes))


def _schemes() -> Iterator[Operation]:
    """Signing and exchange use one secret key for all rows.

    With a key for each, the peers would also be timed on deriving its public key.
    """
    yield Operation(
        "verify",
        ed25519.verify,
        reference.ed25519.verify,
        _signed,
        method_keyword="method",
        methods=("auto", "each"),
        default_methods=("auto", "each"),
        default_sizes=(1, 64, 4096, 32768),
    )
    yield Operation("sign", ed25519.sign, reference.ed25519.sign, _secret_and_messages)
    yield Operation("keygen", ed25519.public_key, reference.ed25519.public_key, _secrets)
    yield from _exchange("x25519", x25519, reference.x25519)
    yield from _exchange("kummer", kummer, reference.kummer)
    yield Operation("open-boxes", x25519.open_boxes, reference.x25519.open_boxes, _boxes)


def _exchange(name: str, fast: Any, slow: Any) -> Iterator[Operation]:
    def secret_and_peers(rows: int) -> tuple[Any, ...]:
        return fast.generate(1).secret_keys.tobytes(), fast.generate(rows).public_keys

    yield Operation(f"{name}-exchange", fast.exchange, slow.exchange, secret_and_peers)
    yield Operation(f"{name}-keygen", fast.public_key, slow.public_key, _secrets)


def _group(prefix: str, fast: Any, slow: Any) -> Iterator[Operation]:
    def points(rows: int) -> Any:
        return fast.mul_base(scalars.random(rows))

    def products(rows: int) -> tuple[Any, ...]:
        return scalars.random(rows), points(rows)

    def relations(rows: int) -> tuple[Any, ...]:
        a, (b, q) = scalars.random(rows), products(rows)
        return fast.double_mul_base_vartime(a, b, q), a, b, q

    def small_multiples(rows: int) -> tuple[Any, ...]:
        return (fast.mul_base(scalars.from_ints(np.random.default_rng().integers(0, _LOGS_BELOW, rows))),)

    def point(encoding: bytes) -> Any:
        return slow.decode(encoding).value

    def product(a: bytes, p: bytes) -> Any:
        return slow.mul(a, point(p))

    yield Operation(f"{prefix}mul-base", fast.mul_base, slow.mul_base, lambda rows: (scalars.random(rows),))
    yield Operation(f"{prefix}mul", fast.mul, product, products)
    yield Operation(f"{prefix}decode-points", fast.decode, point, lambda rows: (points(rows).encode(),))
    yield Operation(f"{prefix}encode-points", fast.encode, point, lambda rows: (points(rows),))
    yield Operation(
        f"{prefix}hash-to-group",
        functools.partial(fast.hash_to_group, dst=_DST),
        functools.partial(slow.hash_to_group, dst=_DST),
        _messages,
    )
    yield Operation(
        f"{prefix}relations",
        lambda r, a, b, q: fast.equals_vartime(r, [(a, fast.BASE), (b, q)]),
        lambda r, a, b, q: slow.equals_vartime(point(r), [(a, slow.BASE), (b, point(q))]),
        relations,
    )
    if fast is ristretto255:  # the rest run the same code in both groups
        return
    yield Operation(
        "double-mul",
        fast.double_mul_base_vartime,
        lambda a, b, q: slow.double_mul_base_vartime(a, b, point(q)),
        lambda rows: (scalars.random(rows), *products(rows)),
        method_keyword="strategy",
        methods=("auto", "naf", "jsf", "separate", "window"),
        default_methods=("auto",),
    )
    yield Operation("msm", fast.msm_vartime, product, products)
    yield Operation(
        "small-log",
        functools.partial(fast.small_log_vartime, below=_LOGS_BELOW),
        lambda p: slow.small_log_vartime(point(p), below=_LOGS_BELOW),
        small_multiples,
    )


def _field_product(x: bytes, y: bytes) -> Any:
    return reference.field.decode(x).value * reference.field.decode(y).value


def _hashes_and_text() -> Iterator[Operation]:
    """Their references are in Python's standard library, which is also their peer."""

    def digest(name: str) -> Callable[[bytes], bytes]:
        new = getattr(hashlib, name)
        return lambda message: new(message).digest()

    def decoding(
        encoding: Any, encode: Callable[[bytes], bytes], decode: Callable[[bytes], bytes]
    ) -> Operation:
        return Operation(
            f"decode-{encoding}",
            functools.partial(_text.decode, encoding=encoding, width=32),
            decode,
            lambda rows: (as_matrix([encode(bytes(key)) for key in random_rows(rows, 32)]),),
        )

    for name in ("sha256", "sha512", "blake2b"):
        yield Operation(name, getattr(hashes, name), digest(name), _messages)
    yield Operation(
        "hmac", hashes.hmac, lambda key, text: hmac.digest(key, text, "sha256"), _secret_and_messages
    )
    yield Operation(
        "hkdf",
        functools.partial(hashes.hkdf, length=32),
        lambda secret: hmac.digest(hmac.digest(b"", secret, "sha256"), b"\1", "sha256"),
        _secrets,
    )
    yield decoding("hex", binascii.hexlify, binascii.unhexlify)
    yield decoding("base64", base64.b64encode, binascii.a2b_base64)


IN_STANDARD_LIBRARY = list(_hashes_and_text())
OPERATIONS = {
    operation.name: operation
    for operation in (
        *_schemes(),
        *_group("", edwards25519, reference.edwards25519),
        *_group("ristretto255-", ristretto255, reference.ristretto255),
        Operation(
            "field-product", operator.mul, _field_product, lambda n: (field.random(n), field.random(n))
        ),
        *IN_STANDARD_LIBRARY,
    )
}
