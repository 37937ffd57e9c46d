"""A queue of bounded length in front of a few threads."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from fastapi import HTTPException, Request

Answer = TypeVar("Answer")


class Lane:
    """First come, first served. Each kind of work has a lane of its own, so quick work never waits for slow."""

    def __init__(self, work: str, workers: int, max_waiting: int) -> None:
        self.workers = workers
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix=work)
        self._places = threading.Semaphore(workers + max_waiting)
        self._full = f"The server is busy: its queue for {work} is full ({max_waiting} waiting). Try again shortly."

    def admit(self, work: Callable[[], Answer]) -> Future[Answer]:
        """Queue the work, or answer 503."""
        if not self._places.acquire(blocking=False):
            raise HTTPException(503, self._full, {"Retry-After": "5"})
        future = self.submit(work)
        future.add_done_callback(lambda _: self._places.release())
        return future

    def submit(self, work: Callable[[], Answer]) -> Future[Answer]:
        """Queue work for a caller that limits itself, and must not be turned away half done."""
        return self._threads.submit(work)

    async def answer(self, request: Request, work: Callable[[], Answer]) -> Answer:
        """Wait for the work without holding a thread. If the client leaves first, it gives up its place."""
        done = asyncio.wrap_future(self.admit(work))
        gone: asyncio.Future[Any] = asyncio.ensure_future(_disconnection(request))
        try:
            await asyncio.wait([done, gone], return_when=asyncio.FIRST_COMPLETED)
            if not done.done():
                raise HTTPException(499, "The client has left.")
            return done.result()
        finally:
            done.cancel()
            gone.cancel()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)


async def _disconnection(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
