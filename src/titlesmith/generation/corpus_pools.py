"""Pools for the papers of a corpus, kept on disk as they are made. Evaluation and ranker training start from these."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from titlesmith.domains import sort_categories
from titlesmith.generation.decoding import Decoding
from titlesmith.generation.engine import RememberingEngine
from titlesmith.generation.generator import Generator
from titlesmith.models.folder import ModelFolder
from titlesmith.models.runtime import share_threads
from titlesmith.options import Options
from titlesmith.paper import Paper, Pool

log = logging.getLogger(__name__)

SEARCHES = "searches.sqlite"
_REPORT_SECONDS = 60


class CorpusPools:
    def __init__(self, model: ModelFolder, folder: Path, device: str = "auto", threads: int | None = None) -> None:
        self.model = model
        self._workers, threads_each = share_threads(threads)
        self._engine = RememberingEngine(model, device, self._workers, threads_each, folder / SEARCHES)

    def __call__(self, papers: Sequence[Paper], options: Options, decoding: Decoding | None = None) -> list[Pool]:
        generator = Generator(self._engine, self.model, decoding)

        def pool(paper: Paper) -> Pool:
            return generator.pool([paper.abstract or ""], sort_categories(paper.domain)[0], options)

        pools, reported = [], time.monotonic()
        threads = ThreadPoolExecutor(self._workers + (self._workers > 1))
        try:
            for found in threads.map(pool, papers):
                pools.append(found)
                if time.monotonic() > reported + _REPORT_SECONDS:
                    reported = time.monotonic()
                    log.info("Candidates for %d of %d abstracts.", len(pools), len(papers))
        finally:
            threads.shutdown(cancel_futures=True)
        return pools
