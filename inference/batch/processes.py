"""Shares blocks among the processes that `accelerate launch` or `torchrun` started."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import Any

from ...core.errors import InputError
from ...extras import require
from .journal import Block

Work = Callable[[Block], Block]
Mapper = Callable[[Iterable[Block]], Iterator[Block]]


@contextmanager
def share_work(work: Work) -> Iterator[Mapper | None]:
    """Give the first process a function that runs `work` on blocks, in order, in all processes.

    The other processes work until the first leaves the context, and then get `None`. Only the
    first reads and writes, so the machines need no common file system.
    """
    if "RANK" not in os.environ or int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield lambda blocks: map(work, blocks)
        return

    require("train", purpose="Labelling in several processes", modules=("torch",))
    import torch.distributed as dist

    # Blocks are Python objects, so Gloo carries them even between GPUs. The timeout is long because
    # the first process may wait for its input. The others still notice at once if it dies.
    dist.init_process_group("gloo", timeout=timedelta(days=7))
    try:
        if dist.get_rank() > 0:
            while _run_round(work, None) is not None:
                pass
            yield None
            return
        try:
            yield lambda blocks: _map_in_rounds(work, iter(blocks), dist.get_world_size())
        except (InputError, OSError):
            # These arise between rounds. After any other error, the launcher ends the others.
            _run_round(work, [None] * dist.get_world_size())
            raise
        _run_round(work, [None] * dist.get_world_size())
    finally:
        dist.destroy_process_group()


def _map_in_rounds(work: Work, blocks: Iterator[Block], size: int) -> Iterator[Block]:
    while shares := list(islice(blocks, size)):
        results = _run_round(work, shares + [[]] * (size - len(shares))) or []
        for result in results[: len(shares)]:
            if isinstance(result, InputError):
                raise result
            yield result


def _run_round(work: Work, shares: list[Any] | None) -> list[Any] | None:
    """Hand one block to each process and gather the results. A share of `None` means stop."""
    import torch.distributed as dist

    received: list[Any] = [None]
    dist.scatter_object_list(received, shares, src=0)
    if received[0] is None:
        return None
    result: Block | InputError
    try:
        result = work(received[0])
    except InputError as error:
        result = error
    results: list[Any] = [None] * dist.get_world_size()
    dist.gather_object(result, results if dist.get_rank() == 0 else None, dst=0)
    return results
