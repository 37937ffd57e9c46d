"""`train generator`: tune a T5, Flan-T5 or BART checkpoint to write titles."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoConfig, AutoModelForSeq2SeqLM, set_seed

from titlesmith.errors import TitlesmithError
from titlesmith.generation.prompt import Prompter
from titlesmith.models.folder import BUNDLED, MANIFEST, Manifest, ModelFolder
from titlesmith.paper import Paper
from titlesmith.training import loop
from titlesmith.training.examples import TitleBatches, batches_by_length, training_batches
from titlesmith.training.export import Base, replacing_files, save_description, save_weights, training_record
from titlesmith.training.settings import GeneratorSettings


def train_generator(
    papers: Sequence[Paper],
    validation: Sequence[Paper],
    folder: Path,
    settings: GeneratorSettings,
    device: str = "auto",
) -> None:
    """Write a model folder. Called again on the same folder, it resumes."""
    earlier = _earlier_adapter(settings.base_model)
    seen_earlier = earlier.papers_seen() if earlier else set()
    batches = training_batches([paper for paper in papers if paper.id not in seen_earlier], settings)
    if not batches:
        raise TitlesmithError("No paper is left to train on: each is held out, seen already or below --min-overlap.")
    set_seed(settings.seed)
    start = (earlier.manifest.base_model, earlier.manifest.base_revision) if earlier else (settings.base_model, None)
    base = Base.find(*start)
    model = _load(base, settings, earlier)
    loop.claim_folder(folder, settings, (paper.id for paper in papers))
    window = min(settings.train_input_tokens, settings.text_format.max_input_tokens)
    prompter = Prompter(base.tokenizer, replace(settings.text_format, max_input_tokens=window))
    padding = model.config.pad_token_id

    def export(progress: loop.Progress) -> None:
        seen = seen_earlier | {paper.id for batch in batches[: progress.batches] for paper in batch}
        inference = {"text_format": asdict(settings.text_format), "decoding": asdict(settings.decoding)}
        with replacing_files(folder) as staging:
            weights = save_weights(model, base, staging)
            record = training_record(settings, progress, seen)
            save_description(Manifest("generator", base.name, base.revision, weights, inference, record), seen, staging)

    checks = batches_by_length(validation[: settings.validation_size], settings.batch_size)
    train = TitleBatches(batches, prompter, padding, settings.tag_dropout)
    loop.run(model, train, TitleBatches(checks, prompter, padding), settings, folder, export, device)


def _earlier_adapter(name: str) -> ModelFolder | None:
    """A bundled generator or an adapter's folder to train on from. A folder with all its weights is a checkpoint."""
    if not any((path / MANIFEST).is_file() for path in (BUNDLED / name, Path(name))):
        return None
    model = ModelFolder.open(name)
    return model if model.manifest.weights == "lora" else None


def _load(base: Base, settings: GeneratorSettings, earlier: ModelFolder | None) -> Any:
    config = AutoConfig.from_pretrained(base.name, revision=base.revision)
    if config.model_type not in ("t5", "bart"):
        raise TitlesmithError(f"{base.name} is a {config.model_type} model. A generator is a T5, Flan-T5 or BART.")
    config.use_cache = False
    if not settings.dropout:
        config.update({name: 0.0 for name in config.to_dict() if "dropout" in name})
    if getattr(config, "dense_act_fn", None) == "gelu_new":
        config.dense_act_fn = "gelu_pytorch_tanh"  # the same function, in one kernel
    model = AutoModelForSeq2SeqLM.from_pretrained(
        base.name, revision=base.revision, config=config, attn_implementation="eager", dtype=torch.float32
    )
    if earlier:
        model = PeftModel.from_pretrained(model, earlier.path, is_trainable=True)
        if settings.lora_rank not in (0, rank := model.peft_config["default"].r):
            raise TitlesmithError(f"{earlier.path} has rank {rank}. Train on with that --lora-rank, or with 0.")
        return model if settings.lora_rank else model.merge_and_unload().requires_grad_(True)
    if not settings.lora_rank:
        return model
    depth = config.num_hidden_layers
    top = "|".join(map(str, range(depth - round(depth * settings.encoder_share), depth)))
    layers = rf"(model\.)?(decoder\.\w+\.\d+|encoder\.\w+\.({top}))\..*\b([qkvo]|wi(_[01])?|wo|\w+_proj|fc[12])"
    lora = LoraConfig(r=settings.lora_rank, lora_alpha=2 * settings.lora_rank, target_modules=layers)
    return get_peft_model(model, lora, revision=base.revision)
