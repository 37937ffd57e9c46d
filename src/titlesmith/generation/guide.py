"""What a beam gains or loses by the words that it has used."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from titlesmith.words import stem

_PIECE = re.compile(r"[a-z0-9]+|[^a-z0-9]+")


class Worth(NamedTuple):
    """A word's worth to a title, in log-probability: the first time that its stem is used, the second, and so on."""

    word: str
    uses: tuple[float, ...]


class Guide(NamedTuple):
    words: tuple[Worth, ...]
    otherwise: float
    """The worth of any other word, or use."""


class Spelt(NamedTuple):
    """The words of a beam so far."""

    stems: tuple[str, ...] = ()
    worth: float = 0.0
    unfinished: str = ""
    promise: float = 0.0
    """The worth of the best word that the unfinished one can become. Without it a long word would lose to a short."""

    @property
    def value(self) -> float:
        return self.worth + self.promise


class Speller:
    def __init__(self, guide: Guide, text_of: Callable[[int], str]) -> None:
        """`text_of` gives a token in lower case, with the space before it if it has one."""
        self._otherwise, self._text_of = guide.otherwise, text_of
        self._uses = {stem(word): uses for word, uses in guide.words}
        self._begun: dict[str, set[str]] = defaultdict(set)
        for word, _ in guide.words:
            for length in range(1, len(word) + 1):
                self._begun[word[:length]].add(stem(word))

    def then(self, spelt: Spelt, token: int) -> Spelt:
        stems, worth, unfinished, _ = spelt
        for piece in _PIECE.findall(self._text_of(token)):
            if piece.isalnum():
                unfinished += piece
            elif unfinished:
                worth += self._worth(stem(unfinished), stems)
                stems, unfinished = (*stems, stem(unfinished)), ""
        endings = self._begun.get(unfinished, ())
        promise = max((self._worth(each, stems) for each in endings), default=self._otherwise if unfinished else 0.0)
        return Spelt(stems, worth, unfinished, promise)

    def _worth(self, word: str, earlier: tuple[str, ...]) -> float:
        uses, use = self._uses.get(word, ()), earlier.count(word)
        return uses[use] if use < len(uses) else self._otherwise
