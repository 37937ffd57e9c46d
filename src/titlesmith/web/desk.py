"""The one loaded model, and the queues in front of it."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Annotated

from fastapi import Depends, HTTPException, Request

from titlesmith.domains import parse_domain
from titlesmith.options import Options
from titlesmith.paper import Paper, Pool, Result, Suggestion
from titlesmith.readers.abstract import make_paper
from titlesmith.web.lane import Lane
from titlesmith.web.schema import Wishes

if TYPE_CHECKING:
    from titlesmith.titler import Titler


class Desk:
    """The page and the rules are served while the model still loads, which the first time takes a download."""

    def __init__(self, loading: "Future[Titler]", max_waiting: int) -> None:
        self._loading, self._max_waiting = loading, max_waiting
        self._titling: Lane | None = None
        self.scoring = Lane("scoring", 1, max_waiting)
        self.reading = Lane("reading files", 1, max_waiting)  # one, because PDFium is not thread-safe
        # The ranker weighs a title against the generator's own. Someone who edits should wait for those only once.
        self._pool = lru_cache(maxsize=8)(self._new_pool)

    @property
    def titler(self) -> "Titler":
        if not self._loading.done() or self._loading.exception():
            raise HTTPException(503, "The model is still loading. Try again shortly.", {"Retry-After": "2"})
        return self._loading.result()

    @property
    def titling(self) -> Lane:
        """First used on the event loop, so it is made only once."""
        self._titling = self._titling or Lane("titles", self.titler.capacity, self._max_waiting)
        return self._titling

    def titles_for(self, wishes: Wishes) -> Callable[[Paper], Result]:
        """Bad options are refused here, before they take a place in the queue."""
        return partial(self.titler.title, domain=parse_domain(wishes.domain), options=wishes.options())

    def score(self, title: str, abstract: str, wishes: Wishes) -> Suggestion:
        """The score that the title would have among the suggestions made with these wishes."""
        options = replace(wishes.options(), n=1)
        return self.titler.judge([title], self._pool(abstract, parse_domain(wishes.domain), options), options)[0]

    def _new_pool(self, abstract: str, domain: tuple[str, ...], options: Options) -> Pool:
        return self.titler.pool(make_paper("1", None, abstract), domain, options)

    def close(self) -> None:
        for lane in filter(None, (self._titling, self.scoring, self.reading)):
            lane.close()


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


AtDesk = Annotated[Desk, Depends(_desk)]
