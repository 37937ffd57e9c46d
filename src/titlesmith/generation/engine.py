"""One search of a converted generator."""

import hashlib
import json
import sqlite3
import threading
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from titlesmith.generation.decoder import Decoder
from titlesmith.generation.search import Hypothesis, Search, Searcher
from titlesmith.generation.tree import Tree
from titlesmith.models.convert import converted
from titlesmith.models.folder import ModelFolder
from titlesmith.models.runtime import DECODER, ENCODER, SLOTS, SPECIAL_TOKENS, Network, inference_device


class Input:
    """A model's input. It keeps the encoder's output, so that a paper's searches share one pass of the encoder."""

    def __init__(self, ids: Sequence[int]) -> None:
        self.ids = list(ids)
        self.encoded: dict[str, Any] | None = None


class Engine:
    def __init__(self, model: ModelFolder, device: str, workers: int, threads_each: int) -> None:
        device = inference_device(device)
        self.path = converted(model, device)
        self.tokenizer = Tokenizer.from_file(str(self.path / "tokenizer.json"))
        self._special = json.loads((self.path / SPECIAL_TOKENS).read_text(encoding="utf-8"))
        unknown = self.tokenizer.token_to_id("<unk>")
        self._never = () if unknown is None else ((unknown,),)
        self._letter = self.tokenizer.encode("a", add_special_tokens=False).ids
        self._texts: dict[int, str] = {}
        self._encoder = Network(self.path / ENCODER, device, threads_each)
        self._workers = ThreadPoolExecutor(workers)
        self._decoder = Decoder(Network(self.path / DECODER, device, threads_each), self._workers)
        self.capacity = SLOTS * workers
        """How many papers to search at once, each in its own thread, to fill every worker. More only take memory."""

    def search(self, source: Input, search: Search) -> list[Hypothesis]:
        """The same source always gets the same samples."""
        source.encoded = source.encoded or self._workers.submit(self._encoder.encode, source.ids).result()
        tree = Tree(self._decoder, source.encoded, self._special["start"], search.choices)
        searcher = Searcher(
            tree, replace(search, banned=search.banned + self._never), self._special["end"], self._text_of
        )
        return searcher.run(seed=zlib.crc32(repr(source.ids).encode()))

    def _text_of(self, token: int) -> str:
        if token not in self._texts:
            # Decoded after another token, it keeps the space that begins it. A special token ends a word.
            text = self.tokenizer.decode([*self._letter, token]).removeprefix("a")
            self._texts[token] = text.lower() or " "
        return self._texts[token]


class RememberingEngine(Engine):
    """Keeps every search in a file, so that an evaluation or a ranker's training resumes where it stopped."""

    def __init__(self, model: ModelFolder, device: str, workers: int, threads_each: int, memory: Path) -> None:
        super().__init__(model, device, workers, threads_each)
        memory.parent.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._searches = sqlite3.connect(memory, check_same_thread=False, isolation_level=None, timeout=60)
        self._searches.execute("CREATE TABLE IF NOT EXISTS searches_v2 (key BLOB PRIMARY KEY, hypotheses TEXT)")

    def search(self, source: Input, search: Search) -> list[Hypothesis]:
        key = hashlib.sha256(json.dumps([self.path.name, source.ids, astuple(search)]).encode()).digest()
        with self._lock:
            found = self._searches.execute("SELECT hypotheses FROM searches_v2 WHERE key = ?", [key]).fetchone()
        if found:
            return [Hypothesis(tuple(ids), tuple(chances)) for ids, chances in json.loads(found[0])]
        hypotheses = super().search(source, search)
        with self._lock:
            self._searches.execute("REPLACE INTO searches_v2 VALUES (?, ?)", [key, json.dumps(hypotheses)])
        return hypotheses
