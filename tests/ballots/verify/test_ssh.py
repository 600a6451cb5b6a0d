"""SSH signatures, with `ssh-keygen` as the signer and as the oracle."""

import base64
import subprocess
from pathlib import Path

import numpy as np
import pytest

from lanecurve import Messages, ed25519
from lanecurve._columns import run_of
from lanecurve.ballots._verify.ssh import SshFault, ssh_signed

pytestmark = pytest.mark.posix
MESSAGE = b'{"choice": "yes"}\n'


def keygen(*words, given=b""):
    return subprocess.run(["ssh-keygen", "-q", *words], input=given, capture_output=True)


def signed(name="alice", *options, kind="ed25519", namespace="agm", message=MESSAGE):
    if not Path(name).exists():
        keygen("-t", kind, "-N", "", "-f", name)
    return keygen("-Y", "sign", "-n", namespace, "-f", name, *options, given=message).stdout


def read(cells, messages=None):
    """Each cell's fault, and whether it verifies under alice's key."""
    keys = np.tile(ed25519.load_public_keys(Path("alice.pub").read_bytes()).value, (len(cells), 1))
    found = ssh_signed(keys, run_of(messages or [MESSAGE] * len(cells)), run_of(cells), "agm")
    return found.faults.tolist(), ed25519.verify(keys, Messages._of(found.signed), found.signatures).tolist()


def test_every_way_to_write_a_good_one():
    block = signed()
    breaks = [block.replace(b"\n", other) for other in (b"\r\n", b" ", b"\\n", b"")]
    cells = [block, signed("alice", "-O", "hashalg=sha256"), b"".join(block.splitlines()[1:-1]), *breaks]
    assert read(cells) == ([SshFault.NONE] * 7, [True] * 7)
    assert read([signed(message=b""), block, block], [b"", None, MESSAGE[:-1]])[1] == [True, False, False]


def test_each_fault_is_told_apart():
    block = signed()
    cases = [
        (signed("bob"), SshFault.OTHER_KEY),
        (signed(namespace="git"), SshFault.OTHER_NAMESPACE),
        (signed(namespace="agm2"), SshFault.OTHER_NAMESPACE),
        (signed("carol", kind="ecdsa"), SshFault.NOT_ED25519),
        *((cell, SshFault.NOT_SSH) for cell in (None, b"", b"00" * 64, block[:205], block + block)),
    ]
    assert read([cell for cell, _ in cases]) == ([fault for _, fault in cases], [False] * len(cases))


def test_no_damaged_blob_passes():
    blob = base64.b64decode(b"".join(signed().splitlines()[1:-1]))
    damaged = [
        blob[:at] + bytes([blob[at] ^ bit]) + blob[at + 1 :] for at in range(len(blob)) for bit in (1, 128)
    ]
    damaged += [blob[:size] for size in range(len(blob))] + [blob + b"\0"]
    assert read([base64.b64encode(each) for each in [blob, *damaged]])[1] == [True] + [False] * len(damaged)


def test_the_reserved_field_is_ignored_as_openssh_ignores_it():
    blob = base64.b64decode(b"".join(signed().splitlines()[1:-1])).replace(b"agm\0\0\0\0", b"agm\0\0\0\1x")
    block = b"-----BEGIN SSH SIGNATURE-----\n" + base64.encodebytes(blob) + b"-----END SSH SIGNATURE-----\n"
    Path("ballot.sig").write_bytes(block)
    assert keygen("-Y", "check-novalidate", "-n", "agm", "-s", "ballot.sig", given=MESSAGE).returncode == 0
    assert read([block])[1] == [True]
