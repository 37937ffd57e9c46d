"""The Hugging Face Trainer, with a budget in minutes, resuming, and a usable model folder at every checkpoint."""

import ctypes
import hashlib
import json
import logging
import platform
import shutil
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from titlesmith.errors import TitlesmithError
from titlesmith.training.precision import choose_device, fastest_precision, run_frozen_layers_in_int8
from titlesmith.training.processes import is_first
from titlesmith.training.settings import RunSettings

log = logging.getLogger(__name__)

CHECKPOINTS = "checkpoints"
_RUN = "run.json"
_CLOCK = "minutes.json"
_WARM_UP = 0.04
_MAY_CHANGE_ON_RESUME = ("steps", "minutes", "validate_every", "generator", "abstracts")


@dataclass(frozen=True)
class Progress:
    steps: int
    batches: int
    minutes: float
    precision: str
    history: list[dict[str, float]]


def prepare_process(threads: int | None) -> None:
    """For a process whose whole job is training."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if not is_first():
        logging.getLogger("titlesmith").setLevel(logging.WARNING)
    if threads:
        torch.set_num_threads(threads)


def claim_folder(folder: Path, settings: RunSettings, examples: Iterable[str]) -> None:
    """Start a run in an empty folder, or make sure that the run in it is this one, on the same examples."""
    data = hashlib.sha256("\n".join(examples).encode()).hexdigest()
    run = {key: value for key, value in asdict(settings).items() if key not in _MAY_CHANGE_ON_RESUME} | {"data": data}
    record = folder / CHECKPOINTS / _RUN
    if record.exists():
        earlier = json.loads(record.read_text(encoding="utf-8"))
        if changed := [key for key, value in json.loads(json.dumps(run)).items() if earlier.get(key, value) != value]:
            raise TitlesmithError(f"{folder} holds a run with another {', '.join(changed)}. Choose another folder.")
    elif folder.exists() and any(path.name != CHECKPOINTS for path in folder.iterdir()):
        raise TitlesmithError(f"{folder} is not empty and holds no run to resume. Choose another folder.")
    elif is_first():
        record.parent.mkdir(parents=True, exist_ok=True)
        record.with_suffix(".new").write_text(json.dumps(run), encoding="utf-8")
        record.with_suffix(".new").replace(record)


def run(
    model: Any,
    train: Any,
    validation: Any,
    settings: RunSettings,
    folder: Path,
    export: Callable[[Progress], None],
    device: str = "auto",
) -> None:
    """Tune `model` on datasets whose items are whole batches, calling `export` at each checkpoint and at the end."""
    device = choose_device(device)
    precision = fastest_precision(device, lora=settings.lora_rank > 0)
    if precision == "int8":
        run_frozen_layers_in_int8(model)
    _keep_freed_memory()
    arguments = TrainingArguments(
        output_dir=str(folder / CHECKPOINTS),
        per_device_train_batch_size=1,
        per_device_eval_batch_size=1,
        train_sampling_strategy="sequential",
        num_train_epochs=1,
        eval_strategy="steps",
        eval_steps=settings.validate_every,
        save_steps=settings.validate_every,
        save_total_limit=2,
        logging_steps=min(10, settings.validate_every),
        prediction_loss_only=True,
        label_names=["labels"],
        remove_unused_columns=False,
        bf16=precision == "bf16",
        use_cpu=device == "cpu",
        ddp_find_unused_parameters=False,
        dataloader_pin_memory=False,
        seed=settings.seed,
        disable_tqdm=True,
        report_to="none",
    )
    checkpoint = _last_whole_checkpoint(folder / CHECKPOINTS)
    steps = -(-len(train) // arguments.world_size)
    budget = _Budget(settings, min(steps, settings.steps or steps), checkpoint, precision, export)
    if checkpoint and budget.spent(int(checkpoint.name.removeprefix("checkpoint-"))) >= 1:
        log.info("%s has used its budget. Give it more --steps or --minutes to train on.", folder)
        return
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=settings.learning_rate, weight_decay=settings.weight_decay, fused=True)
    trainer = Trainer(
        model=model,
        args=arguments,
        train_dataset=train,
        eval_dataset=validation,
        data_collator=lambda batches: batches[0],
        optimizers=(optimizer, torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: budget.rate(step))),
        callbacks=[budget],
    )
    trainer.remove_callback(PrinterCallback)
    log.info("%s on %s in %s.", f"Resuming from {checkpoint.name}" if checkpoint else "Training", device, precision)
    trainer.train(resume_from_checkpoint=str(checkpoint) if checkpoint else None)


def _last_whole_checkpoint(folder: Path) -> Path | None:
    """The clock is written last, so a checkpoint without it was cut off."""
    for checkpoint in sorted(folder.glob("checkpoint-*"), key=lambda path: -int(path.name.rpartition("-")[2])):
        if (checkpoint / _CLOCK).exists():
            return checkpoint
        shutil.rmtree(checkpoint, ignore_errors=True)
    return None


def _keep_freed_memory() -> None:
    """glibc gives each freed activation back to the kernel, which must zero its pages again for the next one."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max = -1, -4
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(mmap_max, 0)


class _Budget(TrainerCallback):
    """Ends the run, and shapes its learning rate, by steps or by minutes: whichever runs out first."""

    def __init__(
        self,
        settings: RunSettings,
        steps: int,
        checkpoint: Path | None,
        precision: str,
        export: Callable[[Progress], None],
    ) -> None:
        self.settings = settings
        self.steps = steps
        self.precision = precision
        self.export = export
        self.minutes: float = json.loads((checkpoint / _CLOCK).read_text(encoding="utf-8")) if checkpoint else 0.0
        self.started = time.monotonic() - 60 * self.minutes

    def spent(self, step: int) -> float:
        return max(step / self.steps, self.minutes / self.settings.minutes if self.settings.minutes else 0)

    def rate(self, step: int) -> float:
        if self.settings.schedule == "constant":
            return 1.0
        return max(0.0, min(self.spent(step + 1) / _WARM_UP, 1 - self.spent(step)))

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        minutes = torch.tensor((time.monotonic() - self.started) / 60, device=args.device)
        if torch.distributed.is_initialized():
            torch.distributed.broadcast(minutes, 0)  # or the processes would stop at different steps
        self.minutes = minutes.item()
        if self.spent(state.global_step) >= 1:
            control.should_training_stop = control.should_log = control.should_evaluate = control.should_save = True
        elif state.global_step % self.settings.validate_every == 0:
            control.should_evaluate = control.should_save = True

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        for key, name in (("loss", "loss"), ("eval_loss", "validation loss")):
            if key in logs and state.is_world_process_zero:
                step, done = state.global_step, min(1.0, self.spent(state.global_step))
                log.info("Step %d (%.0f%%, %.1f min): %s %.3f", step, 100 * done, self.minutes, name, logs[key])

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            step = state.global_step
            self.export(Progress(step, step * args.world_size, self.minutes, self.precision, state.log_history))
            (Path(args.output_dir) / f"checkpoint-{step}" / _CLOCK).write_text(str(self.minutes), encoding="utf-8")
