"""Uploaded collections being titled in the background. They live in memory, and go when the server stops."""

import logging
import secrets
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from fastapi import HTTPException

from titlesmith.paper import Paper, Result
from titlesmith.web.desk import Desk
from titlesmith.web.lane import Lane
from titlesmith.web.schema import Wishes

MAX_WAITING = 3
MAX_KEPT = 8
_log = logging.getLogger(__name__)


@dataclass
class Export:
    name: str
    papers: list[Paper]
    n: int
    id: str = field(default_factory=secrets.token_urlsafe)
    results: list[Result] = field(default_factory=list)
    started: float | None = None
    stopped: bool = False
    work: Future[None] = field(default_factory=Future)

    def progress(self) -> dict[str, Any]:
        over = self.work.done()  # before counting, so that the last count is never one short
        done, total = len(self.results), len(self.papers)
        state = "done" if done == total else "stopped" if over else "running" if self.started else "waiting"
        left = (time.monotonic() - self.started) / done * (total - done) if done and self.started else None
        failed = sum(bool(result.error) for result in self.results[:done])
        counts = {"total": total, "done": done, "failed": failed, "seconds_left": left}
        return {"id": self.id, "name": self.name, "state": state, **counts}

    def rows(self) -> list[Result]:
        """A row for every record, even if the work was stopped."""
        done = list(self.results)
        reason = "Not titled: the work was stopped before this record."
        return done + [Result(replace(paper, error=paper.error or reason)) for paper in self.papers[len(done) :]]

    def stop(self) -> None:
        self.stopped = True
        self.work.cancel()


class Exports:
    """One at a time, with only a few of its papers in the model's queue, so a single request is soon at the front."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._lane = Lane("exports", 1, MAX_WAITING)
        self._kept: dict[str, Export] = {}
        self._closed = False

    def start(self, name: str, papers: list[Paper], wishes: Wishes) -> Export:
        export, titling, title = Export(name, papers, wishes.n), self._desk.titling, self._desk.titles_for(wishes)
        export.work = self._lane.admit(lambda: self._title(export, titling, title))
        self._kept[export.id] = export
        for old in [kept for kept in self._kept.values() if kept.work.done()][:-MAX_KEPT]:
            del self._kept[old.id]
        return export

    def find(self, id: str) -> Export:
        if id not in self._kept:
            raise HTTPException(404, "The server no longer has this table. Drop the file again.")
        return self._kept[id]

    def close(self) -> None:
        self._closed = True
        for export in self._kept.values():
            export.stop()
        self._lane.close()

    def _title(self, export: Export, titling: Lane, title: Callable[[Paper], Result]) -> None:
        export.started = time.monotonic()
        queued: deque[Future[Result]] = deque()
        try:
            for paper in export.papers:
                if export.stopped:
                    break
                queued.append(titling.submit(partial(title, paper)))
                # One more than there are threads, so that none idles while the oldest paper is finished.
                if len(queued) > titling.workers:
                    export.results.append(queued.popleft().result())
            export.results.extend(future.result() for future in queued)
        except Exception:
            if not self._closed:  # a server that stops cuts short the papers in hand
                _log.exception("Titling an export failed.")
