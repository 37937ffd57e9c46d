"""A checkpoint as ONNX graphs: an encoder and, for a generator, one step of its decoder.

Nothing is padded, so no title depends on another abstract. The encoder reads one text. The decoder has a few slots,
each for one text, and takes the new tokens of all their beams as one list. A slot's `offsets` say which of its earlier
tokens each may see. So beams share the encoder's output and their common beginnings, and are never copied.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from titlesmith.models.architectures import Bert, Stack, Weights, architecture
from titlesmith.models.graph import Graph
from titlesmith.models.runtime import DECODER, ENCODER, SLOTS, SPECIAL_TOKENS


def write_networks(config: dict[str, Any], weights: Weights, folder: Path, *, int8: bool) -> None:
    kind = architecture(config)
    graph = Graph(folder / ENCODER, int8=int8)
    states = _encode(kind(graph, config, weights, "encoder"))
    if kind is Bert:
        graph.save({"states": states})
        return
    graph.save(_source_memory(kind(graph, config, weights, "decoder"), states))

    graph = Graph(folder / DECODER, int8=int8)
    decoder = kind(graph, config, weights, "decoder")
    attention = _DecoderAttention(decoder)
    states = _run(decoder, {"self": attention.to_itself, "cross": attention.to_source})
    every = graph.LogSoftmax(graph.linear(states, decoder.output_layer()))
    chances, likeliest = graph.TopK(every, graph.input("choices", np.int64, 1), results=2)
    wanted = graph.GatherElements(every, graph.input("wanted", np.int64, "tokens", 1), axis=1)
    graph.save({"likeliest": likeliest, "chances": chances, "wanted_chances": wanted, **attention.memory})
    start = config.get("decoder_start_token_id", config["pad_token_id"])
    (folder / SPECIAL_TOKENS).write_text(json.dumps({"start": start, "end": config["eos_token_id"]}), encoding="utf-8")


def _run(stack: Stack, attentions: dict[str, Callable[[str, int], str]]) -> str:
    graph = stack.graph
    x = stack.embed(graph.input("tokens", np.int64, "tokens"), graph.input("positions", np.int64, "tokens"))
    for layer in range(stack.depth):
        for part, run in (*attentions.items(), ("feed", stack.feed_forward)):
            if stack.normalizes_first:
                x = graph.Add(x, run(stack.normalize(x, layer, part), layer))
            else:
                x = stack.normalize(graph.Add(x, run(x, layer)), layer, part)
    return stack.finish(x)


def _encode(stack: Stack) -> str:
    bias = _bias(stack, "offsets")

    def to_itself(x: str, layer: int) -> str:
        *names, output = stack.projections(layer, "self")
        return stack.linear(_by_token(stack, _attend(stack, *_by_head(stack, x, names), bias=bias)), output)

    return _run(stack, {"self": to_itself})


class _DecoderAttention:
    """Only attention tells the slots apart. Every weight is read once for all of them, which is what a step costs."""

    def __init__(self, stack: Stack) -> None:
        self._stack, self._graph = stack, stack.graph
        self._sizes = stack.graph.input("sizes", np.int64, SLOTS)
        self._biases = [_bias(stack, f"{slot}.offsets") for slot in range(SLOTS)]
        self.memory: dict[str, str] = {}
        """The keys and values of every token so far."""

    def to_itself(self, x: str, layer: int) -> str:
        *names, output = self._stack.projections(layer, "self")
        mixed = []
        for slot, (queries, *new) in enumerate(zip(*map(self._by_slot, _by_head(self._stack, x, names)), strict=True)):
            seen = []
            for name, part in zip((f"keys_{layer}", f"values_{layer}"), new, strict=True):
                seen.append(self._graph.Concat(self._given(f"{slot}.{name}"), part, axis=1))
                self.memory[f"{slot}.next_{name}"] = seen[-1]
            mixed.append(_attend(self._stack, queries, *seen, bias=self._biases[slot]))
        return self._stack.linear(_by_token(self._stack, self._graph.Concat(*mixed, axis=1)), output)

    def to_source(self, x: str, layer: int) -> str:
        stack, graph = self._stack, self._graph
        query, _, _, output = stack.projections(layer, "cross")
        mixed = []
        for slot, queries in enumerate(self._by_slot(*_by_head(stack, x, [query]))):
            # The source is on the left of both products, because the runtime copies the right side first.
            keys = self._given(f"{slot}.source_keys_{layer}")
            scores = graph.FusedMatMul(keys, queries, alpha=stack.query_scale, transB=1)
            values = graph.input(f"{slot}.source_values_{layer}", np.float32, stack.heads, stack.head_width, None)
            mixed.append(graph.FusedMatMul(values, graph.Softmax(graph.Transpose(scores, perm=[0, 2, 1])), transB=1))
        return stack.linear(
            graph.Reshape(graph.Transpose(graph.Concat(*mixed, axis=2), perm=[2, 0, 1]), [0, -1]), output
        )

    def _by_slot(self, x: str) -> list[str]:
        return self._graph.Split(x, self._sizes, axis=1, results=SLOTS)

    def _given(self, name: str) -> str:
        return self._graph.input(name, np.float32, self._stack.heads, None, self._stack.head_width)


def _bias(stack: Stack, offsets: str) -> str:
    table = np.pad(stack.position_bias(), [(0, 0), (0, 1)], constant_values=-1e9)  # the last column hides a token
    return stack.graph.Gather(table, stack.graph.input(offsets, np.int64, None, None), axis=1)


def _attend(stack: Stack, queries: str, keys: str, values: str, *, bias: str) -> str:
    graph = stack.graph
    scores = graph.Add(graph.FusedMatMul(queries, keys, alpha=stack.query_scale, transB=1), bias)
    return graph.MatMul(graph.Softmax(scores), values)


def _by_token(stack: Stack, heads: str) -> str:
    return stack.graph.Reshape(stack.graph.Transpose(heads, perm=[1, 0, 2]), [0, -1])


def _source_memory(decoder: Stack, states: str) -> dict[str, str]:
    """The keys and values that the decoder reads the source through. They are the same at every step."""
    memory = {}
    for layer in range(decoder.depth):
        _, key, value, _ = decoder.projections(layer, "cross")
        [memory[f"source_keys_{layer}"]] = _by_head(decoder, states, [key])
        values = decoder.graph.Transpose(decoder.linear(states, value))
        memory[f"source_values_{layer}"] = decoder.graph.Reshape(values, [decoder.heads, decoder.head_width, -1])
    return memory


def _by_head(stack: Stack, x: str, names: Sequence[str]) -> list[str]:
    """Each named projection of `x`, indexed by head, token and feature."""
    graph = stack.graph
    heads = graph.Transpose(graph.Reshape(stack.linear(x, *names), [0, -1, stack.head_width]), perm=[1, 0, 2])
    return graph.Split(heads, axis=0, num_outputs=len(names), results=len(names)) if len(names) > 1 else [heads]
