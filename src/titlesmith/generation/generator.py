"""From a paper's text to a pool of faithful, different titles that meet the constraints."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from titlesmith.forms import FORM_TOKENS
from titlesmith.generation.decoding import Decoding
from titlesmith.generation.engine import Engine, Search
from titlesmith.generation.faithfulness import Faithfulness
from titlesmith.generation.prompt import Prompter
from titlesmith.generation.steering import Steering, shortenings
from titlesmith.models.folder import ModelFolder, TextFormat
from titlesmith.notation import Spellings, to_plain, to_unicode
from titlesmith.options import Options
from titlesmith.paper import Candidate, Pool
from titlesmith.words import ARTICLES, FUNCTION_WORDS, stems, words

_SHORTENING_COST = 0.3


class Generator:
    def __init__(self, engine: Engine, model: ModelFolder, decoding: Decoding | None = None) -> None:
        self.engine = engine
        self.prompter = Prompter(engine.tokenizer, TextFormat(**model.manifest.settings["text_format"]))
        self.decoding = decoding or Decoding(**model.manifest.settings["decoding"])
        self.is_ordinary = lru_cache(maxsize=1 << 14)(self._is_ordinary)

    def pool(self, parts: Sequence[str], domain: Sequence[str], options: Options) -> Pool:
        """Search until there are `options.n` titles, or no search is left."""
        # A term that stands in the input is one that the model may copy by itself.
        required = options.constraints.require
        parts = [f"{', '.join(required)}.", *parts] if required else parts
        source = self.prompter.source(parts, domain)
        steering = Steering(self.prompter, self.decoding, options.constraints)
        sieve = _Sieve(" ".join(parts), options, self)

        evidence = sieve.add(self._drafts(source.ids, steering.first()))
        for search in steering.further(sieve.likeliest):
            if len(sieve.kept) >= options.n:
                break
            sieve.add(self._drafts(source.ids, search))
        if len(sieve.kept) < options.n and (options.constraints.max_words or options.constraints.max_chars):
            sieve.add_shortenings()
        rejected = [reason for reason, _ in sieve.rejected.most_common()]
        varied = self.decoding.strategy == "forms"
        return Pool(sieve.source, evidence, list(sieve.kept.values()), rejected, source.unread, varied)

    def _drafts(self, source: Sequence[int], search: Search) -> list[Candidate]:
        drafts = []
        for ids, likelihood in self.engine.search(source, search):
            form, title = self.prompter.title(ids)
            cut_off = len(ids) >= search.max_tokens
            if not self.prompter.format.forms or (form in FORM_TOKENS and not cut_off):
                drafts.append(Candidate(_tidy(title, form), likelihood))
        return drafts

    def _is_ordinary(self, word: str) -> bool:
        """The vocabulary holds the commonest English words whole."""
        root = re.sub(r"(?:ing|ed|ly|es|s)$", "", word)
        return any(len(self.prompter.ids(form)) == 1 for form in (word, word.removesuffix("s"), root, f"{root}e"))


@dataclass
class _Sieve:
    """Finishes the generator's plain drafts, and keeps those that may be shown."""

    typed: str
    options: Options
    generator: Generator
    kept: dict[tuple[str, ...], Candidate] = field(default_factory=dict)
    rejected: Counter[str] = field(default_factory=Counter)
    faithful: list[Candidate] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.source = to_unicode(self.typed)
        self._spellings = Spellings(self.source)
        self._faithfulness = Faithfulness(to_plain(self.source), self.generator.is_ordinary)

    def add(self, drafts: Iterable[Candidate]) -> list[Candidate]:
        """Gives back every draft in Unicode, kept or not."""
        restored = []
        for draft in drafts:
            if not words(draft.title) or (len(draft.title.split()) > 1 and _dangles(draft.title)):
                self.rejected["to be a whole phrase"] += 1
                continue
            restored.append(Candidate(self._spellings.restore(draft.title), draft.likelihood))
            if self._faithfulness.fault(draft.title):
                self.rejected["to be faithful to the text"] += 1
                continue
            self.faithful.append(draft)
            title = self.options.present(restored[-1].title, self.source, self.typed)
            if breach := self.options.constraints.breach(title):
                self.rejected[breach] += 1
            else:
                wording = tuple(sorted(word for word in stems(draft.title) if word not in ARTICLES))
                self.kept.setdefault(wording, Candidate(title, draft.likelihood))
        return restored

    def add_shortenings(self) -> None:
        self.add(
            Candidate(title, draft.likelihood - _SHORTENING_COST)
            for draft in list(self.faithful)
            for title in shortenings(draft.title)
        )

    def likeliest(self) -> list[str]:
        return [draft.title for draft in sorted(self.faithful, key=lambda draft: -draft.likelihood)]


def _tidy(title: str, form: str) -> str:
    title = re.sub(r" ([,:;?])", r"\1", title).strip(" ,;:-")
    title = re.sub(r"(?<!\.\w)\.$", "", title)
    asks = re.match(r"(?:how|what|why|when|where|which|can|do|does|did|is|are|should|will)\b[^:?]*$", title, re.I)
    return f"{title}?" if form == "question" and asks else title


def _dangles(title: str) -> bool:
    """Whether the title stops in mid-phrase or inside a bracket."""
    unclosed = title.count("(") + title.count("[") != title.count(")") + title.count("]")
    return unclosed or title.split()[-1] in FUNCTION_WORDS - {"not", "it", "why", "how", "beyond"}
