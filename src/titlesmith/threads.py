"""Working on several papers at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")


def map_lazily(function: Callable[[Given], Made], items: Iterable[Given], at_once: int) -> Iterator[Made]:
    """In order, and reading only a little ahead. `Executor.map` reads all its input first."""
    threads = ThreadPoolExecutor(at_once)
    waiting: deque[Future[Made]] = deque()
    try:
        for item in items:
            waiting.append(threads.submit(function, item))
            if len(waiting) > 2 * at_once:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        threads.shutdown(cancel_futures=True)
