"""The model folder: what training writes, what `--model` loads, and what the package ships."""

import json
import logging
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from titlesmith.errors import TitlesmithError

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
MANIFEST = "titlesmith.json"
PAPERS_SEEN = "papers-seen.txt"
ADAPTER = "adapter_model.safetensors"
BUNDLED = Path(__file__).parent / "bundled"


@dataclass(frozen=True)
class TextFormat:
    """How a generator's input and output are written."""

    prefix: str = "title"
    tag: Literal["start", "end", "none"] = "start"
    forms: bool = True
    max_input_tokens: int = 512
    max_title_tokens: int = 48


@dataclass(frozen=True)
class Manifest:
    """What a folder says of itself. With `weights="lora"` it holds an adapter for `base_model` at `base_revision`."""

    kind: Literal["generator", "ranker"]
    base_model: str
    base_revision: str | None
    weights: Literal["lora", "full", "none"]
    settings: dict[str, Any] = field(default_factory=dict)
    """What inference must repeat from training."""
    training: dict[str, Any] = field(default_factory=dict)
    """How the model was made, for the record only."""

    def save(self, folder: Path) -> None:
        text = json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=2)
        (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, name: str | Path) -> "ModelFolder":
        """A bundled model by name, or a folder by path. `./base` is a folder; `base` is the bundled model."""
        bundled = sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))
        generators = ", ".join(each for each in bundled if each != "ranker")
        path = BUNDLED / name if name in bundled else Path(name).expanduser()
        if name in bundled and Path(name, MANIFEST).is_file():
            log.warning("'%s' is the bundled model. For your folder of that name, give ./%s", name, name)
        if not (path / MANIFEST).is_file():
            raise TitlesmithError(
                f"'{name}' is neither a bundled model ({generators}) nor a folder with a {MANIFEST}, "
                "as `titlesmith train` writes."
            )
        try:
            fields = json.loads((path / MANIFEST).read_text(encoding="utf-8"))
            version = fields.pop("format_version")
            newer = version > FORMAT_VERSION
            manifest = None if newer else Manifest(**fields)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise TitlesmithError(f"{path / MANIFEST} is damaged: {error}") from error
        if manifest is None:
            raise TitlesmithError(f"{path} has model format {version}, from a newer Titlesmith. Upgrade to open it.")
        return cls(path, manifest)

    @property
    def bundled_name(self) -> str | None:
        return self.path.name if self.path.parent == BUNDLED else None

    def papers_seen(self) -> set[str]:
        """The ids of the papers that the model was tuned on."""
        record = self.path / PAPERS_SEEN
        return set(record.read_text(encoding="utf-8").splitlines()) if record.exists() else set()

    def untuned(self) -> "ModelFolder":
        """The checkpoint that this generator started from, asked for a title in plain words."""
        settings = {
            "text_format": asdict(TextFormat("Write a title for this abstract", tag="none", forms=False)),
            "decoding": {"strategy": "beams", "candidates": 5},
        }
        return ModelFolder(self.path, replace(self.manifest, weights="none", settings=settings, training={}))


def open_models(model: str | Path, ranker: str | Path | None = None) -> tuple[ModelFolder, ModelFolder]:
    """A generator and a ranker. A ranker's folder, given as the model, brings the generator that it was trained for."""
    first = ModelFolder.open(model)
    if first.manifest.kind == "ranker":
        first, ranker = ModelFolder.open(first.manifest.settings["generator"]), ranker or model
    second = ModelFolder.open(ranker or BUNDLED / "ranker")
    if second.manifest.kind != "ranker":
        raise TitlesmithError(f"'{ranker}' is a generator, not a ranker.")
    return first, second
