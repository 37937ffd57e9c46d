"""A LaTeX project's files, in a folder or an archive, and which of them is the paper. Nothing is unpacked to disk."""

import gzip
import io
import os
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Protocol

from titlesmith.errors import TitlesmithError
from titlesmith.readers.manuscripts import limits
from titlesmith.readers.text import decode

SOURCES = (".tex", ".ltx", ".latex")
_KEPT_IN_ARCHIVES = (*SOURCES, ".sty", ".txt", ".inc", ".def")
_CLASS = re.compile(r"^[^%\n]{0,200}?\\document(?:class|style)\b[^{]{0,1000}\{(\w*)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"^[^%\n]{0,200}?\\(?:begin\{abstract|abstract\b|input|include\b)", re.MULTILINE)
_NOT_PAPERS = frozenset({"standalone", "subfiles", "beamer", "letter", "scrlttr2"})
_MAIN_NAME = re.compile(r"main|ms|paper|manuscript|article", re.IGNORECASE)
_COMPANION_NAME = re.compile(
    r"supp|appendix|respon|reply|rebuttal|cover|template|sample|diff|readme|licen[sc]e|changelog|highlights"
    r"|(?<![a-z])(?:si|old|notes?|todo)(?![a-z])",
    re.IGNORECASE,
)
_OTHER_MANUSCRIPTS = (".pdf", ".docx", ".md", ".qmd", ".rmd", ".txt", ".xml", ".nxml", ".zip", ".gz")


class OutsideProject(Exception):
    """A path that leads out of the project."""


class Project(Protocol):
    def names(self) -> list[str]:
        """Every file's path from the project's root."""

    def read(self, name: str) -> str | None:
        """A file's text, or None if there is no such file."""


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root.resolve()

    def names(self) -> list[str]:
        return sorted(islice(self._walk(), limits.MAX_MEMBERS))

    def _walk(self) -> Iterator[str]:
        for folder, subfolders, files in os.walk(self._root):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            yield from (Path(folder, file).relative_to(self._root).as_posix() for file in files)

    def read(self, name: str) -> str | None:
        try:
            path = (self._root / name).resolve()
            if not path.is_relative_to(self._root):
                raise OutsideProject
            if not path.is_file():
                return None
        except (OSError, RuntimeError, ValueError):  # a loop of links, or a name that no file can have
            return None
        return limits.read_text(path)


class Archive:
    def __init__(self, files: dict[str, bytes]) -> None:
        self._files = files

    def names(self) -> list[str]:
        return sorted(self._files)

    def read(self, name: str) -> str | None:
        if _leaves(name):
            raise OutsideProject
        data = self._files.get(posixpath.normpath(name))
        limits.check_size("The text", len(data or b""), limits.MAX_TEXT_BYTES)
        return None if data is None else decode(data)


def unpack(path: Path) -> Archive:
    """The text files of a zip or tar file, or the one source that arXiv serves gzipped."""
    try:
        with path.open("rb") as file:
            signature = file.read(2)
        members = _zip_members(path) if signature == b"PK" else _tar_members(path, gzipped=signature == b"\x1f\x8b")
        return Archive({posixpath.normpath(name): data for name, data in members})
    except RuntimeError as error:
        raise TitlesmithError("The archive is encrypted or oddly compressed. Unpack it and give the folder.") from error
    except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise TitlesmithError("This is not an archive, or it is damaged. Download it again.") from error


def _zip_members(path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        limits.check_zip(archive)
        for member in archive.infolist():
            if _is_kept(name := member.filename.replace("\\", "/")):
                with archive.open(member) as file:
                    yield name, file.read(limits.MAX_TEXT_BYTES + 1)


def _tar_members(path: Path, *, gzipped: bool) -> Iterator[tuple[str, bytes]]:
    with gzip.open(path) if gzipped else path.open("rb") as file:
        data = file.read(limits.MAX_FILE_BYTES + 1)
    limits.check_size("Unpacked, it", len(data), limits.MAX_FILE_BYTES)
    if gzipped and data[257:262] != b"ustar":
        if b"\0" in data[:1000] or data.startswith(b"%PDF"):
            raise TitlesmithError("The archive holds no LaTeX source. Unpack it and give the manuscript itself.")
        yield "main.tex", data
        return
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        size = 0
        for count, member in enumerate(archive, 1):
            size += member.size  # a sparse file is larger than the archive that holds it
            limits.check_members(count)
            limits.check_size("Unpacked, it", size, limits.MAX_FILE_BYTES)
            if member.isfile() and _is_kept(member.name) and (content := archive.extractfile(member)):
                yield member.name, content.read(limits.MAX_TEXT_BYTES + 1)


def _leaves(name: str) -> bool:
    return posixpath.normpath(name).partition("/")[0] in {"", ".."}


def _is_kept(name: str) -> bool:
    return name.lower().endswith(_KEPT_IN_ARCHIVES) and not _leaves(name)


def _documents(project: Project) -> Iterator[tuple[str, str]]:
    """Every source that can be read. One that cannot is a fault only if there is no other."""
    faults, found = [], False
    for name in project.names():
        # macOS adds a "._" twin of every file to an archive.
        if name.lower().endswith(SOURCES) and not posixpath.basename(name).startswith("."):
            try:
                yield name, project.read(name) or ""
                found = True
            except OutsideProject:
                continue
            except TitlesmithError as error:
                faults.append(error)
    if faults and not found:
        raise faults[0]


def papers(project: Project) -> list[str]:
    """The files that could be the paper, likeliest first. Supplements and letters count only if there is no other."""
    ranked = []
    for name, source in _documents(project):
        declared = _CLASS.search(source)
        if (declared and declared[1] not in _NOT_PAPERS) or (not declared and "\\begin{document}" in source):
            stem = PurePosixPath(name).stem
            kind = bool(_COMPANION_NAME.search(stem)), name.count("/")
            ranked.append((kind, not _FRONT_MATTER.search(source), not _MAIN_NAME.fullmatch(stem), -len(source), name))
    ranked.sort()
    return [name for kind, *_, name in ranked if kind == ranked[0][0]]


def is_one_paper(root: Path) -> bool:
    project = Folder(root)
    try:
        found = papers(project)
    except TitlesmithError:
        return False
    if not found:
        return False
    main = PurePosixPath(found[0])
    source = project.read(found[0]) or ""
    files = [PurePosixPath(name) for name in project.names()]
    others = [
        file
        for file in files
        if file.suffix.lower() in _OTHER_MANUSCRIPTS
        and not (_COMPANION_NAME.search(file.stem) or file.stem == main.stem or f"{file.stem}}}" in source)
        and file.name not in source
    ]
    if main.parent.name:
        return len(found) == 1 and all(file.is_relative_to(main.parts[0]) for file in others)
    if len(found) > 1:
        return main.stem.lower() == "main"
    # Unused figures and notes lie about in real projects, so the signs of a project outweigh them.
    has_parts = any(file.suffix in {".bib", ".bbl", ".cls", ".sty", ".bst"} for file in files)
    beside = [file for file in others if not file.parent.name]
    has_rival = any(file.suffix.lower() in {".docx", ".qmd", ".rmd", ".nxml"} for file in beside)
    return not beside or main.stem.lower() == "main" or (has_parts and not has_rival)
