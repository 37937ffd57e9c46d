"""Finding token sequences in a decoder: by beams, or by sampling."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from titlesmith.generation.guide import Guide, Speller, Spelt
from titlesmith.generation.tree import Path, Tree

_SPARE_CHOICES = 12  # for those that turn out to be banned, or repeats


@dataclass(frozen=True)
class Search:
    prefix: Path = ()
    """Every hypothesis starts so. A prefix that holds the end token is only scored."""
    beams: int = 1
    openings: tuple[int, ...] = ()
    """Instead of one search, each of the likeliest tokens after the prefix has its own, of this many beams."""
    samples: int = 0
    top_k: int = 50
    min_tokens: int = 1
    max_tokens: int = 48
    no_repeat: int = 0
    banned: tuple[Path, ...] = ()
    guide: Guide | None = None
    """Beams are compared by their log-probability plus the worth of their words after the prefix."""

    @property
    def choices(self) -> int:
        return self.top_k if self.samples else max(self.beams, len(self.openings)) + _SPARE_CHOICES


class Hypothesis(NamedTuple):
    ids: Path
    """With the end token, unless it was cut off."""
    log_probabilities: tuple[float, ...]


class _Beam(NamedTuple):
    ids: Path
    log_probabilities: tuple[float, ...]
    spelt: Spelt = Spelt()

    def then(self, token: int, log_probability: float, spelt: Spelt) -> "_Beam":
        return _Beam((*self.ids, token), (*self.log_probabilities, log_probability), spelt)


class Searcher:
    def __init__(self, tree: Tree, search: Search, end: int, text_of: Callable[[int], str]) -> None:
        self._tree, self._search, self._end = tree, search, end
        self._speller = Speller(search.guide, text_of) if search.guide else None
        self._next: dict[Path, list[tuple[int, float]]] = {}

    def run(self, seed: int) -> list[Hypothesis]:
        return [Hypothesis(beam.ids, beam.log_probabilities) for beam in self._find(seed)]

    def _find(self, seed: int) -> list[_Beam]:
        search, prefix = self._search, self._search.prefix
        outlook = self._tree.grow([prefix[:length] for length in range(len(prefix) + 1)], (*prefix, self._end))
        start = _Beam(prefix, tuple(outlook.wanted_chances[:-1]))
        if self._is_whole(start):
            return [start]
        self._next = {prefix: self._allowed(prefix, outlook.likeliest[-1], outlook.chances[-1])}
        if search.samples:
            return self._sample(start, np.random.default_rng(seed))
        if not search.openings:
            return self._beams([self._best([start], search.beams)], [search.beams])
        openings = self._best([start], len(search.openings))
        return self._beams([[opening] for opening in openings], list(search.openings))

    def _beams(self, groups: list[list[_Beam]], widths: list[int]) -> list[_Beam]:
        """A beam that ends is not replaced, so a search narrows as it goes and does not favour short titles."""
        whole: list[list[_Beam]] = [[] for _ in groups]
        while any(groups):
            self._look_past([beam for group in groups for beam in group])
            for number, group in enumerate(groups):
                whole[number] += filter(self._is_whole, group)
                going = [beam for beam in group if not self._is_whole(beam)]
                groups[number] = self._best(going, widths[number] - len(whole[number]))
        return [beam for group in whole for beam in group]

    def _sample(self, start: _Beam, chance: np.random.Generator) -> list[_Beam]:
        def drawn(sample: _Beam) -> _Beam:
            choices = self._next[sample.ids]
            odds = np.exp([log_probability - choices[0][1] for _, log_probability in choices])
            return sample.then(*choices[chance.choice(len(choices), p=odds / odds.sum())], sample.spelt)

        samples = [start] * self._search.samples
        while not all(map(self._is_whole, samples)):
            samples = [sample if self._is_whole(sample) else drawn(sample) for sample in samples]
            self._look_past(samples)
        return samples

    def _best(self, beams: Sequence[_Beam], count: int) -> list[_Beam]:
        longer = []
        for beam in beams:
            so_far = sum(beam.log_probabilities)
            for token, log_probability in self._next[beam.ids][: None if self._speller else count]:
                spelt = self._speller.then(beam.spelt, token) if self._speller else beam.spelt
                longer.append((so_far + log_probability + spelt.value, beam, (token, log_probability, spelt)))
        return [beam.then(*step) for _, beam, step in sorted(longer, key=lambda each: -each[0])[:count]]

    def _look_past(self, beams: Sequence[_Beam]) -> None:
        if paths := list(dict.fromkeys(each.ids for each in beams if not self._is_whole(each))):
            outlook = self._tree.grow(paths)
            rows = zip(paths, outlook.likeliest, outlook.chances, strict=True)
            self._next = {path: self._allowed(path, tokens, chances) for path, tokens, chances in rows}

    def _allowed(self, path: Path, tokens: list[int], chances: list[float]) -> list[tuple[int, float]]:
        barred = set(self._barred(path))
        choices = [choice for choice in zip(tokens, chances, strict=True) if choice[0] not in barred]
        return choices or [(self._end, chances[-1])]

    def _barred(self, path: Path) -> Iterator[int]:
        search = self._search
        if len(path) < search.min_tokens:
            yield self._end
        repeats = [path[at : at + search.no_repeat] for at in range(len(path) - search.no_repeat + 1)]
        for sequence in (*search.banned, *repeats) if search.no_repeat else search.banned:
            if path[len(path) + 1 - len(sequence) :] == sequence[:-1]:
                yield sequence[-1]

    def _is_whole(self, beam: _Beam) -> bool:
        return beam.ids[-1:] == (self._end,) or len(beam.ids) >= self._search.max_tokens
