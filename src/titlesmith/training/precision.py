"""The arithmetic that is fast on this machine."""

from typing import Any

import torch

from titlesmith.errors import TitlesmithError
from titlesmith.models.graph import int8_scales
from titlesmith.models.runtime import DEVICES


def choose_device(device: str) -> str:
    if device not in DEVICES:
        raise TitlesmithError(f"Unknown device '{device}'. Use one of: {', '.join(DEVICES)}.")
    if device == "cuda" and not torch.cuda.is_available():
        raise TitlesmithError("--device cuda was asked for, but torch finds no GPU. Use --device cpu.")
    return device if device != "auto" else "cuda" if torch.cuda.is_available() else "cpu"


def fastest_precision(device: str, *, lora: bool) -> str:
    """bf16 where the hardware has it; emulated, it is 100 times slower than fp32. Never fp16: T5 overflows in it."""
    if device == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    capabilities = torch.cpu.get_capabilities()
    if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"):
        return "bf16"
    return "int8" if lora and capabilities.get("avx2") and torch.backends.mkldnn.is_available() else "fp32"


def run_frozen_layers_in_int8(model: torch.nn.Module) -> None:
    """Multiply by the frozen weights in int8, as inference does. The adapters and their gradients stay in fp32.

    The weights themselves are untouched, so a checkpoint resumes in any other precision.
    """
    for name, layer in model.named_modules():
        # Rounding the output layer's gradient would lose the many small probabilities beside the one large one.
        if type(layer) is torch.nn.Linear and not layer.weight.requires_grad and not name.endswith("lm_head"):
            layer.forward = _Int8Layer(layer)


class _Int8Matrix:
    """`x @ weight.T`, with one scale for each row of both."""

    def __init__(self, weight: torch.Tensor) -> None:
        self.scales = torch.from_numpy(int8_scales(weight.numpy()))
        rounded = (weight / self.scales[:, None]).round().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        rows = x.reshape(-1, x.shape[-1])
        scales = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_min(1e-20) / 127
        unsigned = (rows / scales).add_(128.5).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(scales).view(*x.shape[:-1], -1)


class _Int8Layer:
    def __init__(self, layer: torch.nn.Linear) -> None:
        self.bias = layer.bias
        self.forwards = _Int8Matrix(layer.weight.detach())
        self.backwards = _Int8Matrix(layer.weight.detach().T)

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        product = _Int8Product.apply(x, self)
        return product if self.bias is None else product + self.bias


class _Int8Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: torch.Tensor, layer: _Int8Layer) -> torch.Tensor:
        context.layer = layer
        return layer.forwards(x)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return context.layer.backwards(gradient), None
