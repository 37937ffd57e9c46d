"""A ranker's BERT, and the input that training and inference both give it."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Encoding, Tokenizer

from titlesmith.models.convert import converted
from titlesmith.models.folder import ModelFolder
from titlesmith.models.runtime import ENCODER, Network
from titlesmith.notation import to_plain
from titlesmith.words import words

_CHARS_PER_TOKEN = 12  # far above any real text, so that cutting by it first loses nothing


class BertInput:
    def __init__(self, tokenizer: Tokenizer, max_tokens: int) -> None:
        tokenizer.no_padding()
        tokenizer.enable_truncation(max_tokens)
        self.tokenizer = tokenizer
        self._max_chars = _CHARS_PER_TOKEN * max_tokens

    def pair(self, title: str, source: str) -> Encoding:
        return self.tokenizer.encode(to_plain(title), to_plain(source[: self._max_chars]))

    def alone(self, source: str) -> tuple[Encoding, dict[int, str]]:
        """The text, and the word that starts at each token."""
        plain = to_plain(source[: self._max_chars])
        encoding = self.tokenizer.encode(plain)
        starts: dict[int, str] = {}
        word_ids = encoding.word_ids
        for position, word in enumerate(word_ids):
            if word is not None and word != word_ids[position - 1]:
                start, end = encoding.word_to_chars(word) or (0, 0)
                starts.update((position, found) for found in words(plain[start:end]))
        return encoding, starts


class Bert:
    def __init__(self, model: ModelFolder, threads: int = 1) -> None:
        path = converted(model)
        self.input = BertInput(Tokenizer.from_file(str(path / "tokenizer.json")), model.manifest.settings["max_tokens"])
        self._encoder = Network(path / ENCODER, "cpu", threads)

    def states(self, encodings: Sequence[Encoding]) -> list[np.ndarray]:
        """The last layer's state for each token."""
        return [
            self._encoder.encode(each.ids, types=np.array(each.type_ids))["states"].numpy().copy() for each in encodings
        ]
