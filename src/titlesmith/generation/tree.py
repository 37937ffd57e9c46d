"""The beginnings of titles that a search has tried for one source. Each is run through the decoder once."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from titlesmith.generation.decoder import Decoder, Outlook, Step
from titlesmith.models.runtime import HIDDEN, offsets

Path = tuple[int, ...]


class Tree:
    def __init__(self, decoder: Decoder, encoded: Mapping[str, Any], start: int, choices: int) -> None:
        """`choices` is how many of the likeliest next tokens to list."""
        self._decoder, self._encoded, self._start, self._choices = decoder, encoded, start, choices
        self._memory: dict[str, Any] = {}
        self._lineage: dict[Path, list[int]] = {}
        self._positions: list[int] = []

    def grow(self, paths: Sequence[Path], wanted: Sequence[int] = ()) -> Outlook:
        """A path is new, and one token longer than an earlier one, of this call or another. The first is empty."""
        for path in paths:
            self._lineage[path] = [*(self._lineage[path[:-1]] if path else ()), len(self._positions)]
            self._positions.append(len(path))
        visible = np.zeros((len(paths), len(self._positions)), bool)
        for row, path in zip(visible, paths, strict=True):
            row[self._lineage[path]] = True
        positions = self._positions[-len(paths) :]
        distances = np.where(visible, offsets(np.array(positions), np.array(self._positions)), HIDDEN)
        tokens = [path[-1] if path else self._start for path in paths]
        slot = {**self._encoded, **self._memory, "offsets": distances}
        outlook = self._decoder(Step(tokens, positions, wanted or tokens, self._choices, slot))
        self._memory = outlook.memory
        return outlook
