"""Read, hash and parse a large file on a thread each, so that the caller's only has to use the blocks."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from lanecurve import _engine, _native

from . import blocks
from .blocks import Block
from .inputs import Input

_Item = TypeVar("_Item")

_AHEAD = 2  # how many chunks or blocks a stage may have ready
_FEW_BLOCKS = 4  # a file of no more is not worth the threads


def in_stages(
    source: Input,
    chunks: Iterator[bytes],
    hashed: Callable[[Iterator[bytes]], Iterator[bytes]],
    parse: Callable[[Iterator[bytes]], Iterator[Block]],
) -> Iterator[Block]:
    """The same blocks and errors as `parse(hashed(chunks))`, in the same order.

    `parse` must not look at a block again once it has given it: the caller may be writing to it.
    """
    # A pipe has no size. It stays on the caller's thread, the only one where Ctrl-C can end a wait for it.
    if _engine.current().threads == 1 or (source.size or 0) <= _FEW_BLOCKS * blocks.BLOCK_BYTES:
        yield from parse(hashed(chunks))
        return
    # The reader is shut down first. That also stops a parser that is still far from the end of its block.
    with (
        ThreadPoolExecutor(1, "lanecurve-parse") as parser,
        ThreadPoolExecutor(1, "lanecurve-hash") as hasher,
        ThreadPoolExecutor(1, "lanecurve-read") as reader,
    ):
        yield from _made_on(parser, parse(_made_on(hasher, hashed(_made_on(reader, chunks)))))


def _made_on(thread: ThreadPoolExecutor, items: Iterator[_Item]) -> Iterator[_Item]:
    def make_next() -> _Item | None:
        return next(items, None)

    pending = deque(thread.submit(make_next) for _ in range(_AHEAD))
    while (item := _native.wait_for(pending.popleft(), _engine.stop_if_abandoned)) is not None:
        pending.append(thread.submit(make_next))
        yield item
