"""One search of a converted generator, on CTranslate2."""

import hashlib
import json
import sqlite3
import threading
import zlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import ctranslate2
from tokenizers import Tokenizer

from titlesmith.models.convert import converted
from titlesmith.models.folder import ModelFolder
from titlesmith.models.runtime import engine_options


@dataclass(frozen=True)
class Search:
    """With `openings`, that many of the likeliest tokens after the prefix are each continued on their own.

    That is how one pass of the encoder, which is most of the cost, yields a title in every form.
    """

    prefix: tuple[int, ...] = ()
    openings: int = 0
    beams: int = 1
    samples: int = 0
    top_k: int = 1
    length_penalty: float = 1.0
    min_tokens: int = 1
    max_tokens: int = 48
    no_repeat: int = 0
    shortlist: bool = False
    banned: tuple[tuple[int, ...], ...] = ()


Hypothesis = tuple[list[int], float]
"""Token ids, and their mean log-probability. With openings and beams, the opening's whole log-probability is added."""


class Engine:
    def __init__(self, model: ModelFolder, device: str, workers: int, threads_each: int) -> None:
        self._options = engine_options(device, workers, threads_each)
        self.path = converted(model)
        self.tokenizer = Tokenizer.from_file(str(self.path / "tokenizer.json"))
        self._translator = ctranslate2.Translator(str(self.path), **self._options)
        self._sampling = threading.Lock()

    def search(self, source: Sequence[int], search: Search) -> list[Hypothesis]:
        """Each abstract is a batch of its own, so its titles never depend on its neighbours."""
        if not search.samples:
            return self._run(self._translator, source, search)
        # A worker that has sampled cannot be seeded again, so the same samples need a new one.
        with self._sampling:
            ctranslate2.set_random_seed(zlib.crc32(repr(list(source)).encode()))
            threads = self._options["inter_threads"] * self._options["intra_threads"]
            options = self._options | {"inter_threads": 1, "intra_threads": threads}
            return self._run(ctranslate2.Translator(str(self.path), **options), source, search)

    def _run(self, translator: Any, source: Sequence[int], search: Search) -> list[Hypothesis]:
        penalty = 0 if search.openings and search.beams == 1 else search.length_penalty
        [result] = translator.translate_batch(
            [self._tokens(source)],
            [self._tokens(search.prefix)] if search.prefix else None,
            beam_size=search.beams,
            num_hypotheses=search.openings or search.samples or search.beams,
            return_alternatives=bool(search.openings),
            sampling_topk=search.top_k,
            length_penalty=penalty,
            no_repeat_ngram_size=search.no_repeat,
            suppress_sequences=[self._tokens(ids) for ids in search.banned] or None,
            max_input_length=0,
            min_decoding_length=search.min_tokens,
            max_decoding_length=search.max_tokens,
            use_vmap=search.shortlist,
            disable_unk=True,
            return_scores=True,
        )
        hypotheses = []
        for tokens, score in zip(result.hypotheses, result.scores, strict=True):
            ids = [index for index in map(self.tokenizer.token_to_id, tokens) if index is not None]
            scored = max(1, len(tokens) + 1 - len(search.prefix))
            hypotheses.append((ids, score * scored ** (penalty - 1)))
        return hypotheses

    def _tokens(self, ids: Sequence[int]) -> list[str]:
        return [self.tokenizer.id_to_token(index) or "" for index in ids]


class RememberingEngine(Engine):
    """Keeps every search in a file, so that an evaluation or a ranker's training resumes where it stopped."""

    def __init__(self, model: ModelFolder, device: str, workers: int, threads_each: int, memory: Path) -> None:
        super().__init__(model, device, workers, threads_each)
        memory.parent.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._searches = sqlite3.connect(memory, check_same_thread=False, isolation_level=None, timeout=60)
        self._searches.execute("CREATE TABLE IF NOT EXISTS searches_v1 (key BLOB PRIMARY KEY, hypotheses TEXT)")

    def search(self, source: Sequence[int], search: Search) -> list[Hypothesis]:
        key = hashlib.sha256(json.dumps([self.path.name, source, astuple(search)]).encode()).digest()
        with self._lock:
            found = self._searches.execute("SELECT hypotheses FROM searches_v1 WHERE key = ?", [key]).fetchone()
        if found:
            return [(ids, score) for ids, score in json.loads(found[0])]
        hypotheses = super().search(source, search)
        with self._lock:
            self._searches.execute("REPLACE INTO searches_v1 VALUES (?, ?)", [key, json.dumps(hypotheses)])
        return hypotheses
