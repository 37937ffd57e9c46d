"""From a paper's text to a pool of faithful, different titles that meet the constraints."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from titlesmith.forms import FORM_TOKENS, coined_name
from titlesmith.generation.decoding import Decoding
from titlesmith.generation.engine import Engine, Input
from titlesmith.generation.prompt import Prompter
from titlesmith.generation.search import Hypothesis, Search
from titlesmith.generation.sieve import Sieve, shortenings
from titlesmith.generation.steering import Steering, WordChances
from titlesmith.generation.tidying import tidy
from titlesmith.models.folder import ModelFolder, TextFormat
from titlesmith.notation import to_plain, to_unicode
from titlesmith.options import Options
from titlesmith.paper import Candidate, Pool
from titlesmith.words import words

Adviser = Callable[[Pool], WordChances]


class Generator:
    def __init__(self, engine: Engine, model: ModelFolder, decoding: Decoding | None = None) -> None:
        self.engine = engine
        self.prompter = Prompter(engine.tokenizer, TextFormat(**model.manifest.settings["text_format"]))
        self.decoding = decoding or Decoding(**model.manifest.settings["decoding"])

    def pool(
        self, parts: Sequence[str], domain: Sequence[str], options: Options, adviser: Adviser | None = None
    ) -> Pool:
        """Search until there are `options.n` titles or no search is left, and then once more as `adviser` says."""
        # A term that stands in the input is one that the model may copy by itself.
        required = options.constraints.require
        parts = [f"{', '.join(required)}.", *parts] if required else parts
        source = self.prompter.source(parts, domain)
        given = Input(source.ids)
        steering = Steering(self.prompter, self.decoding, options.constraints)
        sieve = Sieve(" ".join(parts), options)

        evidence = sieve.add(self._drafts(given, steering.first()))
        for search in steering.further(sieve.likeliest):
            if len(sieve.kept) >= options.n:
                break
            sieve.add(self._drafts(given, search))
        if len(sieve.kept) < options.n and (options.constraints.max_words or options.constraints.max_chars):
            sieve.add_shortenings()
        evidence = evidence or [Candidate(to_unicode(each.title), each.likelihood) for each in sieve.kept.values()]
        varied = self.decoding.strategy == "forms"
        pool = Pool(sieve.source, evidence, [], [], source.unread, varied, partial(self._score, given, sieve.source))

        if adviser and varied and evidence and options.rank_by != "generator" and (chances := adviser(pool)):
            advised = steering.advised(chances, coined_name(to_plain(sieve.source)))
            sieve.add([replace(draft, advised=True) for draft in self._drafts(given, advised)])
        obstacles = [reason for reason, _ in sieve.rejected.most_common()]
        return replace(pool, candidates=list(sieve.kept.values()), obstacles=obstacles)

    def _drafts(self, given: Input, search: Search) -> list[Candidate]:
        drafts = []
        for hypothesis in self.engine.search(given, search):
            form, title = self.prompter.title(hypothesis.ids)
            if len(hypothesis.ids) >= search.max_tokens and self.prompter.format.forms:  # cut off in mid-phrase
                title = next(shortenings(title), "")
            if words(title) and form in ("", *FORM_TOKENS):
                drafts.append(Candidate(tidy(title, form), self._likelihood(hypothesis)))
        return sorted(drafts, key=lambda draft: -draft.likelihood)

    def _score(self, given: Input, source: str, title: str) -> float:
        [scored] = self.engine.search(given, Search(tuple(self.prompter.target(title, source))))
        return self._likelihood(scored)

    def _likelihood(self, hypothesis: Hypothesis) -> float:
        """The form token does not count: how usual a form is says nothing of how well the title reads."""
        return fmean(hypothesis.log_probabilities[len(self.prompter.begin) + self.prompter.format.forms :] or [0.0])
