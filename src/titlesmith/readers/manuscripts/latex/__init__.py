"""LaTeX: a file, a project folder, or an Overleaf or arXiv archive."""

from dataclasses import replace
from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.notation import simplify_maths
from titlesmith.paper import Paper
from titlesmith.readers.manuscripts.latex.expansion import Expansion
from titlesmith.readers.manuscripts.latex.project import SOURCES, Archive, Folder, Project, papers, unpack
from titlesmith.readers.manuscripts.latex.prose import Document
from titlesmith.readers.manuscripts.outline import assemble


def read(path: Path) -> Paper:
    if path.suffix.lower() in SOURCES and path.is_file():
        target = path.resolve()
        return _read(path.name, Folder(target.parent), target.name, [])
    project = Folder(path) if path.is_dir() else unpack(path)
    found = papers(project)
    if not found:
        raise TitlesmithError("It holds no LaTeX file with \\documentclass. Give the manuscript's own file.")
    warnings = [f"Read {found[0]}, and not {_some(found[1:])}. To read another, give that file."] if found[1:] else []
    return _read(path.name or path.resolve().name, project, found[0], warnings)


def read_latex(source: str, id: str) -> Paper:
    """The paper in source that has no folder, and so no other files."""
    return _read(id, Archive({"main.tex": source.encode(errors="replace")}), "main.tex", [])


def _read(id: str, project: Project, main: str, warnings: list[str]) -> Paper:
    expansion = Expansion(project, main)
    document = Document(expansion.tokens)
    unread = []
    if expansion.missing:
        unread.append(f"Not found, so not read: {_some(expansion.missing)}.")
    if expansion.outside:
        unread.append(f"Outside the project, so not read: {_some(expansion.outside)}.")
    is_fragment = "document" not in expansion.tokens  # such as abstract.tex, which may be bare text
    paper = assemble(
        id,
        document.body,
        title=document.title or (None if is_fragment else ""),
        abstract=document.abstract,
        warnings=warnings + unread,
        way_out="Put it between \\begin{abstract} and \\end{abstract}",
        guess=is_fragment,
    )
    if paper.error and unread:
        return replace(paper, error=" ".join([paper.error, *unread, "Give a folder or archive that holds every file."]))
    title, abstract = (text and simplify_maths(text) for text in (paper.title, paper.abstract))
    return replace(paper, title=title, abstract=abstract)


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join(name[:80] for name in names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
