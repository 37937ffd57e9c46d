"""Writing a model folder: weights, manifest, the papers seen, a loss plot and a model card."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from peft import PeftModel, get_peft_model_state_dict
from safetensors.torch import save_file
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from titlesmith.evaluation.plots import loss_plot
from titlesmith.models.checkpoint import INFERENCE_FILES, fetch_checkpoint
from titlesmith.models.folder import ADAPTER, PAPERS_SEEN, Manifest
from titlesmith.training.loop import CHECKPOINTS, Progress
from titlesmith.training.settings import RunSettings


@dataclass(frozen=True)
class Base:
    """The pretrained checkpoint that a run starts from."""

    name: str
    revision: str | None
    tokenizer: Tokenizer
    takes_adapter: bool
    """Whether users can fetch it and read it without torch. If not, the folder must carry all the weights."""

    @classmethod
    def find(cls, name: str, revision: str | None = None) -> "Base":
        path = fetch_checkpoint(name, revision)
        revision = None if Path(name).is_dir() else path.name
        if (path / "tokenizer.json").exists():
            tokenizer = Tokenizer.from_file(str(path / "tokenizer.json"))
        else:
            tokenizer = AutoTokenizer.from_pretrained(name, revision=revision).backend_tokenizer
        return cls(name, revision, tokenizer, bool(revision) and all(any(path.glob(f)) for f in INFERENCE_FILES))


@contextmanager
def replacing_files(folder: Path) -> Iterator[Path]:
    """A place to write files that then replace the folder's, each one whole or not at all."""
    with tempfile.TemporaryDirectory(dir=folder / CHECKPOINTS) as staging:
        yield Path(staging)
        for path in Path(staging).iterdir():
            path.chmod(0o644)
            path.replace(folder / path.name)


def save_weights(model: Any, base: Base, folder: Path) -> Literal["lora", "full"]:
    if isinstance(model, PeftModel) and base.takes_adapter:
        weights = get_peft_model_state_dict(model, save_embedding_layers=False)
        save_file({name: weight.half().cpu().contiguous() for name, weight in weights.items()}, folder / ADAPTER)
        model.peft_config["default"].save_pretrained(folder)
        return "lora"
    if isinstance(model, PeftModel):
        model.merge_adapter()
        merged = model.get_base_model().state_dict().items()
        whole = {name.replace(".base_layer", ""): weight.clone() for name, weight in merged if "lora_" not in name}
        model.unmerge_adapter()
        model.get_base_model().save_pretrained(folder, state_dict=whole)
    else:
        model.save_pretrained(folder)
    base.tokenizer.save(str(folder / "tokenizer.json"))
    return "full"


def training_record(settings: RunSettings, progress: Progress, seen: Iterable[str]) -> dict[str, Any]:
    def curve(key: str) -> list[list[float]]:
        return [[entry["step"], round(entry[key], 4)] for entry in progress.history if key in entry]

    return {
        "settings": asdict(settings),
        "steps": progress.steps,
        "minutes": round(progress.minutes, 1),
        "precision": progress.precision,
        "papers_seen": len(set(seen)),
        "loss": curve("loss"),
        "validation_loss": curve("eval_loss"),
    }


def save_description(manifest: Manifest, seen: Iterable[str], folder: Path) -> None:
    manifest.save(folder)
    (folder / PAPERS_SEEN).write_text("".join(f"{paper}\n" for paper in sorted(set(seen))), encoding="utf-8")
    (folder / "loss.png").write_bytes(loss_plot({manifest.base_model: manifest.training}))
    (folder / "README.md").write_text(_model_card(manifest), encoding="utf-8")


def _model_card(manifest: Manifest) -> str:
    training, settings = manifest.training, manifest.training["settings"]
    method = f"LoRA, rank {settings['lora_rank']}" if settings["lora_rank"] else "All weights"
    job = "Writes titles for" if manifest.kind == "generator" else "Scores titles against"
    return f"""---
base_model: {manifest.base_model}
language: en
---

# A Titlesmith {manifest.kind}

{job} English abstracts of research papers. Load it with `titlesmith suggest --model FOLDER`.

| | |
|---|---|
| Base model | {manifest.base_model}, revision {manifest.base_revision or "not known (a local folder)"} |
| Tuned | {method}; learning rate {settings["learning_rate"]:g}; batches of {settings["batch_size"]} |
| Run | {training["steps"]} steps, {training["minutes"]} minutes, in {training["precision"]} |
| Papers seen | {training["papers_seen"]}, listed in `{PAPERS_SEEN}` |
| Last validation loss | {training["validation_loss"][-1][1]} |

![Loss by step](loss.png)

It learned from the authors' own titles, so it follows their habits, and does less well far from their fields. It does
not know whether a claim is true. The base model's licence applies to it too.
"""
