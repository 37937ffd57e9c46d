"""Manuscripts: one paper in a file, an archive or a LaTeX project folder."""

from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper
from titlesmith.readers.abstract import make_paper
from titlesmith.readers.text import decode

__all__ = ["SUFFIXES", "is_latex_project", "parts", "read_manuscript", "read_plain"]

SUFFIXES = frozenset({".txt"})


def read_manuscript(path: Path) -> Paper:
    return read_plain(decode(path.read_bytes()), path.name)


def read_plain(text: str, id: str) -> Paper:
    return make_paper(id, None, text)


def is_latex_project(folder: Path) -> bool:
    return any(folder.glob("*.tex"))


def parts(paper: Paper, part: str) -> list[str]:
    if part != "abstract" or not paper.abstract:
        raise TitlesmithError(f"{paper.id} has no such section.")
    return [paper.abstract]
