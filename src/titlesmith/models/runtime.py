"""Running a converted model on ONNX Runtime."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from titlesmith.errors import TitlesmithError

DEVICES = ("auto", "cpu", "cuda")
ENCODER, DECODER, SPECIAL_TOKENS = "encoder.onnx", "decoder.onnx", "special-tokens.json"
REACH = 512
"""Tokens farther apart than this count as this far apart."""
HIDDEN = 2 * REACH + 1
"""The offset of a token that may not be seen."""
SLOTS = 4
"""How many texts one step of a decoder can serve."""
_MAX_WORKERS = 4
_CUDA = "CUDAExecutionProvider"


def share_threads(threads: int | None) -> tuple[int, int]:
    """Workers, and threads for each. Workers of one thread are the fastest, but each keeps several papers in memory."""
    if threads is None:
        threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not isinstance(threads, int) or threads < 1:
        raise TitlesmithError(f"threads must be a whole number, 1 or more, not {threads!r}.")
    each = -(-threads // _MAX_WORKERS)
    return threads // each, each


def inference_device(device: str) -> str:
    """A GPU is used only when asked for: one is often present without the CUDA libraries."""
    if device not in DEVICES:
        raise TitlesmithError(f"Unknown device '{device}'. Use one of: {', '.join(DEVICES)}.")
    if device == "cuda" and _CUDA not in _onnxruntime().get_available_providers():
        raise TitlesmithError(
            "--device cuda needs a CUDA GPU and ONNX Runtime's GPU build, which is not installed. Use --device cpu, "
            'or run: pip uninstall onnxruntime && pip install "onnxruntime-gpu[cuda,cudnn]"'
        )
    return "cuda" if device == "cuda" else "cpu"


def offsets(positions: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """For each token and each one that it attends to, where in a network's table their distance is."""
    return (seen[None] - positions[:, None]).clip(-REACH, REACH) + REACH


class Network:
    """One graph. Any number of threads may call it, and they share its weights."""

    def __init__(self, path: Path, device: str, threads: int) -> None:
        runtime = _onnxruntime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # The graphs are written as they should run, and every text has another length.
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.force_spinning_stop", "1")
        if device == "cuda":
            runtime.preload_dlls()
        provider = _CUDA if device == "cuda" else "CPUExecutionProvider"
        try:
            self._session = runtime.InferenceSession(path, options, providers=[provider])
        except Exception as error:  # its errors have no common class
            raise TitlesmithError(f"Could not load {path}: {error} Delete its folder to convert it anew.") from error
        if provider not in self._session.get_providers():
            raise TitlesmithError("--device cuda was asked for, but no CUDA GPU could be used. Use --device cpu.")
        self.path, self._device = path, device
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.shapes = {given.name: given.shape for given in self._session.get_inputs()}

    def __call__(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Takes arrays or earlier outputs. Outputs stay on the device until their `.numpy()` is called."""
        binding = self._session.io_binding()
        for name, value in inputs.items():
            (binding.bind_cpu_input if isinstance(value, np.ndarray) else binding.bind_ortvalue_input)(name, value)
        for name in self._outputs:
            binding.bind_output(name, self._device)
        self._session.run_with_iobinding(binding)
        binding.clear_binding_inputs()  # every output keeps the binding alive
        return dict(zip(self._outputs, binding.get_outputs(), strict=True))

    def encode(self, tokens: list[int], **more: np.ndarray) -> dict[str, Any]:
        positions = np.arange(len(tokens))
        return self(
            {"tokens": np.array(tokens), "positions": positions, "offsets": offsets(positions, positions), **more}
        )


def _onnxruntime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import; nothing may leave the machine
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime
