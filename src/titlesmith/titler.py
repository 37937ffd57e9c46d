"""The pipeline: a paper, its pool of candidates, their scores, and the few that are shown."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from titlesmith.domains import parse_domain, tagged
from titlesmith.errors import TitlesmithError
from titlesmith.generation.engine import Engine
from titlesmith.generation.generator import Generator
from titlesmith.models.folder import open_models
from titlesmith.models.runtime import share_threads
from titlesmith.options import Options
from titlesmith.paper import Paper, Pool, Result, Suggestion
from titlesmith.ranking.order import different, judge, ranked
from titlesmith.ranking.ranker import Ranker, load_ranker
from titlesmith.readers.abstract import refusal
from titlesmith.readers.manuscripts import parts
from titlesmith.screening import MAX_TEXT_CHARS, warnings_about, why_no_title
from titlesmith.threads import map_lazily

Domain = str | Iterable[str] | None


class Titler:
    """Suggests titles. Load one and share it: it is thread-safe."""

    def __init__(self, generator: Generator, ranker: Ranker) -> None:
        self.generator = generator
        self.ranker = ranker
        self.capacity = generator.engine.capacity

    @classmethod
    def load(
        cls,
        model: str | Path = "base",
        *,
        ranker: str | Path | None = None,
        device: str = "auto",
        threads: int | None = None,
    ) -> "Titler":
        """A bundled model or a trained folder. The first use downloads its base model and converts it."""
        generator, ranker_folder = open_models(model, ranker)
        workers, threads_each = share_threads(threads)
        engine = Engine(generator, device, workers, threads_each)
        return cls(Generator(engine, generator), load_ranker(ranker_folder, threads_each))

    def suggest(self, abstract: str, domain: Domain = None, **options: Any) -> list[Suggestion]:
        """Titles for one abstract, best first. The options are those of `titlesmith.options.Options`."""
        result = self.title(Paper("abstract", abstract=abstract), parse_domain(domain), Options(**options))
        if result.error:
            raise TitlesmithError(result.error)
        for warning in result.warnings:
            warnings.warn(warning, stacklevel=2)
        return result.suggestions

    def suggest_many(self, papers: Iterable[Paper | str], domain: Domain = None, **options: Any) -> Iterator[Result]:
        """One result a paper, lazily and in order. `domain` is for the papers that have no categories of their own."""
        title = partial(self.title, domain=parse_domain(domain), options=Options(**options))
        numbered = (
            Paper(str(at), abstract=each) if isinstance(each, str) else each for at, each in enumerate(papers, 1)
        )
        return map_lazily(title, numbered, self.capacity)

    def score(self, title: str, abstract: str, domain: Domain = None, **options: Any) -> Suggestion:
        """Any title, judged as a suggestion would be."""
        chosen = Options(**options)
        pool = self.pool(Paper("abstract", abstract=abstract), parse_domain(domain), Options(n=1))
        return self.judge([title], pool, chosen)[0]

    def title(self, paper: Paper, domain: tuple[str, ...], options: Options) -> Result:
        """The whole pipeline for one paper. Whatever is wrong with it goes into the result."""
        paper = tagged(paper, domain)
        try:
            pool = self.pool(paper, paper.domain, options)
            paper = replace(paper, warnings=(*paper.warnings, *warnings_about(pool, options.n)))
            if not pool.candidates:
                raise TitlesmithError(why_no_title(pool))
            suggestions = self.judge([candidate.title for candidate in pool.candidates], pool, options)
        except TitlesmithError as error:
            return Result(replace(paper, error=str(error)))
        best_first = ranked(suggestions, pool, options.rank_by)
        notes, current = [], None
        try:
            current = self.judge([paper.title], pool, options)[0] if paper.title else None
        except TitlesmithError as error:
            notes.append(f"The paper's own title was not scored: {error}")
        paper = replace(paper, warnings=(*paper.warnings, *notes), error=None)
        return Result(paper, different(best_first, options.n), current)

    def pool(self, paper: Paper, domain: tuple[str, ...], options: Options) -> Pool:
        # A manuscript with no abstract can still be titled from its other sections.
        if (options.part == "abstract" or not paper.sections) and (cause := paper.error or refusal(paper.abstract)):
            raise TitlesmithError(cause)
        texts = parts(paper, options.part)
        if sum(map(len, texts)) > MAX_TEXT_CHARS:
            raise TitlesmithError(f"The text is too long: the limit is {MAX_TEXT_CHARS:,} characters.")
        return self.generator.pool(texts, domain, options, self.ranker.word_chances)

    def judge(self, titles: list[str], pool: Pool, options: Options) -> list[Suggestion]:
        return judge(titles, pool, self.ranker, options)
