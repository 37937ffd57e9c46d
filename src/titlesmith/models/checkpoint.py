"""The files of a pretrained checkpoint, from a folder or from Hugging Face."""

from pathlib import Path

from titlesmith.errors import TitlesmithError

INFERENCE_FILES = ("config.json", "tokenizer.json", "model*.safetensors")


def fetch_checkpoint(name: str, revision: str | None = None, files: tuple[str, ...] = INFERENCE_FILES) -> Path:
    """The checkpoint's folder. For one from Hugging Face, the folder's name is the revision."""
    if revision is None and Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=list(files)))
    except Exception as error:  # the client raises its own errors, its HTTP library's and the disk's
        reason = str(error).strip().partition("\n")[0]
        raise TitlesmithError(
            f"Could not download {name} from Hugging Face: {reason} "
            "A model needs the network once; `titlesmith download` prepares it for offline use."
        ) from error
