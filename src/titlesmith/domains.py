"""arXiv's categories, which steer the generator."""

import difflib
import re
import tomllib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from titlesmith.errors import TitlesmithError
from titlesmith.paper import Paper

_TAXONOMY = tomllib.loads((Path(__file__).parent / "categories.toml").read_text(encoding="utf-8"))
GROUPS: dict[str, str] = _TAXONOMY["groups"]
CATEGORIES: dict[str, str] = _TAXONOMY["categories"]

# Older papers are filed under a whole group, such as astro-ph.
_NAMES = GROUPS | CATEGORIES
_CODES = {code.lower(): code for code in _NAMES}


def group_of(code: str) -> str:
    """The field of a category: `cs` for cs.CL, and `physics` for those, like hep-th, that stand alone."""
    group = code.partition(".")[0]
    return group if group in GROUPS else "physics"


def sort_categories(given: str | Iterable[str] | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The arXiv categories among those given, spelled as arXiv does, and the rest."""
    texts = [given] if isinstance(given, str) else given or ()
    words = dict.fromkeys(word for text in texts for word in re.findall(r"[^\s,;]+", text))
    known = dict.fromkeys(_CODES[word.lower()] for word in words if word.lower() in _CODES)
    return tuple(known), tuple(word for word in words if word.lower() not in _CODES)


def parse_domain(given: str | Iterable[str] | None) -> tuple[str, ...]:
    """The categories that a user asked for. An unknown one is refused, with the nearest names."""
    known, unknown = sort_categories(given)
    if unknown:
        asked = " ".join(unknown)[:80]
        nearest = ", ".join(f"{code} ({_NAMES[code]})" for code in _nearest(asked.lower()))
        raise TitlesmithError(f"Unknown domain '{asked}'. A domain is an arXiv category. Nearest: {nearest}.")
    return known


def tagged(paper: Paper, default: tuple[str, ...]) -> Paper:
    """The paper with its own arXiv categories, or else the default, and a warning for each other that it names."""
    known, unknown = sort_categories(paper.domain)
    notes = [f"'{category}' is not an arXiv category, and was left out of the tag." for category in unknown]
    return replace(paper, domain=known or default, warnings=(*paper.warnings, *notes))


def _nearest(asked: str) -> list[str]:
    def likeness(code: str) -> float:
        name = _NAMES[code].lower()
        named = len(asked) > 3 and asked in name
        same_letters = sorted(asked) == sorted(code.lower())
        return (
            named
            + same_letters
            + max(difflib.SequenceMatcher(None, asked, text).ratio() for text in (code.lower(), name))
        )

    return sorted(_NAMES, key=likeness, reverse=True)[:4]
