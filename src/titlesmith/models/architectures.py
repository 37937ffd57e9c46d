"""What T5, BART and BERT each do differently, and what Hugging Face calls their weights."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from titlesmith.errors import TitlesmithError
from titlesmith.models.graph import Graph
from titlesmith.models.runtime import REACH

Weights = Callable[[str], np.ndarray]
"""Gives the array of a name, and raises KeyError if there is none."""


class Stack:
    """An encoder or a decoder. A layer's parts are "self", "cross" (in a decoder) and "feed"."""

    normalizes_first = False
    query_scale: float
    depth: int
    heads: int
    head_width: int

    def __init__(self, graph: Graph, config: dict[str, Any], weights: Weights, side: str) -> None:
        self.graph, self.config, self.weights, self.side = graph, config, weights, side

    def embed(self, tokens: str, positions: str) -> str:
        raise NotImplementedError

    def projections(self, layer: int, part: str) -> list[str]:
        """The names of an attention's query, key, value and output layers."""
        raise NotImplementedError

    def normalize(self, x: str, layer: int, part: str) -> str:
        raise NotImplementedError

    def feed_forward(self, x: str, layer: int) -> str:
        raise NotImplementedError

    def finish(self, x: str) -> str:
        return x

    def output_layer(self) -> np.ndarray:
        raise NotImplementedError

    def position_bias(self) -> np.ndarray:
        """What each head adds to its attention to a token that lies -REACH to REACH places ahead."""
        return np.zeros((1, 2 * REACH + 1), np.float32)

    def linear(self, x: str, *names: str) -> str:
        """Several layers on one input are one multiplication."""
        bias = None
        with suppress(KeyError):  # T5 has none
            bias = np.concatenate([self.weights(f"{name}.bias") for name in names])
        return self.graph.linear(x, np.concatenate([self.weights(f"{name}.weight") for name in names]), bias)

    def _activate(self, x: str, name: str) -> str:
        if name not in ("relu", "gelu", "gelu_new", "gelu_pytorch_tanh"):
            raise TitlesmithError(f"A model with the activation {name} cannot be run.")
        if name == "relu":
            return self.graph.Relu(x)
        return self.graph.Gelu(x, approximate="none" if name == "gelu" else "tanh")

    def _layer_norm(self, x: str, name: str) -> str:
        scale, shift = self._first(f"{name}.weight", f"{name}.gamma"), self._first(f"{name}.bias", f"{name}.beta")
        return self.graph.LayerNormalization(x, scale, shift, epsilon=self.config.get("layer_norm_eps", 1e-5))

    def _first(self, *names: str) -> np.ndarray:
        for name in names[:-1]:
            with suppress(KeyError):
                return self.weights(name)
        return self.weights(names[-1])


class T5(Stack):
    normalizes_first = True
    query_scale = 1.0

    def __init__(self, graph: Graph, config: dict[str, Any], weights: Weights, side: str) -> None:
        super().__init__(graph, config, weights, side)
        self.depth = (side == "decoder" and config.get("num_decoder_layers")) or config["num_layers"]
        self.heads, self.head_width = config["num_heads"], config["d_kv"]

    def embed(self, tokens: str, positions: str) -> str:
        return self.graph.rows(self.weights("shared.weight"), tokens)

    def projections(self, layer: int, part: str) -> list[str]:
        kind = "SelfAttention" if part == "self" else "EncDecAttention"
        return [f"{self._part(layer, part)}.{kind}.{name}" for name in "qkvo"]

    def normalize(self, x: str, layer: int, part: str) -> str:
        return self._rms_norm(x, f"{self._part(layer, part)}.layer_norm")

    def feed_forward(self, x: str, layer: int) -> str:
        name, kind = f"{self._part(layer, 'feed')}.DenseReluDense", self.config.get("feed_forward_proj", "relu")
        activation = "gelu_new" if kind == "gated-gelu" else kind.removeprefix("gated-")
        if not kind.startswith("gated-"):
            return self.linear(self._activate(self.linear(x, f"{name}.wi"), activation), f"{name}.wo")
        gate, value = self.linear(x, f"{name}.wi_0"), self.linear(x, f"{name}.wi_1")
        return self.linear(self.graph.Mul(self._activate(gate, activation), value), f"{name}.wo")

    def finish(self, x: str) -> str:
        return self._rms_norm(x, f"{self.side}.final_layer_norm")

    def output_layer(self) -> np.ndarray:
        scaled = self.config.get("scale_decoder_outputs", self.config.get("tie_word_embeddings", True))
        return self._first("lm_head.weight", "shared.weight") * (self.config["d_model"] ** -0.5 if scaled else 1)

    def position_bias(self) -> np.ndarray:
        table = self.weights(f"{self._part(0, 'self')}.SelfAttention.relative_attention_bias.weight")
        ahead = np.arange(-REACH, REACH + 1)
        # Near tokens have a bucket each, and far ones share buckets on a log scale. An encoder has a set each way.
        buckets = len(table) // 2 if self.side == "encoder" else len(table)
        near, farthest = buckets // 2, self.config.get("relative_attention_max_distance", 128)
        stretch = np.log(np.abs(ahead).clip(near) / near) / np.log(farthest / near)
        far = (near + (stretch * (buckets - near) + 1e-6).astype(int)).clip(max=buckets - 1)
        bucket = np.where(np.abs(ahead) < near, np.abs(ahead), far)
        return table[bucket + buckets * (ahead > 0) if self.side == "encoder" else bucket].T

    def _part(self, layer: int, part: str) -> str:
        parts = ("self", "feed") if self.side == "encoder" else ("self", "cross", "feed")
        return f"{self.side}.block.{layer}.layer.{parts.index(part)}"

    def _rms_norm(self, x: str, name: str) -> str:
        epsilon = self.config.get("layer_norm_epsilon", 1e-6)
        return self.graph.SimplifiedLayerNormalization(x, self.weights(f"{name}.weight"), epsilon=epsilon, axis=-1)


