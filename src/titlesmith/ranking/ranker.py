"""Rankers: the probability that a title is the best of a paper's candidates rather than the worst."""

import gzip
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
from safetensors.numpy import load_file

from titlesmith.errors import TitlesmithError
from titlesmith.models.folder import ModelFolder
from titlesmith.paper import Pool
from titlesmith.ranking.bert import Bert
from titlesmith.ranking.features import Clues, Habits, Unit, units
from titlesmith.words import stem, words

BERT_HEAD = "bert-head.safetensors"
TITLE_HEAD = "title-head.npz"
HABITS = "word-habits.json.gz"
_PAPERS_AT_ONCE = 64

Layers = Mapping[str, np.ndarray]


class Ranker(Protocol):
    def probabilities(self, titles: Sequence[str], pool: Pool) -> list[float]:
        """For any Unicode titles, whoever wrote them. One title's probability does not depend on the others."""

    def word_chances(self, pool: Pool) -> Mapping[str, Sequence[float]]:
        """For each word, the probability that the real title has it once, twice and so on, if the ranker can say."""


def load_ranker(model: ModelFolder, threads: int = 1) -> Ranker:
    method = model.manifest.settings["method"]
    for name in (BERT_HEAD, TITLE_HEAD, HABITS) if method == "words" else (BERT_HEAD,):
        if not (model.path / name).is_file():
            raise TitlesmithError(f"{model.path} has no {name}. Run its `train ranker` command again to finish it.")
    bert, head = Bert(model, threads), load_file(model.path / BERT_HEAD)
    if method == "classifier":
        return ClassifierRanker(bert, head)
    habits = json.loads(gzip.decompress((model.path / HABITS).read_bytes()))
    with np.load(model.path / TITLE_HEAD) as title_head:
        return WordRanker(bert, head, habits["stems"], habits["papers"], dict(title_head))


class ClassifierRanker:
    """Callegari et al. 3.2: BERT reads the title with the abstract, and a classifier reads [CLS]."""

    def __init__(self, bert: Bert, head: Layers) -> None:
        self._bert, self._head = bert, head

    def probabilities(self, titles: Sequence[str], pool: Pool) -> list[float]:
        states = self._bert.states([self._bert.input.pair(title, pool.source) for title in titles])
        logits = _two_layers(np.array([state[0] for state in states]), self._head)
        return _sigmoid(logits[:, 1] - logits[:, 0]).tolist()

    def word_chances(self, pool: Pool) -> Mapping[str, Sequence[float]]:
        return {}


class WordRanker:
    """BERT reads the abstract once and says which words belong in the title. A title is as good as its words."""

    def __init__(self, bert: Bert, bert_head: Layers, habits: Habits, papers: int, head: Layers) -> None:
        self._bert, self._bert_head, self._habits, self._papers = bert, bert_head, habits, papers
        self.head = head
        self._salience = lru_cache(_PAPERS_AT_ONCE)(self._read)

    def probabilities(self, titles: Sequence[str], pool: Pool) -> list[float]:
        return _sigmoid(self.margins(titles, pool, self.clues(pool)) * self.head["slope"] + self.head["shift"]).tolist()

    def word_chances(self, pool: Pool) -> Mapping[str, Sequence[float]]:
        clues = self.clues(pool)
        uses = defaultdict(list)
        for (word, _), chance in self._chances(clues.units, clues).items():
            uses[word].append(chance)
        return {word: uses[stem(word)] for word in words(" ".join([pool.source, *(c.title for c in pool.evidence)]))}

    def clues(self, pool: Pool) -> Clues:
        return Clues(pool, self._salience(pool.source), self._habits, self._papers)

    def _read(self, source: str) -> list[tuple[str, float]]:
        encoding, starts = self._bert.input.alone(source)
        log_odds = self._bert.states([encoding])[0] @ self._bert_head["weight"][0] + self._bert_head["bias"][0]
        return [(word, float(log_odds[position])) for position, word in starts.items()]

    def _chances(self, found: Sequence[Unit], clues: Clues) -> dict[Unit, float]:
        chances = _sigmoid(_two_layers(np.array([clues.of_word(unit) for unit in found]), self.head)[:, 0])
        return dict(zip(found, chances.tolist(), strict=True))

    def margins(self, titles: Sequence[str], pool: Pool, clues: Clues) -> np.ndarray:
        """How far each title stands above the paper's usual candidate. Some abstracts are easier than others."""
        described = self.describe([*titles, *(candidate.title for candidate in pool.evidence)], clues)
        merits = described[:, : len(self.head["title"])] @ self.head["title"]
        return merits[: len(titles)] - merits[len(titles) :].mean()

    def describe(self, titles: Sequence[str], clues: Clues) -> np.ndarray:
        """A row of features for each title."""
        each = [units(title) for title in titles]
        chance = self._chances(list(dict.fromkeys(unit for found in each for unit in found)), clues)
        return np.array([clues.of_title(t, [chance[unit] for unit in u]) for t, u in zip(titles, each, strict=True)])


def _two_layers(inputs: np.ndarray, layers: Layers) -> np.ndarray:
    hidden = np.maximum(inputs @ layers["0.weight"].T + layers["0.bias"], 0)
    return hidden @ layers["2.weight"].T + layers["2.bias"]


def _sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 * (1 + np.tanh(log_odds.astype(float) / 2))
