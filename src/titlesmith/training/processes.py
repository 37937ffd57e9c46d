"""What the processes of a `torchrun` or `accelerate launch` do between steps. Alone, a process does it all."""

import atexit
import os
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

from accelerate import PartialState
from torch import distributed

from titlesmith.training.precision import choose_device

Item = TypeVar("Item")
Made = TypeVar("Made")

_PATIENCE = timedelta(days=30)


def is_first() -> bool:
    """Whether this is the process that writes the folder and reports progress."""
    return os.environ.get("RANK", "0") == "0"


def own_threads(threads: int | None) -> int | None:
    """By default, a machine's processes share its cores."""
    here = int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
    if threads or here == 1:
        return threads
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores // here)


class Processes:
    def __init__(self, device: str) -> None:
        self._group = _patient_group(choose_device(device)) if int(os.environ.get("WORLD_SIZE", "1")) > 1 else None

    def share(self, make: Callable[[Sequence[Item]], list[Made]], items: Sequence[Item]) -> list[Made]:
        """`make(items)`. Each process makes a share, and each gets the whole."""
        if self._group is None:
            return make(items)
        count = distributed.get_world_size()
        shares: list[Any] = [None] * count
        distributed.all_gather_object(shares, make(items[distributed.get_rank() :: count]), self._group)
        return [shares[at % count][at // count] for at in range(len(items))]

    def wait(self) -> None:
        if self._group is not None:
            distributed.barrier(self._group)


@cache
def _patient_group(device: str) -> Any:
    """The Trainer's own group gives up on a process after half an hour, and candidates can take far longer."""
    PartialState(cpu=device == "cpu")  # joins that group, as the Trainer would
    atexit.register(distributed.destroy_process_group)
    return distributed.new_group(backend="gloo", timeout=_PATIENCE)
