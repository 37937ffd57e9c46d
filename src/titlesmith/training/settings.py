"""What a training run can be told, and each paper's own settings. Imports no torch."""

from dataclasses import dataclass
from typing import Literal

from titlesmith.generation.decoding import FIVE_SAMPLES, Decoding
from titlesmith.models.folder import TextFormat


@dataclass(frozen=True)
class RunSettings:
    base_model: str
    lora_rank: int = 16
    """0 tunes every weight."""
    learning_rate: float = 1e-3
    schedule: Literal["linear", "constant"] = "linear"
    weight_decay: float = 0.0
    batch_size: int = 8
    epochs: int = 1
    steps: int | None = None
    minutes: float | None = None
    validate_every: int = 100
    validation_size: int = 64
    seed: int = 42


@dataclass(frozen=True)
class GeneratorSettings(RunSettings):
    base_model: str = "google/flan-t5-base"
    text_format: TextFormat = TextFormat()  # noqa: RUF009 (frozen)
    decoding: Decoding = Decoding()  # noqa: RUF009 (frozen)
    encoder_share: float = 1 / 3
    """The top part of the encoder that gets adapters. No gradient flows below it, which nearly halves the cost."""
    train_input_tokens: int = 320
    """Training cuts abstracts shorter than inference does: the few long ones would take much of a time budget."""
    tag_dropout: float = 0.2
    min_overlap: float = 0.6
    """Skip papers with less than this share of their title's words in the abstract: they teach a model to invent."""
    dropout: bool = False


GENERATOR_PRESETS = {
    "default": GeneratorSettings(),
    # Callegari et al., sections 2.2 and 3.1.
    "callegari": GeneratorSettings(
        base_model="google-t5/t5-large",
        text_format=TextFormat(prefix="", tag="none", forms=False, max_input_tokens=512, max_title_tokens=128),
        decoding=FIVE_SAMPLES,
        lora_rank=0,
        learning_rate=1e-5,
        schedule="constant",
        batch_size=6,
        epochs=3,
        validate_every=1000,
        train_input_tokens=512,
        min_overlap=0,
        dropout=True,
    ),
    # Waheed et al., sections 3.3, 3.4 and 4.2. The paper names neither its T5 size nor its prefix.
    "waheed": GeneratorSettings(
        base_model="google-t5/t5-base",
        text_format=TextFormat(prefix="summarize", tag="end", forms=False, max_input_tokens=512, max_title_tokens=20),
        decoding=Decoding(strategy="beams", candidates=4),
        lora_rank=0,
        learning_rate=1e-5,
        schedule="constant",
        batch_size=8,
        epochs=5,
        validate_every=1000,
        tag_dropout=0,
        train_input_tokens=512,
        min_overlap=0,
        dropout=True,
    ),
}


@dataclass(frozen=True)
class RankerSettings(RunSettings):
    base_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    method: Literal["words", "classifier"] = "words"
    generator: str = "base"
    abstracts: int | None = 1000
    """How many abstracts get candidates. None is all of them."""
    unseen_only: bool = True
    """A generator's candidates for the papers that it was tuned on are better than those that users will get."""
    decoding: Decoding | None = None
    """By default, the generator's own."""
    max_tokens: int = 320
    dropout: float = 0.0
    validation_size: int = 100


RANKER_PRESETS = {
    "default": RankerSettings(),
    # Callegari et al., section 3.2. The weight decay is that of Devlin et al., whom they follow.
    "callegari": RankerSettings(
        base_model="allenai/scibert_scivocab_uncased",
        method="classifier",
        abstracts=None,
        unseen_only=False,
        decoding=FIVE_SAMPLES,
        max_tokens=512,
        lora_rank=0,
        learning_rate=5e-5,
        weight_decay=0.01,
        batch_size=32,
        epochs=3,
    ),
}

CALLEGARI_GRID: dict[str, tuple[float, ...]] = {
    "epochs": (2, 3, 4, 5),
    "batch_size": (16, 32, 50),
    "learning_rate": (5e-5, 5e-6, 1e-5, 2e-5),
    "dropout": (0.0, 0.1),
}
