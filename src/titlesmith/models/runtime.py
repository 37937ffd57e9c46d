"""Where a converted model runs."""

import os
from typing import Any

import ctranslate2

from titlesmith.errors import TitlesmithError

DEVICES = ("auto", "cpu", "cuda")
_MAX_WORKERS = 4


def share_threads(threads: int | None) -> tuple[int, int]:
    """Workers, and threads for each. Workers of one thread are the fastest, but each holds its own activations."""
    if threads is None:
        threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not isinstance(threads, int) or threads < 1:
        raise TitlesmithError(f"threads must be a whole number, 1 or more, not {threads!r}.")
    workers = min(threads, _MAX_WORKERS)
    return workers, threads // workers


def engine_options(device: str, workers: int, threads_each: int) -> dict[str, Any]:
    """Arguments for a CTranslate2 translator or encoder."""
    if device not in DEVICES:
        raise TitlesmithError(f"Unknown device '{device}'. Use one of: {', '.join(DEVICES)}.")
    if device == "cuda" and not ctranslate2.get_cuda_device_count():
        raise TitlesmithError("--device cuda was asked for, but no CUDA GPU was found. Use --device cpu.")
    # A GPU is used only when asked for: one is often present without the CUDA libraries that CTranslate2 needs.
    device = "cuda" if device == "cuda" else "cpu"
    # Never float16, in which T5 overflows.
    supported = ctranslate2.get_supported_compute_types(device)
    compute_type = next(kind for kind in ("int8_bfloat16", "int8_float32", "float32") if kind in supported)
    return {"device": device, "compute_type": compute_type, "inter_threads": workers, "intra_threads": threads_each}
