"""The headings and paragraphs that every format is turned into."""

import re
from dataclasses import dataclass

from titlesmith.readers.manuscripts import headings

MINOR = 9
"""The level of a heading whose rank the file does not show."""

SMALL_PRINT = re.compile(
    r"word count|running (?:title|head)|correspond(?:ing author|ence\s*(?::|to\b|concerning|should))|e-?mail\s*:"
    r"|(?:received|accepted):? \w+ \w+,? \d|permission to make digital|acm reference format|[©*∗†‡]",
    re.IGNORECASE,
)
CAPTION = re.compile(r"(?:fig(?:ure|\.)|table) ?S?[\dIVX]+\s*(?:[:.|]|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    """A paragraph, or a heading if it has a level. `marked` says that the file itself calls it a heading."""

    text: str
    level: int = 0
    marked: bool = False

    @property
    def words(self) -> int:
        return len(self.text.split())

    @property
    def role(self) -> str | None:
        return headings.role(self.text) if self.level else None


END_OF_ABSTRACT = Block("", MINOR)


def is_prose(text: str) -> bool:
    """Whether a paragraph is made of sentences, as names, addresses and dates are not."""
    words = re.findall(r"[^\W\d_]{2,}", text[:2000])
    if SMALL_PRINT.match(text) or (len(words) < 40 and "@" in text):
        return False
    enough = len(words) >= (6 if ends_sentence(text) else 25)
    return enough and sum(not word[0].isupper() for word in words) > 0.55 * len(words)


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"'”’)] ").endswith((".", "?", "!", "。"))
