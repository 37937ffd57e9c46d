"""From a path to its papers: the choice between a collection, a manuscript and a folder of manuscripts."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers import collection, formats, manuscripts
from titlesmith.readers.abstract import one_line
from titlesmith.readers.columns import Wanted, listed
from titlesmith.readers.record import judged
from titlesmith.readers.source import COMPRESSED, Source, opened
from titlesmith.readers.text import decode

MAX_FOLDER_DEPTH = 10
# Endings that manuscripts share with collections, so that only the content can tell.
_EITHER = frozenset({".txt", ".text", ".xml", ".zip"}) | COMPRESSED
# Manuscripts that we cannot read. In a folder they are reported, not passed over.
_UNREADABLE = frozenset({".odt", ".rtf", ".pages"})
_NOT_A_PAPER = re.compile(r"[._]|~\$|(?i:readme|licen[cs]e|changelog|requirements)(?:\.|$)")
_SUFFIX_BY_CONTENT = {
    ".pdf": rb"\A%PDF",
    ".docx": rb"(?s)\APK.*word/document",
    ".zip": rb"\APK",
    ".tar": rb"(?s)\A.{257}ustar",
    ".tex": rb"\\(?:documentclass|begin\{abstract\})",
    ".xml": rb"\A\W{0,9}<(?:\?xml|!DOCTYPE|article)",
    ".md": rb"\A\W{0,3}---\s*\n|(?m:^#+ (?i:abstract))",
}


def papers(path: Path | None, wanted: Wanted) -> Iterator[Paper]:
    """The papers at `path`, or on standard input."""
    with named_in_errors(path):
        yield from _folder(path, wanted) if path and path.is_dir() else _file(path, wanted)


@contextmanager
def named_in_errors(path: Path | None) -> Iterator[None]:
    name = _shown(path) if path else "Standard input"
    try:
        yield
    except TitlesmithError as error:
        if path and path.name and _shown(path.name) in str(error).split(". ")[0]:
            raise
        raise TitlesmithError(f"{name}: {error}") from error
    except OSError as error:
        raise TitlesmithError(f"{name[:200]} cannot be read: {error.strerror or error}.") from error


def _file(path: Path | None, wanted: Wanted, in_folder: bool = False) -> Iterator[Paper]:
    if path and not path.exists():
        raise TitlesmithError("There is no such file or folder. To give the text itself, pipe it in and write -.")
    if path and path.suffix.lower() in _UNREADABLE:
        raise TitlesmithError(f"{path.suffix} files are not read. Save the manuscript as .docx or PDF.")
    if path and path.suffix.lower() in manuscripts.SUFFIXES - _EITHER:
        yield _manuscript(path, wanted)
        return
    with opened(path) as source:
        kind = None if source.suffix in manuscripts.SUFFIXES - _EITHER else formats.identify(source, wanted)
        if kind and in_folder:
            raise TitlesmithError(f"This is a collection ({kind.name}), not a manuscript. Give it by itself.")
        if kind:
            for number, record in enumerate(collection.records(source, kind, wanted), 1):
                yield record.paper(number, wanted.need)
        elif wanted.columns:
            raise TitlesmithError(f"Found no table with a column {listed(list(wanted.columns.values()))} in it.")
        elif wanted.need == "title" and not in_folder and _suffix_by_content(source) is None:
            titles = filter(None, map(one_line, source.lines()))
            yield from (Paper(str(number), title) for number, title in enumerate(titles, 1))
        elif path and path.is_file() and _reads_from_disk(path, source):
            yield _manuscript(path, wanted)
        else:
            yield judged(
                _unnamed_manuscript(source, _shown(path.name) if path and path.is_file() else "1"), wanted.need
            )


def _reads_from_disk(path: Path, source: Source) -> bool:
    """Whether the manuscript readers can take the file as it is. Of packed files they know only arXiv's sources."""
    if _suffix_by_content(source) in (".tar", ".tex") and path.suffix.lower() == ".gz":
        return True
    return path.suffix.lower() in manuscripts.SUFFIXES - COMPRESSED


def _manuscript(path: Path, wanted: Wanted) -> Paper:
    if wanted.columns:
        raise collection.no_columns("a manuscript")
    return judged(manuscripts.read_manuscript(path), wanted.need)


def _unnamed_manuscript(source: Source, id: str) -> Paper:
    """A manuscript that comes through a pipe, compressed, or with an ending that says nothing."""
    suffix = source.suffix if source.suffix in manuscripts.SUFFIXES - _EITHER else _suffix_by_content(source)
    if suffix is None:
        return manuscripts.read_plain(decode(source.whole()), id)
    with TemporaryDirectory() as folder:
        copy = Path(folder, f"manuscript{suffix}")
        copy.write_bytes(source.whole())
        try:
            return replace(manuscripts.read_manuscript(copy), id=id)
        except TitlesmithError as error:
            raise TitlesmithError(str(error).removeprefix(f"{copy.name}: ")) from error


def _suffix_by_content(source: Source) -> str | None:
    return next((suffix for suffix, mark in _SUFFIX_BY_CONTENT.items() if re.search(mark, source.head)), None)


def _folder(folder: Path, wanted: Wanted) -> Iterator[Paper]:
    if wanted.columns:
        raise collection.no_columns("a folder")
    if manuscripts.is_latex_project(folder):
        yield _manuscript(folder, wanted)
        return
    paths = list(_manuscripts_in(folder, MAX_FOLDER_DEPTH))
    if not paths:
        raise TitlesmithError("The folder holds no manuscripts. Give a table or an export by its own name.")
    for path in paths:
        id = _shown(path.relative_to(folder).as_posix())
        try:
            [paper] = [_manuscript(path, wanted)] if path.is_dir() else _file(path, wanted, in_folder=True)
        except (TitlesmithError, OSError) as error:
            paper = Paper(id, error=str(error))
        yield replace(paper, id=id)


def _manuscripts_in(folder: Path, depth: int) -> Iterator[Path]:
    if depth < 0:
        raise TitlesmithError(f"Folders are nested more than {MAX_FOLDER_DEPTH} deep. Give one of the inner ones.")
    for path in sorted(folder.iterdir(), key=_natural_order):
        if _NOT_A_PAPER.match(path.name) or (path.is_symlink() and path.is_dir()):
            continue
        if not path.is_dir():
            if path.is_file() and path.suffix.lower() in manuscripts.SUFFIXES | _UNREADABLE:
                yield path
        elif not os.access(path, os.R_OK | os.X_OK) or manuscripts.is_latex_project(path):
            yield path
        else:
            yield from _manuscripts_in(path, depth - 1)


def _natural_order(path: Path) -> tuple[str, str]:
    """paper2 before paper10, as a file manager lists them."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), path.name.casefold()), path.name


def _shown(path: Path | str) -> str:
    return os.fsencode(path).decode(errors="replace")
