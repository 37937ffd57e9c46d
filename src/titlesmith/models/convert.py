"""Merging an adapter into its base model and converting the two, once, into the cache."""

import hashlib
import json
import logging
import os
import shutil
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file

from titlesmith.errors import TitlesmithError
from titlesmith.models.checkpoint import fetch_checkpoint
from titlesmith.models.folder import ADAPTER, ModelFolder

log = logging.getLogger(__name__)

_CONVERSION_VERSION = 5
_HASHED_WHOLE = 64 << 20


def cache_folder() -> Path:
    return Path(os.environ.get("TITLESMITH_CACHE") or user_cache_path("titlesmith"))


def fingerprint(model: ModelFolder) -> str:
    """Changes with the folder's weights and settings, and never with a release: unfinished batches store it."""
    manifest = model.manifest
    identity = [manifest.base_model, manifest.base_revision, manifest.weights, manifest.settings]
    digest = hashlib.sha256(json.dumps(identity).encode())
    for path in sorted(model.path.glob("*.safetensors")) if manifest.weights != "none" else ():
        status = path.stat()
        # Hashing gigabytes would slow every start.
        digest.update(
            path.read_bytes() if status.st_size < _HASHED_WHOLE else f"{status.st_size, status.st_mtime_ns}".encode()
        )
    return digest.hexdigest()[:20]


def converted(model: ModelFolder, device: str = "cpu") -> Path:
    """The model as ONNX graphs, with its tokenizer. Once it is cached, this touches no network."""
    # The int8 operators are the CPU's own. Never float16, in which T5 overflows.
    precision = "float32" if device == "cuda" else "int8"
    name = Path(model.manifest.base_model).name
    target = cache_folder() / f"{name}-{precision}-v{_CONVERSION_VERSION}-{fingerprint(model)}"
    if target.is_dir():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{target}.lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.info("Waiting for another process, which is preparing %s.", model.manifest.base_model)
            lock.acquire()
        try:
            if not target.is_dir():
                # The target appears by one rename, so a run that is cut off leaves nothing that looks finished.
                partial = Path(f"{target}.partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                _convert(model, partial, int8=precision == "int8")
                partial.rename(target)
        finally:
            lock.release()
    except OSError as error:
        raise TitlesmithError(
            f"Could not prepare the model in {target.parent}: {error}. TITLESMITH_CACHE names another place for it."
        ) from error
    return target


def _convert(model: ModelFolder, output: Path, *, int8: bool) -> None:
    from titlesmith.models.networks import write_networks

    manifest = model.manifest
    log.info("Preparing %s. This happens once.", manifest.base_model)
    needed = ["config.json", "tokenizer.json"] if manifest.weights == "full" else []
    needed += [ADAPTER, "adapter_config.json"] if manifest.weights == "lora" else []
    if missing := [name for name in needed if not (model.path / name).is_file()]:
        raise TitlesmithError(f"{model.path} is incomplete: it has no {missing[0]}.")
    source = model.path if manifest.weights == "full" else fetch_checkpoint(manifest.base_model, manifest.base_revision)
    try:
        config = json.loads((source / "config.json").read_text(encoding="utf-8"))
        weights = _MergedWeights(source, model.path if manifest.weights == "lora" else None)
        write_networks(config, weights, output, int8=int8)
    except (SafetensorError, KeyError, json.JSONDecodeError) as error:
        raise TitlesmithError(f"The weights of {model.path} are damaged or incomplete: {error}") from error
    if weights.unmerged:
        raise TitlesmithError(f"The adapter in {model.path} does not fit {manifest.base_model}.")
    shutil.copyfile(source / "tokenizer.json", output / "tokenizer.json")


class _MergedWeights:
    """A checkpoint's arrays by name, read when asked for, with the LoRA updates added."""

    def __init__(self, checkpoint: Path, adapter: Path | None) -> None:
        files = [safe_open(path, "numpy") for path in checkpoint.glob("model*.safetensors")]
        self._stored = {_bare(name): (file, name) for file in files for name in file.keys()}  # noqa: SIM118 (no dict)
        self._lora = {_bare(name): array for name, array in load_file(adapter / ADAPTER).items()} if adapter else {}
        self.unmerged = {name.partition(".lora_")[0] for name in self._lora}
        if adapter:
            settings = json.loads((adapter / "adapter_config.json").read_text(encoding="utf-8"))
            self._scale = settings["lora_alpha"] / settings["r"]

    def __call__(self, name: str) -> np.ndarray:
        file, stored = self._stored[name]
        array = file.get_tensor(stored).astype(np.float32, copy=False)
        layer = name.removesuffix(".weight")
        if f"{layer}.lora_A.weight" not in self._lora:
            return array
        self.unmerged.discard(layer)
        down, up = (self._lora[f"{layer}.lora_{half}.weight"].astype(np.float32) for half in "AB")
        return array + self._scale * up @ down


def _bare(name: str) -> str:
    """The same weight is stored under other prefixes by peft, by a model with a head, and by one without."""
    return name.removeprefix("base_model.model.").removeprefix("model.").removeprefix("bert.")
