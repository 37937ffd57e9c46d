"""From a paper's text to a pool of faithful, different titles that meet the constraints."""

import re
from collections.abc import Sequence

from titlesmith.forms import FORM_TOKENS
from titlesmith.generation.decoding import Decoding
from titlesmith.generation.engine import Engine, Search
from titlesmith.generation.prompt import Prompter
from titlesmith.generation.sieve import Sieve, shortenings
from titlesmith.generation.steering import Steering
from titlesmith.models.folder import ModelFolder, TextFormat
from titlesmith.notation import to_unicode
from titlesmith.options import Options
from titlesmith.paper import Candidate, Pool
from titlesmith.words import words


class Generator:
    def __init__(self, engine: Engine, model: ModelFolder, decoding: Decoding | None = None) -> None:
        self.engine = engine
        self.prompter = Prompter(engine.tokenizer, TextFormat(**model.manifest.settings["text_format"]))
        self.decoding = decoding or Decoding(**model.manifest.settings["decoding"])

    def pool(self, parts: Sequence[str], domain: Sequence[str], options: Options) -> Pool:
        """Search until there are `options.n` titles, or no search is left."""
        # A term that stands in the input is one that the model may copy by itself.
        required = options.constraints.require
        parts = [f"{', '.join(required)}.", *parts] if required else parts
        source = self.prompter.source(parts, domain)
        steering = Steering(self.prompter, self.decoding, options.constraints)
        sieve = Sieve(" ".join(parts), options)

        evidence = sieve.add(self._drafts(source.ids, steering.first()))
        for search in steering.further(sieve.likeliest):
            if len(sieve.kept) >= options.n:
                break
            sieve.add(self._drafts(source.ids, search))
        if len(sieve.kept) < options.n and (options.constraints.max_words or options.constraints.max_chars):
            sieve.add_shortenings()
        evidence = evidence or [Candidate(to_unicode(each.title), each.likelihood) for each in sieve.kept.values()]
        rejected = [reason for reason, _ in sieve.rejected.most_common()]
        varied = self.decoding.strategy == "forms"
        return Pool(sieve.source, evidence, list(sieve.kept.values()), rejected, source.unread, varied)

    def _drafts(self, source: Sequence[int], search: Search) -> list[Candidate]:
        drafts = []
        for ids, likelihood in self.engine.search(source, search):
            form, title = self.prompter.title(ids)
            if len(ids) >= search.max_tokens and self.prompter.format.forms:  # cut off in mid-phrase
                title = next(shortenings(title), "")
            if words(title) and form in ("", *FORM_TOKENS):
                drafts.append(Candidate(_tidy(title, form), likelihood))
        return drafts


def _tidy(title: str, form: str) -> str:
    title = re.sub(r" ([,:;?])", r"\1", title).strip(" ,;:-")
    title = re.sub(r"(?<!\.\w)\.$", "", title)
    asks = re.match(r"(?:how|what|why|when|where|which|can|do|does|did|is|are|should|will)\b[^:?]*$", title, re.I)
    return f"{title}?" if form == "question" and asks else title
