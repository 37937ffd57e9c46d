"""A generator and a ranker under test. Its titles are those of `suggest`, kept on disk as they are made."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from titlesmith.generation.corpus_pools import CorpusPools
from titlesmith.models.folder import open_models
from titlesmith.models.runtime import share_threads
from titlesmith.options import Options
from titlesmith.paper import Paper, Pool, Suggestion
from titlesmith.ranking.order import different, judge, ranked
from titlesmith.ranking.ranker import Ranker, load_ranker

ORDERS = ("generator", "ranker", "combined")
Shown = list[list[Suggestion]]
"""For each paper, its titles, best first."""


class System:
    def __init__(self, name: str, ranker: str | None, folder: Path, device: str, threads: int | None) -> None:
        self.name = name
        self.generator, self.ranker_folder = open_models(name, ranker)
        self.where = (folder, device, threads)

    @cached_property
    def pools(self) -> CorpusPools:
        return CorpusPools(self.generator, *self.where)

    @cached_property
    def ranker(self) -> Ranker:
        workers, threads_each = share_threads(self.where[2])
        return load_ranker(self.ranker_folder, workers * threads_each)

    def unload(self) -> None:
        for part in "pools", "ranker":
            vars(self).pop(part, None)

    def judge(self, titles: Sequence[str], pool: Pool, options: Options) -> list[Suggestion]:
        return judge(titles, pool, self.ranker, options) if titles else []

    def orders(self, papers: Sequence[Paper], options: Options | None = None) -> dict[str, Shown]:
        """The titles that each `--rank-by` shows, all from one pool for each paper."""
        options = options or Options()
        shown: dict[str, Shown] = {order: [] for order in ORDERS}
        for pool in self.pools(papers, options, adviser=self.ranker.word_chances):
            judged = self.judge([candidate.title for candidate in pool.candidates], pool, options)
            for order in ORDERS:
                shown[order].append(different(ranked(judged, pool, order), options.n))
        return shown


def first_titles(shown: Shown) -> list[str]:
    """A paper that got no title counts, with a score of nought."""
    return [titles[0].title if titles else "" for titles in shown]
