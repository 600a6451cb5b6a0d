"""The same workloads on other libraries, each by its quickest interface, from bytes to result."""

import contextlib
import functools
import importlib
import itertools
import platform
from collections.abc import Callable
from typing import Any, NamedTuple

from ._operations import IN_STANDARD_LIBRARY
from ._timing import Trial
from ._workloads import Workload

ROWS = 256  # peers take one row a call, so timing more rows would not change their rate

_Loops = dict[str, Callable[..., Any]]  # for each operation, a function that loops over its rows


def _verifier(check: Callable[[bytes, bytes, bytes], object], refusal: type[Exception]) -> Callable[..., Any]:
    """Turn a check of one row, which raises `refusal`, into a loop that gives a bool for each row."""

    def verify(key: bytes, message: bytes, signature: bytes) -> bool:
        try:
            check(key, message, signature)
        except refusal:
            return False
        return True

    return lambda *columns: list(map(verify, *columns))


def _pynacl() -> _Loops:
    sodium = importlib.import_module("nacl.bindings")
    forged = importlib.import_module("nacl.exceptions").BadSignatureError
    add = sodium.crypto_core_ed25519_add
    mul, mul_base = sodium.crypto_scalarmult_ed25519_noclamp, sodium.crypto_scalarmult_ed25519_base_noclamp

    def sign(seed: bytes, messages: list[bytes]) -> list[bytes]:
        secret = sodium.crypto_sign_seed_keypair(seed)[1]
        return [sodium.crypto_sign(message, secret)[:64] for message in messages]

    def double_mul(a: list[bytes], b: list[bytes], points: list[bytes]) -> list[bytes]:
        return list(map(add, map(mul_base, a), map(mul, b, points)))

    return {
        "verify": _verifier(lambda key, message, sig: sodium.crypto_sign_open(sig + message, key), forged),
        "sign": sign,
        "keygen": lambda seeds: [sodium.crypto_sign_seed_keypair(seed)[0] for seed in seeds],
        "x25519-exchange": lambda secret, peers: [sodium.crypto_scalarmult(secret, peer) for peer in peers],
        "x25519-keygen": lambda secrets: list(map(sodium.crypto_scalarmult_base, secrets)),
        "open-boxes": lambda secret, senders, nonces, boxes: [
            sodium.crypto_box_open(box, nonce, sender, secret)
            for sender, nonce, box in zip(senders, nonces, boxes, strict=True)
        ],
        "decode-points": lambda rows: list(filter(sodium.crypto_core_ed25519_is_valid_point, rows)),
        "relations": lambda sums, *terms: list(map(bytes.__eq__, sums, double_mul(*terms))),
        "mul-base": lambda a: list(map(mul_base, a)),
        "mul": lambda a, points: list(map(mul, a, points)),
        "double-mul": double_mul,
        "msm": lambda a, points: functools.reduce(add, map(mul, a, points)),
    }


def _cryptography() -> _Loops:
    ed25519 = importlib.import_module("cryptography.hazmat.primitives.asymmetric.ed25519")
    x25519 = importlib.import_module("cryptography.hazmat.primitives.asymmetric.x25519")
    forged = importlib.import_module("cryptography.exceptions").InvalidSignature
    signer, verifier = (
        ed25519.Ed25519PrivateKey.from_private_bytes,
        ed25519.Ed25519PublicKey.from_public_bytes,
    )
    own, peer = x25519.X25519PrivateKey.from_private_bytes, x25519.X25519PublicKey.from_public_bytes
    if not hasattr(ed25519.Ed25519PublicKey, "public_bytes_raw"):
        raise ImportError("cryptography is older than 40")
    return {
        "verify": _verifier(lambda key, message, mark: verifier(key).verify(mark, message), forged),
        "sign": lambda seed, messages: list(map(signer(seed).sign, messages)),
        "keygen": lambda seeds: [signer(seed).public_key().public_bytes_raw() for seed in seeds],
        "x25519-exchange": lambda secret, peers: list(map(own(secret).exchange, map(peer, peers))),
        "x25519-keygen": lambda secrets: [own(secret).public_key().public_bytes_raw() for secret in secrets],
    }


def _row_by_row(function: Callable[..., Any], *columns: Any) -> list[Any]:
    return list(
        map(function, *(itertools.repeat(each) if isinstance(each, bytes) else each for each in columns))
    )


_LIBRARIES = {"PyNaCl": ("nacl", _pynacl), "cryptography": ("cryptography", _cryptography)}


class Peer(NamedTuple):
    version: str
    operations: _Loops


def installed() -> dict[str, Peer]:
    found = {}
    for library, (package, loops) in _LIBRARIES.items():
        with contextlib.suppress(ImportError):
            found[library] = Peer(importlib.import_module(package).__version__, loops())
    standard: _Loops = {
        each.name: functools.partial(_row_by_row, each.reference) for each in IN_STANDARD_LIBRARY
    }
    return found | {"standard library": Peer(platform.python_version(), standard)}


def trials(load: Workload) -> list[Trial]:
    """A trial for each installed peer that has this operation."""
    name, inputs = load.operation.name, load.as_bytes()
    return [
        Trial(name, library, version, load.rows, functools.partial(loops[name], *inputs), load.is_right)
        for library, (version, loops) in installed().items()
        if name in loops
    ]
