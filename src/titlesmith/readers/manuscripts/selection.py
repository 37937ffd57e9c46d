"""The part of a manuscript that the model is to read."""

import re

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper

# In order of preference. Authors add their own words: "Conclusions for Coastal Planning".
_CONCLUSIONS = (
    re.compile(r"\bconclu(?:sions?|ding)\b", re.IGNORECASE),
    re.compile(r"^(?:\w+ (?:and|&) )?summary\b|^(?:final|closing) \w+$|\boutlook$", re.IGNORECASE),
)


def parts(paper: Paper, part: str) -> list[str]:
    """The texts that `--from` names (abstract, conclusion, both or full), one for each top-level section."""
    match part:
        case "abstract":
            return [_abstract(paper)]
        case "conclusion":
            return [_conclusion(paper)]
        case "both":
            return [_abstract(paper), _conclusion(paper)]
        case "full":
            return [text for text in (paper.abstract, *(text for _, text in _body(paper))) if text]
    raise TitlesmithError(f"'{part}' is not a part of a paper. Choose abstract, conclusion, both or full.")


def _abstract(paper: Paper) -> str:
    if not paper.abstract:
        raise TitlesmithError(paper.error or "The abstract is empty.")
    return paper.abstract


def _body(paper: Paper) -> tuple[tuple[str, str], ...]:
    if not paper.sections:
        raise TitlesmithError(
            "There is no conclusion or other section here beyond the abstract. "
            "Give the whole manuscript, or use --from abstract."
        )
    return paper.sections


def _conclusion(paper: Paper) -> str:
    sections = _body(paper)
    for pattern in _CONCLUSIONS:
        for heading, text in reversed(sections):
            if pattern.search(heading) and not heading.lower().startswith("introduction"):
                return text
    headings = [heading for heading, _ in sections if heading]
    found = f" Its last sections are: {'; '.join(headings[-6:])}." if headings else ""
    raise TitlesmithError(
        f'The manuscript has no conclusion.{found} Head a section "Conclusion", or use --from full or --from abstract.'
    )
