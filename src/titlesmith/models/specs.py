"""Hugging Face weights, as NumPy arrays, laid out as CTranslate2 wants them. No torch."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from ctranslate2 import specs

from titlesmith.errors import TitlesmithError

Weights = Callable[[str], np.ndarray]
"""Gives the array of a name, and raises KeyError if there is none."""

_ACTIVATIONS = {
    "relu": specs.Activation.RELU,
    "gelu": specs.Activation.GELU,
    "gelu_new": specs.Activation.GELUTanh,
    "gelu_pytorch_tanh": specs.Activation.GELUTanh,
}


def model_spec(config: dict[str, Any], weights: Weights, vocabulary: dict[str, int]) -> Any:
    layouts = {"t5": _t5, "bart": _bart, "bert": _bert}
    if config.get("model_type") not in layouts:
        raise TitlesmithError(f"A {config.get('model_type')} model cannot be run. Use a T5, Flan-T5, BART or BERT.")
    # The embedding table is often padded past the tokenizer's last token.
    by_id = {index: token for token, index in vocabulary.items()}
    tokens = [by_id.get(index, f"<unused_{index}>") for index in range(config["vocab_size"])]
    return layouts[config["model_type"]](config, weights, tokens)


def _t5(config: dict[str, Any], weights: Weights, tokens: list[str]) -> Any:
    feed_forward = config.get("feed_forward_proj", "relu")
    gated = feed_forward.startswith("gated-")
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
        config["num_heads"],
        activation=_ACTIVATIONS["gelu_new" if feed_forward == "gated-gelu" else feed_forward.removeprefix("gated-")],
        ffn_glu=gated,
        relative_attention_bias=True,
        rms_norm=True,
    )
    embeddings = weights("shared.weight")
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = embeddings
    spec.decoder.projection.weight = _first(weights, "lm_head.weight", "shared.weight")
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = False
        stack.layer_norm.gamma = weights(f"{side}.final_layer_norm.weight")
        position_bias = weights(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
        for number, layer in enumerate(stack.layer):
            block = f"{side}.block.{number}.layer"
            attentions = [(layer.self_attention, "0.SelfAttention")]
            if side == "decoder":
                attentions.append((layer.attention, "1.EncDecAttention"))
            for attention, name in attentions:
                _attention(attention, weights, *(f"{block}.{name}.{part}" for part in "qkvo"))
                attention.queries_scale = 1.0
                attention.layer_norm.gamma = weights(f"{block}.{name[0]}.layer_norm.weight")
            layer.self_attention.relative_attention_bias = position_bias
            layer.self_attention.relative_attention_max_distance = np.int32(
                config.get("relative_attention_max_distance", 128)
            )
            last = f"{block}.{len(attentions)}"
            layer.ffn.layer_norm.gamma = weights(f"{last}.layer_norm.weight")
            _linear(layer.ffn.linear_0, weights, f"{last}.DenseReluDense.{'wi_0' if gated else 'wi'}")
            if gated:
                _linear(layer.ffn.linear_0_noact, weights, f"{last}.DenseReluDense.wi_1")
            _linear(layer.ffn.linear_1, weights, f"{last}.DenseReluDense.wo")
    return _with_vocabulary(spec, tokens, config, start=config["pad_token_id"])


def _bart(config: dict[str, Any], weights: Weights, tokens: list[str]) -> Any:
    spec = specs.TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config["activation_function"]],
        layernorm_embedding=True,
    )
    embeddings = _first(weights, "shared.weight", "decoder.embed_tokens.weight", "encoder.embed_tokens.weight")
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings = bool(config.get("scale_embedding"))
        stack.position_encodings.encodings = weights(f"{side}.embed_positions.weight")[2:]  # BART counts from 2
        _layer_norm(stack.layernorm_embedding, weights, f"{side}.layernorm_embedding")
        for number, layer in enumerate(stack.layer):
            block = f"{side}.layers.{number}"
            attentions = [(layer.self_attention, "self_attn")]
            if side == "decoder":
                attentions.append((layer.attention, "encoder_attn"))
            for attention, name in attentions:
                _attention(attention, weights, *(f"{block}.{name}.{part}_proj" for part in ("q", "k", "v", "out")))
                _layer_norm(attention.layer_norm, weights, f"{block}.{name}_layer_norm")
            _linear(layer.ffn.linear_0, weights, f"{block}.fc1")
            _linear(layer.ffn.linear_1, weights, f"{block}.fc2")
            _layer_norm(layer.ffn.layer_norm, weights, f"{block}.final_layer_norm")
    return _with_vocabulary(spec, tokens, config, start=config["decoder_start_token_id"])


def _bert(config: dict[str, Any], weights: Weights, tokens: list[str]) -> Any:
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config["hidden_act"]],
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights("embeddings.word_embeddings.weight")
    encoder.embeddings[1].weight = weights("embeddings.token_type_embeddings.weight")
    encoder.position_encodings.encodings = weights("embeddings.position_embeddings.weight")
    _layer_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        block = f"encoder.layer.{number}"
        parts = ("self.query", "self.key", "self.value", "output.dense")
        _attention(layer.self_attention, weights, *(f"{block}.attention.{part}" for part in parts))
        _layer_norm(layer.self_attention.layer_norm, weights, f"{block}.attention.output.LayerNorm")
        _linear(layer.ffn.linear_0, weights, f"{block}.intermediate.dense")
        _linear(layer.ffn.linear_1, weights, f"{block}.output.dense")
        _layer_norm(layer.ffn.layer_norm, weights, f"{block}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(tokens)
    spec.config.unk_token = "[UNK]"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec


def _with_vocabulary(spec: Any, tokens: list[str], config: dict[str, Any], start: int) -> Any:
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = tokens[start]
    spec.config.eos_token = tokens[config["eos_token_id"]]
    return spec


def _attention(spec: Any, weights: Weights, query: str, key: str, value: str, output: str) -> None:
    """Self-attention has its three inputs in one matrix; cross-attention has the query apart."""
    groups = [(query, key, value), (output,)] if len(spec.linear) == 2 else [(query,), (key, value), (output,)]
    for linear, names in zip(spec.linear, groups, strict=True):
        _linear(linear, weights, *names)


def _linear(spec: Any, weights: Weights, *names: str) -> None:
    spec.weight = np.concatenate([weights(f"{name}.weight") for name in names])
    with suppress(KeyError):  # T5 has no biases
        spec.bias = np.concatenate([weights(f"{name}.bias") for name in names])


def _layer_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma = _first(weights, f"{name}.weight", f"{name}.gamma")
    spec.beta = _first(weights, f"{name}.bias", f"{name}.beta")


def _first(weights: Weights, *names: str) -> np.ndarray:
    for name in names[:-1]:
        with suppress(KeyError):
            return weights(name)
    return weights(names[-1])
