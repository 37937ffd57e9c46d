"""What the default ranker knows of a title: first of each of its words, then of the whole."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from titlesmith.forms import coined_name
from titlesmith.notation import to_plain, to_unicode
from titlesmith.paper import Pool
from titlesmith.ranking.consensus import weights
from titlesmith.words import FUNCTION_WORDS, bag, overlap, pairs, stem, stems, words

Unit = tuple[str, int]
"""A stem and which use of it this is: a title's second "of" is far less likely than its first."""

Habits = Mapping[str, Sequence[int]]
"""For each stem, how many papers have it in the abstract, in both abstract and title, and in the title alone."""

_USUAL_TITLE_WORDS = 12
_USUAL_REUSE = 0.12
_SMOOTHING = 4


def units(title: str) -> list[Unit]:
    return [(word, use) for word, count in bag(title).items() for use in range(count)]


class Clues:
    """One paper as the ranker sees it. Its real title is no part of this."""

    def __init__(self, pool: Pool, salience: Sequence[tuple[str, float]], habits: Habits, papers: int) -> None:
        """`salience` is BERT's log-odds, for each word of the text, that the title has it."""
        self._habits, self._papers = habits, papers
        text = stems(pool.source)
        self._counts = Counter(text)
        self._first = {word: position for position, word in reversed(list(enumerate(text)))}
        self._source_pairs = pairs(pool.source)
        self._capitals = {stem(word.lower()) for word in re.findall(r"\b\w+[A-Z]\w*", to_plain(pool.source))}
        self._salience = defaultdict(list)
        for word, log_odds in salience:
            self._salience[stem(word)].append(log_odds)
        self._bags = [bag(candidate.title) for candidate in pool.evidence]
        self._pairs = [pairs(candidate.title) for candidate in pool.evidence]
        self._votes = weights(pool)
        self._name = coined_name(to_plain(pool.source)) or ""
        self._pool = pool
        self._likelihoods = {
            _wording(to_unicode(c.title)): c.likelihood for c in [*pool.candidates, *pool.evidence][::-1]
        }

    @property
    def units(self) -> list[Unit]:
        """Those of the text and of the candidates, with each stem's uses in order."""
        voted = {(word, use) for other in self._bags for word, count in other.items() for use in range(count)}
        return sorted(voted | {(word, 0) for word in self._counts})

    def of_word(self, unit: Unit) -> list[float]:
        word, use = unit
        in_abstract, in_both, in_title_alone = self._habits.get(word, (0, 0, 0))
        if word in self._counts:
            habit = (in_both + _SMOOTHING * _USUAL_REUSE) / (in_abstract + _SMOOTHING)
        else:
            habit = (in_title_alone + 1) / (self._papers - in_abstract + 2)
        salience = self._salience.get(word, [0.0])
        voted = np.array([other[word] > use for other in self._bags])
        return [
            float(self._votes @ voted),
            float(voted.mean()),
            max(salience),
            sum(salience) / len(salience),
            word in self._salience,
            word in self._counts,
            math.log1p(self._counts[word]),
            math.log1p(self._first.get(word, 200)),
            math.log(habit / (1 - habit)),
            math.log1p(in_abstract),
            word in FUNCTION_WORDS,
            word in self._capitals,
            use > 0,
        ]

    def of_title(self, title: str, chances: Sequence[float]) -> list[float]:
        """`chances` has, for each of the title's units, the probability that the real title has it too."""
        own, own_pairs = bag(title), pairs(title)
        length = own.total()
        label = words(title.partition(": ")[0]) if ": " in title else None
        likeness = np.array([overlap(own, other) for other in self._bags])
        return [
            2 * sum(chances) / (length + _USUAL_TITLE_WORDS),  # the ROUGE-1 to expect
            float(self._votes @ likeness),
            float(self._votes @ [overlap(own_pairs, other) for other in self._pairs]),
            math.exp(
                self._likelihood(title)
            ),  # bounded, since an author's title can be far less likely than any candidate
            sum(pair in self._source_pairs for pair in own_pairs) / max(1, length - 1),
            sum(count - 1 for word, count in own.items() if word not in FUNCTION_WORDS),
            math.log1p(length),
            ": " in title,
            "?" in title,
            # New features go last. An older head has weights for the first ones only.
            label == words(self._name),
            label is not None and len(label) <= 2 and label != words(self._name),
        ]

    def _likelihood(self, title: str) -> float:
        if (known := self._likelihoods.get(_wording(title))) is not None:
            return known
        assert self._pool.likelihood_of, "a stored pool knows only its own titles"
        return self._pool.likelihood_of(title)


def _wording(title: str) -> tuple[str, ...]:
    return tuple(words(title))
