"""A record as a collection gives it, and the paper that it stands for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from titlesmith.paper import Paper
from titlesmith.readers.abstract import make_paper, one_line
from titlesmith.readers.markup import without_markup

_ARXIV_CODE = re.compile(
    r"(?<![\w.-])(?:(?:cs|econ|eess|math|nlin|stat|astro-ph|q-bio|q-fin)\.[A-Z]{2}|(?:physics|cond-mat)\.[a-z-]{2,12}"
    r"|astro-ph|cond-mat|gr-qc|hep-(?:ex|lat|ph|th)|math-ph|nucl-(?:ex|th)|quant-ph)(?![\w-])"
)
_JSON_TYPES = {bool: "true or false", int: "a number", float: "a number", list: "a list", dict: "an object"}


@dataclass
class Record:
    """Values as the file has them, so of any type. None means that the record has no such field."""

    id: Any = None
    title: Any = None
    abstract: Any = None
    domain: Any = None
    full_text: Any = None
    cells: Mapping[str, Any] | None = None
    warnings: tuple[str, ...] = ()
    error: str | None = None

    def paper(self, number: int, need: str) -> Paper:
        title, abstract, warnings, error = self.title, self.abstract, self.warnings, self.error
        if isinstance(title, list) and all(isinstance(part, str) for part in title):
            title = title[0] if title else None  # as Crossref gives it
        if isinstance(title, list | dict):
            warnings += (f"The title is {_JSON_TYPES[type(title)]}, not text, and was left out.",)
        if need == "abstract" and not isinstance(abstract, str) and not _is_blank(abstract):
            error = error or f"The abstract is {_JSON_TYPES[type(abstract)]}, not text."
        domain = _categories(self.domain)
        if domain is None:
            warnings += ("The categories are neither text nor a list of texts, and were left out.",)
        title, abstract = without_markup(as_text(title)), without_markup(as_text(abstract))
        if "\ufffd" in abstract or "\ufffd" in title:
            warnings += ("Some characters were lost (�). Export or save the file again as UTF-8.",)
        id = one_line(as_text(self.id)) or str(number)
        paper = make_paper(id, title, abstract, domain or (), warnings, columns=self.cells)
        return replace(paper, abstract=None, error=error) if error else judged(paper, need)


def judged(paper: Paper, need: str) -> Paper:
    """The paper, with an error that is about what is needed of it."""
    return paper if need == "abstract" else replace(paper, error=None if paper.title else "There is no title.")


def arxiv_codes(text: str) -> list[str]:
    """What has the shape of an arXiv category, in a field that may hold other things too."""
    return _ARXIV_CODE.findall(text)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if _is_blank(value) or isinstance(value, list | dict):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _is_blank(value: Any) -> bool:
    return value is None or value != value  # pandas writes NaN for an empty cell


def _categories(given: Any) -> tuple[str, ...] | None:
    if _is_blank(given):
        return ()
    if isinstance(given, list) and all(isinstance(text, str) for text in given):
        given = ",".join(given)
    return _split_categories(given) if isinstance(given, str) else None


@lru_cache(maxsize=4096)
def _split_categories(text: str) -> tuple[str, ...]:
    names: list[str] = []
    for part in re.split(r"[,;|\n]", text):
        part = one_line(part).strip("[]'\" ")
        if "(" in part and (codes := arxiv_codes(part)):  # "Computation and Language (cs.CL)"
            names += codes
        elif "." in part or "-" in part or part.islower():
            names += part.split()
        elif part:
            names.append(part)
    return tuple(dict.fromkeys(names))
