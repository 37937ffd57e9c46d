"""Steps of a decoder. Those that different papers ask for at about the same time are taken together."""

from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from titlesmith.models.runtime import SLOTS, Network


@dataclass(frozen=True)
class Step:
    """One paper's new tokens."""

    tokens: Sequence[int]
    positions: Sequence[int]
    wanted: Sequence[int]
    """For each, a token whose log-probability after it is wanted, however unlikely."""
    choices: int
    slot: Mapping[str, Any]
    """The `offsets`, the encoder's output, and the memory of the last step."""


class Outlook(NamedTuple):
    """What may follow each of a step's tokens. Chances are log-probabilities."""

    likeliest: list[list[int]]
    chances: list[list[float]]
    wanted_chances: list[float]
    memory: dict[str, Any]


class Decoder:
    def __init__(self, network: Network, workers: Executor) -> None:
        self._network, self._workers = network, workers
        self._waiting: deque[tuple[Step, Future[Outlook]]] = deque()
        self._empty = {
            name.removeprefix("0."): np.zeros([size or 0 for size in shape], int if "offsets" in name else np.float32)
            for name, shape in network.shapes.items()
            if name.startswith("0.")
        }
        self._remembered = [name for name in self._empty if name.startswith(("keys", "values"))]

    def __call__(self, step: Step) -> Outlook:
        answer: Future[Outlook] = Future()
        self._waiting.append((step, answer))
        self._workers.submit(self._serve)
        return answer.result()

    def _serve(self) -> None:
        batch: list[tuple[Step, Future[Outlook]]] = []
        with suppress(IndexError):  # an earlier call may have taken them all
            while len(batch) < SLOTS:
                batch.append(self._waiting.popleft())
        try:
            outlooks = self._run([step for step, _ in batch]) if batch else []
        except Exception as error:  # it is raised in each thread that waits
            for _, answer in batch:
                answer.set_exception(error)
            return
        for (_, answer), outlook in zip(batch, outlooks, strict=True):
            answer.set_result(outlook)

    def _run(self, steps: Sequence[Step]) -> list[Outlook]:
        sizes = [len(step.tokens) for step in steps]
        inputs = {
            "tokens": np.concatenate([step.tokens for step in steps]),
            "positions": np.concatenate([step.positions for step in steps]),
            "wanted": np.concatenate([step.wanted for step in steps])[:, None],
            "choices": np.array([max(step.choices for step in steps)]),
            "sizes": np.array(sizes + [0] * (SLOTS - len(steps))),
        }
        for slot in range(SLOTS):
            given = steps[slot].slot if slot < len(steps) else {}
            inputs |= {f"{slot}.{name}": given.get(name, empty) for name, empty in self._empty.items()}
        outputs = self._network(inputs)
        likeliest, chances, wanted = (
            np.split(outputs[name].numpy(), np.cumsum(sizes)) for name in ("likeliest", "chances", "wanted_chances")
        )
        return [
            Outlook(
                likeliest[slot][:, : step.choices].tolist(),
                chances[slot][:, : step.choices].tolist(),
                wanted[slot][:, 0].tolist(),
                {name: outputs[f"{slot}.next_{name}"] for name in self._remembered},
            )
            for slot, step in enumerate(steps)
        ]