class Bart(Stack):
    def __init__(self, graph: Graph, config: dict[str, Any], weights: Weights, side: str) -> None:
        super().__init__(graph, config, weights, side)
        self.depth, self.heads = config[f"{side}_layers"], config[f"{side}_attention_heads"]
        self.head_width = config["d_model"] // self.heads
        self.query_scale = self.head_width**-0.5

    def embed(self, tokens: str, positions: str) -> str:
        scale = self.config["d_model"] ** 0.5 if self.config.get("scale_embedding") else 1
        places = self.weights(f"{self.side}.embed_positions.weight")[2:]  # BART counts from 2
        x = self.graph.Add(self.graph.rows(self.output_layer() * scale, tokens), self.graph.rows(places, positions))
        return self._layer_norm(x, f"{self.side}.layernorm_embedding")

    def projections(self, layer: int, part: str) -> list[str]:
        return [f"{self._part(layer, part)}.{name}_proj" for name in ("q", "k", "v", "out")]

    def normalize(self, x: str, layer: int, part: str) -> str:
        return self._layer_norm(x, f"{self._part(layer, part)}_layer_norm")

    def feed_forward(self, x: str, layer: int) -> str:
        name = f"{self.side}.layers.{layer}"
        return self.linear(
            self._activate(self.linear(x, f"{name}.fc1"), self.config["activation_function"]), f"{name}.fc2"
        )

    def output_layer(self) -> np.ndarray:
        return self._first("shared.weight", "decoder.embed_tokens.weight", "encoder.embed_tokens.weight")

    def _part(self, layer: int, part: str) -> str:
        return f"{self.side}.layers.{layer}." + {"self": "self_attn", "cross": "encoder_attn", "feed": "final"}[part]


class Bert(Stack):
    def __init__(self, graph: Graph, config: dict[str, Any], weights: Weights, side: str) -> None:
        super().__init__(graph, config, weights, side)
        self.depth, self.heads = config["num_hidden_layers"], config["num_attention_heads"]
        self.head_width = config["hidden_size"] // self.heads
        self.query_scale = self.head_width**-0.5

    def embed(self, tokens: str, positions: str) -> str:
        indices = {"word": tokens, "position": positions, "token_type": self.graph.input("types", np.int64, "tokens")}
        parts = [
            self.graph.rows(self.weights(f"embeddings.{name}_embeddings.weight"), at) for name, at in indices.items()
        ]
        return self._layer_norm(self.graph.Sum(*parts), "embeddings.LayerNorm")

    def projections(self, layer: int, part: str) -> list[str]:
        names = ("self.query", "self.key", "self.value", "output.dense")
        return [f"encoder.layer.{layer}.attention.{name}" for name in names]

    def normalize(self, x: str, layer: int, part: str) -> str:
        return self._layer_norm(x, f"encoder.layer.{layer}.{'attention.' if part == 'self' else ''}output.LayerNorm")

    def feed_forward(self, x: str, layer: int) -> str:
        inner = self._activate(self.linear(x, f"encoder.layer.{layer}.intermediate.dense"), self.config["hidden_act"])
        return self.linear(inner, f"encoder.layer.{layer}.output.dense")


def architecture(config: dict[str, Any]) -> type[Stack]:
    known: dict[str, type[Stack]] = {"t5": T5, "bart": Bart, "bert": Bert}
    if config.get("model_type") not in known:
        raise TitlesmithError(f"A {config.get('model_type')} model cannot be run. Use a T5, Flan-T5, BART or BERT.")
    return known[config["model_type"]]
