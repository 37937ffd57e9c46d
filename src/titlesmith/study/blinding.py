"""Nothing but its words may tell a rater where a title came from: not its place, casing, notation or punctuation."""

import hashlib
import re
from collections.abc import Iterable
from typing import TypeVar

from titlesmith.notation import to_plain, to_unicode
from titlesmith.style import recase

T = TypeVar("T", int, str)

# Typesetters' quotes and dashes come with published titles, and seldom from a model.
_TYPEWRITER = str.maketrans("‘’“”–—", "''\"\"--")


def shuffled(values: Iterable[T], seed: int, *context: str) -> list[T]:
    """By hash and not by `random.shuffle`, whose order may change with Python's version while a study is running."""
    return sorted(
        values, key=lambda value: hashlib.sha256("\n".join(map(str, (seed, *context, value))).encode()).digest()
    )


def uniform(title: str, abstract: str) -> str:
    """A title in the one style in which raters see them all."""
    title = re.sub(r"\s*—\s*", " - ", to_unicode(title)).translate(_TYPEWRITER)
    title = re.sub(r"\s+(?=[:,;?!](?:\s|$))", "", title)
    title = re.sub(r"(?<!\.\w)\s*\.$", "", title)  # PubMed's full stop, but not that of "U.S."
    return recase(title, "title", source=abstract)


def wording(title: str) -> str:
    """What is left of a title without case, accents, spacing and punctuation. Equal wordings are one title."""
    return re.sub(r"[\W_]+", "", to_plain(title).casefold())
