"""A model folder, sent through Ray's object store to machines that cannot see this one's disk."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray
from filelock import FileLock

from titlesmith.models.convert import cache_folder

_PIECE_BYTES = 32 << 20


@dataclass(frozen=True)
class Parcel:
    digest: str
    files: dict[str, list[Any]]
    """References to each file's pieces, so that nobody holds a large model in memory."""

    @classmethod
    def pack(cls, folder: Path) -> "Parcel":
        """A model is the folder's own files. Training's checkpoints are in a subfolder, and stay behind."""
        digest = hashlib.sha256()
        files: dict[str, list[Any]] = {}
        for path in sorted(filter(Path.is_file, folder.iterdir())):
            digest.update(ascii((path.name, path.stat().st_size)).encode())
            files[path.name] = []
            with path.open("rb") as file:
                while piece := file.read(_PIECE_BYTES):
                    digest.update(piece)
                    files[path.name].append(ray.put(piece))
        return cls(digest.hexdigest()[:20], files)

    def unpack(self) -> Path:
        """The folder in this machine's cache. Its first worker writes it, for the others and for later runs."""
        target = cache_folder() / "shipped" / self.digest
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.is_dir():
                partial = target.with_suffix(".partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                for name, pieces in self.files.items():
                    with (partial / name).open("wb") as file:
                        file.writelines(map(ray.get, pieces))
                partial.rename(target)
        return target
