"""Pools for the papers of a corpus, kept on disk as they are made. Evaluation and ranker training start from these."""

import logging
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from titlesmith.domains import sort_categories
from titlesmith.generation.decoding import Decoding
from titlesmith.generation.engine import RememberingEngine
from titlesmith.generation.generator import Adviser, Generator
from titlesmith.models.folder import ModelFolder
from titlesmith.models.runtime import share_threads
from titlesmith.options import Options
from titlesmith.paper import Paper, Pool
from titlesmith.threads import map_lazily

log = logging.getLogger(__name__)

SEARCHES = "searches.sqlite"
_REPORT_SECONDS = 60


class CorpusPools:
    def __init__(self, model: ModelFolder, folder: Path, device: str = "auto", threads: int | None = None) -> None:
        self.model = model
        self._engine = RememberingEngine(model, device, *share_threads(threads), folder / SEARCHES)

    def __call__(
        self,
        papers: Sequence[Paper],
        options: Options,
        decoding: Decoding | None = None,
        adviser: Adviser | None = None,
    ) -> Iterator[Pool]:
        generator = Generator(self._engine, self.model, decoding)

        def pool(paper: Paper) -> Pool:
            return generator.pool([paper.abstract or ""], sort_categories(paper.domain)[0], options, adviser)

        reported = time.monotonic()
        for count, found in enumerate(map_lazily(pool, papers, self._engine.capacity), 1):
            if time.monotonic() > reported + _REPORT_SECONDS:
                reported = time.monotonic()
                log.info("Candidates for %d of %d abstracts.", count, len(papers))
            yield found
