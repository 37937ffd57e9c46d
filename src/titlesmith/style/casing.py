"""Title case and sentence case."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from titlesmith.style.venues import Venue

_MINOR = {"a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "via", "with"}


def recase(title: str, case: str, source: str = "", venue: "Venue | None" = None) -> str:
    def raised(word: re.Match[str]) -> str:
        return word[0].capitalize() if word.start() == 0 or (case == "title" and word[0] not in _MINOR) else word[0]

    return re.sub(r"(?<![^\s-])[a-z]+(?![^\s:,?-])", raised, title)


def miscased(title: str, case: str, venue: "Venue") -> tuple[str, str] | None:
    right = recase(title, case, venue=venue)
    return None if right == title else (title, right)
