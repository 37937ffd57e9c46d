"""Manuscripts: one paper in a file, an archive or a LaTeX project folder."""

from importlib import import_module
from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers.manuscripts.limits import MAX_FILE_BYTES, check_size
from titlesmith.readers.manuscripts.plain import read_plain
from titlesmith.readers.manuscripts.selection import parts

__all__ = ["SUFFIXES", "is_latex_project", "parts", "read_manuscript", "read_plain"]

# Each module has a `read(path)`, and is imported when its first file comes.
_FORMATS = {
    "latex": (".tex", ".ltx", ".latex", ".zip", ".tar", ".tgz", ".gz"),
    "pdf": (".pdf",),
    "word": (".docx", ".doc"),
    "markdown": (".md", ".markdown", ".qmd", ".rmd"),
    "jats": (".xml", ".nxml", ".jats"),
    "plain": (".txt", ".text"),
}
_MODULES = {suffix: module for module, suffixes in _FORMATS.items() for suffix in suffixes}
# Downloads from arXiv often have no ending, or the wrong one.
_SIGNATURES = {b"%PDF-": "pdf", b"\x1f\x8b": "latex"}

SUFFIXES = frozenset(_MODULES)


def read_manuscript(path: Path) -> Paper:
    """The paper in a file, an archive or a LaTeX project folder. If it has no abstract, its `error` says so."""
    try:
        paper: Paper = import_module(f"{__name__}.{_format(path)}").read(path)
    except OSError as error:
        raise TitlesmithError(f"Cannot read {path.name}: {error.strerror or error}.") from error
    return paper


def is_latex_project(folder: Path) -> bool:
    """Whether a folder is the sources of one paper, as opposed to several manuscripts."""
    from titlesmith.readers.manuscripts.latex.project import is_one_paper

    return is_one_paper(folder)


def _format(path: Path) -> str:
    if path.is_dir():
        return "latex"
    check_size("The file", path.stat().st_size, MAX_FILE_BYTES)
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"{\\rtf"):
        raise TitlesmithError("This is Rich Text, which is not read. Save it as .docx.")
    by_content = next((module for signature, module in _SIGNATURES.items() if start.startswith(signature)), None)
    return by_content or _MODULES.get(path.suffix.lower(), "plain")
