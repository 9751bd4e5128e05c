"""The processes that train together: one, or as many as torchrun starts."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import torch

# Imported later, as an optimizer would, it keeps the process group in its default arguments.
# The group's threads then outlive it, and may abort the process while Python exits.
import torch.distributed.nn
from torch import distributed, nn

T = TypeVar("T")
R = TypeVar("R")

_MAX_HELPERS = 8


@dataclass(frozen=True)
class DistributedContext:
    """Only the leader touches checkpoints and outputs, so machines need no disk in common."""

    device: str = "cpu"
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    @contextmanager
    def helpers(self, light: bool) -> Iterator[int]:
        """How many processes draw batches. A CPU gives up a thread only for a light network."""
        if self.device != "cpu":
            yield min(len(os.sched_getaffinity(0)) - 1, _MAX_HELPERS)
            return
        threads = torch.get_num_threads()
        spared = int(light and threads > 1)
        torch.set_num_threads(threads - spared)
        try:
            yield spared
        finally:
            torch.set_num_threads(threads)

    def synchronised(self, network: nn.Module) -> nn.Module:
        """The network, with its gradients averaged over all processes."""
        return nn.parallel.DistributedDataParallel(network) if self.size > 1 else network

    def from_leader(self, get: Callable[[], T]) -> T:
        box: list[Any] = [get() if self.leads else None]
        if self.size > 1:
            distributed.broadcast_object_list(box)
        return box[0]

    def share_out(self, work: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
        """Each process works on some of the items, and all get every result, in order."""
        if self.size == 1:
            return work(items)
        shares: list[Any] = [None] * self.size
        distributed.all_gather_object(shares, work(items[self.rank :: self.size]))
        return [shares[index % self.size][index // self.size] for index in range(len(items))]


@contextmanager
def distributed_context(device: str) -> Iterator[DistributedContext]:
    """Under torchrun, each of a machine's processes takes a GPU of its own."""
    if not distributed.is_torchelastic_launched():
        yield DistributedContext(device)
        return
    if device != "cpu":
        device = f"cuda:{os.environ['LOCAL_RANK']}"
        torch.cuda.set_device(device)
    distributed.init_process_group("gloo" if device == "cpu" else "nccl")
    if distributed.get_rank():
        logging.getLogger("skeleton_ar").setLevel(logging.ERROR)  # the leader speaks for all
    try:
        yield DistributedContext(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
